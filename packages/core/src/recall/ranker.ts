import type { CheckedQuery } from "../spi/backend.js";
import type { Explanation } from "../spi/memory.js";
import type { RankingOptions } from "../spi/options.js";
import { type Board, describeTerms, listCandidates, Scratch, type Signal, sumOver } from "./board.js";
import type { ScopeIndex } from "./index/scope-index.js";
import { questionTerms } from "./question.js";
import { type Choice, selectBest } from "./select.js";
import { caseTopic } from "./signals/case-topic.js";
import { date } from "./signals/date.js";
import { answerKind, stance } from "./signals/form.js";
import { novelty } from "./signals/novelty.js";
import { admitSimilar } from "./signals/similarity.js";
import { speaker } from "./signals/speaker.js";
import { neighbours, ownTerms } from "./signals/terms.js";
import type { Analyzer } from "./text/analyzer.js";

export interface Hit {
  /** The position of its index among those ranked. */
  scope: number;
  seq: number;
  stamp: number;
  score: number;
  explanation?: Explanation;
  /** When the next version of its fact was created. */
  supersededAt?: number;
}

export interface RankRequest {
  query: CheckedQuery & { question: string };
  vector?: Float32Array;
  now: number;
  /** How many hits to return. */
  depth: number;
}

/** Signals that add come before those that multiply. */
const ADDING: Signal[] = [neighbours, caseTopic, date];
const MULTIPLYING: Signal[] = [speaker, stance, answerKind, novelty];

/** Scores the board again a signal at a time, and notes what each does to the chosen memories. */
function explain(board: Board, signals: Signal[], choices: Choice[]): Explanation[] {
  for (const { scores } of board.sheets) scores.fill(0);
  const totals = choices.map(() => 0);
  const explanations = choices.map(({ scope, slot }): Explanation => {
    const { index, termIds } = board.sheets[scope]!;
    const held = new Set(index.slotTerms.termIds(slot));
    return {
      matchedTerms: board.terms.filter((_, t) => held.has(termIds[t]!)).map(({ word }) => word),
      parts: {},
    };
  });
  for (const signal of [ownTerms, ...signals]) {
    signal.apply(board);
    for (const [i, { scope, slot }] of choices.entries()) {
      const score = board.sheets[scope]!.scores[slot]!;
      if (score !== totals[i]) explanations[i]!.parts[signal.name] = score - totals[i]!;
      totals[i] = score;
    }
  }
  return explanations;
}

/** The one ranker behind every storage backend. */
export class Ranker {
  readonly #analyzer: Analyzer;
  readonly #options: RankingOptions;
  readonly #scratch = new Scratch();

  constructor(analyzer: Analyzer, options: RankingOptions) {
    this.#analyzer = analyzer;
    this.#options = options;
  }

  /** Ranks the indexes as one collection. Ties between them go to the earlier. */
  rank(indexes: ScopeIndex[], { query, vector, now, depth }: RankRequest): Hit[] {
    const { context = true, functionWords, minSimilarity = 0.5 } = this.#options;
    const terms = questionTerms(query.question, this.#analyzer, functionWords === "keep");
    const sheets = this.#scratch.sheetsFor(indexes, terms);
    const board: Board = {
      question: query.question,
      english: this.#analyzer.isEnglish,
      now,
      terms: describeTerms(terms, sheets),
      sheets,
      memories: sumOver(sheets, ({ index }) => index.liveCount),
      totalLength: sumOver(sheets, ({ index }) => index.totalLength),
      context,
      unit: 1,
    };
    const signals = [
      ...ADDING,
      ...(vector ? [admitSimilar(sheets, vector, minSimilarity)] : []),
      ...MULTIPLYING,
    ];
    for (const sheet of sheets) listCandidates(sheet);
    for (const signal of signals) signal.apply(board);

    const choices = selectBest(sheets, query, depth);
    const explanations = query.explain ? explain(board, signals, choices) : [];
    return choices.map(({ scope, slot }, i) => {
      const { index, scores } = sheets[scope]!;
      return {
        scope,
        seq: index.seqs[slot]!,
        stamp: index.stamps[slot]!,
        score: scores[slot]!,
        explanation: explanations[i],
      };
    });
  }
}
