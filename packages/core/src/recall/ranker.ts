import type { Explanation } from "../spi/memory.js";
import type { RankingOptions } from "../spi/options.js";
import { Arena } from "./arena.js";
import { type Board, type RankQuery, sumOver, type Whole } from "./board.js";
import { cohesionOf, turnTakingOf } from "./cohesion.js";
import { type NamedTime, readTime } from "./dates/question.js";
import { speakingOf } from "./dates/spoken.js";
import { NONE } from "./index/arrays.js";
import type { ScopeIndex } from "./index/scope-index.js";
import { commonest, detectLanguage } from "./languages/detect.js";
import { ANALYZERS, analyzerNamed } from "./languages/index.js";
import { type QuestionTerm, questionTerms } from "./question.js";
import { SIGNALS } from "./signals/index.js";
import { namesOnlyTime } from "./signals/period.js";
import { admit } from "./stages/admit.js";
import { explain } from "./stages/explain.js";
import { type ReadySignal, score } from "./stages/score.js";
import { type Choosing, type PageBreak, selectBest, sizeOf, startsAfresh } from "./stages/select.js";
import { spread } from "./stages/spread.js";
import { lookUpTerms } from "./stages/terms.js";
import { keepCurrent, supersededAt } from "./stages/versions.js";
import { type Companion, gather } from "./statements/gather.js";
import { subjectOf } from "./subject.js";
import type { Analyzer } from "./text/analyzer.js";
import { foldWord } from "./text/words.js";
import { survey } from "./vectors/survey.js";

export interface Hit {
  /** The position of its index among those ranked. */
  scope: number;
  seq: number;
  stamp: number;
  score: number;
  /** What the order goes by. */
  key: number;
  explanation?: Explanation;
  /** When the next version of its fact was created. */
  supersededAt?: number;
  /** What the next page needs, if this one ends here. */
  paging: Pick<PageBreak, "lifts" | "sizeWithout">;
  /** In answer to `gather`, which also gives hits that are no match and have the score 0. */
  companion?: Companion;
}

export interface RankRequest {
  query: RankQuery;
  choosing: Choosing;
  vector?: Float32Array;
  now: number;
  /** How many hits to return. */
  depth: number;
  whole?: Whole;
}

/** What a question asks for, whatever the memories. */
export interface Sought {
  terms: QuestionTerm[];
  time: NamedTime;
  namesOnlyTime: boolean;
}

/** The one ranker behind every storage backend. */
export class Ranker {
  readonly #language: Analyzer | undefined;
  readonly #options: Required<RankingOptions>;
  readonly #arena = new Arena();

  /** `language` is the store's, if it has one. */
  constructor(
    language: Analyzer | undefined,
    { context = true, functionWords = "drop", minSimilarity = 0.5 }: RankingOptions,
  ) {
    this.#language = language;
    this.#options = { context, functionWords, minSimilarity };
  }

  /** The text to embed for a question of these indexes. */
  subjectOf(question: string, indexes: ScopeIndex[]): string {
    return subjectOf(question, indexes, this.#languageOf({ question }, indexes));
  }

  /** `loadParserFor` must have seen the question. */
  read(query: Partial<RankQuery> & { question: string }, now: number): Sought {
    const language = this.#languageOf(query, []);
    const { cues } = language;
    const terms = questionTerms(query.question, language, this.#options.functionWords === "keep");
    const time = readTime(foldWord(query.question), query.asOf?.getTime() ?? now, cues, query.timeZone);
    return { terms, time, namesOnlyTime: namesOnlyTime({ time, terms, cues }) };
  }

  /** A question that says too little to tell is read as most of the memories are. */
  #languageOf({ question = "", language }: Partial<RankQuery>, indexes: ScopeIndex[]): Analyzer {
    if (language !== undefined) return analyzerNamed(language);
    const counts = ANALYZERS.map(({ id }) => sumOver(indexes, ({ inLanguage }) => inLanguage[id]!));
    return this.#language ?? detectLanguage(question, commonest(counts));
  }

  /** Ranks the indexes as one collection. `loadParserFor` must have seen the question. */
  rank(indexes: ScopeIndex[], request: RankRequest): Hit[] {
    this.#arena.reset();
    const board = this.#layBoard(indexes, request);
    const signals: ReadySignal[] = [];
    for (const signal of SIGNALS) {
      const judge = signal.prepare(board);
      if (judge) signals.push({ signal, judge });
    }
    const judges = signals.map(({ judge }) => judge);

    const matching = board.sheets.map((sheet) => admit(board, sheet, judges));
    const scores = score(board, matching, signals);
    const current = matching.map((shortlist) => keepCurrent(board, shortlist, scores[shortlist.scope]!));
    const { pageBreak } = request.choosing;
    const isFirstPage = !pageBreak || startsAfresh(board, current, scores, pageBreak);
    const choosing = isFirstPage ? { ...request.choosing, pageBreak: undefined } : request.choosing;
    const lifted = spread(board, current, scores, choosing);
    const choices = selectBest(current, scores, request.query, request.depth, choosing);
    const explanations =
      request.query.explain && request.query.question !== undefined
        ? explain(board, matching, signals, choices, scores, lifted)
        : [];

    let lengthLeft = board.totalLength;
    const sizes = choices.map(({ scope, slot }, i) => {
      lengthLeft -= indexes[scope]!.lengths[slot]!;
      return isFirstPage ? sizeOf(board.memories - i - 1, lengthLeft) : "";
    });

    const { gather: wanted } = request.query;
    const companions = wanted ? gather(board, wanted, choices, request.choosing) : [];
    return [...choices, ...companions.slice(choices.length)].map(({ scope, slot }, i) => ({
      scope,
      key: choices[i]?.key ?? 0,
      seq: indexes[scope]!.seqs[slot]!,
      stamp: indexes[scope]!.stamps[slot]!,
      score: i < choices.length ? scores[scope]![slot]! : 0,
      explanation: explanations[i],
      paging: { lifts: lifted.lifts, sizeWithout: sizes[i] ?? "" },
      supersededAt: supersededAt(board, indexes[scope]!, slot),
      companion: companions[i],
    }));
  }

  #layBoard(indexes: ScopeIndex[], request: RankRequest): Board {
    const { vector, now, choosing, whole } = request;
    const query = { ...request.query, question: request.query.question ?? "" };
    const options = this.#options;
    const language = this.#languageOf(query, indexes);
    const asked = questionTerms(query.question, language, options.functionWords === "keep");
    const terms = lookUpTerms(asked, language, indexes, query.match === "loose").map((term) =>
      whole ? { ...term, memories: Math.max(term.memories, whole.holders.get(term.word) ?? 0) } : term,
    );
    const memories = sumOver(indexes, ({ liveCount }) => liveCount);
    const folded = foldWord(query.question);
    const time = readTime(folded, query.asOf?.getTime() ?? now, language.cues, query.timeZone);
    const turnTaking = options.context ? turnTakingOf(indexes) : 0;
    return {
      query,
      rows: { entityOf: choosing.entityOf, seqOf: choosing.seqOf },
      options,
      similarity: vector && survey(vector, indexes, options.minSimilarity, this.#arena),
      language,
      cues: language.cues,
      folded,
      time,
      speaking: indexes.map((index) => speakingOf(time.onWallClock, index, query.timeZone)),
      terms,
      sheets: indexes.map((index, scope) => ({
        scope,
        index,
        termIds: terms.map(({ term }) => index.postings.terms.find(term) ?? NONE),
      })),
      memories,
      population: Math.max(memories, whole?.memories ?? 0),
      totalLength: sumOver(indexes, ({ totalLength }) => totalLength),
      turnTaking,
      cohesion: turnTaking && turnTaking * cohesionOf(indexes),
      arena: this.#arena,
    };
  }
}
