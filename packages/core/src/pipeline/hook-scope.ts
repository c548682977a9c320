import { AsyncLocalStorage } from "node:async_hooks";
import { isDeepStrictEqual } from "node:util";
import type { Erasure } from "../spi/erasure.js";
import type { StoreOptions } from "../spi/options.js";
import { processWide } from "../spi/process-wide.js";
import type { Principal, StoreMethod } from "../spi/store.js";
import type { Seat } from "./lines.js";

/** A call that has passed validation and the guard. */
export interface Call {
  dispatcher: object;
  method: StoreMethod;
  /** What its operation's `check` returned. */
  checked: unknown;
  principal: Principal;
  /** The store's `principal` option as it answered when the call was made. The calls of its hooks go by that. */
  caller: StoreOptions["principal"];
  seat: Seat;
  /** For an erasure: whether it has been sent, by this call or by one that its hooks made. */
  isSent?: boolean;
}

/** Innermost first. Each `call` is cleared at its end, since a timer or socket that a hook made keeps the list for good. */
export const hookScopes: AsyncLocalStorage<{ call?: Call }[]> = processWide(
  "hookScopes",
  () => new AsyncLocalStorage(),
);

/** The unfinished calls in whose hooks this code runs, innermost first. */
export function enclosingCalls(): Call[] {
  return hookScopes.getStore()?.flatMap(({ call }) => call ?? []) ?? [];
}

// A ledger must tell two kinds of error apart. After a refusal, a replay spares the data. After a failure, the erasure
// may have happened, and a replay repeats it. The caller gets a hook's error as it is, so the verdict is kept here.
const verdicts = processWide("verdicts", () => new WeakMap<object, "refusal" | "failure">());

/** Whether an erasure's error came from a hook before anything was erased. Only a hook throws what is no object. */
export function isRefusal(error: unknown): boolean {
  return Object(error) !== error || verdicts.get(error as object) === "refusal";
}

export function noteSent(erasure: Erasure): void {
  for (const call of enclosingCalls()) call.isSent ||= isDeepStrictEqual(call.checked, erasure);
}

/** An error from beneath the hooks is a failure, whichever of them pass it on. */
export function noteFailure(error: unknown): void {
  verdicts.set(Object(error), "failure");
}

export function noteHookError({ isSent }: Call, error: unknown): void {
  if (verdicts.get(Object(error)) === "failure") return;
  if (isSent) verdicts.delete(Object(error));
  else verdicts.set(Object(error), "refusal");
}
