import { type CaseMemoryStore, LIMITS, type Memory, MemoryError, type ScanRequest } from "@casemem/core";

export interface Progress {
  phase: "checking" | "counting" | "erasing" | "exporting" | "importing" | "copying" | "comparing";
  done: number;
  total?: number;
}

export interface JobOptions {
  onProgress?: (progress: Progress) => void;
  /** Told of whatever the job assumed or left out, such as a title above a list's header. */
  onNotice?: (message: string) => void;
}

const PAGE_SIZE = 500;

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

/** Every memory that the request selects, a page at a time. Expired ones are included if the backend can scan. */
export async function* scanPages(store: CaseMemoryStore, request: ScanRequest): AsyncGenerator<Memory[]> {
  if (!store.capabilities.has("scan")) return yield await listByQuery(store, request);
  let cursor: string | undefined;
  do {
    const page = await store.scan({ ...request, includeExpired: true, limit: PAGE_SIZE, cursor });
    yield page.memories;
    cursor = page.cursor;
  } while (cursor !== undefined);
}

export async function* entityIds(store: CaseMemoryStore, tenantId: string): AsyncGenerator<string> {
  let cursor: string | undefined;
  do {
    const page = await store.listEntities({ tenantId, cursor });
    yield* page.entityIds;
    cursor = page.cursor;
  } while (cursor !== undefined);
}

/** The tenants named, each once, or else all of the store's. */
export async function chosenTenants(
  store: CaseMemoryStore,
  named: readonly string[] | undefined,
): Promise<string[]> {
  if (named === undefined) return store.listTenants();
  if (!Array.isArray(named) || named.length === 0) {
    throw new MemoryError("INVALID_INPUT", "tenantIds must list at least one tenant.");
  }
  return [...new Set(named)];
}

/** Says where a `MemoryError` arose, such as a file's line. Other errors pass unchanged. */
export function located(error: unknown, place: string): unknown {
  if (!(error instanceof MemoryError)) return error;
  return new MemoryError(error.code, `${place}: ${error.message}`, { cause: error.cause });
}
