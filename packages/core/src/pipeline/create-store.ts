import type { MemoryWrite, StoreBackend } from "../spi/backend.js";
import { type EraseRequest, type Erasure, erasureTargets, type RetentionPolicy } from "../spi/erasure.js";
import { MemoryError, redactError, toMemoryError } from "../spi/errors.js";
import type { MemoryInput, MemoryQuery, ScanRequest } from "../spi/memory.js";
import type { StoreOptions } from "../spi/options.js";
import type { Capability, MemoryStore, Principal } from "../spi/store.js";
import { denied, MemoryPermissions, resolvePrincipal } from "../tenancy/principal.js";
import { checkErasureArguments, checkErasureShape } from "../validate/erasure.js";
import { checkInput, checkInputs } from "../validate/input.js";
import { checkStoreOptions, clockOf } from "../validate/options.js";
import { checkListEntities, checkQuery, checkReembed, checkScan } from "../validate/reads.js";
import { Mutations } from "./mutations.js";

const ERASURE_CAPABILITY: Record<Erasure["kind"], Capability> = {
  erase: "erase-domain",
  eraseEntity: "erase-entity",
  eraseById: "erase-by-id",
  eraseFact: "history",
  eraseEntityAcrossTenants: "erase-entity",
  eraseTenant: "erase-tenant",
  purge: "purge",
};

/** Puts validation, the tenant guard and the capability checks in front of a backend. */
export function createStore(backend: StoreBackend, options: StoreOptions = {}): MemoryStore {
  checkStoreOptions(options);
  const { principal: principalOption, readOnly, acceptResidue } = options;
  const now = clockOf(options);
  const capabilities = new Set(backend.capabilities);
  const mutations = new Mutations(backend);
  const listeners = new Set<(erasure: Erasure) => void>();
  let callsUnderWay = 0;
  let whenIdle: (() => void) | undefined;
  let closing: Promise<void> | undefined;

  /** `work` starts synchronously, so it copies its input and takes its turn before the caller goes on. */
  async function call<T>(work: () => Promise<T> | T): Promise<T> {
    if (closing) throw new MemoryError("CLOSED", "The store is closed. Open a new one.");
    callsUnderWay++;
    try {
      return await work();
    } catch (error) {
      throw toMemoryError(error, `The ${backend.name} backend`);
    } finally {
      if (--callsUnderWay === 0) whenIdle?.();
    }
  }

  function actor(): Principal {
    const principal = resolvePrincipal(principalOption);
    if (typeof principal === "string") throw denied(principal);
    return principal;
  }

  function guarded<T extends { tenantId: string }>(request: T): T {
    MemoryPermissions.assertTenant(request.tenantId, actor());
    return request;
  }

  function unsupported(
    what: string,
    remedy = "Check store.capabilities, or use a backend that does.",
  ): never {
    throw new MemoryError("UNSUPPORTED", `The ${backend.name} backend does not offer ${what}. ${remedy}`);
  }

  function need(capability: Capability): void {
    if (!capabilities.has(capability)) unsupported(`"${capability}"`);
  }

  function needWritable(): void {
    if (readOnly)
      throw new MemoryError("READ_ONLY", "The store is read-only. Open it without readOnly to change it.");
  }

  function write(writes: MemoryWrite[]): Promise<string[]> {
    const principal = actor();
    for (const { tenantId } of writes) MemoryPermissions.assertTenant(tenantId, principal);
    needWritable();
    for (const { idGiven, expiresAt, factId, sourceId } of writes) {
      if ((factId ?? sourceId) !== undefined) need("history");
      if (idGiven) need("caller-ids");
      if (expiresAt !== undefined) need("expiry");
    }
    return mutations.write(writes);
  }

  function authorise(erasure: Erasure): Erasure {
    if (erasure.kind === "eraseTenant" || erasure.kind === "eraseEntityAcrossTenants") {
      MemoryPermissions.assertCrossTenantAdmin(actor());
    } else {
      guarded(erasure);
    }
    needWritable();
    need(erasure.kind === "erase" && erasure.caseId ? "erase-case" : ERASURE_CAPABILITY[erasure.kind]);
    if (!capabilities.has("complete-erasure") && !acceptResidue) {
      unsupported(
        '"complete-erasure": it keeps a readable copy',
        "Open it with acceptResidue: true to erase all the same.",
      );
    }
    return erasure;
  }

  function announce(erasure: Erasure): void {
    for (const listener of [...listeners]) {
      // A faulty listener must not keep a person's data in the store.
      const warn = (error: unknown): void =>
        process.emitWarning(`An onErase listener failed (${redactError(error).name}).`, "CasememWarning");
      try {
        Promise.resolve(listener(structuredClone(erasure))).catch(warn);
      } catch (error) {
        warn(error);
      }
    }
  }

  const erase = (kind: Erasure["kind"], request: unknown): Promise<number> =>
    call(() => {
      const erasure = authorise(checkErasureArguments(kind, request));
      announce(erasure);
      return mutations.erase(erasureTargets(erasure), now());
    });

  const asAdmin = <T>(work: () => Promise<T>): Promise<T> =>
    call(() => {
      MemoryPermissions.assertCrossTenantAdmin(actor());
      return work();
    });

  function close(): Promise<void> {
    closing ??= (async () => {
      if (callsUnderWay > 0) {
        await new Promise<void>((resolve) => {
          whenIdle = resolve;
        });
      }
      listeners.clear();
      try {
        await backend.close?.();
      } catch (error) {
        throw toMemoryError(error, `Closing the ${backend.name} backend`);
      }
    })();
    return closing;
  }

  return {
    backend: backend.name,
    location: backend.location,
    capabilities: new Set(capabilities),

    store: (input: MemoryInput) => call(async () => (await write([checkInput(input, now())]))[0] as string),
    storeAll: (inputs) => call(() => write(checkInputs(inputs, now()))),
    query: (request: MemoryQuery) =>
      call(() => {
        const query = guarded(checkQuery(request));
        if (query.question !== undefined && !capabilities.has("semantic-search")) need("keyword-search");
        if (query.explain) need("explain");
        if (query.match === "loose" || query.timeZone !== undefined) need("loose-match");
        if (query.factId !== undefined || query.asOf || query.includeSuperseded) need("history");
        return backend.query(query);
      }),
    scan: (request: ScanRequest) =>
      call(() => {
        const scan = guarded(checkScan(request));
        need("scan");
        return backend.scan?.(scan) ?? unsupported("scan");
      }),

    erase: (request: EraseRequest) => erase("erase", request),
    eraseEntity: (entityId, tenantId) => erase("eraseEntity", { entityId, tenantId }),
    eraseById: (memoryId, entityId, tenantId) => erase("eraseById", { memoryId, entityId, tenantId }),
    eraseFact: (request) => erase("eraseFact", request),
    eraseEntityAcrossTenants: (entityId, tenantIds) =>
      erase("eraseEntityAcrossTenants", { entityId, tenantIds }),
    eraseTenant: (tenantId) => erase("eraseTenant", { tenantId }),
    purge: (policy: RetentionPolicy) => erase("purge", policy),
    checkErasure: (erasure) => call(() => authorise(checkErasureShape(erasure))),

    listTenants: () =>
      asAdmin(() => {
        need("list");
        return backend.listTenants?.() ?? unsupported("listTenants");
      }),
    listEntities: (request) =>
      call(() => {
        const checked = guarded(checkListEntities(request));
        need("list");
        return backend.listEntities?.(checked) ?? unsupported("listEntities");
      }),
    reembed: (request) =>
      call(() => {
        const checked = guarded(checkReembed(request));
        needWritable();
        return (
          backend.reembed?.(checked) ?? unsupported("reembed", "It takes a storage backend with an embedder.")
        );
      }),
    scrub: () =>
      asAdmin(() => {
        needWritable();
        need("scrub");
        return backend.scrub?.() ?? unsupported("scrub");
      }),
    diagnose: () => asAdmin(async () => (await backend.diagnose?.()) ?? { findings: [] }),

    principal() {
      const principal = resolvePrincipal(principalOption);
      return typeof principal === "string" ? undefined : principal;
    },
    onErase(listener) {
      // Wrapped, so that two subscriptions of one function end separately.
      const subscription = (erasure: Erasure): void => listener(erasure);
      listeners.add(subscription);
      return () => void listeners.delete(subscription);
    },
    close,
    [Symbol.asyncDispose]: close,
  };
}
