import type { Memory, MemoryInput, MemoryRecord, MemoryWrite } from "@casemem/core";
import type { Complete } from "@casemem/core/internal";

/** The fields of a result that are times, such as `createdAt` and `storedBefore`. */
const TIME = /(At|Before|^expiredBy)$/;

const dateOf = (ms: number | undefined): Date | undefined => (ms === undefined ? undefined : new Date(ms));

/** Times that the caller left out are the server's to set, by its clock. */
export function inputOf(write: MemoryWrite, keepsIds: boolean): Complete<MemoryInput> {
  const { tenantId, entityId, domain, text, caseId, factId, sourceId, importance, ticket, embedding } = write;
  return {
    ...{ tenantId, entityId, domain, text, caseId, factId, sourceId, importance, ticket },
    underHold: write.underHold,
    memoryId: keepsIds ? write.memoryId : undefined,
    attributes: JSON.parse(write.attributes),
    createdAt: write.createdAtGiven ? dateOf(write.createdAt) : undefined,
    storedAt: write.storedAtGiven ? dateOf(write.storedAt) : undefined,
    expiresAt: dateOf(write.expiresAt),
    embedding: embedding && { id: embedding.id, vector: Array.from(embedding.vector) },
  };
}

/** Gives back to a result that came as JSON its dates and its vectors. Attributes are the user's, and stay as they are. */
export function revived(result: unknown): unknown {
  if (typeof result !== "object" || result === null) return result;
  const fields = result as Record<string, unknown>;
  for (const [name, value] of Object.entries(fields)) {
    if (typeof value === "string" && TIME.test(name)) fields[name] = new Date(value);
    else if (name === "vector") fields[name] = Float32Array.from(value as number[]);
    else if (name !== "attributes" && name !== "explanation") revived(value);
  }
  return result;
}

export function recordOf(memory: Memory): MemoryRecord {
  return {
    ...memory,
    attributes: JSON.stringify(memory.attributes),
    createdAt: memory.createdAt.getTime(),
    storedAt: memory.storedAt.getTime(),
    expiresAt: memory.expiresAt?.getTime(),
    embedding: undefined,
  };
}
