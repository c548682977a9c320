import { compareUtf8, type EntityVersion, type Pool } from "@casemem/core";
import { versionsOf } from "@casemem/core/internal";
import { LRUCache } from "lru-cache";
import { EntitySeal } from "./entity-seal.js";
import type { InnerPort } from "./inner.js";
import { CACHED_MS, type Keyring } from "./keyring.js";

const MOST_CACHED_ENTITIES = 500_000;
const HANDLES_AT_ONCE = 500;
/** Few, since an engine may try each name of a domain with each handle. */
const COUNTED_AT_ONCE = 25;

export interface Entry {
  entityId: string;
  handle: string;
  madeAt: number;
}

/** A tenant's named keys in the order of their entities' ids, as of one entry of the key store's log. */
interface Listing {
  seq: number;
  entries: Entry[];
}

interface Range {
  entityIds?: readonly string[];
  after?: string;
  limit: number;
}

/** The index of the first entry whose id sorts after this one. */
function indexAfter(entries: Entry[], entityId: string | undefined): number {
  let [low, high] = [0, entityId === undefined ? 0 : entries.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (compareUtf8((entries[middle] as Entry).entityId, entityId as string) > 0) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Lists entities by their ids, which only the key store knows. */
export class Directory {
  readonly #port: InnerPort;
  readonly #keyring: Keyring;
  readonly #listings = new LRUCache<string, Listing>({
    maxSize: MOST_CACHED_ENTITIES,
    sizeCalculation: ({ entries }) => entries.length + 1,
    ttl: CACHED_MS,
    ttlAutopurge: true,
  });

  constructor(port: InnerPort, keyring: Keyring) {
    this.#port = port;
    this.#keyring = keyring;
  }

  /** As a port's `listVersions`. */
  async versions(
    tenantId: string,
    { entityIds, after, limit }: Range,
  ): Promise<{ entityId: string; version: EntityVersion }[]> {
    const all = await this.#entriesAmong(tenantId, entityIds);
    const found: { entityId: string; version: EntityVersion }[] = [];
    for (let from = indexAfter(all, after); from < all.length && found.length < limit; ) {
      // Nearly every key has memories, so a short listing needs few of them.
      const some = all.slice(from, from + Math.min(HANDLES_AT_ONCE, Math.max(limit, 100)));
      from += some.length;
      const versions = await versionsOf(this.#port, tenantId, some.map(({ handle }) => handle).sort());
      for (const { entityId, handle } of some) {
        const version = versions.get(handle);
        if (version) found.push({ entityId, version });
      }
    }
    return found.slice(0, limit);
  }

  /** Some of `entries`. */
  async following(tenantId: string, { entityIds, after, limit }: Range): Promise<Entry[]> {
    const all = await this.#entriesAmong(tenantId, entityIds);
    const start = indexAfter(all, after);
    return all.slice(start, start + limit);
  }

  /** As a port's `countRows`. It only decides whether a question is refused, so up to `most` it may count too many. */
  async countRows({ tenantId, entityIds, domains }: Pool, most: number): Promise<number> {
    const count = async (pool: Omit<Pool, "tenantId">): Promise<number> =>
      (await this.#port.countRows?.({ tenantId, ...pool }, most)) ?? 0;
    if (entityIds === "all") {
      const all = await count({ entityIds, domains: "all" });
      if (all <= most || domains === "all") return all;
    }
    const ids =
      entityIds === "all" ? (await this.entries(tenantId)).map((entry) => entry.entityId) : entityIds;
    let rows = 0;
    for (let from = 0; from < ids.length && rows <= most; from += COUNTED_AT_ONCE) {
      const entities = ids.slice(from, from + COUNTED_AT_ONCE).map((entityId) => ({ tenantId, entityId }));
      const seals = (await this.#keyring.find(entities)).filter((seal) => seal !== undefined);
      if (seals.length === 0) continue;
      rows += await count({
        entityIds: seals.map(({ handle }) => handle).sort(),
        domains:
          domains === "all"
            ? domains
            : seals.flatMap((seal) => domains.map((id) => seal.nameOf("domain", id))),
      });
    }
    return rows;
  }

  /** The entities that have a key, with memories or without. Only the keys that have changed are read again. */
  async entries(tenantId: string): Promise<Entry[]> {
    const known = this.#listings.get(tenantId);
    const mark = await this.#keyring.marks.current();
    const { records, destroyed, root } = await this.#keyring.look({ tenantId, after: known?.seq }, mark);
    const changed = new Set([...destroyed, ...records.map(({ handle }) => handle)]);
    let entries = known?.entries ?? [];
    if (changed.size > 0) {
      entries = entries.filter(({ handle }) => !changed.has(handle));
      for (const record of records) {
        const { entityId, madeAt } = root.open(record);
        if (entityId !== undefined && record.lookup !== undefined)
          entries.push({ entityId, handle: record.handle, madeAt });
      }
      entries.sort((a, b) => compareUtf8(a.entityId, b.entityId));
    }
    // Entries after the mark can be rolled back unnoticed, and their numbers used again.
    this.#listings.set(tenantId, { seq: mark.seq, entries });
    return entries;
  }

  /** The key of each of the handles that is in use. */
  async sealsOf(handles: string[]): Promise<Map<string, EntitySeal>> {
    const { records, root } = await this.#keyring.look({ handles }, await this.#keyring.marks.current());
    const inUse = records.filter(({ lookup }) => lookup !== undefined);
    return new Map(inUse.map((record) => [record.handle, new EntitySeal(record, root.open(record))]));
  }

  forget(tenantId?: string): void {
    if (tenantId === undefined) this.#listings.clear();
    else this.#listings.delete(tenantId);
  }

  async #entriesAmong(tenantId: string, entityIds: readonly string[] | undefined): Promise<Entry[]> {
    if (!entityIds) return this.entries(tenantId);
    const entities = entityIds.toSorted(compareUtf8).map((entityId) => ({ tenantId, entityId }));
    const seals = await this.#keyring.confirmed(entities);
    return entities.flatMap(({ entityId }, i) =>
      seals[i] ? { entityId, handle: seals[i].handle, madeAt: seals[i].madeAt } : [],
    );
  }
}
