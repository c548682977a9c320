import { compareUtf8, type EntityVersion } from "@casemem/core";
import { versionsOf } from "@casemem/core/internal";
import { LRUCache } from "lru-cache";
import { EntitySeal } from "./entity-seal.js";
import type { InnerPort } from "./inner.js";
import { CACHED_MS, type Keyring } from "./keyring.js";

const MOST_CACHED_ENTITIES = 500_000;
const HANDLES_AT_ONCE = 500;

interface Entry {
  entityId: string;
  handle: string;
}

/** A tenant's named keys in the order of their entities' ids, as of one entry of the key store's log. */
interface Listing {
  seq: number;
  entries: Entry[];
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
    { entityIds, after, limit }: { entityIds?: readonly string[]; after?: string; limit: number },
  ): Promise<{ entityId: string; version: EntityVersion }[]> {
    const all = await (entityIds ? this.#entriesAmong(tenantId, entityIds) : this.entries(tenantId));
    const start = after === undefined ? 0 : all.findIndex(({ entityId }) => compareUtf8(entityId, after) > 0);
    const found: { entityId: string; version: EntityVersion }[] = [];
    for (let from = start; from >= 0 && from < all.length && found.length < limit; from += HANDLES_AT_ONCE) {
      const some = all.slice(from, from + HANDLES_AT_ONCE);
      const versions = await versionsOf(this.#port, tenantId, some.map(({ handle }) => handle).sort());
      for (const { entityId, handle } of some) {
        const version = versions.get(handle);
        if (version) found.push({ entityId, version });
      }
    }
    return found.slice(0, limit);
  }

  /** The entities that have a key, with memories or without. Only the keys that have changed are read again. */
  async entries(tenantId: string): Promise<Entry[]> {
    const known = this.#listings.get(tenantId);
    const mark = await this.#keyring.marks.current();
    const { head, records, destroyed, root } = await this.#keyring.look(
      { tenantId, after: known?.seq },
      mark,
    );
    const changed = new Set([...destroyed, ...records.map(({ handle }) => handle)]);
    let entries = known?.entries ?? [];
    if (changed.size > 0) {
      entries = entries.filter(({ handle }) => !changed.has(handle));
      for (const record of records) {
        const { entityId } = root.open(record);
        if (entityId !== undefined && record.lookup !== undefined)
          entries.push({ entityId, handle: record.handle });
      }
      entries.sort((a, b) => compareUtf8(a.entityId, b.entityId));
    }
    this.#listings.set(tenantId, { seq: head.seq, entries });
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

  async #entriesAmong(tenantId: string, entityIds: readonly string[]): Promise<Entry[]> {
    const entities = entityIds.toSorted(compareUtf8).map((entityId) => ({ tenantId, entityId }));
    const seals = await this.#keyring.confirmed(entities);
    return entities.flatMap(({ entityId }, i) => (seals[i] ? { entityId, handle: seals[i].handle } : []));
  }
}
