import { revokeBeforeErasing } from "@casemem/admin/internal";
import {
  decorateStore,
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
  type StoreCall,
} from "@casemem/core";
import {
  OPERATIONS,
  requestOf,
  STORE_METHODS,
  type StoreMethod,
  storeAllInSlices,
} from "@casemem/core/internal";
import type { Key } from "../keys/key.js";
import type { Share } from "../load/shares.js";
import { type Expiring, refuseEarlierExpiries } from "./expiry.js";
import type { Audit } from "./log.js";
import { eraseByIdWithin, listEntitiesWithin, scanDomains } from "./narrowed.js";
import { denied, type Reach, Rights } from "./rights.js";

/**
 * The store as one key may use it, which is all that any protocol is given. A call that names something outside
 * the key is denied. A read of "all", or one that names no entity or domain, gets what lies within the key.
 * Every method needs the permission that its operation names, and none is forwarded without a rule.
 * `audit` sees each call as the key made it, refused ones too, and none of the reads that checking it takes.
 */
export function scopeStore(store: MemoryStore, key: Key, share: Share, audit?: Audit): MemoryStore {
  const rights = new Rights(key);
  const { entityId: onlyEntity, domains: onlyDomains } = key;

  async function checkWrites(inputs: readonly MemoryInput[]): Promise<void> {
    for (const input of inputs) {
      rights.place(input);
      // storedAt decides what a ledger's entry covers, and a vector's length is held against later ones.
      if ((input.storedAt ?? input.embedding) !== undefined && !rights.has("admin"))
        throw denied("Only an admin key may give storedAt or embedding. Leave them out.");
      if (input.underHold !== undefined) rights.need("hold");
    }
    if (rights.has("forget")) return;
    const expiring = inputs.filter(({ memoryId, expiresAt }) => memoryId !== undefined && expiresAt);
    await refuseEarlierExpiries(store, expiring as Expiring[], share);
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

  async function erase(erasure: Erasure): Promise<number> {
    rights.erasure(erasure);
    if (erasure.kind === "eraseTenant") await revokeBeforeErasing(store, erasure.tenantId);
    return erasure.kind === "eraseById" && onlyDomains
      ? eraseByIdWithin(store, erasure, onlyDomains)
      : runErasure(store, erasure);
  }

  const concerns = (erasure: Erasure): boolean =>
    erasureTargets(erasure).some(
      ({ tenantId, entityId = onlyEntity, domain }) =>
        (tenantId === key.tenantId || rights.has("admin")) &&
        entityId === (onlyEntity ?? entityId) &&
        (domain === undefined || rights.hasDomain(domain)),
    );

  /** The methods that are narrowed to the key, or that name their place in a way of their own. */
  const rules: Partial<Pick<MemoryStore, StoreMethod>> = {
    store: (input) => checkWrites([input]).then(() => store.store(input)),
    storeAll: (inputs) => checkWrites(inputs).then(() => storeAllInSlices(store, inputs)),
    update: async (ref: MemoryRef, patch) => {
      // Whether it conflicts tells what the memory says.
      if (patch?.ifUnchanged) rights.need("read");
      rights.entity(ref);
      const { tenantId, entityId, memoryId } = ref;
      if (onlyDomains) {
        const { memories } = await store.scan({
          tenantId,
          entityId,
          memoryId,
          includeExpired: true,
          limit: 1,
        });
        if (!ifWithin(memories[0])) return undefined;
      }
      if (patch?.expiresAt && !rights.has("forget"))
        await refuseEarlierExpiries(
          store,
          [{ tenantId, entityId, memoryId, expiresAt: patch.expiresAt }],
          share,
        );
      return ifWithin(await store.update(ref, patch));
    },

    query: (query) => {
      const { tenantId, domain } = query;
      rights.tenant(tenantId);
      for (const entityId of query.entityIds) rights.place({ tenantId, entityId, domain });
      return store.query(query);
    },
    get: async (ref) => {
      rights.entity(ref);
      return ifWithin(await store.get(ref));
    },
    search: async (request) => shownPage(await store.search(narrowed(request))),
    count: (selection) => store.count(narrowed(selection)),
    scan: async (request) => {
      const within = { ...request, entityId: request.entityId ?? onlyEntity };
      rights.browse({ spansEntities: within.entityId === undefined, testsContent: false });
      rights.entity(within);
      if (onlyDomains && within.domain === undefined)
        return shownPage(await scanDomains(store, within, onlyDomains));
      rights.domain(within.domain);
      return shownPage(await store.scan(within));
    },
    listEntities: (request) => {
      rights.tenant(request.tenantId);
      return onlyEntity || onlyDomains
        ? listEntitiesWithin(store, request, key)
        : store.listEntities(request);
    },

    checkErasure: (erasure) => {
      rights.erasure(erasure);
      return store.checkErasure(erasure);
    },

    hold: async (request) => {
      const { tenantId, entityId } = request;
      rights.place(request);
      const holdId = await store.hold(request);
      // A store keeps the hold that already has the id, which would leave this key's memories unheld in silence.
      if (onlyDomains && !(await findHold({ tenantId, entityId, holdId })))
        throw new MemoryError(
          "CONFLICT",
          "The holdId is used in another domain. Use another, or leave it out.",
        );
      return holdId;
    },
    releaseHold: async (request) => {
      const { tenantId, entityId, holdId } = request;
      rights.entity({ tenantId, entityId });
      if (onlyDomains) {
        const hold = await findHold({ tenantId, entityId, holdId });
        if (hold === undefined) return false;
        rights.domain(hold.domain);
      }
      return store.releaseHold(request);
    },
    listHolds: (request) => {
      const within = { ...request, entityId: request.entityId ?? onlyEntity };
      rights.entity(within);
      return holdsWithin(within);
    },
    takeTickets: (request) => {
      const { tenantId } = request;
      rights.tenant(tenantId);
      for (const { entityId, domain } of request.places) rights.place({ tenantId, entityId, domain });
      return store.takeTickets(request);
    },

    reembed: (request) => {
      const within = { ...request, entityId: request.entityId ?? onlyEntity };
      if (within.entityId === undefined) rights.need("list");
      rights.place({ tenantId: within.tenantId, entityId: within.entityId });
      return store.reembed(within);
    },
  };

  /** Any other call must lie wholly within the key. One that names no entity or domain stands for all of them. */
  function byDefault(method: StoreMethod, args: unknown[]): Promise<unknown> {
    const { kind, guard, check } = OPERATIONS[method];
    const checked = check(requestOf(method, args), Date.now());
    if (kind === "erase") return erase(checked as Erasure);
    if (guard !== "admin") for (const reach of [checked].flat()) rights.place(reach as Reach);
    return Reflect.apply(store[method], store, args);
  }

  /** The call runs as the key's principal, in its tenant's turn, and what it throws is a rejection. */
  const confined =
    (method: StoreMethod) =>
    (...args: unknown[]): Promise<unknown> =>
      runAs(rights.principal, async () => {
        rights.need(...OPERATIONS[method].can);
        await share.turn();
        const rule = rules[method];
        return rule ? Reflect.apply(rule, undefined, args) : byDefault(method, args);
      }).catch((error) => rights.rethrow(error));

  function audited(method: StoreMethod): (...args: unknown[]) => Promise<unknown> {
    const call = confined(method);
    if (!audit) return call;
    return (...args) => {
      const shown = { method, request: requestOf(method, args), principal: rights.principal } as StoreCall;
      return audit.around(shown, () => call(...args));
    };
  }

  return decorateStore(store, {
    ...Object.fromEntries(STORE_METHODS.map((method) => [method, audited(method)])),
    location: rights.shownLocation(store.location),
    principal: () => runAs(rights.principal, () => store.principal()),
    onErase: (listener) => store.onErase((erasure) => concerns(erasure) && listener(erasure)),
    // The store is the server's, and outlives every key.
    close: async () => {},
  });
}
