import {
  type Erasure,
  erasureTargets,
  type Hold,
  type Memory,
  MemoryError,
  type MemoryInput,
  type MemoryRef,
  type MemoryStore,
  runAs,
  runErasure,
  type SearchRequest,
  type Selection,
} from "@casemem/core";
import type { Key } from "../keys/key.js";
import { eraseByIdWithin, listEntitiesWithin, scanDomains } from "./narrowed.js";
import { denied, Rights } from "./rights.js";

/**
 * The store as one key may use it, which is all that any protocol is given. A call that names something outside
 * the key is denied. A read of "all", or one that names no entity or domain, gets what lies within the key.
 * Every method is spelt out, and none forwarded, so that a new one does not compile until it has a rule.
 */
export function scopeStore(store: MemoryStore, key: Key): MemoryStore {
  const rights = new Rights(key);
  const { entityId: onlyEntity, domains: onlyDomains } = key;

  /** The work runs as the key's principal, and what it throws is a rejection. */
  const guarded =
    <Args extends unknown[], Result>(work: (...args: Args) => Promise<Result>) =>
    (...args: Args): Promise<Result> =>
      runAs(rights.principal, async () => work(...args)).catch((error) => rights.rethrow(error));

  function checkWrite(input: MemoryInput): void {
    rights.place(input);
    // storedAt decides what a ledger's entry covers, and a vector's length is held against later ones.
    if ((input.storedAt ?? input.embedding) !== undefined && !rights.has("admin"))
      throw denied("Only an admin key may give storedAt or embedding. Leave them out.");
  }

  function narrowed<T extends Selection & Pick<SearchRequest, "question">>(selection: T): T {
    const { tenantId, question, where } = selection;
    const entityIds = selection.entityIds === "all" && onlyEntity ? [onlyEntity] : selection.entityIds;
    const domains = selection.domains === "all" ? (onlyDomains ?? "all") : selection.domains;
    rights.browse({ spansEntities: entityIds === "all", testsContent: (question ?? where) !== undefined });
    rights.tenant(tenantId);
    if (entityIds !== "all") for (const entityId of entityIds) rights.entity({ tenantId, entityId });
    if (domains !== "all") for (const domain of domains) rights.domain(domain);
    return { ...selection, entityIds, domains };
  }

  const ifWithin = (memory: Memory | undefined): Memory | undefined =>
    memory && rights.hasDomain(memory.domain) ? rights.shown(memory) : undefined;

  const shownPage = <Page extends { memories: Memory[] }>(page: Page): Page => ({
    ...page,
    memories: page.memories.map((memory) => rights.shown(memory)),
  });

  /** A hold that names no domain covers the key's too. */
  const holdsWithin: MemoryStore["listHolds"] = async (request) =>
    (await store.listHolds(request)).filter(({ domain }) => domain === undefined || rights.hasDomain(domain));

  const findHold = async ({ holdId, ...entity }: Pick<Hold, "tenantId" | "entityId" | "holdId">) =>
    (await holdsWithin(entity)).find((hold) => hold.holdId === holdId);

  const erase = guarded((erasure: Erasure) => {
    rights.erasure(erasure);
    return erasure.kind === "eraseById" && onlyDomains
      ? eraseByIdWithin(store, erasure, onlyDomains)
      : runErasure(store, erasure);
  });

  const forAdmin = <Result>(work: () => Promise<Result>): (() => Promise<Result>) =>
    guarded(() => {
      rights.need("admin");
      return work();
    });

  const concerns = (erasure: Erasure): boolean =>
    erasureTargets(erasure).some(
      ({ tenantId, entityId = onlyEntity, domain }) =>
        (tenantId === key.tenantId || rights.has("admin")) &&
        entityId === (onlyEntity ?? entityId) &&
        (domain === undefined || rights.hasDomain(domain)),
    );

  /** The store is the server's, and outlives every key. */
  const close = async (): Promise<void> => {};

  return {
    backend: store.backend,
    location: store.location,
    capabilities: store.capabilities,

    store: guarded((input) => {
      rights.need("write");
      checkWrite(input);
      return store.store(input);
    }),
    storeAll: guarded((inputs) => {
      rights.need("write");
      for (const input of inputs) checkWrite(input);
      return store.storeAll(inputs);
    }),
    update: guarded(async (ref: MemoryRef, patch) => {
      rights.need("write");
      // Whether it conflicts tells what the memory says.
      if (patch?.ifUnchanged) rights.need("read");
      rights.entity(ref);
      if (onlyDomains) {
        const { tenantId, entityId, memoryId } = ref;
        const { memories } = await store.scan({
          tenantId,
          entityId,
          memoryId,
          includeExpired: true,
          limit: 1,
        });
        if (!ifWithin(memories[0])) return undefined;
      }
      return ifWithin(await store.update(ref, patch));
    }),

    query: guarded((query) => {
      rights.need("read");
      const { tenantId, domain } = query;
      rights.tenant(tenantId);
      for (const entityId of query.entityIds) rights.place({ tenantId, entityId, domain });
      return store.query(query);
    }),
    get: guarded(async (ref) => {
      rights.need("read");
      rights.entity(ref);
      return ifWithin(await store.get(ref));
    }),
    search: guarded(async (request) => shownPage(await store.search(narrowed(request)))),
    count: guarded((selection) => store.count(narrowed(selection))),
    scan: guarded(async (request) => {
      const within = { ...request, entityId: request.entityId ?? onlyEntity };
      rights.browse({ spansEntities: within.entityId === undefined, testsContent: false });
      rights.entity(within);
      if (onlyDomains && within.domain === undefined)
        return shownPage(await scanDomains(store, within, onlyDomains));
      rights.domain(within.domain);
      return shownPage(await store.scan(within));
    }),
    listEntities: guarded((request) => {
      rights.need("list");
      rights.tenant(request.tenantId);
      return onlyEntity || onlyDomains
        ? listEntitiesWithin(store, request, key)
        : store.listEntities(request);
    }),

    erase: (request) => erase({ ...request, kind: "erase" }),
    eraseEntity: (entityId, tenantId) => erase({ kind: "eraseEntity", tenantId, entityId }),
    eraseById: (memoryId, entityId, tenantId) => erase({ kind: "eraseById", tenantId, entityId, memoryId }),
    eraseFact: (request) => erase({ ...request, kind: "eraseFact" }),
    eraseEntityAcrossTenants: (entityId, tenantIds) =>
      erase({ kind: "eraseEntityAcrossTenants", entityId, tenantIds }),
    eraseTenant: (tenantId) => erase({ kind: "eraseTenant", tenantId }),
    purge: (policy) => erase({ ...policy, kind: "purge" }),
    checkErasure: guarded((erasure) => {
      rights.erasure(erasure);
      return store.checkErasure(erasure);
    }),

    hold: guarded(async (request) => {
      const { tenantId, entityId } = request;
      rights.need("hold");
      rights.place(request);
      const holdId = await store.hold(request);
      // A store keeps the hold that already has the id, which would leave this key's memories unheld in silence.
      if (onlyDomains && !(await findHold({ tenantId, entityId, holdId })))
        throw new MemoryError(
          "CONFLICT",
          "The holdId is used in another domain. Use another, or leave it out.",
        );
      return holdId;
    }),
    releaseHold: guarded(async (request) => {
      const { tenantId, entityId, holdId } = request;
      rights.need("hold");
      rights.entity({ tenantId, entityId });
      if (onlyDomains) {
        const hold = await findHold({ tenantId, entityId, holdId });
        if (hold === undefined) return false;
        rights.domain(hold.domain);
      }
      return store.releaseHold(request);
    }),
    listHolds: guarded((request) => {
      const within = { ...request, entityId: request.entityId ?? onlyEntity };
      rights.need("hold", "list");
      rights.entity(within);
      return holdsWithin(within);
    }),
    takeTickets: guarded((request) => {
      const { tenantId } = request;
      rights.need("write");
      rights.tenant(tenantId);
      for (const { entityId, domain } of request.places) rights.place({ tenantId, entityId, domain });
      return store.takeTickets(request);
    }),

    reembed: guarded((request) => {
      const within = { ...request, entityId: request.entityId ?? onlyEntity };
      rights.need("write");
      if (within.entityId === undefined) rights.need("list");
      rights.place({ tenantId: within.tenantId, entityId: within.entityId });
      return store.reembed(within);
    }),
    listTenants: forAdmin(() => store.listTenants()),
    scrub: forAdmin(() => store.scrub()),
    diagnose: forAdmin(() => store.diagnose()),

    principal: () => runAs(rights.principal, () => store.principal()),
    onErase: (listener) => store.onErase((erasure) => concerns(erasure) && listener(erasure)),
    close,
    [Symbol.asyncDispose]: close,
  };
}
