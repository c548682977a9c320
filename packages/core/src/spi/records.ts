import { equalityFilter } from "./attribute-filter.js";
import type { MemoryRecord } from "./backend.js";
import type { Complete } from "./complete.js";
import { factOf, isExpired } from "./erasure.js";
import type { Memory, MemoryInput, MemoryQuery, QueryOrder } from "./memory.js";

type RequiredFields = { [F in keyof Memory as undefined extends Memory[F] ? never : F]: Memory[F] };

export const SALIENCE_HALF_LIFE_MS: number = 30 * 86_400_000;

/** The record's own fields and no others, always in one shape. */
export function recordOf(record: MemoryRecord): Complete<MemoryRecord> {
  return {
    memoryId: record.memoryId,
    tenantId: record.tenantId,
    entityId: record.entityId,
    domain: record.domain,
    text: record.text,
    attributes: record.attributes,
    createdAt: record.createdAt,
    storedAt: record.storedAt,
    caseId: record.caseId,
    factId: record.factId,
    sourceId: record.sourceId,
    importance: record.importance,
    expiresAt: record.expiresAt,
    embedding: record.embedding,
  };
}

/** A fresh `Memory` that shares nothing with the record, and has no key for an absent field. */
export function toMemory(record: MemoryRecord): Memory {
  const { attributes, expiresAt, embedding } = record;
  const memory: Memory = {
    memoryId: record.memoryId,
    tenantId: record.tenantId,
    entityId: record.entityId,
    domain: record.domain,
    text: record.text,
    attributes: attributes === "{}" ? {} : JSON.parse(attributes),
    createdAt: new Date(record.createdAt),
    storedAt: new Date(record.storedAt),
  };
  const optional: Complete<Omit<MemoryInput, keyof RequiredFields | "ticket" | "underHold">> = {
    caseId: record.caseId,
    factId: record.factId,
    sourceId: record.sourceId,
    importance: record.importance,
    expiresAt: expiresAt === undefined ? undefined : new Date(expiresAt),
    embedding: embedding && { id: embedding.id, vector: Array.from(embedding.vector) },
  };
  for (const field in optional) {
    const value = optional[field as keyof typeof optional];
    if (value !== undefined) (memory as unknown as Record<string, unknown>)[field] = value;
  }
  return memory;
}

/** As `toMemory`, for a version of a fact that a later one may have superseded. */
export function toVersion(record: MemoryRecord, supersededAt: number | undefined): Memory {
  const memory = toMemory(record);
  if (supersededAt !== undefined) memory.supersededAt = new Date(supersededAt);
  return memory;
}

type Filters = Pick<MemoryQuery, "caseId" | "factId" | "asOf" | "since" | "until">;

/** Whether a record is unexpired and meets the case, fact and time filters. */
export function matchesFilters(query: Filters, record: MemoryRecord, now: number): boolean {
  if (isExpired(record, now)) return false;
  if (query.factId !== undefined && factOf(record) !== query.factId) return false;
  if (query.asOf !== undefined && record.createdAt > query.asOf.getTime()) return false;
  if (query.caseId !== undefined && record.caseId !== query.caseId) return false;
  if (query.since !== undefined && record.createdAt < query.since.getTime()) return false;
  return query.until === undefined || record.createdAt < query.until.getTime();
}

/** Whether a record is unexpired and meets the query's case, fact, time and attribute filters. */
export function matchesQuery(query: MemoryQuery, record: MemoryRecord, now: number): boolean {
  if (!matchesFilters(query, record, now)) return false;
  return (
    query.attributes === undefined || equalityFilter(query.attributes).matches(JSON.parse(record.attributes))
  );
}

/** Orders by UTF-8 bytes, as the databases do. JavaScript's own order differs beyond the basic plane. */
export function compareUtf8(a: string, b: string): number {
  const length = Math.min(a.length, b.length);
  for (let i = 0; i < length; i++) {
    if (a.charCodeAt(i) !== b.charCodeAt(i))
      return (a.codePointAt(i) as number) - (b.codePointAt(i) as number);
  }
  return a.length - b.length;
}

type Timed = { createdAt: number; seq: number };

/** Orders an entity's rows from the oldest: by `createdAt`, then by write order. */
export function byTime(a: Timed, b: Timed): number {
  return a.createdAt - b.createdAt || a.seq - b.seq;
}

/** Sorts as salience does at any one moment, and is logarithmic so that old memories do not all round to zero. */
export function salienceKey(importance: number | undefined, createdAt: number): number {
  return createdAt + Math.log2(importance ?? 1) * SALIENCE_HALF_LIFE_MS;
}

type Orderable = Pick<Memory, "entityId" | "importance" | "score"> & { createdAt: Date | number };

/** The order of query results. It leaves the last tie, the later write first, to a stable sort. */
export function compareMemories(order: QueryOrder): (a: Orderable, b: Orderable) => number {
  const key = (memory: Orderable): number => {
    if (order === "salience") return salienceKey(memory.importance, +memory.createdAt);
    return order === "relevance" ? (memory.score ?? 0) : 0;
  };
  return (a, b) => key(b) - key(a) || +b.createdAt - +a.createdAt || compareUtf8(a.entityId, b.entityId);
}
