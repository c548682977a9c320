import { type EraseFactRequest, isTargeted } from "../spi/erasure.js";
import { unsupported } from "../spi/errors.js";
import type { Memory } from "../spi/memory.js";
import { scanPages } from "../spi/scan-pages.js";
import type { Capability, CaseMemoryStore, MemoryStore } from "../spi/store.js";
import { checkRef, checkSearch, checkSelection } from "../validate/search.js";
import { derivedCount, derivedGet, derivedSearch } from "./derived.js";
import { pipelineOf, withPipeline } from "./pipeline.js";

/** Oldest first, so that an interruption leaves no older version to become current. */
async function eraseVersionByVersion(store: CaseMemoryStore, request: EraseFactRequest): Promise<number> {
  if (!store.capabilities.has("history")) throw unsupported(store.backend, '"history"');
  const fact = (await store.checkErasure({ ...request, kind: "eraseFact" })) as EraseFactRequest;
  const { tenantId, entityId, domain } = fact;
  const versions: Memory[] = [];
  for await (const page of scanPages(store, { tenantId, entityId, domain, includeExpired: true }))
    versions.push(...page.filter((memory) => isTargeted(fact, memory, 0)));
  let count = 0;
  for (const { memoryId } of versions.sort((a, b) => +a.createdAt - +b.createdAt))
    count += await store.eraseById(memoryId, entityId, tenantId);
  return count;
}

/** What a store written by hand lacks. Any methods of its own by these names are not ours, and are left alone. */
function newerMethodsOf(store: CaseMemoryStore): Omit<MemoryStore, keyof CaseMemoryStore> {
  const lacks = (capability: Capability) => () =>
    Promise.reject(unsupported(store.backend, `"${capability}"`));
  return {
    get: async (ref) => derivedGet(store, checkRef(ref)),
    update: lacks("update"),
    search: async (request) => derivedSearch(store, checkSearch(request)),
    count: async (selection) => derivedCount(store, checkSelection(selection)),
    eraseFact: (request) => eraseVersionByVersion(store, request),
    hold: lacks("holds"),
    releaseHold: lacks("holds"),
    listHolds: lacks("holds"),
    takeTickets: lacks("fence"),
  };
}

const bypassing = new WeakSet<MemoryStore["search"]>();

/** Whether `search` may stand in for `query` and `scan`: the store has it, and no decorator overrides those alone. */
export function searchesAsItQueries(store: CaseMemoryStore): store is MemoryStore {
  return store.capabilities.has("search") && isMemoryStore(store) && !bypassing.has(store.search);
}

/**
 * A store that forwards to `store` whatever `overrides` leaves out. Where `eraseById` is overridden and
 * `eraseFact` is not, a fact is erased through the override, so that no erasure gets past it.
 */
export function decorateStore(store: CaseMemoryStore, overrides: Partial<MemoryStore>): MemoryStore {
  const forwardsFacts = isMemoryStore(store) && !overrides.eraseById;
  const newer = isMemoryStore(store) ? store : newerMethodsOf(store);
  const decorated: MemoryStore = {
    backend: store.backend,
    location: store.location,
    capabilities: store.capabilities,
    store: (input) => store.store(input),
    storeAll: (inputs) => store.storeAll(inputs),
    query: (query) => store.query(query),
    scan: (request) => store.scan(request),
    get: (ref) => newer.get(ref),
    update: (ref, patch) => newer.update(ref, patch),
    search: (request) => newer.search(request),
    count: (selection) => newer.count(selection),
    erase: (request) => store.erase(request),
    eraseEntity: (entityId, tenantId) => store.eraseEntity(entityId, tenantId),
    eraseById: (memoryId, entityId, tenantId) => store.eraseById(memoryId, entityId, tenantId),
    eraseFact: (request) =>
      forwardsFacts ? store.eraseFact(request) : eraseVersionByVersion(decorated, request),
    eraseEntityAcrossTenants: (entityId, tenantIds) => store.eraseEntityAcrossTenants(entityId, tenantIds),
    eraseTenant: (tenantId) => store.eraseTenant(tenantId),
    purge: (policy) => store.purge(policy),
    checkErasure: withPipeline((erasure) => store.checkErasure(erasure), pipelineOf(store)),
    hold: (request) => newer.hold(request),
    releaseHold: (request) => newer.releaseHold(request),
    listHolds: (request) => newer.listHolds(request),
    takeTickets: (request) => newer.takeTickets(request),
    listTenants: () => store.listTenants(),
    listEntities: (request) => store.listEntities(request),
    reembed: (request) => store.reembed(request),
    scrub: () => store.scrub(),
    diagnose: () => store.diagnose(),
    principal: () => store.principal(),
    onErase: (listener) => store.onErase(listener),
    close: () => store.close(),
    [Symbol.asyncDispose]: () => decorated.close(),
    ...overrides,
  };
  if (!overrides.search && (overrides.query || overrides.scan || !searchesAsItQueries(store)))
    bypassing.add(decorated.search);
  return decorated;
}

function isMemoryStore(store: CaseMemoryStore): store is MemoryStore {
  return "eraseFact" in store;
}

/** The store itself, with the methods that it lacks. A class written by hand keeps its identity and its own members. */
export function asMemoryStore(store: CaseMemoryStore): MemoryStore {
  if (isMemoryStore(store)) return store;
  if (!Object.isExtensible(store)) return decorateStore(store, {});
  const lacking = Object.entries(newerMethodsOf(store)).filter(([name]) => !(name in store));
  return Object.assign(store, Object.fromEntries(lacking)) as unknown as MemoryStore;
}
