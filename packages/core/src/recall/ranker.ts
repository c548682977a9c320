import type { CheckedQuery } from "../guard/backend.js";
import type { Explanation } from "../spi/memory.js";
import type { RankingOptions } from "../spi/options.js";
import type { ScopeIndex } from "./index/scope-index.js";
import { questionTerms } from "./question.js";
import type { Analyzer } from "./text/analyzer.js";

export interface Hit {
  scope: number;
  seq: number;
  stamp: number;
  score: number;
  explanation?: Explanation;
}
export interface RankRequest {
  query: CheckedQuery & { question: string };
  vector?: Float32Array;
  now: number;
  depth: number;
}

export class Ranker {
  constructor(
    readonly analyzer: Analyzer,
    readonly options: RankingOptions,
  ) {}
  rank(indexes: ScopeIndex[], { query, depth }: RankRequest): Hit[] {
    const n = indexes.reduce((s, i) => s + i.liveCount, 0);
    const avg = indexes.reduce((s, i) => s + i.totalLength, 0) / n || 1;
    const terms = questionTerms(query.question, this.analyzer, this.options.functionWords === "keep");
    const df = terms.map(({ term }) =>
      indexes.reduce((s, i) => {
        const id = i.postings.terms.find(term);
        return s + (id === undefined ? 0 : i.postings.count(id));
      }, 0),
    );
    return indexes
      .flatMap((index, scope) => {
        const scores = new Map<number, { score: number; words: string[] }>();
        for (const [t, { term, word }] of terms.entries()) {
          const id = index.postings.terms.find(term);
          if (id === undefined) continue;
          for (const e of index.postings.entries(id)) {
            const hit = scores.get(e >> 4) ?? { score: 0, words: [] };
            hit.score +=
              (Math.log(1 + (n - df[t]! + 0.5) / (df[t]! + 0.5)) * (e & 15)) /
              ((e & 15) + 0.6 + (0.6 * index.lengths[e >> 4]!) / avg);
            hit.words.push(word);
            scores.set(e >> 4, hit);
          }
        }
        return [...scores].map(([slot, { score, words }]) => ({
          scope,
          seq: index.seqs[slot]!,
          stamp: index.stamps[slot]!,
          score,
          at: index.createdAt[slot]!,
          key: query.order === "relevance" ? score : query.order === "salience" ? index.salience[slot]! : 0,
          explanation: query.explain ? { matchedTerms: words, parts: { terms: score } } : undefined,
        }));
      })
      .sort((a, b) => b.key - a.key || b.at - a.at || a.scope - b.scope || b.seq - a.seq)
      .slice(0, depth);
  }
}
