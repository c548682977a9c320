import { MemoryError } from "./errors.js";
import { LIMITS } from "./limits.js";
import type { Memory, ScanRequest } from "./memory.js";
import type { CaseMemoryStore } from "./store.js";

const PAGE_SIZE = 500;

export type Reader = Pick<CaseMemoryStore, "backend" | "capabilities" | "query" | "scan">;

/** For a backend without `scan`: one domain's live memories, oldest first, from queries paged by time. */
async function listByQuery(store: Reader, request: ScanRequest): Promise<Memory[]> {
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

/**
 * Every memory that the request selects, a page at a time. A backend without `scan` is read through
 * queries: the request must then name an entity and a domain, and expired memories are left out.
 */
export async function* scanPages(
  store: Reader,
  request: Omit<ScanRequest, "limit" | "cursor">,
): AsyncGenerator<Memory[]> {
  if (!store.capabilities.has("scan")) return yield await listByQuery(store, request);
  let cursor: string | undefined;
  do {
    const page = await store.scan({ ...request, limit: PAGE_SIZE, cursor });
    yield page.memories;
    cursor = page.cursor;
  } while (cursor !== undefined);
}
