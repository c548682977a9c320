import type { Erasure } from "./erasure.js";
import { unsupported } from "./errors.js";
import { processWide } from "./process-wide.js";
import type { CaseMemoryStore, MemoryStore } from "./store.js";

/** For an erasure that a hook was given: runs `work` as part of that hook, even from a worker or an emitter. */
export const hookOfErasure: WeakMap<Erasure, (work: () => Promise<number>) => Promise<number>> = processWide(
  "hookOfErasure",
  () => new WeakMap(),
);

/** Calls the method of `store` that the erasure names. */
export function runErasure(store: CaseMemoryStore, erasure: Erasure): Promise<number> {
  return hookOfErasure.get(erasure)?.(() => callMethod(store, erasure)) ?? callMethod(store, erasure);
}

function callMethod(store: CaseMemoryStore, erasure: Erasure): Promise<number> {
  switch (erasure.kind) {
    case "erase": {
      const { kind: _kind, ...request } = erasure;
      return store.erase(request);
    }
    case "purge": {
      const { kind: _kind, ...policy } = erasure;
      return store.purge(policy);
    }
    case "eraseFact": {
      const { kind: _kind, ...request } = erasure;
      return (
        (store as Partial<MemoryStore>).eraseFact?.(request) ??
        Promise.reject(unsupported(store.backend, '"history"'))
      );
    }
    case "eraseEntity":
      return store.eraseEntity(erasure.entityId, erasure.tenantId);
    case "eraseById":
      return store.eraseById(erasure.memoryId, erasure.entityId, erasure.tenantId);
    case "eraseEntityAcrossTenants":
      return store.eraseEntityAcrossTenants(erasure.entityId, erasure.tenantIds);
    case "eraseTenant":
      return store.eraseTenant(erasure.tenantId);
  }
}
