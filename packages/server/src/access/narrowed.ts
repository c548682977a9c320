import {
  compareUtf8,
  type EntityPage,
  isTargeted,
  MemoryError,
  type MemoryStore,
  type ScanPage,
  type ScanRequest,
  scanPages,
} from "@casemem/core";
import pMap from "p-map";
import type { Key } from "../keys/key.js";
import { denied } from "./rights.js";

// The calls that a store cannot itself confine to several domains.

/** One domain after another. Filtering one scan would show, in its cursors and short pages, what lies between. */
export async function scanDomains(
  store: MemoryStore,
  request: ScanRequest,
  domains: readonly string[],
): Promise<ScanPage> {
  const [, position, inner] = /^(\d+):(.*)$/s.exec(request.cursor ?? "0:") ?? [];
  if (!(Number(position) < domains.length))
    throw new MemoryError("INVALID_INPUT", "cursor must be the value that the previous page returned.");
  let cursor = inner || undefined;
  for (let at = Number(position); at < domains.length; at++) {
    const { memories, cursor: next } = await store.scan({ ...request, domain: domains[at], cursor });
    if (next !== undefined) return { memories, cursor: `${at}:${next}` };
    if (memories.length > 0)
      return at + 1 < domains.length ? { memories, cursor: `${at + 1}:` } : { memories };
    cursor = undefined;
  }
  return { memories: [] };
}

/** The entities that have a memory within the key. The cursor is the last of them, since the store's may name another. */
export async function listEntitiesWithin(
  store: MemoryStore,
  { tenantId, cursor: after }: { tenantId: string; cursor?: string },
  { entityId: only, domains }: Key,
): Promise<EntityPage> {
  async function ifWithin(entityId: string): Promise<string[]> {
    if (after !== undefined && compareUtf8(entityId, after) <= 0) return [];
    const request = { tenantId, entityId, includeExpired: true, limit: 1 };
    const { memories } = await (domains ? scanDomains(store, request, domains) : store.scan(request));
    return memories.length > 0 ? [entityId] : [];
  }
  if (only !== undefined) return { entityIds: await ifWithin(only) };
  let cursor: string | undefined;
  for (;;) {
    const page = await store.listEntities({ tenantId, cursor });
    const entityIds = (await pMap(page.entityIds, ifWithin, { concurrency: 4 })).flat();
    if (page.cursor === undefined) return { entityIds };
    if (entityIds.length > 0) return { entityIds, cursor: entityIds.at(-1) };
    cursor = page.cursor;
  }
}

/**
 * An erasure by id takes that memory, and those drawn from it, in whichever domain they are. So this reads the
 * entity first, and an id that lies wholly outside the domains counts as one that is not there.
 */
export async function eraseByIdWithin(
  store: MemoryStore,
  target: { tenantId: string; entityId: string; memoryId: string },
  domains: readonly string[],
): Promise<number> {
  const { tenantId, entityId, memoryId } = target;
  await store.checkErasure({ kind: "eraseById", ...target });
  const reached = new Set<string>();
  for await (const page of scanPages(store, { tenantId, entityId, includeExpired: true }))
    for (const memory of page) if (isTargeted(target, memory, 0)) reached.add(memory.domain);
  if (!domains.some((domain) => reached.has(domain))) return 0;
  if ([...reached].some((domain) => !domains.includes(domain)))
    throw denied("Erasing this id would reach beyond the key's domains. Call eraseFact, which stays in one.");
  return store.eraseById(memoryId, entityId, tenantId);
}
