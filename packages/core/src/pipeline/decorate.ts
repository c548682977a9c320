import type { Erasure } from "../spi/erasure.js";
import type { CaseMemoryStore } from "../spi/store.js";
import { checkErasureArguments } from "../validate/erasure.js";

/** A store that forwards to `store` whatever `overrides` leaves out. */
export function decorateStore(store: CaseMemoryStore, overrides: Partial<CaseMemoryStore>): CaseMemoryStore {
  const decorated: CaseMemoryStore = {
    backend: store.backend,
    location: store.location,
    capabilities: store.capabilities,
    store: (input) => store.store(input),
    storeAll: (inputs) => store.storeAll(inputs),
    query: (query) => store.query(query),
    scan: (request) => store.scan(request),
    erase: (request) => store.erase(request),
    eraseEntity: (entityId, tenantId) => store.eraseEntity(entityId, tenantId),
    eraseById: (memoryId, entityId, tenantId) => store.eraseById(memoryId, entityId, tenantId),
    eraseEntityAcrossTenants: (entityId, tenantIds) => store.eraseEntityAcrossTenants(entityId, tenantIds),
    eraseTenant: (tenantId) => store.eraseTenant(tenantId),
    purge: (policy) => store.purge(policy),
    checkErasure: (erasure) => store.checkErasure(erasure),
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
  return decorated;
}

/**
 * A store whose six erasing methods call `intercept`, once validation and the guard have passed.
 * To carry the erasure out, `intercept` calls `runErasure(store, erasure)`.
 */
export function interceptErasures(
  store: CaseMemoryStore,
  intercept: (erasure: Erasure) => Promise<number>,
): CaseMemoryStore {
  const erase = async (kind: Erasure["kind"], request: unknown): Promise<number> =>
    intercept(await store.checkErasure(checkErasureArguments(kind, request)));
  return decorateStore(store, {
    erase: (request) => erase("erase", request),
    eraseEntity: (entityId, tenantId) => erase("eraseEntity", { entityId, tenantId }),
    eraseById: (memoryId, entityId, tenantId) => erase("eraseById", { memoryId, entityId, tenantId }),
    eraseEntityAcrossTenants: (entityId, tenantIds) =>
      erase("eraseEntityAcrossTenants", { entityId, tenantIds }),
    eraseTenant: (tenantId) => erase("eraseTenant", { tenantId }),
    purge: (policy) => erase("purge", policy),
  });
}
