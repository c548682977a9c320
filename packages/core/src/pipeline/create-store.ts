import { AsyncResource } from "node:async_hooks";
import { isDeepStrictEqual } from "node:util";
import type { MemoryWrite, StoreBackend } from "../spi/backend.js";
import { type Erasure, erasureTargets } from "../spi/erasure.js";
import { toMemoryError, unsupported } from "../spi/errors.js";
import { isHeldConflict } from "../spi/holds.js";
import type { Memory } from "../spi/memory.js";
import type { StoreOptions } from "../spi/options.js";
import type { MemoryRef } from "../spi/search.js";
import type { MemoryStore } from "../spi/store.js";
import { Guard } from "../tenancy/guard.js";
import { pinPrincipal, resolvePrincipal } from "../tenancy/principal.js";
import { checkErasureArguments, checkErasureShape } from "../validate/erasure.js";
import { checkInput, checkInputs } from "../validate/input.js";
import { checkStoreOptions, clockOf } from "../validate/options.js";
import { checkListEntities, checkQuery, checkReembed, checkScan } from "../validate/reads.js";
import { checkHold, checkListHolds, checkRelease, checkTicketRequest } from "../validate/safeguards.js";
import { checkPatch, checkRef, checkSearch, checkSelection } from "../validate/search.js";
import { runBeforeWrite } from "./before-write.js";
import { derivedCount, derivedGet, derivedSearch } from "./derived.js";
import { toHolds } from "./holds.js";
import { ErasureListeners } from "./listeners.js";
import { erasingMethods, type Parent, type Pipeline, withPipeline } from "./pipeline.js";
import { Queue } from "./queue.js";
import { hookedChange, type Relay } from "./relay.js";
import { type HookCall, Turns } from "./turns.js";
import { Update } from "./update.js";
import type { WriteCall } from "./write-group.js";

type Caller = StoreOptions["principal"];
type ErasureCall = HookCall & { erasure: Erasure };

/** Makes a store of a backend. Every call goes validate, guard, hooks, queue, backend. */
export function createStore(backend: StoreBackend, options: StoreOptions = {}): MemoryStore {
  return createStoreUnder(undefined, backend, options);
}

/** With a parent, the store has a queue of its own, but closes with it and shares its erasures' listeners. */
export function createStoreUnder(
  parent: Parent | undefined,
  backend: StoreBackend,
  options: StoreOptions,
  relay?: Relay,
): MemoryStore {
  checkStoreOptions(options);
  const { principal: principalOption } = options;
  const hooks = [...(options.hooks ?? [])];
  const hasWriteHooks = hooks.some(({ beforeWrite }) => beforeWrite);
  const eraseHooks = hooks.filter(({ aroundErase }) => aroundErase);
  const now = clockOf(options);
  const guard = new Guard(backend.name, backend.capabilities, options);
  // A backend written before there was a search may have methods of its own by these names.
  const offered: Partial<StoreBackend> = backend.capabilities.includes("search") ? backend : {};
  const turns = new Turns<WriteCall>(parent?.turns);
  const queue = new Queue(backend, turns, now);
  const listeners = new ErasureListeners(options, parent?.listeners);

  const translate = (error: unknown): Error => toMemoryError(error, `The ${backend.name} backend`);
  const lacks = (what: string, remedy?: string): Promise<never> =>
    Promise.reject(unsupported(backend.name, what, remedy));

  /** A hook may run long after its call, so its own calls keep the principal that its call had. */
  const caller = (): Caller => turns.hook?.principal ?? principalOption;

  /** For validation and the guard. What a hook throws does not pass here, and so reaches the caller as it is. */
  function admit<T>(check: () => T): T {
    try {
      return check();
    } catch (error) {
      throw translate(error);
    }
  }

  /** For a call that takes no place in the queue. */
  const direct = <T>(work: (caller: Caller) => Promise<T>): Promise<T> =>
    turns.call(() => work(caller())).catch((error: unknown) => Promise.reject(translate(error)));

  function write(validate: () => MemoryWrite[]): Promise<string[]> {
    const principal = hasWriteHooks ? pinPrincipal(caller()) : caller();
    const writes = admit(() => guard.writes(validate(), principal));
    if (!hasWriteHooks) return queue.write(writes);
    async function run(): Promise<MemoryWrite[]> {
      const results: MemoryWrite[] = [];
      for (const each of writes) results.push(guard.fields(await runBeforeWrite(hooks, each, now())));
      return results;
    }
    return queue.write(writes, { principal, run });
  }

  async function update(ref: unknown, patch: unknown): Promise<Memory | undefined> {
    const principal = hasWriteHooks ? pinPrincipal(caller()) : caller();
    const [checked, change] = admit(() => [checkRef(ref), checkPatch(patch)] as const);
    admit(() => guard.change(checked, principal, "update"));
    const read = (ref: MemoryRef) =>
      (backend.read?.(ref) ?? lacks("update")).catch((error: unknown) => Promise.reject(translate(error)));
    const runHooks = async (write: MemoryWrite): Promise<MemoryWrite> =>
      hasWriteHooks ? guard.fields(await runBeforeWrite(hooks, write, now())) : write;
    const call = new Update(checked, change);
    const hookCall = hasWriteHooks ? { principal } : undefined;
    const attempt = (): Promise<MemoryWrite[]> => call.attempt(read, now, runHooks);
    if (!relay) return (await queue.update(checked, attempt, hookCall)) ? call.result : undefined;

    let result: Memory | undefined;
    const passOn = async (): Promise<MemoryWrite[]> => {
      const [write] = hasWriteHooks ? await attempt() : [];
      result =
        hasWriteHooks && !write
          ? call.result
          : await relay.update(checked, write ? hookedChange(change, write) : change);
      return [];
    };
    await queue.update(checked, passOn, hookCall);
    return result;
  }

  /** An interceptor carries out its erasure by calling the store again, and that is the same call. */
  function admitErasure(kind: Erasure["kind"], request: unknown): ErasureCall {
    const { erasure, principal = pinPrincipal(principalOption) } = turns.hook ?? {};
    return admit(() =>
      erasure && isDeepStrictEqual({ ...(request as object), kind }, erasure)
        ? { erasure, principal }
        : { erasure: guard.erasure(checkErasureArguments(kind, request), principal), principal },
    );
  }

  function announceAndErase(erasure: Erasure): Promise<number> {
    let settle: (isHeldBack: Promise<boolean>) => void = () => {};
    const isHeldBack = new Promise<boolean>((resolve) => {
      settle = resolve;
    });
    turns.erasureNoter()(erasure);
    listeners.tell(erasure, backend.capabilities.includes("holds") ? isHeldBack : undefined);
    const erased = queue.erase(erasureTargets(erasure), relay && (() => relay.erase(erasure)));
    settle(erased.then(() => false, isHeldConflict));
    return erased;
  }

  /** The first hook is the outermost. */
  function erase(call: ErasureCall, depth = 0): Promise<number> {
    const hook = eraseHooks[depth];
    if (!hook) return announceAndErase(call.erasure);
    return turns.aroundErasure(call, (erasure) => {
      // Bound, so that it keeps its place even when it is called from an emitter or a pool.
      const next = AsyncResource.bind(() => turns.call(() => erase(call, depth + 1)));
      return hook.aroundErase?.(erasure, next) as Promise<number>;
    });
  }

  const pipeline: Pipeline = {
    hooks,
    asParent: { turns, listeners },
    intercept: (kind, request, hook) =>
      turns.call(() => turns.aroundErasure(admitErasure(kind, request), hook)),
    undecided: (entity) => turns.undecided(entity),
  };

  const close = (): Promise<void> =>
    turns.close(async () => {
      listeners.clear();
      try {
        await backend.close?.();
      } catch (error) {
        throw toMemoryError(error, `Closing the ${backend.name} backend`);
      }
    });

  const store: MemoryStore = {
    backend: backend.name,
    location: backend.location,
    capabilities: new Set(backend.capabilities),

    store: (input) => turns.call(async () => (await write(() => [checkInput(input, now())]))[0] as string),
    storeAll: (inputs) => turns.call(() => write(() => checkInputs(inputs, now()))),
    query: (request) => direct((caller) => backend.query(guard.query(checkQuery(request), caller))),
    scan: (request) =>
      direct((caller) => {
        const scan = guard.tenant(checkScan(request), caller);
        guard.need("scan");
        return backend.scan?.(scan) ?? lacks("scan");
      }),

    get: async (ref) =>
      derivedGet(
        store,
        admit(() => checkRef(ref)),
      ),
    update: (ref, patch) => turns.call(() => update(ref, patch)),
    search: (request) =>
      direct((caller) => {
        const checked = guard.query(checkSearch(request), caller);
        return offered.search?.(checked) ?? derivedSearch(store, checked);
      }),
    count: (selection) =>
      direct((caller) => {
        const checked = guard.query(checkSelection(selection), caller);
        return offered.count?.(checked) ?? derivedCount(store, checked);
      }),

    ...erasingMethods((kind, request) => turns.call(() => erase(admitErasure(kind, request)))),
    checkErasure: withPipeline(
      (erasure) =>
        direct(async (caller) => {
          const checked = guard.erasure(checkErasureShape(erasure), caller);
          await relay?.checkErasure(checked);
          return checked;
        }),
      pipeline,
    ),

    hold: (request) =>
      direct(async (caller) => {
        const hold = guard.change(checkHold(request, now()), caller, "holds");
        await queue.changeHold(hold, "place", () => backend.hold?.(hold) ?? lacks("hold"));
        return hold.holdId;
      }),
    releaseHold: (request) =>
      direct((caller) => {
        const checked = guard.change(checkRelease(request), caller, "holds");
        return queue.changeHold(
          checked,
          "release",
          () => backend.releaseHold?.(checked) ?? lacks("releaseHold"),
        );
      }),
    listHolds: (request) =>
      direct(async (caller) => {
        const checked = guard.tenant(checkListHolds(request), caller);
        guard.need("holds");
        return toHolds(await (backend.listHolds?.(checked) ?? lacks("listHolds")));
      }),
    takeTickets: (request) =>
      direct((caller) => {
        const checked = guard.change(checkTicketRequest(request), caller, "fence");
        return backend.takeTickets?.(checked) ?? lacks("takeTickets");
      }),

    listTenants: () =>
      direct((caller) => {
        guard.admin(caller);
        guard.need("list");
        return backend.listTenants?.() ?? lacks("listTenants");
      }),
    listEntities: (request) =>
      direct((caller) => {
        const checked = guard.tenant(checkListEntities(request), caller);
        guard.need("list");
        return backend.listEntities?.(checked) ?? lacks("listEntities");
      }),
    reembed: (request) =>
      direct((caller) => {
        const checked = guard.tenant(checkReembed(request), caller);
        guard.writable();
        return backend.reembed?.(checked) ?? lacks("reembed", "It takes a storage backend with an embedder.");
      }),
    scrub: () =>
      direct((caller) => {
        guard.admin(caller);
        guard.writable();
        guard.need("scrub");
        return backend.scrub?.() ?? lacks("scrub");
      }),
    diagnose: () =>
      direct(async (caller) => {
        guard.admin(caller);
        return (await backend.diagnose?.()) ?? { findings: [] };
      }),

    principal() {
      const principal = resolvePrincipal(caller());
      return typeof principal === "string" ? undefined : principal;
    },
    onErase: (listener) => listeners.add(listener),
    close,
    [Symbol.asyncDispose]: close,
  };
  return store;
}
