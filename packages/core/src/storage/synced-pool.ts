import { inSlices } from "../spi/give-way.js";
import type { EntityVersion, EntityWrite, PageRequest, StoredRecord } from "../spi/port.js";
import type { Pool } from "../spi/search-index.js";
import { mayBeCut } from "./haul.js";
import type { Indexer, IndexSettings, StoredRows } from "./index-reads.js";
import { rowsAt } from "./paging.js";
import { PooledRows } from "./pooled-rows.js";
import { type OwnRemoval, SyncedIndex } from "./synced-index.js";
import { versionsOf, walk } from "./walk.js";

/** How long a listing of a whole tenant's versions is trusted. The manual promises a second. */
const TRUSTED_MS = 900;
const ENTITIES_PER_WALK = 500;
/** An entity with fewer rows is read whole, along with others, which takes fewer round trips than catching up. */
const LARGE_ENTITY = 200;

/**
 * One index over every entity of a tenant, or every domain of some. It finds the entities that have changed by listing
 * their versions, so writers share no row or key. Named entities are listed for each query. A whole tenant is listed
 * once a second, and in between only those entities are that this process knows to have changed.
 */
export class SyncedPool extends SyncedIndex {
  readonly pool: Pool;
  /** What to ask a port for. That can name a domain if the pool has only one. */
  readonly #wanted: Pick<PageRequest, "domain" | "includeEmbeddings" | "withoutRestricted">;
  #rows: PooledRows | undefined;
  /** The last listing of the whole tenant, while it is of use. */
  #listing: { at: number; changedSince: Set<string> } | undefined;

  constructor(pool: Pool, indexer: Indexer, settings: IndexSettings) {
    super(indexer, settings);
    this.pool = pool;
    const domain = pool.domains !== "all" && pool.domains.length === 1 ? pool.domains[0] : undefined;
    this.#wanted = { domain, includeEmbeddings: indexer.withVectors, withoutRestricted: true };
  }

  /** Set once a sync has ended. */
  get rows(): PooledRows {
    return this.#rows as PooledRows;
  }

  get bytes(): number {
    return this.#rows?.bytes ?? 0;
  }

  get isEmpty(): boolean {
    return !this.#rows?.entities.size;
  }

  seemsCurrent(now: number): boolean {
    return !this.isSyncing && this.#knownChanges(now)?.size === 0;
  }

  noteWrite({ entityId }: EntityWrite): void {
    this.noteChange(entityId);
  }

  noteChange(entityId: string): void {
    this.#listing?.changedSince.add(entityId);
  }

  protected takeOut(removal: OwnRemoval): void {
    const { entityId, after, wipedDomain } = removal;
    const entity = this.#rows?.entities.get(entityId);
    entity?.sync.noteRemoval(removal.seqs ?? entity.seqsIn(wipedDomain), removal);
    if (entity?.members.size === 0 && !after) this.rows.removeEntities([entityId]);
    // The entity may have gone, and then nothing here may name it. A new listing finds whatever it still has.
    if (!after) this.#listing = undefined;
    else if (entity?.sync.version?.stamp !== after.stamp) this.noteChange(entityId);
  }

  protected async read(now: number): Promise<void> {
    const { tenantId, entityIds } = this.pool;
    const changes = this.#knownChanges(now);
    const only = changes && changes.size <= ENTITIES_PER_WALK ? [...changes] : undefined;
    if (only) changes?.clear();
    else if (entityIds === "all") this.#listing = { at: performance.now(), changedSince: new Set() };
    if (only?.length === 0) return;

    const kept = this.#rows?.index.isUsableAt(now) ? this.#rows : undefined;
    const rows = kept ?? new PooledRows(this.indexer.newIndex(this.extras));
    try {
      // Versions are read before rows, so a change in between shows as another version next time.
      const named = only ?? (entityIds === "all" ? undefined : entityIds);
      const versions = await versionsOf(this.indexer.port, tenantId, named);
      rows.removeEntities((only ?? [...rows.entities.keys()]).filter((entityId) => !versions.has(entityId)));
      const unread = await this.#catchUp(rows, versions);
      const readAll = async (roomToGrow?: () => Promise<void>): Promise<void> => {
        for (let from = 0; from < unread.length; from += ENTITIES_PER_WALK)
          await this.#readWhole(rows, unread.slice(from, from + ENTITIES_PER_WALK), versions, roomToGrow);
      };
      await (kept ? readAll() : this.builds.run(this.pool, rows, readAll));
      rows.index.settle();
      if (!kept) await inSlices(rows.index.compact());
      this.#rows = rows;
    } catch (error) {
      this.#listing = undefined;
      throw error;
    }
  }

  /** The only entities that need a look, if the last listing can still be trusted for the rest. */
  #knownChanges(now: number): Set<string> | undefined {
    const listing = this.#listing;
    const isTrusted =
      listing && performance.now() - listing.at < TRUSTED_MS && this.#rows?.index.isUsableAt(now);
    return isTrusted ? listing.changedSince : undefined;
  }

  /** Resolves to the entities that must be read whole. */
  async #catchUp(rows: PooledRows, versions: Map<string, EntityVersion>): Promise<string[]> {
    const unread: string[] = [];
    for (const [entityId, version] of versions) {
      const { sync, members } = rows.entity(entityId);
      if (sync.version?.stamp === version.stamp) continue;
      if (members.size < LARGE_ENTITY || !(await sync.catchUp(this.#storedRows(entityId, version))))
        unread.push(entityId);
    }
    return unread;
  }

  /** A port gives a version along with rows only for one domain, so here the version is read first. */
  #storedRows(entityId: string, listed: EntityVersion): StoredRows<StoredRecord> {
    const { port, withVectors: includeEmbeddings } = this.indexer;
    const entity = { tenantId: this.pool.tenantId, entityId };
    const inPool = (rows: StoredRecord[]): StoredRecord[] => this.#inPool(rows);
    let log: { version: EntityVersion | undefined; edits?: string } = { version: listed };
    return {
      from: async (fromSeq, limit, knownEpoch = log.version?.epoch) => {
        // The edit log is the entity's, whatever the domain.
        if (knownEpoch !== log.version?.epoch)
          log = await port.readChanges(
            { ...entity, domain: "any" },
            { fromSeq, limit: 1, includeEmbeddings, knownEpoch },
          );
        const rows: StoredRecord[] = [];
        const after = { entityId, seq: fromSeq - 1 };
        const request = { tenantId: entity.tenantId, entityIds: [entityId], ...this.#wanted, after, limit };
        for await (const page of walk(port, request)) {
          if (rows.push(...inPool(page)) >= limit) break;
          if (mayBeCut(rows)) return { ...log, rows, isCut: true };
        }
        return { ...log, rows, isCut: false };
      },
      async *at(seqs) {
        for await (const rows of rowsAt(port, entity, seqs, includeEmbeddings)) yield inPool(rows);
      },
    };
  }

  /** Changes only the rows that differ, so that the entities can be ranked meanwhile. */
  async #readWhole(
    rows: PooledRows,
    entityIds: string[],
    versions: Map<string, EntityVersion>,
    roomToGrow?: () => Promise<void>,
  ): Promise<void> {
    const unseen = new Map(
      entityIds.map((entityId) => [entityId, new Set(rows.entity(entityId).members.keys())]),
    );
    const request = { tenantId: this.pool.tenantId, entityIds, ...this.#wanted };
    for await (const page of walk(this.indexer.port, request)) {
      const wanted = this.#inPool(page);
      for (const { entityId, seq } of wanted) unseen.get(entityId)?.delete(seq);
      await inSlices(putting(rows, wanted));
      await roomToGrow?.();
    }
    rows.remove([...unseen].flatMap(([entityId, seqs]) => rows.entity(entityId).membersAt([...seqs])));
    for (const entityId of entityIds)
      rows.entity(entityId).sync.noteRead(versions.get(entityId), versions.get(entityId));
  }

  #inPool(rows: StoredRecord[]): StoredRecord[] {
    const { domains } = this.pool;
    return domains === "all" ? rows : rows.filter(({ domain }) => domains.includes(domain));
  }
}

function* putting(rows: PooledRows, page: StoredRecord[]): Generator<void> {
  for (const row of page) {
    if (rows.entity(row.entityId).members.get(row.seq)?.stamp === row.stamp) yield rows.put(row);
    else yield* rows.index.readingAhead(row.text, () => rows.put(row));
  }
}
