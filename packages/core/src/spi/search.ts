import type { Language } from "./language.js";
import type { JsonValue, Memory, QueryOrder } from "./memory.js";

export interface MemoryRef {
  tenantId: string;
  entityId: string;
  memoryId: string;
}

/** Only the fields given change, and `null` clears one. `attributes` are replaced as a whole. */
export interface MemoryPatch {
  text?: string;
  attributes?: Record<string, JsonValue> | null;
  importance?: number | null;
  caseId?: string | null;
  expiresAt?: Date | null;
  /** What the caller read. If the memory now differs, the update is a `CONFLICT`. With it, an expired memory is updated too. */
  ifUnchanged?: Pick<Memory, "text" | "attributes">;
}

/**
 * A MongoDB filter over attributes, with dotted paths and no operators but
 * `$eq $ne $gt $gte $lt $lte $in $nin $exists $and $or $not`. Equality also matches a member of a list.
 */
export type Filter = { readonly [pathOrOperator: string]: FilterValue | undefined };
type FilterValue = string | number | boolean | null | readonly FilterValue[] | Filter;

/** Memories of one tenant. The optional fields mean what they do in a `MemoryQuery`. */
export interface Selection {
  tenantId: string;
  /** Required, like `domains`: a missing one never means all. */
  entityIds: readonly string[] | "all";
  domains: readonly string[] | "all";
  caseId?: string;
  since?: Date;
  until?: Date;
  factId?: string;
  asOf?: Date;
  includeSuperseded?: boolean;
  where?: Filter;
}

export interface SearchRequest extends Selection {
  question?: string;
  match?: "terms" | "loose";
  timeZone?: string;
  language?: Language;
  explain?: boolean;
  /** Defaults to `relevance` with a question and `chronological` (newest first) without. */
  order?: QueryOrder | "oldest";
  /** Defaults to 20. */
  limit?: number;
  cursor?: string;
}

export interface SearchPage {
  memories: Memory[];
  /** Absent on the last page. */
  cursor?: string;
}
