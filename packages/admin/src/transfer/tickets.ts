import { type CaseMemoryStore, isMemoryError, MemoryError, type MemoryInput } from "@casemem/core";
import { TICKET_LIFE_MS } from "@casemem/core/internal";
import { DigestTable, digestOf } from "./digest-table.js";

type Place = Pick<MemoryInput, "tenantId" | "entityId" | "domain" | "caseId">;

export type Refusal = "ERASED" | "RESTRICTED";

const PLACES_AT_ONCE = 1000;

const isSamePlace = (a: Place, b: Place | undefined): boolean =>
  a.entityId === b?.entityId && a.caseId === b.caseId && a.domain === b.domain && a.tenantId === b.tenantId;

const digestOfPlace = ({ tenantId, entityId, domain, caseId }: Place): Buffer =>
  digestOf([tenantId, entityId, domain, caseId]);

/**
 * A job's tickets, one for each place that it will write to. They are all taken before its first write, so that
 * an erasure also stops the records which the job has yet to reach. No id is kept.
 */
export class Tickets {
  readonly #store: CaseMemoryStore;
  readonly #started = performance.now();
  /** Gives a place's position in `#tickets`, from 1. */
  readonly #positions = new DigestTable();
  readonly #tickets: (string | undefined)[] = [];
  readonly #refused = new Map<number, Refusal>();

  constructor(store: CaseMemoryStore) {
    this.#store = store;
  }

  /** `places` is not read if the store has no fence. */
  async take(places: AsyncIterable<Place>): Promise<void> {
    if (!this.#store.capabilities.has("fence")) return;
    let wanted: [Place, number][] = [];
    let previous: Place | undefined;
    for await (const { tenantId, entityId, domain, caseId } of places) {
      const place = { tenantId, entityId, domain, caseId };
      if (isSamePlace(place, previous)) continue;
      previous = place;
      const digest = digestOfPlace(place);
      if (this.#positions.get(digest) > 0) continue;
      this.#positions.set(digest, this.#tickets.push(undefined));
      if (wanted.push([place, this.#tickets.length]) < PLACES_AT_ONCE) continue;
      await this.#ask(wanted);
      wanted = [];
    }
    await this.#ask(wanted);
  }

  /** Stores the inputs in order, and resolves to a refusal for each that was left out because of its place. */
  async storeAll(inputs: MemoryInput[]): Promise<Refusal[]> {
    let position = 0;
    const placed = inputs.map((input, i): [MemoryInput, number] => {
      if (!isSamePlace(input, inputs[i - 1])) position = this.#positions.get(digestOfPlace(input));
      return [input, position];
    });
    await this.#write(placed);
    return placed.flatMap(([, position]) => this.#refused.get(position) ?? []);
  }

  async #ask(wanted: [Place, number][]): Promise<void> {
    for (const tenantId of new Set(wanted.map(([place]) => place.tenantId))) {
      const own = wanted.filter(([place]) => place.tenantId === tenantId);
      const places = own.map(([{ entityId, domain, caseId }]) => ({ entityId, domain, caseId }));
      const tickets = await this.#store.takeTickets({ tenantId, places });
      for (const [i, [, position]] of own.entries()) this.#tickets[position - 1] = tickets[i];
    }
  }

  /** A refusal does not say which place it is for, so the batch is halved until one is left. Rewriting changes nothing. */
  async #write(all: [MemoryInput, number][]): Promise<void> {
    const placed = all.filter(([, position]) => !this.#refused.has(position));
    const [first] = placed;
    if (!first) return;
    try {
      await this.#store.storeAll(
        placed.map(([input, position]) => {
          const ticket = this.#tickets[position - 1];
          return ticket === undefined ? input : { ...input, ticket };
        }),
      );
    } catch (error) {
      const refusal = (["ERASED", "RESTRICTED"] as const).find((code) => isMemoryError(error, code));
      // A store with no fence has numbered no places.
      if (!refusal || first[1] === 0) throw error;
      if (refusal === "ERASED" && performance.now() - this.#started > TICKET_LIFE_MS)
        throw new MemoryError("UNAVAILABLE", "After a day, an erased entity cannot be told from the others.");
      if (placed.every(([, position]) => position === first[1]))
        return void this.#refused.set(first[1], refusal);
      const half = placed.length >> 1;
      await this.#write(placed.slice(0, half));
      await this.#write(placed.slice(half));
    }
  }
}
