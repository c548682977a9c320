import type { Gather, Gathered } from "./gather.js";
import type { Language } from "./language.js";

export type JsonValue = string | number | boolean | null | JsonValue[] | { [key: string]: JsonValue };

export interface Embedding {
  /** The id of the embedder that made the vector. */
  id: string;
  vector: ArrayLike<number>;
}

export interface MemoryInput {
  tenantId: string;
  entityId: string;
  domain: string;
  text: string;
  /** A conversation, ticket or matter. Memories of one case are context for their neighbours. */
  caseId?: string;
  attributes?: Record<string, JsonValue>;
  /** From 0 to 1. */
  importance?: number;
  /** Defaults to a UUIDv7. Storing an id again replaces that memory. */
  memoryId?: string;
  /** Memories of one scope that share it are versions of one fact. Defaults, in effect, to `memoryId`. */
  factId?: string;
  /**
   * The memory of the same scope that this one was drawn from. Erasing that by id or as a fact erases this too,
   * and the write is a `CONFLICT` if it has already gone.
   */
  sourceId?: string;
  /** When it happened. Defaults to now. */
  createdAt?: Date;
  expiresAt?: Date;
  /** Set by the store on each write; given only by import and copy. */
  storedAt?: Date;
  /** Made by the store's embedder; given only by import and copy. */
  embedding?: Embedding;
  /** From `takeTickets`, for this place. The write is refused with `ERASED` if the place has been erased since. */
  ticket?: string;
  /** The id of a restriction on this place, which then lets the write in; given only by import and copy. */
  underHold?: string;
}

export interface Memory extends Omit<MemoryInput, "ticket" | "underHold"> {
  memoryId: string;
  createdAt: Date;
  storedAt: Date;
  attributes: Record<string, JsonValue>;
  /** Present when the query had a question. Positive; comparable only within one query. */
  score?: number;
  explanation?: Explanation;
  /** When the next version of its fact was created. Worked out by a query, and never stored. */
  supersededAt?: Date;
  /** In answer to `gather`. */
  gathered?: Gathered;
}

export interface Explanation {
  /** The words of the question that the memory holds. */
  matchedTerms: string[];
  /** What each signal added to the score or took from it. They sum to the score. */
  parts: Record<string, number>;
}

export type QueryOrder = "relevance" | "chronological" | "salience";

export interface MemoryQuery {
  tenantId: string;
  entityIds: readonly string[];
  domain: string;
  /** Plain text: no character is syntax. It filters in every order. */
  question?: string;
  /**
   * With `"terms"`, the default, a memory must share a term with the question. `"loose"` also admits replies,
   * near spellings, other forms of a word, and the memories of a period that the question only names.
   */
  match?: "terms" | "loose";
  /** The IANA name of the zone in which the question's dates are read. Defaults to `"UTC"`. */
  timeZone?: string;
  /** The language of the question. Defaults to the store's, or else is told from the text. */
  language?: Language;
  /** Only this fact. */
  factId?: string;
  /** Hides everything created later, and is the clock for dates in the question. */
  asOf?: Date;
  /** Returns every version of a fact, each on its own merits, and not only the current one. */
  includeSuperseded?: boolean;
  caseId?: string;
  /** Top-level attributes that must all be strictly equal. */
  attributes?: Record<string, string | number | boolean | null>;
  /** `since <= createdAt < until`. */
  since?: Date;
  until?: Date;
  /** Defaults to `relevance` with a question and `chronological` (newest first) without. */
  order?: QueryOrder;
  /** Defaults to 20. */
  limit?: number;
  explain?: boolean;
  /** For `@casemem/agents` alone. */
  gather?: Gather;
}

export interface ScanRequest {
  tenantId: string;
  entityId?: string;
  domain?: string;
  caseId?: string;
  memoryId?: string;
  includeExpired?: boolean;
  /** Leaves out what a hold restricts, as a query does. Set it for whatever goes on to a model. */
  withoutRestricted?: boolean;
  includeEmbeddings?: boolean;
  /** Defaults to 100. */
  limit?: number;
  cursor?: string;
}

export interface ScanPage {
  memories: Memory[];
  /** Absent on the last page. */
  cursor?: string;
}

export interface EntityPage {
  entityIds: string[];
  /** Absent on the last page. */
  cursor?: string;
}
