import type { CheckedQuery, CheckedSearch } from "../spi/backend.js";
import type { RankingOptions } from "../spi/options.js";
import type { Arena } from "./arena.js";
import type { Period } from "./dates/periods.js";
import type { NamedTime } from "./dates/question.js";
import { NONE } from "./index/arrays.js";
import type { ScopeIndex } from "./index/scope-index.js";
import type { Cues } from "./languages/rules.js";
import type { QuestionTerm } from "./question.js";
import type { Analyzer } from "./text/analyzer.js";
import type { Survey } from "./vectors/survey.js";

/** What the ranker reads of a query or a search. */
export type RankQuery = Omit<CheckedSearch, "tenantId" | "entityIds" | "domains" | "where" | "cursor"> &
  Pick<CheckedQuery, "gather">;

/** Says which stored row a slot stands for. Ties go by that, and not by where an index happens to keep it. */
export interface RowNames {
  entityOf(scope: number, slot: number): string;
  seqOf(scope: number, slot: number): number;
}

/** One of the queried scopes. */
export interface Sheet {
  /** Its place in `Board.sheets`. */
  readonly scope: number;
  readonly index: ScopeIndex;
  /** By term of the board: its id in this scope, or `NONE`. */
  readonly termIds: readonly number[];
}

export interface BoardTerm extends QuestionTerm {
  /** How many memories hold it, or hold the question's own word that it stands in for if those are more. */
  readonly memories: number;
  /** Whether it is mostly the name in front of "Name: ..." texts. */
  readonly isSpeaker: boolean;
}

/** What is known of a collection that the indexes hold only some rows of. */
export interface Whole {
  memories: number;
  /** By word of the question. */
  holders: ReadonlyMap<string, number>;
}

/** All that a ranking may read: the question, and the queried scopes as one collection. No stage changes it. */
export interface Board {
  readonly query: RankQuery & { question: string };
  readonly rows: RowNames;
  readonly options: Required<RankingOptions>;
  /** How close each memory is to the question in meaning, given an embedder. */
  readonly similarity: Survey | undefined;
  /** The question's language, and its cues. */
  readonly language: Analyzer;
  readonly cues: Cues;
  /** The question as `cues` read it. */
  readonly folded: string;
  /** The time that the question speaks of. */
  readonly time: NamedTime;
  /** By scope and slot: the one of its periods that a memory speaks of, on the zone's clocks. */
  readonly speaking: readonly ReadonlyMap<number, Period>[];
  readonly terms: readonly BoardTerm[];
  readonly sheets: readonly Sheet[];
  readonly memories: number;
  readonly totalLength: number;
  /** How many memories the terms were counted among. */
  readonly population: number;
  /** From 0 to 1: how far neighbours in a case take turns, as in a conversation. 0 without `ranking.context`. */
  readonly turnTaking: number;
  /** From 0 to 1: how far they also keep to one subject, so that one is context for the next. */
  readonly cohesion: number;
  /** Working space for any stage. */
  readonly arena: Pick<Arena, "zeros">;
}

/** A sheet with the memories that may be returned. */
export interface Shortlist extends Sheet {
  /** Their slots, ascending. */
  readonly candidates: Int32Array;
  /** By slot: 1 for a candidate. */
  readonly admitted: Uint8Array;
}

/** One reason to rank a memory higher or lower. It never sees a score, so it depends on no other signal. */
export interface Signal {
  /** Its key in `explanation.parts`. */
  readonly name: string;
  /** A score is the score by terms plus every amount, times every factor. */
  readonly effect: "add" | "multiply";
  /** Gives nothing if the signal has no bearing on this question. */
  prepare(board: Board): Judge | undefined;
}

/** A signal made ready for one question. It writes to its second argument and to nothing else. */
export interface Judge {
  /** Sets `admitted[slot]` to 1 for the memories that may be returned though they share no term. */
  admit?(sheet: Sheet, admitted: Uint8Array): void;
  /**
   * As its effect says, adds to `values[i]` or multiplies it, for any `candidates[i]`. An amount is never negative,
   * and is above 0 for a memory that the signal admitted. A factor is positive.
   * `unit` is the best score by terms, or 1 if no term matched.
   */
  weigh(shortlist: Shortlist, values: Float64Array, unit: number): void;
}

export function sumOver<T>(items: readonly T[], figure: (item: T) => number): number {
  let sum = 0;
  for (const item of items) sum += figure(item);
  return sum;
}

const NO_ENTRIES = new Int32Array(0);

/** The postings of the board's term number `t`. */
export function entriesOf({ index, termIds }: Sheet, t: number): Int32Array {
  return termIds[t] === NONE ? NO_ENTRIES : index.postings.entries(termIds[t]!);
}
