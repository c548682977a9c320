import { setTimeout as sleep } from "node:timers/promises";
import type { EntityKey } from "@casemem/core";
import { LRUCache } from "lru-cache";
import { EntitySeal } from "./entity-seal.js";
import {
  type Found,
  type Head,
  isRotated,
  type KeyRecord,
  type KeyStore,
  type Mark,
  type NewKey,
  type Wanted,
} from "./keys/key-store.js";
import type { Marks } from "./marks.js";
import type { Root } from "./root.js";

const MOST_CACHED = 50_000;
export const CACHED_MS = 300_000;
/** How long a change waits for an erasure that has closed its key, before it takes that erasure for dead. */
const PATIENCE_MS = 2_000;
const LOOK_AGAIN_MS = 10;

const nameOf = ({ tenantId, entityId }: EntityKey): string => `${tenantId}\0${entityId}`;

/** What a read found, with the root key of that moment. */
interface Look extends Found {
  root: Root;
}

/**
 * Finds, makes and confirms the keys of entities. A key from its cache may have been destroyed by another process, so
 * whatever is done with one is confirmed with `lost` or `settled` before it counts.
 */
export class Keyring {
  readonly store: KeyStore;
  readonly marks: Marks;
  readonly #unwrap: (head: Head) => Promise<Root>;
  readonly #cache = new LRUCache<string, EntitySeal>({
    max: MOST_CACHED,
    ttl: CACHED_MS,
    ttlAutopurge: true,
  });
  #root: Root;
  /** The token of the mark that `catchUp` last found in the key store's log. */
  #checked: string | undefined;

  constructor(store: KeyStore, marks: Marks, root: Root, unwrap: (head: Head) => Promise<Root>) {
    this.store = store;
    this.marks = marks;
    this.#root = root;
    this.#unwrap = unwrap;
  }

  /** Reads the key store, and follows it if it has been rotated. */
  async look(wanted?: Wanted, mark: Mark = this.marks.known): Promise<Look> {
    const found = await this.store.read(mark, wanted);
    const root =
      found.head.generation === this.#root.generation ? this.#root : await this.#unwrap(found.head);
    this.#root = root;
    return { ...found, root };
  }

  /**
   * Fails if the key store lacks what other processes have made the store depend on. It may then have a key that they
   * destroyed, under which the entity would look empty and a change would be lost.
   */
  async catchUp(): Promise<void> {
    const mark = await this.marks.current();
    if (mark.token === this.#checked) return;
    await this.store.read(mark);
    this.#checked = mark.token;
  }

  /** Changes the key store under the store's current mark and root key, and then moves the mark past the change. */
  async change<T>(work: (mark: Mark, root: Root) => Promise<T>): Promise<T> {
    for (;;) {
      try {
        const result = await work(await this.marks.current(), this.#root);
        await this.marks.advance((await this.look()).head);
        return result;
      } catch (error) {
        if (!isRotated(error)) throw error;
        await this.look();
      }
    }
  }

  /** The key of each entity that has one. */
  async find(entities: readonly EntityKey[]): Promise<(EntitySeal | undefined)[]> {
    const seals = entities.map((entity) => this.#cache.get(nameOf(entity)));
    const lacking = entities.filter((_, i) => !seals[i]);
    if (lacking.length === 0) return seals;
    const { records, root } = await this.#recordsOf(lacking);
    return entities.map((entity, i) => {
      const record = records.get(nameOf(entity));
      if (!record) return seals[i];
      const seal = new EntitySeal(record, root.open(record));
      this.#cache.set(nameOf(entity), seal);
      return seal;
    });
  }

  /** As `find`, from the key store itself. */
  async confirmed(entities: readonly EntityKey[]): Promise<(EntitySeal | undefined)[]> {
    for (const entity of entities) this.forget(entity);
    const [seals] = await Promise.all([this.find(entities), this.catchUp()]);
    return seals;
  }

  /** The key of each entity, made if need be. One that `isNamed` keeps the entity's id, as listings need. */
  async obtain(entities: readonly EntityKey[], isNamed: boolean): Promise<EntitySeal[]> {
    await this.catchUp();
    for (;;) {
      const seals = await this.find(entities);
      const lacking = entities.filter((_, i) => !seals[i] || (isNamed && seals[i].entityId === undefined));
      if (lacking.length === 0) {
        await this.#markPast(seals.reduce((last, seal) => Math.max(last, seal?.seq ?? 0), 0));
        return seals as EntitySeal[];
      }
      await this.change(async (mark) => {
        const { head, records, root } = await this.#recordsOf(lacking);
        const [added, renamed]: [NewKey[], NewKey[]] = [[], []];
        for (const entity of lacking) {
          const record = records.get(nameOf(entity));
          if (!record) added.push(root.draw(entity, isNamed, head.seq));
          else if (isNamed)
            renamed.push(root.seal(record, { ...root.open(record), entityId: entity.entityId }));
        }
        await this.store.put(mark, root.generation, added, renamed);
      });
      for (const entity of lacking) this.forget(entity);
    }
  }

  /** Has the key keep its entity's id, unless it does or has been destroyed. No new key is made. */
  async name(entity: EntityKey, { handle, entityId, seq }: EntitySeal): Promise<void> {
    if (entityId !== undefined) return this.#markPast(seq);
    await this.change(async (mark) => {
      const { records, root } = await this.look({ handles: [handle] });
      const named = records.map((record) =>
        root.seal(record, { ...root.open(record), entityId: entity.entityId }),
      );
      await this.store.put(mark, root.generation, [], named);
    });
    this.forget(entity);
  }

  /** Those of the keys that have been destroyed. */
  async lost(seals: readonly EntitySeal[]): Promise<Set<EntitySeal>> {
    return (await this.#states(seals)).lost;
  }

  /**
   * As `lost`, once no erasure is about to destroy one. Any erasure that begins later sees what has been stored under
   * the others by now.
   */
  async settled(seals: readonly EntitySeal[]): Promise<Set<EntitySeal>> {
    for (let giveUpAt = performance.now() + PATIENCE_MS; ; await sleep(LOOK_AGAIN_MS)) {
      const { lost, closing } = await this.#states(seals);
      if (closing.length === 0) return lost;
      if (performance.now() < giveUpAt) continue;
      // If the erasure is only slow, it finds its key open again, and starts over.
      await this.store.reopen(closing);
      giveUpAt = performance.now() + PATIENCE_MS;
    }
  }

  forget(entity: EntityKey): void {
    this.#cache.delete(nameOf(entity));
  }

  forgetAll(): void {
    this.#cache.clear();
  }

  /** Whoever made a key may have died before moving the mark. */
  async #markPast(seq: number): Promise<void> {
    if (seq > this.marks.known.seq) await this.marks.advance((await this.look()).head);
  }

  async #states(seals: readonly EntitySeal[]): Promise<{ lost: Set<EntitySeal>; closing: KeyRecord[] }> {
    const only = seals.length === 1 ? seals[0] : undefined;
    if (only && (await this.store.isInUse(this.marks.known, this.#root.generation, only.handle)))
      return { lost: new Set(), closing: [] };
    const { records, destroyed } = await this.look({ handles: seals.map(({ handle }) => handle) });
    if (records.length + destroyed.length < new Set(seals.map(({ handle }) => handle)).size)
      throw this.store.lacksKeys();
    const gone = new Set(destroyed);
    return {
      lost: new Set(seals.filter(({ handle }) => gone.has(handle))),
      closing: records.filter(({ closing }) => closing !== undefined),
    };
  }

  /** By `nameOf`. An entity is left out only if the key store has all that the store depends on. */
  async #recordsOf(
    entities: readonly EntityKey[],
  ): Promise<{ records: Map<string, KeyRecord>; root: Root; head: Head }> {
    for (let mark = this.marks.known, isMarkCurrent = false; ; ) {
      const { generation } = this.#root;
      const names = new Map(entities.map((entity) => [this.#root.lookupOf(entity), nameOf(entity)]));
      const { head, records, root } = await this.look({ lookups: [...names.keys()] }, mark);
      if (root.generation !== generation) continue;
      if (records.length < names.size && !isMarkCurrent) {
        const earlier = mark;
        mark = await this.marks.current();
        isMarkCurrent = true;
        if (mark.token !== earlier.token) continue;
      }
      return {
        records: new Map(records.map((record) => [names.get(record.lookup as string) as string, record])),
        root,
        head,
      };
    }
  }
}
