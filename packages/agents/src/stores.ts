import {
  type CaseMemoryStore,
  LIMITS,
  type Memory,
  MemoryError,
  type MemoryInput,
  type ScanRequest,
} from "@casemem/core";

/** Parts of the greatest length stay within the byte limit of `storeAll`. */
const BATCH_SIZE = 1000;

/** For a backend without `scan`: one domain's live memories, oldest first, from queries paged by time. */
async function listByQuery(store: CaseMemoryStore, request: ScanRequest): Promise<Memory[]> {
  const { tenantId, entityId, domain, caseId, memoryId } = request;
  if (entityId === undefined || domain === undefined) {
    throw new MemoryError(
      "UNSUPPORTED",
      `The ${store.backend} backend can list only one domain of one entity. Name both, or use a storage backend.`,
    );
  }
  const found = new Map<string, Memory>();
  for (let until: Date | undefined; ; ) {
    const before = found.size;
    const page = await store.query({
      tenantId,
      entityIds: [entityId],
      domain,
      caseId,
      until,
      limit: LIMITS.limit,
    });
    for (const memory of page) found.set(memory.memoryId, memory);
    const oldest = page[LIMITS.limit - 1];
    if (oldest === undefined) break;
    if (found.size === before) {
      throw new MemoryError(
        "UNSUPPORTED",
        `The ${store.backend} backend cannot list ${LIMITS.limit} or more memories of one instant.`,
      );
    }
    until = new Date(+oldest.createdAt + 1);
  }
  return [...found.values()].reverse().filter((memory) => (memoryId ?? memory.memoryId) === memory.memoryId);
}

/** Every live memory that the request selects, each entity's in write order. */
export async function* scanAll(store: CaseMemoryStore, request: ScanRequest): AsyncGenerator<Memory> {
  if (!store.capabilities.has("scan")) return yield* await listByQuery(store, request);
  let cursor: string | undefined;
  do {
    const page = await store.scan({ ...request, limit: 500, cursor });
    yield* page.memories;
    cursor = page.cursor;
  } while (cursor !== undefined);
}

export async function findById(
  store: CaseMemoryStore,
  request: ScanRequest & { memoryId: string },
): Promise<Memory | undefined> {
  for await (const memory of scanAll(store, request)) return memory;
  return undefined;
}

/** Every batch is sent at once, so that a later erasure finds them all ahead of it. */
export async function storeInBatches(store: CaseMemoryStore, inputs: MemoryInput[]): Promise<string[]> {
  const batches: Promise<string[]>[] = [];
  for (let start = 0; start < inputs.length; start += BATCH_SIZE) {
    batches.push(store.storeAll(inputs.slice(start, start + BATCH_SIZE)));
  }
  return (await Promise.all(batches)).flat();
}
