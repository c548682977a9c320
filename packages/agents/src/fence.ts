import { type CaseMemoryStore, isMemoryError, MemoryError, type MemoryInput } from "@casemem/core";
import { fencedFrom, internalsOf, isWipedSince, TICKET_LIFE_MS, thisMoment } from "@casemem/core/internal";
import { storeInBatches } from "./stores.js";

/** Where a memory is stored. */
export type Place = Pick<MemoryInput, "tenantId" | "entityId" | "domain" | "caseId">;

/** Why the store took none of a turn's writes, which is no failure. */
export type Refusal = "erased" | "restricted";

/** A turn's ticket for one place. */
interface Entry {
  at: number;
  /** Set until the store has answered. It never rejects. */
  taking?: Promise<void>;
  ticket?: string;
  failure?: unknown;
}

/** Handed over in place of a ticket that the store failed to give, so that the turn is not saved unfenced. */
const NO_TICKET = "unavailable";

const keyOf = ({ tenantId, entityId, domain, caseId }: Place): string =>
  JSON.stringify([tenantId, entityId, domain, caseId]);

/** A read-only store gives none, and will take no write either. */
function ticketsFor(store: CaseMemoryStore, tenantId: string, places: Place[]): Promise<string[]> {
  return store
    .takeTickets({ tenantId, places: places.map(({ tenantId: _tenantId, ...place }) => place) })
    .catch((error) => (isMemoryError(error, "READ_ONLY") ? [] : Promise.reject(error)));
}

/**
 * What one turn shows to the store's fence when it writes: the moment at which it began, and its tickets. The store
 * then refuses a place that this process has erased since that moment, or any process since the ticket.
 */
export class Fence {
  readonly #began = thisMoment();
  readonly #entries = new WeakMap<CaseMemoryStore, Map<string, Entry>>();

  /**
   * Takes the tickets that the turn lacks for places of one tenant. Await it before reading what will be written there.
   * A failure is kept for `write`, so that a store which cannot be written to can still be read.
   */
  async enter(store: CaseMemoryStore, places: Place[]): Promise<void> {
    if (!store.capabilities.has("fence")) return;
    const entries = this.#entriesOf(store);
    const at = performance.now();
    const wanted = places.filter(
      (place) => at - (entries.get(keyOf(place))?.at ?? -Infinity) > TICKET_LIFE_MS,
    );
    if (wanted[0]) {
      const taken = ticketsFor(store, wanted[0].tenantId, wanted);
      for (const [i, place] of wanted.entries()) {
        const taking = taken.then(
          (tickets) => void entries.set(keyOf(place), { at, ticket: tickets[i] }),
          (failure) => void entries.set(keyOf(place), { at, failure }),
        );
        entries.set(keyOf(place), { at, taking });
      }
    }
    for (const place of places) await entries.get(keyOf(place))?.taking;
  }

  ticketFor(store: CaseMemoryStore, place: Place): string | undefined {
    return this.#entry(store, place)?.ticket;
  }

  /** What another process needs in order to go on with the turn in a place that it has entered. */
  handOver(store: CaseMemoryStore, place: Place): string | undefined {
    return this.#entry(store, place)?.failure ? NO_TICKET : this.ticketFor(store, place);
  }

  /** Goes on with a turn from what `handOver` gave. */
  takeOver(store: CaseMemoryStore, place: Place, ticket: string): void {
    if (ticket === NO_TICKET)
      throw new MemoryError(
        "UNAVAILABLE",
        "The store could not give a ticket when this turn began, so the turn was not saved. Recall again for a new one.",
      );
    this.#entriesOf(store).set(keyOf(place), { at: performance.now(), ticket });
  }

  /** Whether this process has erased the place since the turn began. */
  isWiped(store: CaseMemoryStore, place: Place): boolean {
    return isWipedSince(this.#began, internalsOf(store).dispatcher.root, place);
  }

  /** Resolves to the ids, or to why there are none. */
  async write(
    store: CaseMemoryStore,
    place: Place,
    notes: Omit<MemoryInput, keyof Place>[],
  ): Promise<string[] | Refusal> {
    // With no ticket on its way, the write is called before this returns, and a `close` that follows waits for it.
    const { taking } = this.#entry(store, place) ?? {};
    if (taking) await taking;
    // The store would refuse it too, but only after its hooks and its embedder had seen the text.
    if (this.isWiped(store, place)) return "erased";
    const { ticket, failure } = this.#entry(store, place) ?? {};
    if (failure) throw failure;
    const inputs = notes.map((note) => ({ ...place, ...note, ...(ticket && { ticket }) }));
    try {
      return await fencedFrom(this.#began, () => storeInBatches(store, inputs));
    } catch (error) {
      if (isMemoryError(error, "ERASED")) return "erased";
      if (isMemoryError(error, "RESTRICTED")) return "restricted";
      throw error;
    }
  }

  #entriesOf(store: CaseMemoryStore): Map<string, Entry> {
    const entries = this.#entries.get(store) ?? new Map<string, Entry>();
    this.#entries.set(store, entries);
    return entries;
  }

  #entry(store: CaseMemoryStore, place: Place): Entry | undefined {
    return this.#entries.get(store)?.get(keyOf(place));
  }
}
