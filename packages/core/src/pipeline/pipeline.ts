import type { Erasure } from "../spi/erasure.js";
import type { StoreHook } from "../spi/options.js";
import type { CaseMemoryStore, MemoryStore } from "../spi/store.js";
import type { Claim } from "./lines.js";
import type { ErasureListeners } from "./listeners.js";
import type { CallCounter } from "./turns.js";

/** What a store shares with those that it joins to transactions. */
export interface Parent {
  turns: CallCounter;
  listeners: ErasureListeners;
}

/** How a decorator reaches the queue of the store beneath it. */
export interface Pipeline {
  readonly hooks: readonly StoreHook[];
  readonly asParent?: Parent;
  /** Validates and guards a call of the erasing method `kind`, then runs `hook` in its place. */
  intercept(
    kind: Erasure["kind"],
    request: unknown,
    hook: (erasure: Erasure) => Promise<number>,
  ): Promise<number>;
  undecided(entity: Claim): Promise<void> | undefined;
}

// A registered symbol, so that two copies of this package in one process agree.
const PIPELINE: unique symbol = Symbol.for("casemem.pipeline");

type CheckErasure = CaseMemoryStore["checkErasure"] & { [PIPELINE]?: Pipeline };

/** It travels on `checkErasure`, so that a decorator with a guard of its own is not passed by. */
export function withPipeline(checkErasure: CheckErasure, pipeline: Pipeline | undefined): CheckErasure {
  return Object.assign(checkErasure, { [PIPELINE]: pipeline });
}

/** `undefined` for a store written by hand. */
export function pipelineOf(store: CaseMemoryStore): Pipeline | undefined {
  return (store.checkErasure as CheckErasure | undefined)?.[PIPELINE];
}

/**
 * While hooks may yet refuse an erasure of the entity, `onErase` has not told of it. This returns a promise
 * to wait for before asking again, or nothing once every erasure called so far has been told of or refused.
 */
export function undecidedErasure(store: CaseMemoryStore, entity: Claim): Promise<void> | undefined {
  return pipelineOf(store)?.undecided(entity);
}

type ErasingMethods = Pick<MemoryStore, Erasure["kind"]>;

/** The erasing methods of a store, as calls of one function. */
export function erasingMethods(
  erase: (kind: Erasure["kind"], request: unknown) => Promise<number>,
): ErasingMethods {
  return {
    erase: (request) => erase("erase", request),
    eraseEntity: (entityId, tenantId) => erase("eraseEntity", { entityId, tenantId }),
    eraseById: (memoryId, entityId, tenantId) => erase("eraseById", { memoryId, entityId, tenantId }),
    eraseFact: (request) => erase("eraseFact", request),
    eraseEntityAcrossTenants: (entityId, tenantIds) =>
      erase("eraseEntityAcrossTenants", { entityId, tenantIds }),
    eraseTenant: (tenantId) => erase("eraseTenant", { tenantId }),
    purge: (policy) => erase("purge", policy),
  };
}
