import type { EntityKey, EntityWrite, Removal, RemoveResult, Scope, WriteResult } from "../spi/port.js";
import { type IndexSource, ScopeState } from "./scope-state.js";

interface Entry {
  state: ScopeState;
  bytes: number;
  usedAt: number;
}

const keyOf = ({ tenantId, entityId }: EntityKey): string => `${tenantId}\0${entityId}`;

/** Keeps the indexes of recently queried scopes, within a bound in bytes. */
export class IndexCache {
  readonly #source: IndexSource;
  readonly #maxBytes: number;
  readonly #idleMs: number;
  /** By entity, then domain. */
  readonly #entities = new Map<string, Map<string, Entry>>();
  /** Least recently used first. */
  readonly #byUse = new Set<Entry>();
  #bytes = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(
    source: IndexSource,
    { maxBytes = 256 * 1024 ** 2, idleMs = 300_000 }: { maxBytes?: number; idleMs?: number } = {},
  ) {
    this.#source = source;
    this.#maxBytes = maxBytes;
    this.#idleMs = idleMs;
  }

  /** The scope's state, not yet synced if it is new. It stays usable after the cache drops it. */
  acquire(scope: Scope): ScopeState {
    const key = keyOf(scope);
    const domains = this.#entities.get(key) ?? new Map<string, Entry>();
    let entry = domains.get(scope.domain);
    if (!entry) {
      entry = { state: new ScopeState(scope, this.#source), bytes: 0, usedAt: 0 };
      this.#entities.set(key, domains.set(scope.domain, entry));
    }
    entry.usedAt = performance.now();
    this.#byUse.delete(entry);
    this.#byUse.add(entry);
    this.#timer ??= this.#sweepAfter(this.#idleMs);
    return entry.state;
  }

  /** Accounts for the state's size now, and evicts down to the bound. */
  release(state: ScopeState): void {
    const entry = this.#entities.get(keyOf(state.scope))?.get(state.scope.domain);
    if (entry?.state !== state || state.syncing) return;
    const bytes = state.index.bytes;
    this.#bytes += bytes - entry.bytes;
    entry.bytes = bytes;
    // An entity with no memories leaves no entry that names it.
    if (state.version === undefined || bytes > this.#maxBytes) this.#drop(entry);
    if (this.#bytes <= this.#maxBytes) return;
    for (const oldest of this.#byUse) {
      if (oldest.bytes > 0) this.#drop(oldest);
      if (this.#bytes <= this.#maxBytes) break;
    }
  }

  noteWrite(entity: EntityWrite, result: WriteResult, stamp: number): void {
    for (const { state } of this.#entriesOf(entity)) {
      state.applyWrite(entity.writes, result, stamp);
      this.release(state);
    }
  }

  noteRemoval(entity: EntityKey, removal: Removal, result: RemoveResult): void {
    for (const entry of this.#entriesOf(entity)) {
      const wiped =
        removal.by === "entity" || (removal.by === "domain" && removal.domain === entry.state.scope.domain);
      if (wiped || !entry.state.applyRemoval(result)) this.#drop(entry);
    }
  }

  /** Drops every index, or those of one tenant. */
  clear(tenantId?: string): void {
    for (const entry of this.#byUse) {
      if ((tenantId ?? entry.state.scope.tenantId) === entry.state.scope.tenantId) this.#drop(entry);
    }
  }

  #entriesOf(entity: EntityKey): Entry[] {
    return this.#byUse.size === 0 ? [] : [...(this.#entities.get(keyOf(entity))?.values() ?? [])];
  }

  #drop(entry: Entry): void {
    if (!this.#byUse.delete(entry)) return;
    const key = keyOf(entry.state.scope);
    const domains = this.#entities.get(key);
    domains?.delete(entry.state.scope.domain);
    if (domains?.size === 0) this.#entities.delete(key);
    this.#bytes -= entry.bytes;
    if (this.#byUse.size === 0) {
      clearTimeout(this.#timer);
      this.#timer = undefined;
    }
  }

  #sweepAfter(delayMs: number): NodeJS.Timeout {
    return setTimeout(() => {
      for (const entry of this.#byUse) {
        const remaining = entry.usedAt + this.#idleMs - performance.now();
        if (remaining > 0) {
          this.#timer = this.#sweepAfter(remaining);
          return;
        }
        this.#drop(entry);
      }
    }, delayMs).unref();
  }
}
