import { partitionPoint } from "../recall/sorted.js";
import type { MemoryWrite, StoredEmbedding } from "../spi/backend.js";
import { type Edit, logEdit } from "../spi/edit-log.js";
import { factOf, isTargeted } from "../spi/erasure.js";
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
import { compareUtf8, recordOf } from "../spi/records.js";
import { missingSource, nextVersion, resolveWrite } from "../spi/writes.js";
import { EntityRows } from "./entity-rows.js";

/** All that a `MemoryTable` holds for one entity. */
export interface EntityDump extends EntityKey {
  version: EntityVersion;
  lastSeq: number;
  /** The log of its latest edits. */
  edits?: string;
  /** In write order. */
  records: readonly StoredRecord[];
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

function startEpoch(entity: Entity, stamp: number, rows: Pick<Edit, "changed" | "removed">): void {
  entity.edits = logEdit(entity.edits ?? "", { from: entity.version.epoch, to: stamp, ...rows });
  entity.version = { stamp, epoch: stamp };
}

/** A complete storage port in process memory. Each method does all its work before it returns its promise. */
export class MemoryTable implements StoragePort {
  readonly name: string;
  readonly location: string;
  readonly durable: boolean = false;
  readonly comparesStamps?: boolean = true;
  readonly #tenants = new Map<string, Tenant>();

  constructor(name: string, location: string) {
    this.name = name;
    this.location = location;
  }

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

  /** Replaces the whole content. */
  load(entities: readonly EntityDump[]): void {
    this.#tenants.clear();
    for (const dump of entities) {
      const rows = new EntityRows();
      for (const record of dump.records) rows.put(record);
      this.#add(dump, { version: dump.version, lastSeq: dump.lastSeq, edits: dump.edits, rows });
    }
  }

  async write(entities: EntityWrite[], stamp: number): Promise<WriteResult[]> {
    // Every conflict surfaces here, before anything changes.
    const results = entities.map((batch): WriteResult => {
      const entity = this.#find(batch);
      let lastSeq = entity?.lastSeq ?? 0;
      const outcomes = batch.writes.map((write) => {
        const stored = entity?.rows.withId(write.memoryId);
        this.checkWrite?.(write, stored);
        const { sourceId = "" } = write;
        if (write.requiresSource && entity?.rows.withId(sourceId)?.domain !== write.domain)
          throw missingSource(sourceId);
        const { change, createdAt } = resolveWrite(stored, write);
        return { change, createdAt, seq: stored?.seq ?? ++lastSeq };
      });
      return { before: entity?.version, after: nextVersion(entity?.version, outcomes, stamp), outcomes };
    });
    for (const [i, batch] of entities.entries()) this.#apply(batch, results[i] as WriteResult, stamp);
    return results;
  }

  async remove(key: EntityKey, removal: Removal, stamp: number): Promise<RemoveResult> {
    return this.removeNow(key, removal, stamp);
  }

  protected removeNow(key: EntityKey, removal: Removal, stamp: number): RemoveResult {
    const entity = this.#find(key);
    const before = entity?.version;
    const selected = entity ? select(entity.rows, removal) : [];
    const doomed = this.removable?.(key, selected, removal.by === "rows" ? "pass" : "refuse") ?? selected;
    if (!entity || doomed.length === 0) return { count: 0, before, after: before, seqs: [] };
    const seqs = doomed.map((row) => row.seq);
    if (doomed.length === entity.rows.all.length) {
      this.#drop(key);
      return { count: seqs.length, before, after: undefined, seqs };
    }
    entity.rows.remove(doomed);
    startEpoch(entity, stamp, { removed: seqs });
    return { count: seqs.length, before, after: entity.version, seqs };
  }

  async removeFact(scope: Scope, factId: string, stamp: number): Promise<RemoveResult> {
    const target = { tenantId: scope.tenantId, domain: scope.domain, factId };
    const named = this.#find(scope)?.rows.naming(new Set([factId])) ?? [];
    const rows = named.filter((row) => isTargeted(target, row, 0));
    this.removable?.(scope, rows, "refuse");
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
    if (changed.length > 0) startEpoch(entity, stamp, { changed });
    return changed.length;
  }

  async readChanges(
    scope: Scope,
    request: { fromSeq: number; limit: number },
  ): ReturnType<StoragePort["readChanges"]> {
    const entity = this.#find(scope);
    const rows =
      entity?.rows.from(request.fromSeq, request.limit, (row) => row.domain === scope.domain) ?? [];
    return { version: entity?.version, rows, edits: entity?.edits };
  }

  async readFacts(scope: Scope, factIds: string[]): Promise<StoredRecord[]> {
    const wanted = new Set(factIds);
    const rows = this.#find(scope)?.rows.naming(wanted) ?? [];
    return rows.filter((row) => row.domain === scope.domain && wanted.has(factOf(row))).map(withoutEmbedding);
  }

  async fetch(scope: Scope, seqs: number[]): ReturnType<StoragePort["fetch"]> {
    const entity = this.#find(scope);
    const records: StoredRecord[] = [];
    for (const seq of seqs) {
      const row = entity?.rows.withSeq(seq);
      if (row?.domain === scope.domain) records.push(withoutEmbedding(row));
    }
    return { version: entity?.version, records };
  }

  async page(request: PageRequest): Promise<StoredRecord[]> {
    const { domain, caseId, memoryId, afterSeq, limit } = request;
    const rows = this.#find(request)?.rows;
    if (!rows) return [];
    const accept = (row: StoredRecord): boolean =>
      row.seq > afterSeq && (domain ?? row.domain) === row.domain && (caseId ?? row.caseId) === row.caseId;
    const found =
      memoryId === undefined
        ? rows.from(afterSeq + 1, limit, accept)
        : [rows.withId(memoryId) ?? []].flat().filter(accept);
    return request.includeEmbeddings ? found : found.map(withoutEmbedding);
  }

  async newest(request: NewestRequest): Promise<StoredRecord[]> {
    return this.#find(request)?.rows.newest(request).map(withoutEmbedding) ?? [];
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
    let count = 0;
    for (const { rows } of this.#tenants.get(tenantId)?.entities.values() ?? []) count += rows.all.length;
    this.#tenants.delete(tenantId);
    return count;
  }

  protected rowsOf(key: EntityKey): readonly StoredRecord[] {
    return this.#find(key)?.rows.all ?? [];
  }

  protected checkWrite?(write: MemoryWrite, stored: StoredRecord | undefined): void;
  protected removable?(
    key: EntityKey,
    rows: readonly StoredRecord[],
    ifHeld: "refuse" | "pass",
  ): readonly StoredRecord[];

  #apply(batch: EntityWrite, { after, outcomes }: WriteResult, stamp: number): void {
    const version = after as EntityVersion;
    const entity = this.#find(batch) ?? this.#add(batch, { version, lastSeq: 0, rows: new EntityRows() });
    const changed: number[] = [];
    for (const [i, write] of batch.writes.entries()) {
      const { change, seq, createdAt } = outcomes[i] as WriteResult["outcomes"][number];
      if (change === "unchanged") continue;
      if (change === "replaced") changed.push(seq);
      entity.rows.put(Object.assign(recordOf(write), { createdAt, seq, stamp }));
      entity.lastSeq = Math.max(entity.lastSeq, seq);
    }
    if (changed.length > 0) startEpoch(entity, stamp, { changed });
    else entity.version = version;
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
    if (entities.size === 0) this.#tenants.delete(tenantId);
    else this.#tenants.set(tenantId, { entities });
  }
}
