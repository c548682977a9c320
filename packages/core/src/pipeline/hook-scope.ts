import { AsyncLocalStorage } from "node:async_hooks";
import { isDeepStrictEqual } from "node:util";
import type { Erasure } from "../spi/erasure.js";
import type { StoreOptions } from "../spi/options.js";
import { processWide } from "../spi/process-wide.js";
import type { Slot } from "./lines.js";

/** The call whose hooks are running, as the calls that those hooks make see it. */
export interface HookedCall {
  dispatcher: object;
  slot: Slot;
  /** The store's `principal` option as it answered when the call was made. */
  caller: StoreOptions["principal"];
  erasure?: Erasure;
  /** Whether that erasure has been sent, by this call or by one that its hooks made. */
  isSent?: boolean;
}

/** `call` is cleared at the end, since a timer or socket that a hook made keeps the scope for good. */
export interface HookScope {
  call?: HookedCall;
  outer?: HookScope;
}

const scopes = new AsyncLocalStorage<HookScope>();

export function openScope(call: HookedCall): HookScope {
  let outer = scopes.getStore();
  while (outer && !outer.call) outer = outer.outer;
  return { call, outer };
}

export function inScope<T>(scope: HookScope, work: () => T): T {
  return scopes.run(scope, work);
}

/** The unfinished calls in whose hooks this code runs, innermost first. */
export function enclosingCalls(): HookedCall[] {
  const calls: HookedCall[] = [];
  for (let scope = scopes.getStore(); scope; scope = scope.outer) if (scope.call) calls.push(scope.call);
  return calls;
}

// A ledger must tell two kinds of error apart. After a refusal, a replay spares the data. After a failure, the erasure
// may have happened, and a replay repeats it. The caller gets a hook's error as it is, so the verdict is kept here.
const verdicts = processWide("verdicts", () => new WeakMap<object, "refusal" | "failure">());

/** Whether an erasure's error came from a hook before anything was erased. Only a hook throws what is no object. */
export function isRefusal(error: unknown): boolean {
  return Object(error) !== error || verdicts.get(error as object) === "refusal";
}

export function noteSent(erasure: Erasure): void {
  for (const call of enclosingCalls()) call.isSent ||= isDeepStrictEqual(call.erasure, erasure);
}

/** An error from beneath the hooks is a failure, whichever of them pass it on. */
export function noteFailure(error: unknown): void {
  verdicts.set(Object(error), "failure");
}

export function noteHookError({ isSent }: HookedCall, error: unknown): void {
  if (verdicts.get(Object(error)) === "failure") return;
  if (isSent) verdicts.delete(Object(error));
  else verdicts.set(Object(error), "refusal");
}
