import { hash, randomBytes } from "node:crypto";
import type { MemoryWrite } from "../spi/backend.js";
import { isMemoryError } from "../spi/errors.js";
import type { StoragePort } from "../spi/port.js";
import { TICKET_LIFE_MS, type TicketPlace, type TicketRequest, wrongTicket } from "../spi/tickets.js";

const HOUR_MS = 3_600_000;
const DIGEST_LENGTH = 6;
const SWEPT_AT_ONCE = 1000;

const keyOf = ({ entityId, domain, caseId = "" }: TicketPlace): string => `${entityId}\0${domain}\0${caseId}`;

const digestOf = (storeId: string, tenantId: string, place: TicketPlace): string =>
  hash("sha256", `${storeId}\0${tenantId}\0${keyOf(place)}`, "base64url").slice(0, DIGEST_LENGTH);

/** The write with its ticket as the port knows it. */
export function withPortsTicket(write: MemoryWrite): MemoryWrite {
  if (write.ticket === undefined) return write;
  const [ticket, digest] = write.ticket.split(".");
  if (digest?.length === DIGEST_LENGTH) return { ...write, ticket };
  throw wrongTicket(
    "ticket must come from takeTickets. Put a support ticket's number in caseId or attributes.",
  );
}

/** Removes all of the tenant's tickets that expire by `time`. */
export async function sweepTickets(port: StoragePort, tenantId: string, time: number): Promise<void> {
  while ((await port.sweepTickets?.(tenantId, time, SWEPT_AT_ONCE)) === SWEPT_AT_ONCE);
}

/**
 * Issues tickets through a port. A caller's ticket is the port's, which alone decides whether a write is stored, and
 * a digest of the store's id and the place, which tells a ticket that was used elsewhere from one that was erased.
 */
export class Fence {
  readonly #port: StoragePort;
  readonly #now: () => number;
  /** As last read. */
  #storeId: string | undefined;
  /** The tenants that have been swept in this hour. */
  #swept = { hour: 0, tenantIds: new Set<string>() };

  constructor(port: StoragePort, now: () => number) {
    this.#port = port;
    this.#now = now;
  }

  async take({ tenantId, places }: TicketRequest): Promise<string[]> {
    if (places.length === 0) return [];
    const now = this.#now();
    const [storeId] = await Promise.all([this.#storeId ?? this.#readStoreId(), this.#sweep(tenantId, now)]);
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
    return places.map((place) => `${byPlace.get(keyOf(place))}.${digestOf(storeId, tenantId, place)}`);
  }

  /** Throws what the caller gets for the port's failure. Work drops an erased write in silence, so a mistake must differ. */
  async rethrow(writes: MemoryWrite[], error: unknown): Promise<never> {
    if (!isMemoryError(error, "ERASED")) throw error;
    // Restoring a backup can change the id under an open store.
    const storeIds = [this.#storeId ?? "", await this.#readStoreId()];
    const isOwn = (write: MemoryWrite): boolean =>
      storeIds.some((id) => write.ticket?.endsWith(`.${digestOf(id, write.tenantId, write)}`) ?? true);
    if (writes.every(isOwn)) throw error;
    throw wrongTicket(
      "The write's ticket was taken for another place or from another store, so it was not stored. A decorator that redirects writes must redirect takeTickets too.",
    );
  }

  async #readStoreId(): Promise<string> {
    this.#storeId = (await this.#port.readStoreRecord?.())?.id ?? "";
    return this.#storeId;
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
