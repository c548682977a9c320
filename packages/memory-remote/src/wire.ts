import type { Memory, MemoryInput, MemoryRecord, MemoryWrite } from "@casemem/core";
import type { Complete } from "@casemem/core/internal";

const TIMES = ["createdAt", "storedAt", "expiresAt", "supersededAt"] as const;

const dateOf = (ms: number | undefined): Date | undefined => (ms === undefined ? undefined : new Date(ms));

/** Times that the caller left out are the server's to set, by its clock. */
export function inputOf(write: MemoryWrite, keepsIds: boolean): Complete<MemoryInput> {
  const { tenantId, entityId, domain, text, caseId, factId, sourceId, importance, ticket, embedding } = write;
  return {
    ...{ tenantId, entityId, domain, text, caseId, factId, sourceId, importance, ticket },
    memoryId: keepsIds ? write.memoryId : undefined,
    attributes: JSON.parse(write.attributes),
    createdAt: write.createdAtGiven ? dateOf(write.createdAt) : undefined,
    storedAt: write.storedAtGiven ? dateOf(write.storedAt) : undefined,
    expiresAt: dateOf(write.expiresAt),
    embedding: embedding && { id: embedding.id, vector: Array.from(embedding.vector) },
  };
}

export function patchOf(change: Partial<MemoryRecord>): object {
  const encoders: Record<string, (value: never) => unknown> = {
    attributes: JSON.parse,
    expiresAt: dateOf,
    ifUnchanged: patchOf,
  };
  return Object.fromEntries(
    Object.entries(change).map(([field, value]) => [
      field,
      value === undefined ? null : (encoders[field]?.(value as never) ?? value),
    ]),
  );
}

/** Gives back to a memory that came as JSON its dates and its vector. */
export function revived(memory: Memory): Memory {
  for (const field of TIMES) {
    const time = memory[field];
    if (time !== undefined) memory[field] = new Date(time);
  }
  if (memory.embedding) memory.embedding.vector = Float32Array.from(memory.embedding.vector);
  return memory;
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
