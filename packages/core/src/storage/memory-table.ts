import { partitionPoint } from "../recall/sorted.js";
import type { StoredEmbedding } from "../spi/backend.js";
import { type Edit, logEdit } from "../spi/edit-log.js";
import { factOf, isTargeted } from "../spi/erasure.js";
import { type HoldRecord, heldConflict, holdOn, restrictionsOn } from "../spi/holds.js";
import type {
  EntityKey,
  EntityVersion,
  EntityWrite,
  NewestRequest,
  PageRequest,
  Removal,
  RemoveResult,
  RowRef,
  Scope,
  StoragePort,
  StoredRecord,
  WriteResult,
} from "../spi/port.js";
import { compareUtf8 } from "../spi/records.js";
import type { Pool } from "../spi/search-index.js";
import type { StoreRecord } from "../spi/store-record.js";
import { entityDigestIn, ticketKey, ticketPrefix } from "../spi/ticket-keys.js";
import type { TicketPlace, TicketTerms } from "../spi/tickets.js";
import { planWrite, type WritePlan } from "../spi/write-plan.js";
import { EntityRows } from "./entity-rows.js";
import { TenantMap } from "./tenant-map.js";

/** The memories that a `MemoryTable` has for one entity. */
export interface EntityDump extends EntityKey {
  version: EntityVersion;
  lastSeq: number;
  /** The log of its latest edits. */
  edits?: string;
  /** In write order. */
  records: readonly StoredRecord[];
}

export interface TicketRecord {
  tenantId: string;
  /** As `ticketKey` gives it. */
  key: string;
  ticket: string;
  expiresAt: number;
}

/** What a `MemoryTable` has beside memories. Holds and tickets can exist for an entity that has none. */
export interface Safeguards {
  holds: HoldRecord[];
  tickets: TicketRecord[];
  store?: StoreRecord;
}

interface Entity {
  version: EntityVersion;
  lastSeq: number;
  edits?: string;
  rows: EntityRows;
}

interface Tenant {
  entities: Map<string, Entity>;
  sortedIds?: string[];
}

function withoutEmbedding(row: StoredRecord): StoredRecord {
  return row.embedding ? { ...row, embedding: undefined } : row;
}

function select(rows: EntityRows, removal: Removal): readonly StoredRecord[] {
  switch (removal.by) {
    case "entity":
      return rows.all;
    case "domain":
      return rows.all.filter((row) => row.domain === removal.domain);
    case "case":
      return rows.all.filter((row) => row.domain === removal.domain && row.caseId === removal.caseId);
    case "id":
      return rows
        .naming(new Set([removal.memoryId]))
        .filter(({ memoryId, sourceId }) => memoryId === removal.memoryId || sourceId === removal.memoryId);
    case "rows":
      return removal.rows.flatMap((ref) => current(rows, ref) ?? []);
  }
}

function current(rows: EntityRows, { seq, stamp }: RowRef): StoredRecord | undefined {
  const row = rows.withSeq(seq);
  return row?.stamp === stamp ? row : undefined;
}

/** A complete storage port in process memory. Each method does all its work before it returns its promise. */
export class MemoryTable implements StoragePort {
  readonly name: string;
  readonly location: string;
  readonly durable: boolean = false;
  readonly comparesStamps?: boolean = true;
  readonly restricts?: boolean = true;
  readonly #tenants = new Map<string, Tenant>();
  readonly #holds = new TenantMap<HoldRecord>(({ tenantId, entityId, holdId }) => [
    tenantId,
    entityId,
    holdId,
  ]);
  readonly #tickets = new TenantMap<TicketRecord>(({ tenantId, key }) => [
    tenantId,
    entityDigestIn(key),
    key,
  ]);
  #record: StoreRecord | undefined;
  #revision = 0;

  constructor(name: string, location: string, record?: StoreRecord) {
    this.#record = record;
    this.name = name;
    this.location = location;
  }

  /** Rises with each call of the port that changes anything, so that whoever saves the table knows when to. */
  get revision(): number {
    return this.#revision;
  }

  /** The memories. To save the whole table, save `dumpSafeguards` too. */
  dump(): EntityDump[] {
    return [...this.#tenants].flatMap(([tenantId, { entities }]) =>
      [...entities].map(([entityId, { version, lastSeq, edits, rows }]) => ({
        tenantId,
        entityId,
        version,
        lastSeq,
        ...(edits && { edits }),
        records: [...rows.all],
      })),
    );
  }

  /** Replaces all memories. */
  load(entities: readonly EntityDump[]): void {
    this.#tenants.clear();
    for (const dump of entities) {
      const rows = new EntityRows();
      for (const record of dump.records) rows.put(record);
      this.#add(dump, { version: dump.version, lastSeq: dump.lastSeq, edits: dump.edits, rows });
    }
  }

  dumpSafeguards(): Safeguards {
    return { holds: this.#holds.all(), tickets: this.#tickets.all(), store: this.#record };
  }

  /** Replaces all holds and tickets, and the store's record. */
  loadSafeguards({ holds, tickets, store }: Safeguards): void {
    this.#record = store;
    this.#holds.load(holds);
    this.#tickets.load(tickets);
  }

  async write(entities: EntityWrite[], stamp: number): Promise<WriteResult[]> {
    // Every refusal surfaces here, before anything changes.
    const plans = entities.map(({ tenantId, entityId, writes }) => {
      const entity = this.#find({ tenantId, entityId });
      const state = {
        version: entity?.version,
        lastSeq: entity?.lastSeq ?? 0,
        rows: { get: (memoryId: string) => entity?.rows.withId(memoryId) },
        holds: this.#holds.list(tenantId, entityId),
        tickets: { get: (key: string) => this.#ticket(tenantId, key)?.ticket },
      };
      return planWrite(writes, state, stamp);
    });
    for (const [i, entity] of entities.entries()) this.#carryOut(entity, plans[i] as WritePlan);
    return plans.map(({ result }) => result);
  }

  async remove(key: EntityKey, removal: Removal, stamp: number): Promise<RemoveResult> {
    const entity = this.#find(key);
    const selected = entity ? select(entity.rows, removal) : [];
    const holds = this.#holds.list(key.tenantId, key.entityId);
    const doomed = removal.by === "rows" ? selected.filter((row) => !holdOn(holds, row)) : selected;
    this.#refuseIfHeld(key, doomed);
    const prefix = ticketPrefix(key, removal);
    if (prefix !== undefined) {
      const tickets = this.#tickets.list(key.tenantId, entityDigestIn(prefix));
      this.#removeTickets(tickets.filter((ticket) => ticket.key.startsWith(prefix)));
    }

    const before = entity?.version;
    if (!entity || doomed.length === 0) return { count: 0, before, after: before, seqs: [] };
    const seqs = doomed.map((row) => row.seq);
    if (doomed.length === entity.rows.all.length) {
      this.#drop(key);
      return { count: seqs.length, before, after: undefined, seqs };
    }
    entity.rows.remove(doomed);
    this.#startEpoch(entity, stamp, { removed: seqs });
    return { count: seqs.length, before, after: entity.version, seqs };
  }

  async removeFact(scope: Scope, factId: string, stamp: number): Promise<RemoveResult> {
    const target = { tenantId: scope.tenantId, domain: scope.domain, factId };
    const named = this.#find(scope)?.rows.naming(new Set([factId])) ?? [];
    const rows = named.filter((row) => isTargeted(target, row, 0));
    this.#refuseIfHeld(scope, rows);
    return this.remove(scope, { by: "rows", rows }, stamp);
  }

  async setEmbeddings(
    key: EntityKey,
    updates: (RowRef & { embedding: StoredEmbedding })[],
    stamp: number,
  ): Promise<number> {
    const entity = this.#find(key);
    if (!entity) return 0;
    const changed = updates.flatMap((update) => {
      const row = current(entity.rows, update);
      if (row) entity.rows.put({ ...row, embedding: update.embedding });
      return row?.seq ?? [];
    });
    if (changed.length > 0) this.#startEpoch(entity, stamp, { changed });
    return changed.length;
  }

  async readChanges(
    scope: Scope,
    request: { fromSeq: number; limit: number },
  ): ReturnType<StoragePort["readChanges"]> {
    const entity = this.#find(scope);
    const rows = entity?.rows.from(request.fromSeq, request.limit, this.#usableIn(scope)) ?? [];
    return { version: entity?.version, rows, edits: entity?.edits };
  }

  async readFacts(scope: Scope, factIds: string[]): Promise<StoredRecord[]> {
    const wanted = new Set(factIds);
    const rows = this.#find(scope)?.rows.naming(wanted) ?? [];
    return rows
      .filter(this.#usableIn(scope))
      .filter((row) => wanted.has(factOf(row)))
      .map(withoutEmbedding);
  }

  async fetch(scope: Scope, seqs: number[]): ReturnType<StoragePort["fetch"]> {
    const entity = this.#find(scope);
    const isUsable = this.#usableIn(scope);
    const records: StoredRecord[] = [];
    for (const seq of seqs) {
      const row = entity?.rows.withSeq(seq);
      if (row && isUsable(row)) records.push(withoutEmbedding(row));
    }
    return { version: entity?.version, records };
  }

  async page(request: PageRequest): Promise<StoredRecord[]> {
    const { domain, caseId, memoryId, afterSeq, limit } = request;
    const rows = this.#find(request)?.rows;
    if (!rows) return [];
    const isUsable = request.withoutRestricted ? this.#usableIn(request) : () => true;
    const accept = (row: StoredRecord): boolean =>
      row.seq > afterSeq &&
      (domain ?? row.domain) === row.domain &&
      (caseId ?? row.caseId) === row.caseId &&
      isUsable(row);
    const found =
      memoryId === undefined
        ? rows.from(afterSeq + 1, limit, accept)
        : [rows.withId(memoryId) ?? []].flat().filter(accept);
    return request.includeEmbeddings ? found : found.map(withoutEmbedding);
  }

  async newest(request: NewestRequest): Promise<StoredRecord[]> {
    return this.#find(request)?.rows.newest(request, this.#usableIn(request)).map(withoutEmbedding) ?? [];
  }

  async listEntities(
    tenantId: string,
    { after, limit }: { after?: string; limit: number },
  ): Promise<string[]> {
    const tenant = this.#tenants.get(tenantId);
    if (!tenant) return [];
    tenant.sortedIds ??= [...tenant.entities.keys()].sort(compareUtf8);
    const ids = tenant.sortedIds;
    const start =
      after === undefined ? 0 : partitionPoint(ids.length, (i) => compareUtf8(ids[i] as string, after) <= 0);
    return ids.slice(start, start + limit);
  }

  async listVersions(
    tenantId: string,
    request: { entityIds?: readonly string[]; after?: string; limit: number },
  ): Promise<{ entityId: string; version: EntityVersion }[]> {
    const entityIds = request.entityIds ?? (await this.listEntities(tenantId, request));
    return entityIds.flatMap((entityId) => {
      const entity = this.#find({ tenantId, entityId });
      return entity ? { entityId, version: entity.version } : [];
    });
  }

  async listTenants(): Promise<string[]> {
    return [...this.#tenants.keys()];
  }

  async removeTenant(tenantId: string): Promise<number> {
    for (const hold of this.#holds.list(tenantId)) this.#refuseIfHeld(hold, this.#find(hold)?.rows.all ?? []);
    this.#removeTickets(this.#tickets.list(tenantId));
    let count = 0;
    for (const { rows } of this.#tenants.get(tenantId)?.entities.values() ?? []) count += rows.all.length;
    if (this.#tenants.delete(tenantId)) this.#revision++;
    return count;
  }

  async addHold(hold: HoldRecord, stamp: number): Promise<void> {
    if (this.#holds.get(hold.tenantId, hold.entityId, hold.holdId)) return;
    this.#holds.set(hold);
    this.#noteHoldChange(hold, stamp);
  }

  async removeHold({ tenantId, entityId }: EntityKey, holdId: string, stamp: number): Promise<boolean> {
    const hold = this.#holds.get(tenantId, entityId, holdId);
    if (!hold) return false;
    this.#holds.delete(hold);
    this.#noteHoldChange(hold, stamp);
    return true;
  }

  async readHolds({ tenantId, entityId }: { tenantId: string; entityId?: string }): Promise<HoldRecord[]> {
    return this.#holds.list(tenantId, entityId);
  }

  async listHeldTenants(): Promise<string[]> {
    return [...new Set(this.#holds.all().map(({ tenantId }) => tenantId))];
  }

  /** The places' tickets, if each has one that lasts until `keepUntil`. Unlike `takeTickets`, it changes nothing. */
  lastingTickets(tenantId: string, places: TicketPlace[], keepUntil: number): string[] | undefined {
    const lasting = places.flatMap((place) => {
      const known = this.#ticket(tenantId, ticketKey(tenantId, place));
      return known && known.expiresAt >= keepUntil ? known.ticket : [];
    });
    return lasting.length === places.length ? lasting : undefined;
  }

  async takeTickets(tenantId: string, places: TicketPlace[], terms: TicketTerms): Promise<string[]> {
    return places.map((place) => {
      const key = ticketKey(tenantId, place);
      const known = this.#ticket(tenantId, key);
      const { ticket } = known ?? terms;
      if (known && known.expiresAt >= terms.keepUntil) return ticket;
      this.#tickets.set({ ...known, tenantId, key, ticket, expiresAt: terms.expiresAt });
      this.#revision++;
      return ticket;
    });
  }

  async sweepTickets(tenantId: string, time: number, limit: number): Promise<number> {
    const due = this.#tickets.list(tenantId).filter(({ expiresAt }) => expiresAt <= time);
    this.#removeTickets(due.slice(0, limit));
    return Math.min(due.length, limit);
  }

  async countRows({ tenantId, entityIds, domains }: Pool, most: number): Promise<number> {
    const entities = this.#tenants.get(tenantId)?.entities ?? new Map<string, Entity>();
    let count = 0;
    for (const entityId of entityIds === "all" ? entities.keys() : entityIds) {
      for (const { domain } of entities.get(entityId)?.rows.all ?? [])
        if ((domains === "all" || domains.includes(domain)) && ++count > most) return count;
    }
    return count;
  }

  async readStoreRecord(): Promise<StoreRecord> {
    return this.#record ?? {};
  }

  async swapStoreValue(name: string, found: string | undefined, value: string): Promise<boolean> {
    if (this.#record?.[name] !== found) return false;
    this.#record = { ...this.#record, [name]: value };
    this.#revision++;
    return true;
  }

  #carryOut(key: EntityKey, { rows, version, lastSeq, edit }: WritePlan): void {
    if (rows.length === 0) return;
    const entity = this.#find(key) ?? this.#add(key, { version, lastSeq, rows: new EntityRows() });
    for (const row of rows) entity.rows.put(row);
    entity.version = version;
    entity.lastSeq = lastSeq;
    if (edit) entity.edits = logEdit(entity.edits ?? "", edit);
    this.#revision++;
  }

  #startEpoch(entity: Entity, stamp: number, rows: Pick<Edit, "changed" | "removed">): void {
    entity.edits = logEdit(entity.edits ?? "", { from: entity.version.epoch, to: stamp, ...rows });
    entity.version = { stamp, epoch: stamp };
    this.#revision++;
  }

  #noteHoldChange(hold: HoldRecord, stamp: number): void {
    const entity = this.#find(hold);
    if (entity && hold.restrict) entity.version = { stamp, epoch: stamp };
    this.#revision++;
  }

  /** Whether a row of the entity is in the domain, if one is given, and is not restricted. */
  #usableIn({ tenantId, entityId, domain }: EntityKey & { domain?: string }): (row: StoredRecord) => boolean {
    const holds = this.#holds.list(tenantId, entityId);
    return (row) =>
      (domain ?? row.domain) === row.domain &&
      (holds.length === 0 || restrictionsOn(holds, row).length === 0);
  }

  #refuseIfHeld({ tenantId, entityId }: EntityKey, rows: readonly StoredRecord[]): void {
    const holds = this.#holds.list(tenantId, entityId);
    for (const row of rows) {
      const hold = holdOn(holds, row);
      if (hold) throw heldConflict(hold);
    }
  }

  #ticket(tenantId: string, key: string): TicketRecord | undefined {
    return this.#tickets.get(tenantId, entityDigestIn(key), key);
  }

  #removeTickets(tickets: TicketRecord[]): void {
    for (const ticket of tickets) this.#tickets.delete(ticket);
    this.#revision += tickets.length;
  }

  #find({ tenantId, entityId }: EntityKey): Entity | undefined {
    return this.#tenants.get(tenantId)?.entities.get(entityId);
  }

  #add({ tenantId, entityId }: EntityKey, entity: Entity): Entity {
    const entities = this.#tenants.get(tenantId)?.entities ?? new Map<string, Entity>();
    this.#tenants.set(tenantId, { entities: entities.set(entityId, entity) });
    return entity;
  }

  #drop({ tenantId, entityId }: EntityKey): void {
    const { entities } = this.#tenants.get(tenantId) as Tenant;
    entities.delete(entityId);
    this.#revision++;
    if (entities.size === 0) this.#tenants.delete(tenantId);
    else this.#tenants.set(tenantId, { entities });
  }
}
