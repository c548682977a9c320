import { type CaseMemoryStore, type ErasureTarget, erasureTargets, hasConditions } from "@casemem/core";
import { heldBack } from "@casemem/core/internal";

export interface Where {
  tenantId: string;
  entityId: string;
  domain: string;
  caseId?: string;
}

interface SeenErasure {
  store: CaseMemoryStore;
  /** None, once a hold has refused it. */
  targets: ErasureTarget[];
  /** Set while a hold may yet refuse it. */
  undecided?: Promise<void>;
  next: Mark;
}

/**
 * A moment in this process's erasures. Each links to the next, and only the newest is held here,
 * so an erased id stays in memory no longer than the turns that began before it.
 */
export interface Mark {
  erasure?: SeenErasure;
}

let newest: Mark = {};
const watched = new WeakSet<CaseMemoryStore>();

export function watchErasures(store: CaseMemoryStore): void {
  if (watched.has(store)) return;
  watched.add(store);
  store.onErase((erasure) => {
    const seen: SeenErasure = { store, targets: erasureTargets(erasure), next: {} };
    seen.undecided = heldBack.get(erasure)?.then((isHeld) => {
      if (isHeld) seen.targets = [];
      seen.undecided = undefined;
    });
    newest.erasure = seen;
    newest = seen.next;
  });
}

export function markNow(): Mark {
  return newest;
}

export function* erasuresSince(mark: Mark): Generator<[ErasureTarget, SeenErasure]> {
  for (let { erasure } = mark; erasure; erasure = erasure.next.erasure) {
    for (const target of erasure.targets) yield [target, erasure];
  }
}

/** The first erasure since the mark that empties the place. Purges and erasures by id or fact do not count. */
export function wipeSince(mark: Mark, store: CaseMemoryStore, place: Where): SeenErasure | undefined {
  for (const [target, erasure] of erasuresSince(mark)) {
    if (erasure.store !== store || (target.memoryId ?? target.factId) !== undefined || hasConditions(target))
      continue;
    const fields = ["tenantId", "entityId", "domain", "caseId"] as const;
    if (fields.every((field) => target[field] === undefined || target[field] === place[field]))
      return erasure;
  }
  return undefined;
}
