import { hash } from "node:crypto";
import { LRUCache } from "lru-cache";
import { MemoryError } from "../../spi/errors.js";
import type { StoragePort } from "../../spi/port.js";
import type { Pool } from "../../spi/search-index.js";

export const DEFAULT_CACHE_BYTES: number = 256 * 1024 ** 2;
/** What one tenant may take of the cache while others need the rest. */
export const TENANT_SHARE = 0.75;
// These two are for the default cache, and go with its size.
const MOST_ROWS_BESIDE_ENGINE = 50_000;
const MOST_ROWS = 300_000;
/** A smaller pool is counted afresh for each search. */
export const COUNTED_EXACTLY = 5_000;
const REMEMBERED_MS = 60_000;
/** It takes a whole build to learn that a pool has too many bytes, so one that the engine can search stays there longer. */
const LEFT_TO_ENGINE_MS = 3_600_000;

export interface Size {
  /** Exact for a small pool, and otherwise an estimate. */
  rows: number;
  /** Whether an index of it may be built in the process. Unknown while only an estimate speaks against that. */
  fits: boolean | undefined;
  /** Whether the engine should be asked even if it fits. */
  isLarge: boolean;
  /** The holders of its common terms, which take longest to count and change least. */
  commonTerms: Map<number, number>;
}

/** Stops the build of an index, so that its query can take another way. */
export class Outgrown extends Error {
  /** Its bytes stopped it, which no count of rows shows. */
  readonly byBytes: boolean;

  constructor(byBytes: boolean) {
    super("The index has outgrown the process.");
    this.byBytes = byBytes;
  }
}

const digestOf = (ids: unknown): string => hash("sha256", JSON.stringify(ids), "base64url");
/** Digests, since the entry may outlive an erasure. */
const keyOf = ({ tenantId, entityIds, domains }: Pool): string =>
  digestOf(tenantId) + digestOf([entityIds, domains]);

/** Knows which pools are more than the process should hold. */
export class Sizes {
  readonly #port: StoragePort;
  /** The most rows that are ranked in the process by choice, and at all. */
  readonly #threshold: number;
  readonly #mostRows: number;
  readonly #mostBytes: number;
  readonly #large = new LRUCache<string, Size>({ max: 1_000, ttl: REMEMBERED_MS, perf: performance });

  /** A smaller cache sends more to the engine, and refuses no more. Zero only says to keep no index. */
  constructor(port: StoragePort, cacheBytes: number | undefined) {
    const scale = (cacheBytes || DEFAULT_CACHE_BYTES) / DEFAULT_CACHE_BYTES;
    const { searchIndex } = port;
    this.#port = port;
    this.#mostRows = Math.floor(Math.min(MOST_ROWS * Math.max(1, scale), 2 ** 31 - 2));
    this.#mostBytes = DEFAULT_CACHE_BYTES * TENANT_SHARE * Math.max(1, scale);
    const besideEngine = searchIndex?.isPreferred ? 0 : Math.floor(MOST_ROWS_BESIDE_ENGINE * scale);
    this.#threshold = Math.min(searchIndex ? besideEngine : Infinity, this.#mostRows);
  }

  /** Whether one scope's build may begin uncounted, which spares a small scope a round trip. `admit` then counts it. */
  get countsDuringBuilds(): boolean {
    return this.#threshold >= COUNTED_EXACTLY;
  }

  /** Only a large pool's size is remembered. */
  known(pool: Pool): Size | undefined {
    return this.#large.size > 0 ? this.#large.get(keyOf(pool)) : undefined;
  }

  async measure(pool: Pool, hasOutgrown = false): Promise<Size> {
    const most = Math.max(this.#threshold, COUNTED_EXACTLY);
    const rows = await this.#count(pool, most);
    const isLarge = hasOutgrown || rows > this.#threshold;
    const size: Size = { rows, fits: undefined, isLarge, commonTerms: new Map() };
    if (hasOutgrown) size.fits = false;
    else if (rows <= this.#mostRows || most === this.#mostRows) size.fits = rows <= this.#mostRows;
    const ttl = hasOutgrown && this.#port.searchIndex ? LEFT_TO_ENGINE_MS : REMEMBERED_MS;
    if (hasOutgrown || (isLarge && rows > COUNTED_EXACTLY)) this.#large.set(keyOf(pool), size, { ttl });
    return size;
  }

  /** An estimate may take in erased rows and other domains, so a pool is counted before it is refused. */
  async fits(pool: Pool, size: Size): Promise<boolean> {
    size.fits ??= (await this.#count(pool, this.#mostRows)) <= this.#mostRows;
    return size.fits;
  }

  /** Rejects with `Outgrown` if the index of this one scope turns out to be for the engine, or too large. */
  async admit(scope: Pool): Promise<void> {
    if (this.countsDuringBuilds && !this.known(scope) && (await this.measure(scope)).isLarge)
      throw new Outgrown(false);
  }

  admitBytes(bytes: number): void {
    if (bytes > this.#mostBytes) throw new Outgrown(true);
  }

  /** After an erasure, a pool of that tenant that was refused may fit. */
  forgetRefusals(tenantId: string): void {
    const ofTenant = digestOf(tenantId);
    for (const [key, { fits }] of [...this.#large])
      if (fits === false && key.startsWith(ofTenant)) this.#large.delete(key);
  }

  refusal(remedy: string): MemoryError {
    const most = `${this.#mostRows.toLocaleString("en")} memories, or an index of ${Math.round(this.#mostBytes / 1024 ** 2)} MiB`;
    const cache = `${Math.round(this.#mostBytes / TENANT_SHARE / 1024 ** 2)} MiB`;
    return new MemoryError(
      "UNSUPPORTED",
      `A question is ranked in the process over at most ${most}, and this one is about more. Both limits grow in step with indexCache.maxBytes past ${cache} (for the command and its server, CASEMEM_INDEX_CACHE_MIB). Raise that, name fewer entities or domains, or ${remedy}.`,
    );
  }

  async #count(pool: Pool, most: number): Promise<number> {
    return (await this.#port.countRows?.(pool, most)) ?? 0;
  }
}
