import { type Memory, MemoryError, type MemoryInput } from "@casemem/core";
import type { Complete } from "@casemem/core/internal";
import { parseInstant } from "../files/instant.js";
import type { Restricted } from "./restrictions.js";

const TIME_FIELDS = ["createdAt", "storedAt", "expiresAt"];
const REQUIRED_FIELDS = ["tenantId", "entityId", "domain", "text"];

/** One line of the exchange format, without its line end. */
export function toExchangeLine(memory: Partial<Memory> & Restricted): string {
  const { embedding } = memory;
  const json = JSON.stringify({
    tenantId: memory.tenantId,
    entityId: memory.entityId,
    domain: memory.domain,
    caseId: memory.caseId,
    memoryId: memory.memoryId,
    factId: memory.factId,
    sourceId: memory.sourceId,
    createdAt: memory.createdAt,
    storedAt: memory.storedAt,
    expiresAt: memory.expiresAt,
    importance: memory.importance,
    text: memory.text,
    attributes: memory.attributes,
    embedding: embedding && { id: embedding.id, vector: Array.from(embedding.vector) },
    restrictedBy: memory.restrictedBy,
  } satisfies Complete<Partial<Omit<MemoryInput, "ticket" | "underHold">> & Restricted>);
  // JSON leaves these raw, and terminals obey them or line readers split on them.
  return json.replace(
    /[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g,
    (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Turns a parsed record into an input, which has still to be validated. */
export function fromExchange(fields: Record<string, unknown>): MemoryInput {
  const foreign = ["ticket", "underHold"].find((field) => field in fields);
  if (foreign)
    throw new MemoryError(
      "INVALID_INPUT",
      `A record has no field "${foreign}". Move it to caseId or attributes.`,
    );
  const input = { ...fields };
  for (const field in input)
    if (input[field] === null && !REQUIRED_FIELDS.includes(field)) input[field] = undefined;
  for (const field of TIME_FIELDS) {
    const value = input[field];
    if (value === undefined) continue;
    input[field] = typeof value === "string" ? parseInstant(value) : undefined;
    if (input[field] === undefined) {
      throw new MemoryError(
        "INVALID_INPUT",
        `${field} must be an ISO 8601 date, or a time with its offset, such as "2025-03-01T09:30:00Z".`,
      );
    }
  }
  return input as unknown as MemoryInput;
}

/**
 * What makes two memories the same, ids and times aside. The order of attributes does not count.
 * Imported ids are derived from it, so a new field may show only where a memory has it.
 */
export function contentOf(memory: MemoryInput): unknown[] {
  const { factId, sourceId, ...first } = {
    tenantId: memory.tenantId,
    entityId: memory.entityId,
    domain: memory.domain,
    caseId: memory.caseId,
    text: memory.text,
    attributes: sorted(memory.attributes ?? {}),
    importance: memory.importance,
    expiresAt: memory.expiresAt?.getTime(),
    factId: memory.factId,
    sourceId: memory.sourceId,
  } satisfies Record<
    Exclude<keyof MemoryInput, "memoryId" | "createdAt" | "storedAt" | "embedding" | "ticket" | "underHold">,
    unknown
  >;
  return [...Object.values(first), ...((factId ?? sourceId) === undefined ? [] : [{ factId, sourceId }])];
}

function sorted(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(sorted);
  const entries = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.fromEntries(entries.map(([key, inner]) => [key, sorted(inner)]));
}
