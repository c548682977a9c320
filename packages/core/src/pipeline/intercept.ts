import type { Erasure } from "../spi/erasure.js";
import type { CaseMemoryStore, MemoryStore } from "../spi/store.js";
import { checkErasureArguments } from "../validate/erasure.js";
import { decorateStore } from "./decorate.js";
import type { Claim } from "./lines.js";
import { erasingMethods, type Pipeline, pipelineOf, withPipeline } from "./pipeline.js";
import { Turns, tieToHook } from "./turns.js";

/**
 * A store written by hand has no queue that a hook could run in, so this puts one in front of it.
 * A write waits there only for earlier hooks: once it is handed on, the store keeps its own order.
 */
function queueInFront(store: CaseMemoryStore): { pipeline: Pipeline; overrides: Partial<MemoryStore> } {
  const turns = new Turns<never>();

  const handOn = <T>(inputs: readonly Claim[], write: () => Promise<T>): Promise<T> =>
    turns.call(async () => {
      // Malformed input claims nothing, and is the store's to refuse.
      const claims = Array.isArray(inputs)
        ? inputs.filter((input) => typeof input?.entityId === "string")
        : [];
      const place = turns.join(claims, undefined, {});
      try {
        const waiting = turns.lines.turn(place);
        if (waiting) await waiting;
        return write();
      } finally {
        turns.lines.leave(place);
      }
    });

  const pipeline: Pipeline = {
    hooks: [],
    undecided: (entity) => turns.undecided(entity),
    intercept: (kind, request, hook) =>
      turns.call(() => {
        const erasure = checkErasureArguments(kind, request);
        // Asked now, while the caller's principal holds, and heard in the erasure's turn.
        const checked = store.checkErasure(erasure);
        checked.catch(() => {});
        return turns.aroundErasure({ erasure }, async () => {
          const stopListening = store.onErase(turns.erasureNoter());
          try {
            return await hook(tieToHook(await checked));
          } finally {
            stopListening();
          }
        });
      }),
  };
  return {
    pipeline,
    overrides: {
      store: (input) => handOn([input], () => store.store(input)),
      storeAll: (inputs) => handOn(inputs, () => store.storeAll(inputs)),
      update: (ref, patch) => handOn([ref], () => decorateStore(store, {}).update(ref, patch)),
      hold: (request) => handOn([request], () => decorateStore(store, {}).hold(request)),
      releaseHold: (request) => handOn([request], () => decorateStore(store, {}).releaseHold(request)),
      checkErasure: withPipeline((erasure) => store.checkErasure(erasure), pipeline),
      close: () => turns.close(() => store.close()),
    },
  };
}

/**
 * A store whose erasing methods call `intercept`, as an `aroundErase` hook is called: once validation and the
 * guard have passed, in the call's place in its entity's order. To carry the erasure out, `intercept` calls
 * `runErasure(store, erasure)`. An error thrown before that is a refusal.
 */
export function interceptErasures(
  store: CaseMemoryStore,
  intercept: (erasure: Erasure) => Promise<number>,
): MemoryStore {
  const own = pipelineOf(store);
  const { pipeline, overrides } = own ? { pipeline: own, overrides: {} } : queueInFront(store);
  return decorateStore(store, {
    ...overrides,
    ...erasingMethods((kind, request) => pipeline.intercept(kind, request, intercept)),
  });
}

/** Makes one erasure through `intercept`, as a store from `interceptErasures` would. */
export async function eraseInTurn(
  store: CaseMemoryStore,
  erasure: Erasure,
  intercept: (erasure: Erasure) => Promise<number>,
): Promise<number> {
  const { kind, ...request } = erasure ?? {};
  return (pipelineOf(store) ?? queueInFront(store).pipeline).intercept(kind, request, intercept);
}
