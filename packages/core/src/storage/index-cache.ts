import { LRUCache } from "lru-cache";
import type { Extras } from "../recall/index/scope-index.js";
import { forgetWords } from "../recall/text/remembering.js";
import { LIMITS } from "../spi/limits.js";
import type { EntityKey, EntityWrite, RemoveResult, Scope, WriteResult } from "../spi/port.js";
import type { Pool } from "../spi/search-index.js";
import type { Finding } from "../spi/store.js";
import { Builds } from "./builds.js";
import type { Indexer } from "./index-reads.js";
import { DEFAULT_CACHE_BYTES, type Sizes, TENANT_SHARE } from "./large/sizes.js";
import type { SyncedIndex } from "./synced-index.js";
import { SyncedPool } from "./synced-pool.js";
import { SyncedScope } from "./synced-scope.js";

// Indexes are grouped on shelves, so that a change finds those that it concerns: one shelf for each entity, and for
// each tenant one for its pools of all entities and one for its pools of named ones.
const entityShelf = ({ tenantId, entityId }: EntityKey): string => `${tenantId}\0${entityId}`;
const poolShelf = (tenantId: string, ofAllEntities: boolean): string => `${tenantId}\0\0${ofAllEntities}`;

type Address = [shelf: string, name: string];
const scopeAddress = (scope: Scope): Address => [entityShelf(scope), scope.domain];
const poolAddress = ({ tenantId, entityIds, domains }: Pool): Address => [
  poolShelf(tenantId, entityIds === "all"),
  JSON.stringify([entityIds, domains]),
];
const addressOf = (index: SyncedIndex): Address =>
  index instanceof SyncedPool ? poolAddress(index.pool) : scopeAddress((index as SyncedScope).scope);
const tenantOf = (index: SyncedIndex): string =>
  (index instanceof SyncedPool ? index.pool : (index as SyncedScope).scope).tenantId;

/** A few named scopes each use their own index, which every query of that scope shares. More use one for them all. */
export function scopesOf({ tenantId, entityIds, domains }: Pool): Scope[] | undefined {
  if (entityIds === "all" || domains === "all" || entityIds.length * domains.length > LIMITS.entityIds)
    return undefined;
  return entityIds.flatMap((entityId) => domains.map((domain) => ({ tenantId, entityId, domain })));
}

/** Keeps the indexes that were queried lately, within a bound in bytes. A tenant past its share evicts only its own. */
export class IndexCache {
  readonly #indexer: Indexer;
  /** Every index that is kept, or is being built to be kept. */
  readonly #shelves = new Map<string, Map<string, SyncedIndex>>();
  /** Their sizes. The library weighs an entry again only when its value changes, so the value is the size. */
  readonly #sizes: LRUCache<SyncedIndex, number>;
  readonly #bytesByTenant = new Map<string, number>();
  readonly #builds: Builds;
  readonly #maxBytes: number;
  readonly #warn: (message: string) => void;
  /** The size of the largest index that did not fit. */
  #unfitBytes = 0;

  constructor(
    indexer: Indexer,
    poolSizes: Sizes,
    { maxBytes = DEFAULT_CACHE_BYTES, idleMs = 300_000 }: { maxBytes?: number; idleMs?: number } = {},
    warn: (message: string) => void,
  ) {
    this.#warn = warn;
    this.#indexer = indexer;
    this.#maxBytes = Math.min(Math.floor(maxBytes), Number.MAX_SAFE_INTEGER);
    this.#sizes = new LRUCache({
      maxSize: Math.max(1, this.#maxBytes),
      sizeCalculation: (bytes) => bytes,
      ttl: Math.ceil(idleMs),
      ttlAutopurge: true,
      ttlResolution: 0,
      perf: performance,
      updateAgeOnGet: true,
      noDisposeOnSet: true,
      dispose: (bytes, index) => {
        this.#account(index, -bytes);
        this.#forget(index);
      },
    });
    this.#builds = new Builds(this.#maxBytes, poolSizes, (tenantId, bytes) =>
      this.#makeRoom(tenantId, bytes),
    );
  }

  /** Whether it has every index that a question about the pool needs. */
  holds(pool: Pool): boolean {
    return (scopesOf(pool)?.map(scopeAddress) ?? [poolAddress(pool)]).every((address) => {
      const index = this.#find(address);
      return index && this.#sizes.has(index);
    });
  }

  /** The scope's index, unread if it is new. It stays usable after the cache drops it. */
  acquire(scope: Scope, wanted: Extras): SyncedScope {
    return this.#acquire(
      scopeAddress(scope),
      wanted,
      (extras) => new SyncedScope(scope, this.#indexer, { extras, builds: this.#builds }),
    );
  }

  acquirePool(pool: Pool, wanted: Extras): SyncedPool {
    return this.#acquire(
      poolAddress(pool),
      wanted,
      (extras) => new SyncedPool(pool, this.#indexer, { extras, builds: this.#builds }),
    );
  }

  /** Accounts for the index's size now, and evicts down to the bound. */
  release(index: SyncedIndex): void {
    if (this.#find(addressOf(index)) !== index || index.isSyncing) return;
    const bytes = Math.ceil(index.bytes);
    const growth = bytes - (this.#sizes.peek(index, { allowStale: true }) ?? 0);
    // An entity with no memories leaves no entry that names it.
    if (index.isEmpty) this.#drop(index);
    else if (bytes > this.#maxBytes || !this.#makeRoom(tenantOf(index), growth, index))
      this.#dropUnfit(index, bytes);
    else if (growth !== 0) {
      this.#sizes.set(index, bytes);
      this.#account(index, growth);
    }
  }

  /** The findings name no scope, since they would outlive its erasure. */
  findings(): Finding[] {
    if (this.#unfitBytes === 0) return [];
    const problem = `A scope's index takes ${this.#unfitBytes} bytes and the cache of ${this.#maxBytes} has no room for it, so every question there builds it again.`;
    return [
      { severity: "warning", problem, remedy: "Raise indexCache.maxBytes, or split the scope into domains." },
    ];
  }

  noteWrite(entity: EntityWrite, result: WriteResult, stamp: number): void {
    if (this.#shelves.size === 0) return;
    for (const index of this.#on<SyncedScope>(entityShelf(entity))) {
      index.noteWrite(entity, result, stamp);
      this.release(index);
    }
    // An index of a whole tenant asks for versions only once a second, so it must be told.
    for (const pooled of this.#on(poolShelf(entity.tenantId, true))) pooled.noteWrite(entity, result, stamp);
  }

  /** `wipedDomain` names a domain that the removal has emptied. */
  noteRemoval(entity: EntityKey, result: RemoveResult, wipedDomain?: string): void {
    const { tenantId, entityId } = entity;
    const { after, seqs } = result;
    const removal = { ...result, entityId, wipedDomain };
    forgetWords();
    for (const index of this.#on<SyncedScope>(entityShelf(entity))) {
      if (after && seqs && index.scope.domain !== wipedDomain) index.noteRemoval(removal);
      else this.#drop(index);
    }
    for (const pooled of this.#on<SyncedPool>(poolShelf(tenantId, true))) pooled.noteRemoval(removal);
    for (const pooled of this.#on<SyncedPool>(poolShelf(tenantId, false))) {
      if (!pooled.pool.entityIds.includes(entityId)) continue;
      if (after) pooled.noteRemoval(removal);
      else this.#drop(pooled);
    }
  }

  /** Takes the entity out of every index, so that the next query reads it anew. */
  forgetEntity(entity: EntityKey): void {
    this.noteRemoval(entity, { count: 0 });
  }

  /** Drops every index, or those of one tenant. */
  clear(tenantId?: string): void {
    if (tenantId !== undefined) forgetWords();
    const shelves = [...this.#shelves.keys()].filter(
      (shelf) => tenantId === undefined || shelf.startsWith(`${tenantId}\0`),
    );
    for (const index of shelves.flatMap((shelf) => this.#on(shelf))) this.#drop(index);
  }

  /** The first query to want one of the extras takes a new build. */
  #acquire<Index extends SyncedIndex>(
    address: Address,
    wanted: Extras,
    make: (extras: Extras) => Index,
  ): Index {
    const kept = this.#find(address);
    const { attributes, statements } = kept?.extras ?? {};
    const isLacking = (wanted.attributes && !attributes) || (wanted.statements && !statements);
    if (kept && isLacking) this.#drop(kept);
    else if (kept) this.#sizes.get(kept);
    // Looked up again, since the library drops an idle entry when it is asked for it.
    if (kept && this.#find(address)) return kept as Index;
    const [shelf, name] = address;
    const index = make({
      attributes: attributes || wanted.attributes,
      statements: statements || wanted.statements,
    });
    this.#shelves.set(shelf, (this.#shelves.get(shelf) ?? new Map()).set(name, index));
    return index;
  }

  /** Evicts the least recently used indexes but `spared`, and returns whether `bytes` more then fit. */
  #makeRoom(tenantId: string, bytes: number, spared?: SyncedIndex): boolean {
    const fits = (): boolean => this.#sizes.calculatedSize + bytes <= this.#maxBytes;
    const isPastShare = (): boolean =>
      (this.#bytesByTenant.get(tenantId) ?? 0) + bytes > this.#maxBytes * TENANT_SHARE;
    while (!fits()) {
      const victim = this.#oldest(isPastShare() ? tenantId : undefined, spared);
      if (!victim) return false;
      this.#drop(victim);
    }
    return true;
  }

  #oldest(tenantId: string | undefined, spared: SyncedIndex | undefined): SyncedIndex | undefined {
    for (const index of this.#sizes.rkeys())
      if (index !== spared && (tenantId === undefined || tenantOf(index) === tenantId)) return index;
    return undefined;
  }

  #account(index: SyncedIndex, change: number): void {
    const tenantId = tenantOf(index);
    const bytes = (this.#bytesByTenant.get(tenantId) ?? 0) + change;
    if (bytes > 0) this.#bytesByTenant.set(tenantId, bytes);
    else this.#bytesByTenant.delete(tenantId);
  }

  #dropUnfit(index: SyncedIndex, bytes: number): void {
    this.#drop(index);
    // A bound of zero turns the cache off on purpose.
    if (this.#maxBytes === 0) return;
    const isFirst = this.#unfitBytes === 0;
    this.#unfitBytes = Math.max(this.#unfitBytes, bytes);
    if (isFirst) for (const { problem, remedy } of this.findings()) this.#warn(`${problem} ${remedy}`);
  }

  #find([shelf, name]: Address): SyncedIndex | undefined {
    return this.#shelves.get(shelf)?.get(name);
  }

  #on<Index extends SyncedIndex>(shelf: string): Index[] {
    return [...(this.#shelves.get(shelf)?.values() ?? [])] as Index[];
  }

  #drop(index: SyncedIndex): void {
    if (!this.#sizes.delete(index)) this.#forget(index);
  }

  #forget(index: SyncedIndex): void {
    const [shelf, name] = addressOf(index);
    const indexes = this.#shelves.get(shelf);
    indexes?.delete(name);
    if (indexes?.size === 0) this.#shelves.delete(shelf);
  }
}
