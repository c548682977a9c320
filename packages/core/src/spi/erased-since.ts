import { AsyncLocalStorage } from "node:async_hooks";
import { type ErasureTarget, hasConditions } from "./erasure.js";
import { processWide } from "./process-wide.js";
import type { TicketPlace } from "./tickets.js";

// The part of the fence that needs no ticket: what this process has erased. It covers work that learns whom it is
// about only after it has begun, and backends that keep no tickets.

/**
 * A point in the series of this process's erasures. Each links to the next and only the newest is kept here, so an
 * erased id stays in memory no longer than the work that began before it.
 */
export interface Moment {
  erasure?: { store: object; targets: ErasureTarget[]; after: Moment };
}

const series = processWide("erasedSince", () => ({
  newest: {} as Moment,
  work: new AsyncLocalStorage<{ began?: Moment }>(),
}));

export function thisMoment(): Moment {
  return series.newest;
}

export function noteErased(store: object, targets: ErasureTarget[]): void {
  const after: Moment = {};
  series.newest.erasure = { store, targets, after };
  series.newest = after;
}

/** The targets of the erasures since `moment`: those of one store, or of all. */
export function* erasedSince(moment: Moment, store?: object): Generator<ErasureTarget> {
  for (let { erasure } = moment; erasure; erasure = erasure.after.erasure)
    if (store === undefined || store === erasure.store) yield* erasure.targets;
}

/** Whether an erasure since `moment` has emptied the place. As with tickets, purges and erasures by id do not count. */
export function isWipedSince(
  moment: Moment,
  store: object,
  place: TicketPlace & { tenantId: string },
): boolean {
  const fields = ["tenantId", "entityId", "domain", "caseId"] as const;
  for (const target of erasedSince(moment, store)) {
    if ((target.memoryId ?? target.factId) !== undefined || hasConditions(target)) continue;
    if (fields.every((field) => target[field] === undefined || target[field] === place[field])) return true;
  }
  return false;
}

/** Has the store refuse with `ERASED` each write of `work` whose place is wiped between `began` and its sending. */
export async function fencedFrom<T>(began: Moment, work: () => Promise<T>): Promise<T> {
  const context: { began?: Moment } = { began };
  try {
    return await series.work.run(context, work);
  } finally {
    // A socket that was opened meanwhile keeps the context for good.
    context.began = undefined;
  }
}

/** The moment given to the enclosing `fencedFrom`, if there is one. */
export function fenceStart(): Moment | undefined {
  return series.work.getStore()?.began;
}
