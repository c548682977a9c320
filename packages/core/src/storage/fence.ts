import { hash, randomBytes, randomUUID } from "node:crypto";
import type { MemoryWrite } from "../spi/backend.js";
import type { StoragePort } from "../spi/port.js";
import { TICKET_LIFE_MS, type TicketPlace, type TicketRequest } from "../spi/tickets.js";
import { invalid } from "../validate/checks.js";

const HOUR_MS = 3_600_000;
const DIGEST_LENGTH = 6;
const SWEPT_AT_ONCE = 1000;

const keyOf = ({ entityId, domain, caseId = "" }: TicketPlace): string => `${entityId}\0${domain}\0${caseId}`;

/** Removes all of the tenant's tickets that expire by `time`. */
export async function sweepTickets(port: StoragePort, tenantId: string, time: number): Promise<void> {
  while ((await port.sweepTickets?.(tenantId, time, SWEPT_AT_ONCE)) === SWEPT_AT_ONCE);
}

/**
 * Issues tickets through a port. A caller's ticket is the port's and a digest of its place, so that a write which
 * a decorator has sent elsewhere, under another id or to another store, is not taken for an erased one.
 */
export class Fence {
  readonly #port: StoragePort;
  /** The same for every process that has this store. */
  readonly #origin: string;
  readonly #now: () => number;
  #warn: ((message: string) => void) | undefined;
  /** The tenants that have been swept in this hour. */
  #swept = { hour: 0, tenantIds: new Set<string>() };

  constructor(port: StoragePort, now: () => number, warn: (message: string) => void) {
    this.#port = port;
    this.#origin = port.durable ? port.location : randomUUID();
    this.#now = now;
    this.#warn = warn;
  }

  async take({ tenantId, places }: TicketRequest): Promise<string[]> {
    if (places.length === 0) return [];
    const now = this.#now();
    await this.#sweep(tenantId, now);
    const distinct = [...new Map(places.map((place) => [keyOf(place), place])).values()];
    const keepUntil = now + TICKET_LIFE_MS;
    // With the extra hour, a conversation writes its ticket once an hour and otherwise only reads it.
    const terms = {
      ticket: randomBytes(12).toString("base64url"),
      keepUntil,
      expiresAt: keepUntil + HOUR_MS,
    };
    const tickets = await (this.#port as Required<StoragePort>).takeTickets(tenantId, distinct, terms);
    const byPlace = new Map(distinct.map((place, i) => [keyOf(place), tickets[i]]));
    return places.map((place) => `${byPlace.get(keyOf(place))}.${this.#digestOf(tenantId, place)}`);
  }

  /** The write with the ticket that the port knows, or with none if its ticket is for another place. */
  present(write: MemoryWrite): MemoryWrite {
    if (write.ticket === undefined) return write;
    const [ticket, digest] = write.ticket.split(".");
    if (digest?.length !== DIGEST_LENGTH)
      throw invalid(
        "ticket must come from takeTickets. Put a support ticket's number in caseId or attributes.",
      );
    if (digest === this.#digestOf(write.tenantId, write)) return { ...write, ticket };
    this.#warn?.(
      "A write's ticket was taken for another place, or from a store at another address, so an erasure cannot stop it. A decorator that redirects writes must redirect takeTickets too.",
    );
    this.#warn = undefined;
    return { ...write, ticket: undefined };
  }

  #digestOf(tenantId: string, place: TicketPlace): string {
    return hash("sha256", `${this.#origin}\0${tenantId}\0${keyOf(place)}`, "base64url").slice(
      0,
      DIGEST_LENGTH,
    );
  }

  /** A recall waits for this, so a backlog goes a part at a time. */
  async #sweep(tenantId: string, now: number): Promise<void> {
    const hour = Math.floor(now / HOUR_MS);
    if (this.#swept.hour !== hour) this.#swept = { hour, tenantIds: new Set() };
    const { tenantIds } = this.#swept;
    if (tenantIds.has(tenantId)) return;
    tenantIds.add(tenantId);
    if ((await this.#port.sweepTickets?.(tenantId, now, SWEPT_AT_ONCE)) === SWEPT_AT_ONCE)
      tenantIds.delete(tenantId);
  }
}
