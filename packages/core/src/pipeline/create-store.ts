import { AsyncResource } from "node:async_hooks";
import type { Backend, StoreBackend } from "../spi/backend.js";
import type { Erasure } from "../spi/erasure.js";
import { MemoryError } from "../spi/errors.js";
import type { StoreHook, StoreOptions } from "../spi/options.js";
import { processWide } from "../spi/process-wide.js";
import type { CaseMemoryStore, StoreMethod } from "../spi/store.js";
import { checkStoreOptions } from "../validate/options.js";
import { type AroundHook, Dispatcher, type Route } from "./dispatcher.js";
import { OPERATIONS, requestOf, STORE_METHODS } from "./operations.js";

export type Method = (...args: never[]) => Promise<unknown>;

/** What a store passes on to its decorators. */
export interface Internals {
  dispatcher: Dispatcher;
  /** Whether a decorator overrides `query` or `scan` and not `search`, which would then get past it. */
  searchSkipsOverride: boolean;
}

// Registered, like `routes`, so that two copies of this package in one process agree.
export const INTERNALS: unique symbol = Symbol.for("casemem.internals");

/** The route of each method that leads straight to a dispatcher. A method that has none is an override. */
export const routes: WeakMap<Method, [Dispatcher, Route]> = processWide("routes", () => new WeakMap());

export function internalsOf(store: CaseMemoryStore): Internals {
  const internals = (store as { [INTERNALS]?: Internals } | undefined)?.[INTERNALS];
  if (internals) return internals;
  throw new MemoryError(
    "BAD_CONFIG",
    "This is no casemem store. Open one, or make one with createStore or decorateStore: one written by hand is not accepted.",
  );
}

export function methodOn(dispatcher: Dispatcher, route: Route): Method {
  const method: Method = (...args) => dispatcher.dispatch(route, requestOf(route.method, args));
  routes.set(method, [dispatcher, route]);
  return method;
}

/** `aroundErase` is `around` for the erasing methods, with the call in the shape of an `Erasure`. */
export function asAround(aroundErase: NonNullable<StoreHook["aroundErase"]>): AroundHook {
  return {
    // Bound, so that it keeps its principal even when it is called from an emitter or a pool.
    around: ({ method, request }, next) =>
      aroundErase({ kind: method, ...request } as Erasure, AsyncResource.bind(next as () => Promise<number>)),
  };
}

function aroundHooksOf(hook: StoreHook, method: StoreMethod): AroundHook[] {
  const { around, aroundErase } = hook;
  return [
    ...(around ? [{ around: around.bind(hook) }] : []),
    ...(aroundErase && OPERATIONS[method].kind === "erase" ? [asAround(aroundErase.bind(hook))] : []),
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
  const methods = STORE_METHODS.map((method) => {
    const hooks = dispatcher.hooks.flatMap((hook) => aroundHooksOf(hook, method));
    return [method, methodOn(dispatcher, { method, hooks })];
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
