import { editsBetween } from "../spi/edit-log.js";
import type { EntityVersion, RemoveResult, StoredRecord } from "../spi/port.js";
import type { Selection } from "../spi/search.js";
import type { Builds } from "./builds.js";
import { type IndexSettings, type IndexSource, inSlices } from "./index-reads.js";
import { rowsAt } from "./paging.js";
import { type Member, type PooledEntity, PooledRows } from "./pooled-rows.js";
import { versionsOf, walk } from "./walk.js";

/** How long a listing of a whole tenant's versions is trusted. The manual promises a second. */
const TRUSTED_MS = 900;
const ENTITIES_PER_WALK = 500;
/** An entity with fewer rows is read whole, along with others, rather than from its last row on. */
const LARGE_ENTITY = 200;

export type Pool = Pick<Selection, "tenantId" | "entityIds" | "domains">;

/**
 * One index over every entity of a tenant, or every domain of some. It keeps up by comparing the entities' versions
 * with its own, so writers share no row or key. It can be ranked at any moment, also during a sync.
 */
export class PooledIndex {
  readonly pool: Pool;
  readonly withAttributes: boolean;
  readonly #source: IndexSource;
  readonly #builds: Builds;
  #rows: PooledRows | undefined;
  #listedAt = -Infinity;
  /** Entities known to have changed since they were read. */
  readonly #changed = new Set<string>();
  #syncing: { done: Promise<void>; afterwards: (() => void)[] } | undefined;
  #syncsStarted = 0;
  #lastSyncEnded = 0;

  constructor(pool: Pool, source: IndexSource, { withAttributes, builds }: IndexSettings) {
    this.#builds = builds;
    this.pool = pool;
    this.#source = source;
    this.withAttributes = withAttributes;
  }

  /** Set once a sync has ended. */
  get rows(): PooledRows {
    return this.#rows as PooledRows;
  }

  get bytes(): number {
    return this.#rows?.bytes ?? 0;
  }

  get state(): "syncing" | "unread" | "read" {
    return this.#syncing ? "syncing" : this.#rows?.entities.size ? "read" : "unread";
  }

  mark(): number {
    return this.#syncsStarted;
  }

  isSyncedSince(mark: number): boolean {
    return this.#lastSyncEnded > mark;
  }

  /** Whether it lacks nothing but what other processes have written in the last second. */
  isRecentAt(now: number): boolean {
    return this.#isListingTrusted(now) && this.#changed.size === 0 && !this.#syncing;
  }

  sync(now: number): Promise<void> {
    if (this.#syncing) return this.#syncing.done;
    const number = ++this.#syncsStarted;
    const afterwards: (() => void)[] = [];
    const done = this.#read(now)
      .then(() => {
        this.#lastSyncEnded = number;
      })
      .finally(() => {
        this.#syncing = undefined;
        for (const step of afterwards) step();
      });
    this.#syncing = { done, afterwards };
    return done;
  }

  noteChange(entityId: string): void {
    if (this.pool.entityIds === "all") this.#changed.add(entityId);
  }

  /** Takes out at once what this process has removed. `wipedDomain` stands in for `seqs` where a port gives none. */
  noteRemoval(entityId: string, result: RemoveResult, wipedDomain?: string): void {
    const { before, after, seqs } = result;
    if (!after) this.#changed.delete(entityId);
    // A page that was read before the removal may yet bring the rows back.
    this.#syncing?.afterwards.push(() =>
      this.noteRemoval(entityId, { ...result, before: undefined }, wipedDomain),
    );
    const entity = this.#rows?.entities.get(entityId);
    const isFollowed = after !== undefined && before !== undefined && entity?.version?.stamp === before.stamp;
    // Listing again finds whatever else the entity holds, and keeps no note that names it.
    if (!isFollowed && (after || wipedDomain !== undefined || !before)) this.#listedAt = -Infinity;
    if (!entity) return;
    this.rows.remove(
      seqs?.flatMap((seq) => entity.members.get(seq) ?? []) ??
        [...entity.members.values()].filter(({ domain }) => (wipedDomain ?? domain) === domain),
    );
    entity.version = isFollowed ? after : undefined;
    if (!after && (seqs || entity.members.size === 0)) this.rows.removeEntities([entityId]);
  }

  #isListingTrusted(now: number): boolean {
    const isYoung = this.pool.entityIds === "all" && performance.now() - this.#listedAt < TRUSTED_MS;
    return isYoung && this.#rows?.index.isUsableAt(now) === true;
  }

  async #read(now: number): Promise<void> {
    const { tenantId, entityIds } = this.pool;
    const only =
      this.#isListingTrusted(now) && this.#changed.size <= ENTITIES_PER_WALK ? [...this.#changed] : undefined;
    const kept = this.#rows?.index.isUsableAt(now) ? this.#rows : undefined;
    const rows = kept ?? new PooledRows(this.#source.newIndex(this.withAttributes));
    this.#changed.clear();
    if (!only) this.#listedAt = performance.now();
    if (only?.length === 0) return;
    try {
      // Versions are read before rows, so a change in between shows as another version next time.
      const versions = await versionsOf(
        this.#source.port,
        tenantId,
        only ?? (entityIds === "all" ? undefined : entityIds),
      );
      rows.removeEntities((only ?? [...rows.entities.keys()]).filter((entityId) => !versions.has(entityId)));
      const toRead: string[] = [];
      for (const [entityId, version] of versions) {
        const entity = rows.entity(entityId);
        if (entity.version?.stamp !== version.stamp && !(await this.#catchUp(rows, entity, version)))
          toRead.push(entityId);
      }
      const readAll = async (roomToGrow?: () => Promise<void>): Promise<void> => {
        for (let from = 0; from < toRead.length; from += ENTITIES_PER_WALK)
          await this.#readWhole(rows, toRead.slice(from, from + ENTITIES_PER_WALK), versions, roomToGrow);
      };
      await (kept ? readAll() : this.#builds.run(rows, readAll));
      rows.index.settle();
      if (!kept) await inSlices(rows.index.compact());
      this.#rows = rows;
    } catch (error) {
      this.#listedAt = -Infinity;
      throw error;
    }
  }

  /** Reads only the added and edited rows. Resolves to `false` if the edit log cannot tell which those are. */
  async #catchUp(rows: PooledRows, entity: PooledEntity, version: EntityVersion): Promise<boolean> {
    const { port, withVectors } = this.#source;
    const last = entity.members.get(entity.lastSeq);
    const knownEpoch = entity.version?.epoch;
    if (!last || knownEpoch === undefined || entity.members.size < LARGE_ENTITY) return false;
    const scope = { tenantId: this.pool.tenantId, entityId: entity.entityId, domain: last.domain };
    const logged =
      knownEpoch === version.epoch
        ? { version, edits: "" }
        : await port.readChanges(scope, {
            fromSeq: last.seq,
            limit: 1,
            includeEmbeddings: false,
            knownEpoch,
          });
    const edits = logged.version && editsBetween(logged.edits ?? "", knownEpoch, logged.version.epoch);
    if (!edits) return false;
    const changed = edits.changed.filter((seq) => entity.members.has(seq));
    if (!(await this.#readAdditions(rows, last))) return false;
    rows.remove(edits.removed.flatMap((seq) => entity.members.get(seq) ?? []));
    for await (const page of rowsAt(port, scope, changed, withVectors)) await inSlices(putting(rows, page));
    entity.version = logged.version;
    return true;
  }

  /** Resolves to `false` unless the last row is as it was. A restored backup may have given its number to another. */
  async #readAdditions(rows: PooledRows, last: Member): Promise<boolean> {
    const { entityId } = last.entity;
    let continues = false;
    for await (const page of this.#pages([entityId], { entityId, seq: last.seq - 1 })) {
      continues ||= page[0]?.seq === last.seq && page[0].stamp === last.stamp;
      if (!continues && page.length > 0) return false;
      await inSlices(putting(rows, page));
    }
    return continues;
  }

  async #readWhole(
    rows: PooledRows,
    entityIds: string[],
    versions: Map<string, EntityVersion>,
    roomToGrow?: () => Promise<void>,
  ): Promise<void> {
    const unseen = new Map(
      entityIds.map((entityId) => [entityId, new Set(rows.entity(entityId).members.keys())]),
    );
    for await (const page of this.#pages(entityIds)) {
      for (const { entityId, seq } of page) unseen.get(entityId)?.delete(seq);
      await inSlices(putting(rows, page));
      await roomToGrow?.();
    }
    rows.remove(
      [...unseen].flatMap(([entityId, seqs]) =>
        [...seqs].flatMap((seq) => rows.entity(entityId).members.get(seq) ?? []),
      ),
    );
    for (const entityId of entityIds) rows.entity(entityId).version = versions.get(entityId);
  }

  async *#pages(
    entityIds: string[],
    after?: { entityId: string; seq: number },
  ): AsyncGenerator<StoredRecord[]> {
    const { tenantId, domains } = this.pool;
    const { port, withVectors: includeEmbeddings } = this.#source;
    const domain = domains !== "all" && domains.length === 1 ? domains[0] : undefined;
    for await (const page of walk(port, { tenantId, entityIds, domain, after, includeEmbeddings }))
      yield domains === "all" ? page : page.filter((row) => domains.includes(row.domain));
  }
}

function* putting(rows: PooledRows, page: StoredRecord[]): Generator<void> {
  for (const row of page) yield rows.put(row);
}
