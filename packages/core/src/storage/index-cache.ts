import { LRUCache } from "lru-cache";
import type { EntityKey, EntityWrite, RemoveResult, Scope, WriteResult } from "../spi/port.js";
import type { Finding } from "../spi/store.js";
import type { IndexSource } from "./index-reads.js";
import { SyncedIndex } from "./synced-index.js";

const keyOf = ({ tenantId, entityId }: EntityKey): string => `${tenantId}\0${entityId}`;

/** Keeps the indexes of recently queried scopes, within a bound in bytes. */
export class IndexCache {
  readonly #source: IndexSource;
  /** By entity, then domain: every index that is kept, or is being built to be kept. */
  readonly #entities = new Map<string, Map<string, SyncedIndex>>();
  /** Their sizes. The library weighs an entry again only when its value changes, so the value is the size. */
  readonly #sizes: LRUCache<SyncedIndex, number>;
  readonly #maxBytes: number;
  readonly #warn: ((message: string) => void) | undefined;
  /** The size of the largest index that did not fit. */
  #unfitBytes = 0;

  constructor(
    source: IndexSource,
    { maxBytes = 256 * 1024 ** 2, idleMs = 300_000 }: { maxBytes?: number; idleMs?: number } = {},
    warn?: (message: string) => void,
  ) {
    this.#warn = warn;
    this.#source = source;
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
      dispose: (_bytes, index) => this.#forget(index),
    });
  }

  /** The scope's index, unread if it is new. It stays usable after the cache drops it. */
  acquire(scope: Scope): SyncedIndex {
    const kept = this.#find(scope);
    if (kept) this.#sizes.get(kept);
    // Looked up again, since the library drops an idle entry when it is asked for it.
    const index = this.#find(scope) ?? new SyncedIndex(scope, this.#source);
    if (index === kept) return index;
    const key = keyOf(scope);
    this.#entities.set(key, (this.#entities.get(key) ?? new Map()).set(scope.domain, index));
    return index;
  }

  /** Accounts for the index's size now, and evicts down to the bound. */
  release(index: SyncedIndex): void {
    if (this.#find(index.scope) !== index || index.state === "syncing") return;
    const bytes = Math.ceil(index.index.bytes);
    // An entity with no memories leaves no entry that names it.
    if (index.state === "unread" || bytes > this.#maxBytes) this.#drop(index);
    else if (this.#sizes.peek(index) !== bytes) this.#sizes.set(index, bytes);
    // A bound of zero turns the cache off on purpose.
    if (index.state !== "unread" && bytes > this.#maxBytes && this.#maxBytes > 0) this.#noteUnfit(bytes);
  }

  /** They name no scope, since they outlive its erasure. */
  findings(): Finding[] {
    if (this.#unfitBytes === 0) return [];
    const problem = `A scope's index takes ${this.#unfitBytes} bytes and the cache holds ${this.#maxBytes}, so every question there builds it again.`;
    return [
      { severity: "warning", problem, remedy: "Raise indexCache.maxBytes, or split the scope into domains." },
    ];
  }

  noteWrite(entity: EntityWrite, result: WriteResult, stamp: number): void {
    for (const index of this.#indexesOf(entity)) {
      index.noteWrite(entity.writes, result, stamp);
      this.release(index);
    }
  }

  /** `wipedDomain` names a domain that the removal has emptied. */
  noteRemoval(entity: EntityKey, result: RemoveResult, wipedDomain?: string): void {
    const { after, seqs } = result;
    for (const index of this.#indexesOf(entity)) {
      if (after && seqs && index.scope.domain !== wipedDomain) index.noteRemoval({ ...result, after, seqs });
      else this.#drop(index);
    }
  }

  /** Drops every index, or those of one tenant. */
  clear(tenantId?: string): void {
    for (const domains of [...this.#entities.values()]) {
      for (const index of [...domains.values()])
        if ((tenantId ?? index.scope.tenantId) === index.scope.tenantId) this.#drop(index);
    }
  }

  #noteUnfit(bytes: number): void {
    const isFirst = this.#unfitBytes === 0;
    this.#unfitBytes = Math.max(this.#unfitBytes, bytes);
    if (isFirst) for (const { problem, remedy } of this.findings()) this.#warn?.(`${problem} ${remedy}`);
  }

  #find(scope: Scope): SyncedIndex | undefined {
    return this.#entities.get(keyOf(scope))?.get(scope.domain);
  }

  #indexesOf(entity: EntityKey): SyncedIndex[] {
    return this.#entities.size === 0 ? [] : [...(this.#entities.get(keyOf(entity))?.values() ?? [])];
  }

  #drop(index: SyncedIndex): void {
    if (!this.#sizes.delete(index)) this.#forget(index);
  }

  #forget({ scope }: SyncedIndex): void {
    const domains = this.#entities.get(keyOf(scope));
    domains?.delete(scope.domain);
    if (domains?.size === 0) this.#entities.delete(keyOf(scope));
  }
}
