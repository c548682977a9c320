import { AsyncLocalStorage } from "node:async_hooks";
import { hash } from "node:crypto";
import { type CaseMemoryStore, isMemoryError, type MemoryInput } from "@casemem/core";
import { TICKET_LIFE_MS, ticketsOf, undecidedErasure } from "@casemem/core/internal";
import { markNow, type Where, wipeSince } from "./erasures.js";
import { storeInBatches } from "./stores.js";

/** A turn's ticket for one place. */
interface Entry {
  at: number;
  /** Set until the store has answered. It never rejects. */
  taking?: Promise<void>;
  ticket?: string;
  failure?: unknown;
}

const keyOf = ({ tenantId, entityId, domain, caseId }: Where): string =>
  JSON.stringify([tenantId, entityId, domain, caseId]);

/**
 * Keeps a turn from writing to a place that has been erased since it began. This process's erasures count from the
 * turn's start, on any store. Those of other processes count from `enter`, on a store with the fence.
 */
export class Turn {
  readonly #began = markNow();
  readonly #entries = new WeakMap<CaseMemoryStore, Map<string, Entry>>();

  /**
   * Takes the tickets that the turn lacks for places of one tenant. Await it before reading what will be written there.
   * A failure is kept for `write`, so that a store which cannot be written to can still be read.
   */
  async enter(store: CaseMemoryStore, places: Where[]): Promise<void> {
    const entries = this.#entries.get(store) ?? new Map<string, Entry>();
    this.#entries.set(store, entries);
    const at = performance.now();
    const isNew = (place: Where): boolean =>
      at - (entries.get(keyOf(place))?.at ?? -Infinity) > TICKET_LIFE_MS &&
      // A ticket would name the erased entity again.
      !wipeSince(this.#began, store, place);
    const wanted = places.filter(isNew);
    if (wanted[0]) {
      const request = {
        tenantId: wanted[0].tenantId,
        places: wanted.map(({ entityId, domain, caseId }) => ({ entityId, domain, caseId })),
      };
      const taken = ticketsOf(store, request);
      for (const [i, place] of wanted.entries()) {
        const taking = taken.then(
          (tickets) => void entries.set(keyOf(place), { at, ticket: tickets?.[i] }),
          (failure) => void entries.set(keyOf(place), { at, failure }),
        );
        entries.set(keyOf(place), { at, taking });
      }
    }
    for (const place of places) await entries.get(keyOf(place))?.taking;
  }

  ticketFor(store: CaseMemoryStore, place: Where): string | undefined {
    return this.#entry(store, place)?.ticket;
  }

  /** Whether this process has erased the place since the turn began, once no hook or hold can refuse that. */
  async wasWiped(store: CaseMemoryStore, place: Where): Promise<boolean> {
    while (this.#undecided(store, place)) await this.#undecided(store, place);
    return wipeSince(this.#began, store, place) !== undefined;
  }

  /** Resolves to the ids, or to nothing if the place has been erased. */
  async write(
    store: CaseMemoryStore,
    place: Where,
    notes: Omit<MemoryInput, keyof Where>[],
  ): Promise<string[] | undefined> {
    while (this.#undecided(store, place)) await this.#undecided(store, place);
    // No `await` may come between this check and the write.
    if (wipeSince(this.#began, store, place)) return undefined;
    const { ticket, failure } = this.#entry(store, place) ?? {};
    if (failure) throw failure;
    try {
      return await storeInBatches(
        store,
        notes.map((note) => ({ ...place, ...note, ...(ticket && { ticket }) })),
      );
    } catch (error) {
      if (isMemoryError(error, "ERASED")) return undefined;
      throw error;
    }
  }

  #entry(store: CaseMemoryStore, place: Where): Entry | undefined {
    return this.#entries.get(store)?.get(keyOf(place));
  }

  #undecided(store: CaseMemoryStore, place: Where): Promise<void> | undefined {
    return (
      undecidedErasure(store, place) ??
      wipeSince(this.#began, store, place)?.undecided ??
      this.#entry(store, place)?.taking
    );
  }
}

const running = new AsyncLocalStorage<Turn>();

/** The turn that this code runs in, if it runs in one. */
export function currentTurn(): Turn | undefined {
  return running.getStore();
}

/** Runs `work` as one turn: what it saves for a user is dropped if that user has been erased since it began. */
export function runTurn<T>(work: () => T): T {
  return running.run(currentTurn() ?? new Turn(), work);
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
