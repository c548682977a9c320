import type { Backend, StoreBackend } from "../spi/backend.js";
import type { Erasure } from "../spi/erasure.js";
import { MemoryError } from "../spi/errors.js";
import type { StoreHook, StoreOptions } from "../spi/options.js";
import { processWide } from "../spi/process-wide.js";
import type { CaseMemoryStore, StoreMethod } from "../spi/store.js";
import { accessHook } from "../tenancy/access.js";
import { checkStoreOptions } from "../validate/options.js";
import { Dispatcher, type Layer, type Path } from "./dispatcher.js";
import { OPERATIONS, requestOf, STORE_METHODS } from "./operations.js";

export type Method = (...args: never[]) => Promise<unknown>;

/** What a store passes on to its decorators. */
export interface Internals {
  dispatcher: Dispatcher;
  /** Whether a decorator overrides `query` or `scan` and not `search`, which would then get past it. */
  searchSkipsOverride: boolean;
  /** The ledger that `recordErasures` has given this store, or one that it decorates. */
  ledger?: object;
}

// Registered, like `paths`, so that two copies of this package in one process agree.
export const INTERNALS: unique symbol = Symbol.for("casemem.internals");

/** The path of each method that leads straight to a dispatcher. A method that has none is an override. */
export const paths: WeakMap<Method, Path> = processWide("paths", () => new WeakMap());

export function internalsOf(store: CaseMemoryStore): Internals {
  const internals = (store as { [INTERNALS]?: Internals } | undefined)?.[INTERNALS];
  if (internals) return internals;
  throw new MemoryError(
    "BAD_CONFIG",
    "This is no casemem store. Open one, or make one with createStore or decorateStore: one written by hand is not accepted.",
  );
}

export function methodOf(path: Path): Method {
  const method: Method = (...args) => path.dispatcher.dispatch(path, requestOf(path.method, args));
  paths.set(method, path);
  return method;
}

function layersOf(hook: StoreHook, method: StoreMethod): Layer[] {
  const { around, aroundErase } = hook;
  return [
    ...(around ? [{ around: around.bind(hook) }] : []),
    ...(aroundErase && OPERATIONS[method].kind === "erase" ? [{ aroundErase: aroundErase.bind(hook) }] : []),
  ];
}

/** Makes a store of a backend, with validation, the tenant guard, hooks and the order of changes. */
export function createStore(backend: StoreBackend, options: StoreOptions = {}): CaseMemoryStore {
  return createStoreOn(backend, options);
}

/** With a `parent`, the store has lines of its own, but closes with it and shares its erasures' listeners. */
export function createStoreOn(
  backend: Backend,
  options: StoreOptions,
  parent?: CaseMemoryStore,
): CaseMemoryStore {
  checkStoreOptions(options);
  const dispatcher = new Dispatcher(backend, options, parent && internalsOf(parent).dispatcher);
  const auditing = options.onAccess ? [accessHook(options, OPERATIONS)] : [];
  const methods = STORE_METHODS.map((method) => {
    const hooks = [...auditing, ...dispatcher.hooks.flatMap((hook) => layersOf(hook, method))];
    return [method, methodOf({ dispatcher, method, hooks })];
  });
  const store = {
    backend: backend.name,
    location: backend.location,
    capabilities: new Set(backend.capabilities),
    ...(Object.fromEntries(methods) as Pick<CaseMemoryStore, StoreMethod>),
    principal: () => dispatcher.principal(),
    onErase: (listener: (erasure: Erasure) => void) => dispatcher.onErase(listener),
    close: () => dispatcher.close(),
    [Symbol.asyncDispose]: () => dispatcher.close(),
    [INTERNALS]: { dispatcher, searchSkipsOverride: false } satisfies Internals,
  };
  return store;
}
