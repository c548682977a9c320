import { AsyncLocalStorage } from "node:async_hooks";
import { hash } from "node:crypto";
import { type CaseMemoryStore, type ErasureTarget, erasureTargets, hasConditions } from "@casemem/core";
import { undecidedErasure } from "@casemem/core/internal";

/**
 * A moment in this process's erasures. Each links to the next, and only the newest is held here,
 * so an erased id stays in memory no longer than the turns that began before it.
 */
export interface Mark {
  erasure?: { store: CaseMemoryStore; targets: ErasureTarget[]; next: Mark };
}

let newest: Mark = {};
const watched = new WeakSet<CaseMemoryStore>();
const turnStart = new AsyncLocalStorage<Mark>();

export function watchErasures(store: CaseMemoryStore): void {
  if (watched.has(store)) return;
  watched.add(store);
  store.onErase((erasure) => {
    newest.erasure = { store, targets: erasureTargets(erasure), next: {} };
    newest = newest.erasure.next;
  });
}

export function markNow(): Mark {
  return newest;
}

/** When the turn that this code runs in began, if it runs in one. */
export function currentTurn(): Mark | undefined {
  return turnStart.getStore();
}

/** Runs `work` as one turn: what it saves for a user is dropped if that user has been erased since it began. */
export function runTurn<T>(work: () => T): T {
  return turnStart.run(currentTurn() ?? newest, work);
}

export function* erasuresSince(mark: Mark): Generator<[ErasureTarget, CaseMemoryStore]> {
  for (let { erasure } = mark; erasure; erasure = erasure.next.erasure) {
    for (const target of erasure.targets) yield [target, erasure.store];
  }
}

/**
 * Runs `step` once no erasure of the entities waits for its hooks, so that `wipedSince` knows of every one
 * called so far. The step must check and call its write with no `await` between them.
 */
export async function whenErasuresDecided<T>(
  store: CaseMemoryStore,
  entities: readonly { tenantId: string; entityId: string }[],
  step: () => T | Promise<T>,
): Promise<T> {
  for (;;) {
    const undecided = entities.flatMap((entity) => undecidedErasure(store, entity) ?? []);
    if (undecided.length === 0) return step();
    await Promise.all(undecided);
  }
}

/** Whether an erasure since the mark has emptied the place. Purges and erasures by id or fact do not count. */
export function wipedSince(
  mark: Mark,
  store: CaseMemoryStore,
  place: { tenantId: string; entityId: string; domain: string; caseId?: string },
): boolean {
  for (const [target, source] of erasuresSince(mark)) {
    if (source !== store || (target.memoryId ?? target.factId) !== undefined || hasConditions(target))
      continue;
    const fields = ["tenantId", "entityId", "domain", "caseId"] as const;
    if (fields.every((field) => target[field] === undefined || target[field] === place[field])) return true;
  }
  return false;
}

const MAX_WAITING = 10_000;
const MAX_WAIT_MS = 3_600_000;

/** Holds what one step of a turn leaves for the next. Abandoned turns fall out by age and by number. */
export class WaitingTurns<T> {
  readonly #entries = new Map<string, { value: T; until: number }>();

  put(key: unknown[], value: T, waitMs: number = MAX_WAIT_MS): void {
    const id = hash("sha256", JSON.stringify(key));
    this.#entries.delete(id);
    for (const [oldest, { until }] of this.#entries) {
      if (until > Date.now() && this.#entries.size < MAX_WAITING) break;
      this.#entries.delete(oldest);
    }
    this.#entries.set(id, { value, until: Date.now() + waitMs });
  }

  take(key: unknown[]): T | undefined {
    const id = hash("sha256", JSON.stringify(key));
    const entry = this.#entries.get(id);
    this.#entries.delete(id);
    return entry && entry.until > Date.now() ? entry.value : undefined;
  }
}
