import { type Memory, MemoryError, type MemoryInput } from "@casemem/core";
import { parseInstant } from "../files/instant.js";

const TIME_FIELDS = ["createdAt", "storedAt", "expiresAt"];
const OPTIONAL_FIELDS = [...TIME_FIELDS, "memoryId", "caseId", "attributes", "importance", "embedding"];

/** One line of the exchange format, without its line end. */
export function toExchangeLine(memory: Memory): string {
  const { tenantId, entityId, domain, caseId, memoryId, text, attributes, importance, embedding } = memory;
  const json = JSON.stringify({
    tenantId,
    entityId,
    domain,
    caseId,
    memoryId,
    createdAt: memory.createdAt,
    storedAt: memory.storedAt,
    expiresAt: memory.expiresAt,
    importance,
    text,
    attributes,
    embedding: embedding && { id: embedding.id, vector: Array.from(embedding.vector) },
  });
  // JSON leaves these raw, and terminals obey them or line readers split on them.
  return json.replace(
    /[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g,
    (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Turns a parsed record into an input, which has still to be validated. */
export function fromExchange(fields: Record<string, unknown>): MemoryInput {
  // The output of a query can be imported too.
  const { score: _score, explanation: _explanation, ...input } = fields;
  for (const field of OPTIONAL_FIELDS) if (input[field] === null) input[field] = undefined;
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

/** What makes two memories the same, ids and times aside. The order of attributes does not count. */
export function contentOf(memory: MemoryInput): unknown[] {
  const { tenantId, entityId, domain, caseId, text, attributes = {}, importance, expiresAt } = memory;
  return [tenantId, entityId, domain, caseId, text, sorted(attributes), importance, expiresAt?.getTime()];
}

function sorted(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(sorted);
  const entries = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.fromEntries(entries.map(([key, inner]) => [key, sorted(inner)]));
}
