import { dimensionMismatch } from "../embedding/checked-embedder.js";
import type { StoredEmbedding } from "../spi/backend.js";
import type { Scope, StoragePort, StoredRecord } from "../spi/port.js";
import { pagesOf } from "./paging.js";

/** The entity's rows, led by the two that nearly always settle the matter: its first and the scope's newest. */
async function* likeliestFirst(port: StoragePort, scope: Scope): AsyncGenerator<StoredRecord> {
  const { tenantId, entityId, domain } = scope;
  const request = { tenantId, entityId, includeEmbeddings: true };
  const [first] = await port.page({ ...request, afterSeq: 0, limit: 1 });
  if (!first) return;
  yield first;
  const [newest] = (await port.newest?.({ tenantId, entityId, domain, limit: 1 })) ?? [];
  if (newest) yield* await port.page({ ...request, afterSeq: newest.seq - 1, limit: 1 });
  for await (const rows of pagesOf(port, { ...request, afterSeq: first.seq })) yield* rows;
}

/**
 * Throws unless the vectors of each embedder id agree with each other and with those that the scope's entity has.
 * One that slipped through would make every later question there fail.
 */
export async function checkDimensions(
  port: StoragePort,
  scope: Scope,
  embeddings: StoredEmbedding[],
): Promise<void> {
  const unconfirmed = new Map<string, number>();
  for (const { id, vector } of embeddings) {
    const expected = unconfirmed.get(id) ?? vector.length;
    if (vector.length !== expected) throw dimensionMismatch(id, vector.length, expected);
    unconfirmed.set(id, expected);
  }
  if (unconfirmed.size === 0) return;
  for await (const { embedding: stored } of likeliestFirst(port, scope)) {
    if (!stored) continue;
    const incoming = unconfirmed.get(stored.id) ?? stored.vector.length;
    if (incoming !== stored.vector.length) throw dimensionMismatch(stored.id, incoming, stored.vector.length);
    if (unconfirmed.delete(stored.id) && unconfirmed.size === 0) return;
  }
}
