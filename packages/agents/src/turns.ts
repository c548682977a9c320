import { AsyncLocalStorage } from "node:async_hooks";
import { hash } from "node:crypto";
import { LRUCache } from "lru-cache";
import { Fence } from "./fence.js";

const running = new AsyncLocalStorage<Fence>();

/** The fence of the turn that this code runs in, if it runs in one. */
export function currentFence(): Fence | undefined {
  return running.getStore();
}

/** Runs `work` as one turn: what it saves for a user is dropped if that user has been erased since it began. */
export function runTurn<T>(work: () => T): T {
  return behindFence(currentFence() ?? new Fence(), work);
}

/** Runs `work` as a step of the turn that has this fence. */
export function behindFence<T>(fence: Fence, work: () => T): T {
  return running.run(fence, work);
}

const MAX_WAITING = 10_000;
const MAX_WAIT_MS = 3_600_000;

const digestOf = (key: unknown[]): string => hash("sha256", JSON.stringify(key));

/** Holds what one step of a turn leaves for the next. Abandoned turns fall out by age and by number. */
export class WaitingTurns<T extends object> {
  // `max` would allocate room for all of them at once.
  readonly #entries = new LRUCache<string, T>({
    maxSize: MAX_WAITING,
    sizeCalculation: () => 1,
    ttl: MAX_WAIT_MS,
    ttlAutopurge: true,
  });

  put(key: unknown[], value: T, waitMs: number = MAX_WAIT_MS): void {
    this.#entries.set(digestOf(key), value, { ttl: waitMs });
  }

  has(key: unknown[]): boolean {
    return this.#entries.has(digestOf(key));
  }

  take(key: unknown[]): T | undefined {
    const digest = digestOf(key);
    const value = this.#entries.get(digest);
    this.#entries.delete(digest);
    return value;
  }
}

/** Turns that have been recalled for and not yet saved. A message that was sent twice has two open, under one key. */
export class OpenTurns<T> {
  readonly #waiting = new WaitingTurns<{ turn: T; count: number }>();

  open(key: unknown[], turn: T): T {
    this.#waiting.put(key, { turn, count: (this.#waiting.take(key)?.count ?? 0) + 1 });
    return turn;
  }

  close(key: unknown[]): T | undefined {
    const open = this.#waiting.take(key);
    if (open && open.count > 1) this.#waiting.put(key, { ...open, count: open.count - 1 });
    return open?.turn;
  }
}
