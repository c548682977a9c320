import { AsyncLocalStorage } from "node:async_hooks";
import type { Erasure } from "../spi/erasure.js";
import type { StoreHook } from "../spi/options.js";
import { processWide } from "../spi/process-wide.js";
import type { CaseMemoryStore, StoreCall, StoreMethod } from "../spi/store.js";
import { checkErasureShape } from "../validate/erasure.js";
import { INTERNALS, type Internals, internalsOf, type Method, methodOf, paths } from "./create-store.js";
import type { Layer } from "./dispatcher.js";
import { isRefusal, noteFailure, noteSent } from "./hook-scope.js";
import { callStore, OPERATIONS, requestOf, STORE_METHODS } from "./operations.js";

const ERASING_METHODS = STORE_METHODS.filter((method) => OPERATIONS[method].kind === "erase");

/** For an erasure that an interceptor is holding: the way back into its context, from a worker or an emitter. */
const contexts = processWide("erasureContexts", () => new WeakMap<Erasure, <T>(work: () => T) => T>());

function forwarded(store: CaseMemoryStore, method: StoreMethod): Method {
  return paths.has(store[method]) ? store[method] : (...args) => Reflect.apply(store[method], store, args);
}

/** A store with `overrides` in place of its own members. The methods that are left out are the store's, unchanged. */
export function decorateStore(store: CaseMemoryStore, overrides: Partial<CaseMemoryStore>): CaseMemoryStore {
  const { searchSkipsOverride, ...inherited } = internalsOf(store);
  const skips = searchSkipsOverride || Boolean((overrides.query || overrides.scan) && !overrides.search);
  const methods = Object.fromEntries(STORE_METHODS.map((method) => [method, forwarded(store, method)]));
  const decorated = {
    backend: store.backend,
    location: store.location,
    capabilities: store.capabilities,
    ...(methods as Pick<CaseMemoryStore, StoreMethod>),
    principal: () => store.principal(),
    onErase: (listener: (erasure: Erasure) => void) => store.onErase(listener),
    close: () => store.close(),
    [Symbol.asyncDispose]: (): Promise<void> => decorated.close(),
    ...overrides,
    [INTERNALS]: { ...inherited, searchSkipsOverride: skips } satisfies Internals,
  };
  return decorated;
}

/** Whether `search` may stand in for `query` and `scan`: the backend has it, and it gets past no decorator. */
export function searchesAsItQueries(store: CaseMemoryStore): boolean {
  return store.capabilities.has("search") && !internalsOf(store).searchSkipsOverride;
}

/** Calls the method of `store` that the erasure names. */
export async function runErasure(store: CaseMemoryStore, erasure: Erasure): Promise<number> {
  const { kind, ...request } = checkErasureShape(erasure);
  const call = () => callStore(store, kind, request) as Promise<number>;
  return contexts.get(erasure)?.(call) ?? call();
}

/** An override is no hook, so an error of its own is no refusal. */
async function eraseByOverride(store: CaseMemoryStore, erasure: Erasure): Promise<number> {
  try {
    const count = await runErasure(store, erasure);
    noteSent(erasure);
    return count;
  } catch (error) {
    if (!isRefusal(error)) noteFailure(error);
    throw error;
  }
}

/** The method of `store`, with `hook` before it. */
function withHook(hook: Layer, store: CaseMemoryStore, method: StoreMethod): Method {
  const path = paths.get(store[method]);
  if (path) return methodOf({ ...path, hooks: [hook, ...path.hooks] });
  if ("aroundErase" in hook) {
    // The hook needs its seat in line. The override stands last, and never calls `next`.
    const override = { aroundErase: (erasure: Erasure) => eraseByOverride(store, erasure) };
    return methodOf({ dispatcher: internalsOf(store).dispatcher, method, hooks: [hook, override] });
  }
  // An override may supply what the checks would miss, such as the principal, so its call is passed unchecked.
  return (...args) => {
    const call = { method, request: requestOf(method, args), principal: store.principal() } as StoreCall;
    return hook.around(call, async () => Reflect.apply(store[method], store, args));
  };
}

/** An open store with one more hook, outside those that it has. A call still enters the dispatcher once. */
export function addHook(
  store: CaseMemoryStore,
  hook: Layer,
  methods: readonly StoreMethod[] = STORE_METHODS,
): CaseMemoryStore {
  return decorateStore(
    store,
    Object.fromEntries(methods.map((method) => [method, withHook(hook, store, method)])),
  );
}

/** An open store with one more `aroundErase` hook. A decorator's own `checkErasure` counts as part of the guard. */
export function addErasureHook(
  store: CaseMemoryStore,
  aroundErase: NonNullable<StoreHook["aroundErase"]>,
): CaseMemoryStore {
  async function guarded(erasure: Erasure, erase: () => Promise<number>): Promise<number> {
    if (!paths.has(store.checkErasure)) await store.checkErasure(erasure);
    return aroundErase(erasure, erase);
  }
  return addHook(store, { aroundErase: guarded }, ERASING_METHODS);
}

/**
 * A store whose erasing methods call `intercept`, as an `aroundErase` hook is called. To carry the erasure out,
 * `intercept` calls `runErasure(store, erasure)`. An error thrown before that is a refusal.
 */
export function interceptErasures(
  store: CaseMemoryStore,
  intercept: (erasure: Erasure) => Promise<number>,
): CaseMemoryStore {
  return addErasureHook(store, async (erasure) => {
    contexts.set(erasure, AsyncLocalStorage.snapshot());
    try {
      return await intercept(erasure);
    } finally {
      contexts.delete(erasure);
    }
  });
}
