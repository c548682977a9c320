import type { Hit } from "../recall/ranker.js";
import type { StoragePort, StoredRecord } from "../spi/port.js";
import type { SyncedIndex } from "./synced-index.js";

const FETCH_ROWS = 1_000;

/** One query's dealings with one scope: whether it may rank the index, and the rows that it has fetched. */
export class ScopeReading {
  readonly synced: SyncedIndex;
  readonly #port: StoragePort;
  readonly #accepts: (record: StoredRecord) => boolean;
  /** By seq. A row that the filters refuse is kept as its stamp alone. */
  readonly #fetched = new Map<number, { stamp: number; record?: StoredRecord }>();
  /** Only a sync after this mark is sure to be recent enough. */
  #mark: number;
  /** Whether a fetch has shown the index to be out of date. */
  #refuted = false;

  constructor(synced: SyncedIndex, port: StoragePort, accepts: (record: StoredRecord) => boolean) {
    this.synced = synced;
    this.#port = port;
    this.#accepts = accepts;
    this.#mark = synced.mark();
  }

  /** At most two syncs make this true: the one under way, and one begun for this query. */
  canRank(now: number): boolean {
    return (
      this.synced.isSyncedSince(this.#mark) || (!this.#refuted && this.synced.stampAt(now) !== undefined)
    );
  }

  /**
   * Fetches the hits of a ranking made just now, and resolves to whether it stands. The backend's stamp must vouch
   * for the index, unless that was synced since the call began: steady writes could otherwise starve the query.
   */
  async fetch(hits: Hit[], now: number, needsEveryHit: boolean): Promise<boolean> {
    const voucher = this.synced.isSyncedSince(this.#mark) ? undefined : this.synced.stampAt(now);
    const mark = this.synced.mark();
    const isLacking = ({ seq, stamp }: Hit): boolean => this.#fetched.get(seq)?.stamp !== stamp;
    const seqs = hits.filter(isLacking).map(({ seq }) => seq);
    for (const seq of seqs) this.#fetched.delete(seq);
    let stands = true;
    for (
      let from = 0;
      stands && (from < seqs.length || (from === 0 && voucher !== undefined));
      from += FETCH_ROWS
    ) {
      const { version, records } = await this.#port.fetch(
        this.synced.scope,
        seqs.slice(from, from + FETCH_ROWS),
      );
      stands = voucher === undefined || version?.stamp === voucher;
      // Kept either way: after a sync most of them are hits again, and each row has a stamp of its own.
      for (const record of records)
        this.#fetched.set(record.seq, {
          stamp: record.stamp,
          record: this.#accepts(record) ? record : undefined,
        });
    }
    if (stands && !(needsEveryHit && hits.some(isLacking))) return true;
    this.#refuted = true;
    this.#mark = mark;
    return false;
  }

  recordOf({ seq }: Hit): StoredRecord | undefined {
    return this.#fetched.get(seq)?.record;
  }
}
