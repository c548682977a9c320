import type { MemoryRecord, StoredEmbedding } from "./backend.js";
import type { SearchRequest, Selection } from "./search.js";

/** The scopes that one query or search is about. */
export type Pool = Pick<Selection, "tenantId" | "entityIds" | "domains">;

/** The pool's rows that have not expired at `now`, and that no restriction covers. */
export interface LiveRows extends Pool {
  now: number;
}

/** The live rows that meet a search's filters. Core checks them all again, so a port may give more. */
export interface WantedRows extends LiveRows {
  caseId?: string;
  /** As `factId`, or else `memoryId`. */
  factId?: string;
  /** Only rows with `since <= createdAt < until`. */
  since: number;
  until: number;
  /** Pieces of text that the attributes hold. */
  needles: readonly string[];
  /** Only rows that have a `factId` or a `sourceId`. */
  onlyFacts?: boolean;
  /** Whether core can use `Candidate.attributes`. */
  includeAttributes: boolean;
  limit: number;
}

export interface RowKey {
  entityId: string;
  seq: number;
}

type Row = MemoryRecord & RowKey & { stamp: number };

/** What places a row in any order but that of relevance. */
export interface RowPosition extends RowKey {
  createdAt: number;
  importance?: number;
}

export interface Candidate extends RowPosition {
  domain: string;
  hasCase: boolean;
  /** Of its text and attributes together. */
  bytes: number;
  /** Left out if the row is larger than `SMALL_ROW_BYTES`. */
  attributes?: string;
}

export const SMALL_ROW_BYTES = 65_536;

/** A word of a question. A row holds it if it has any of the terms. */
export interface Word {
  terms: readonly number[];
  /** A positive whole number. */
  weight: number;
}

export type TimeOrder = Exclude<Required<SearchRequest>["order"], "relevance">;

/** Finds rows in order, and reads them. */
export interface RowFinder {
  /**
   * The first rows after `after`, in the order that `compareRows` gives. With `holding`, which is never empty, only the rows that have one
   * of those terms, and every other version of their facts.
   */
  inOrder(
    wanted: WantedRows & { order: TimeOrder; after?: RowPosition; holding?: readonly number[] },
  ): Promise<Candidate[]>;
  /**
   * The live rows among `keys`, those among `context` that are no larger than `SMALL_ROW_BYTES`, and every live version
   * of the facts of both. They come in any order, and a row may come twice. If they pass
   * `LIMITS.replyBytes`, it may reject.
   */
  read(
    live: LiveRows,
    request: { keys: Candidate[]; context: RowKey[]; includeEmbeddings: boolean },
  ): Promise<Row[]>;
}

/**
 * An engine's own index of words, from which a search that is too large for the process takes its candidates. A term
 * is a signed 32-bit hash, and each write brings its `terms`. They are stored and removed atomically with their row,
 * and no answer may depend on another tenant's.
 */
export interface SearchIndex extends RowFinder {
  /** Sends every question here, however small its pool, and lets a query's question have operators. */
  readonly isPreferred?: boolean;
  /** Core asks this only of a few thousand rows. */
  countLive(live: LiveRows): Promise<number>;
  /**
   * How many of the rows have each term. It may stop counting at `most`. For a term that thirty of them have, it
   * may count the other rows of their entities too.
   */
  countHolders(live: LiveRows, terms: readonly number[], most: number): Promise<number[]>;
  /** Among the rows that have a term of `sought`: those whose `words` weigh most together, with that weight. */
  heaviest(
    wanted: WantedRows & { words: readonly Word[]; sought: readonly number[] },
  ): Promise<(Candidate & { weight: number })[]>;
  /** Rows whose vectors are near this one, if it can find them quickly in a pool of that size. */
  nearest?(wanted: WantedRows & { embedding: StoredEmbedding; poolSize: number }): Promise<Candidate[]>;
  /** Some of the tenant's rows that have no terms yet, as an earlier release stored them. None only if there are none. */
  unindexed(tenantId: string, limit: number): Promise<Row[]>;
  /** Gives terms to the rows that lack them and have not changed since they were read, and moves no version. Resolves to their number. */
  addTerms?(tenantId: string, rows: (Row & { terms: readonly number[] })[]): Promise<number>;
}
