import type { MemoryWrite } from "../spi/backend.js";
import { type HoldRecord, heldConflict, holdOn } from "../spi/holds.js";
import type { EntityKey, Removal, RemoveResult, StoredRecord } from "../spi/port.js";
import { erasedSinceTicket, type TicketPlace, type TicketTerms } from "../spi/tickets.js";
import { rewrites } from "../spi/writes.js";
import { MemoryTable } from "./memory-table.js";

export interface TicketRecord extends TicketPlace {
  tenantId: string;
  ticket: string;
  expiresAt: number;
}

export interface Safeguards {
  holds: HoldRecord[];
  tickets: TicketRecord[];
}

/** Values by tenant, entity and a key of their own. An emptied map goes, so that it names nobody. */
class ByEntity<T extends EntityKey> {
  readonly #tenants = new Map<string, Map<string, Map<string, T>>>();
  readonly #keyOf: (value: T) => string;
  /** Rises with each change. */
  revision = 0;

  constructor(keyOf: (value: T) => string) {
    this.#keyOf = keyOf;
  }

  get({ tenantId, entityId }: EntityKey, key: string): T | undefined {
    return this.#tenants.get(tenantId)?.get(entityId)?.get(key);
  }

  list({ tenantId, entityId }: { tenantId: string; entityId?: string }): T[] {
    const entities = this.#tenants.get(tenantId);
    if (entityId !== undefined) return [...(entities?.get(entityId)?.values() ?? [])];
    return [...(entities?.values() ?? [])].flatMap((values) => [...values.values()]);
  }

  all(): T[] {
    return [...this.#tenants.keys()].flatMap((tenantId) => this.list({ tenantId }));
  }

  set(value: T): void {
    const entities = this.#tenants.get(value.tenantId) ?? new Map<string, Map<string, T>>();
    const values = entities.get(value.entityId) ?? new Map<string, T>();
    this.#tenants.set(value.tenantId, entities.set(value.entityId, values.set(this.#keyOf(value), value)));
    this.revision++;
  }

  delete(value: T): void {
    const entities = this.#tenants.get(value.tenantId);
    const values = entities?.get(value.entityId);
    values?.delete(this.#keyOf(value));
    if (values?.size === 0) entities?.delete(value.entityId);
    if (entities?.size === 0) this.#tenants.delete(value.tenantId);
    this.revision++;
  }

  load(values: readonly T[]): void {
    this.#tenants.clear();
    for (const value of values) this.set(value);
  }
}

const placeKey = ({ domain, caseId = "" }: TicketPlace): string => `${domain}\0${caseId}`;

function wipes(removal: Removal, { domain, caseId }: TicketPlace): boolean {
  if (removal.by === "case") return removal.domain === domain && removal.caseId === caseId;
  return removal.by === "entity" || (removal.by === "domain" && removal.domain === domain);
}

/** A `MemoryTable` with holds and the fence. That class lacks them, since a port that saves its `dump` would lose them. */
export class GuardedTable extends MemoryTable {
  readonly #holds = new ByEntity<HoldRecord>(({ holdId }) => holdId);
  readonly #tickets = new ByEntity<TicketRecord>(placeKey);

  /** Differs after any change to a hold or a ticket. */
  get safeguardsRevision(): number {
    return this.#holds.revision + this.#tickets.revision;
  }

  dumpSafeguards(): Safeguards {
    return { holds: this.#holds.all(), tickets: this.#tickets.all() };
  }

  loadSafeguards({ holds, tickets }: Safeguards): void {
    this.#holds.load(holds);
    this.#tickets.load(tickets);
  }

  async addHold(hold: HoldRecord): Promise<void> {
    if (!this.#holds.get(hold, hold.holdId)) this.#holds.set(hold);
  }

  async removeHold(entity: EntityKey, holdId: string): Promise<boolean> {
    const hold = this.#holds.get(entity, holdId);
    if (hold) this.#holds.delete(hold);
    return hold !== undefined;
  }

  async readHolds(where: { tenantId: string; entityId?: string }): Promise<HoldRecord[]> {
    return this.#holds.list(where);
  }

  /** The places' tickets, if each has one that lasts. */
  lastingTickets(tenantId: string, places: TicketPlace[], keepUntil: number): string[] | undefined {
    const lasting = places.flatMap((place) => {
      const known = this.#tickets.get({ tenantId, entityId: place.entityId }, placeKey(place));
      return known && known.expiresAt >= keepUntil ? known.ticket : [];
    });
    return lasting.length === places.length ? lasting : undefined;
  }

  async takeTickets(tenantId: string, places: TicketPlace[], terms: TicketTerms): Promise<string[]> {
    return places.map((place) => {
      const known = this.#tickets.get({ tenantId, entityId: place.entityId }, placeKey(place));
      const { ticket } = known ?? terms;
      if (!known || known.expiresAt < terms.keepUntil)
        this.#tickets.set({ ...known, tenantId, ...place, ticket, expiresAt: terms.expiresAt });
      return ticket;
    });
  }

  async sweepTickets(tenantId: string, time: number, limit: number): Promise<number> {
    const due = this.#tickets.list({ tenantId }).filter(({ expiresAt }) => expiresAt <= time);
    for (const ticket of due.slice(0, limit)) this.#tickets.delete(ticket);
    return Math.min(due.length, limit);
  }

  override async remove(key: EntityKey, removal: Removal, stamp: number): Promise<RemoveResult> {
    const result = this.removeNow(key, removal, stamp);
    for (const ticket of this.#tickets.list(key)) if (wipes(removal, ticket)) this.#tickets.delete(ticket);
    return result;
  }

  override async removeTenant(tenantId: string): Promise<number> {
    for (const hold of this.#holds.list({ tenantId })) this.removable(hold, this.rowsOf(hold), "refuse");
    for (const ticket of this.#tickets.list({ tenantId })) this.#tickets.delete(ticket);
    return super.removeTenant(tenantId);
  }

  protected override checkWrite(write: MemoryWrite, stored: StoredRecord | undefined): void {
    if (write.ticket !== undefined && this.#tickets.get(write, placeKey(write))?.ticket !== write.ticket)
      throw erasedSinceTicket();
    const hold = stored && holdOn(this.#holds.list(write), stored);
    if (hold && rewrites(stored, write)) throw heldConflict(hold);
  }

  protected override removable(
    key: EntityKey,
    rows: readonly StoredRecord[],
    ifHeld: "refuse" | "pass",
  ): readonly StoredRecord[] {
    const holds = this.#holds.list(key);
    return rows.filter((row) => {
      const hold = holdOn(holds, row);
      if (hold && ifHeld === "refuse") throw heldConflict(hold);
      return !hold;
    });
  }
}
