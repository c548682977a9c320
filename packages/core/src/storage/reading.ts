import type { ScopeIndex } from "../recall/index/scope-index.js";
import type { Hit } from "../recall/ranker.js";
import type { StoragePort, StoredRecord } from "../spi/port.js";
import type { SyncedIndex } from "./synced-index.js";

/** One query's use of one index: whether it may rank it, and the rows that it has fetched for its hits. */
export abstract class Reading<Synced extends SyncedIndex = SyncedIndex> {
  readonly synced: Synced;
  protected readonly port: Pick<StoragePort, "fetch">;
  /** The query's filters. */
  protected readonly accepts: (record: StoredRecord) => boolean;
  /** Only a sync after this mark is sure to be recent enough. */
  #mark: number;
  #isRefuted = false;

  constructor(synced: Synced, port: Pick<StoragePort, "fetch">, accepts: (record: StoredRecord) => boolean) {
    this.synced = synced;
    this.port = port;
    this.accepts = accepts;
    this.#mark = synced.mark();
  }

  /** The index as it stands, and the entity and `seq` of each of its slots. */
  abstract view(): { index: ScopeIndex; entityOf(slot: number): string; seqOf(slot: number): number };

  /** Fetches the hits of a ranking made just now, and resolves to whether that ranking stands. */
  abstract fetch(hits: Hit[], now: number, needsEveryHit: boolean): Promise<boolean>;

  /** Nothing if the row has gone, or if the filters refused it. */
  abstract recordOf(hit: Hit): StoredRecord | undefined;

  /** At most two syncs make this true: the one under way, and one begun for this query. */
  canRank(now: number): boolean {
    return this.isSynced || (!this.#isRefuted && this.synced.seemsCurrent(now));
  }

  /** Whether the index was synced for this query. Later writes then do not count, or they could starve it. */
  protected get isSynced(): boolean {
    return this.synced.isSyncedSince(this.#mark);
  }

  /** A fetch has shown the index to be out of date, so the next ranking waits for a sync that began after `mark`. */
  protected refute(mark: number): void {
    this.#isRefuted = true;
    this.#mark = mark;
  }
}
