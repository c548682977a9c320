import type { Hit } from "../recall/ranker.js";
import type { StoredRecord } from "../spi/port.js";
import { Reading } from "./reading.js";
import type { SyncedScope } from "./synced-scope.js";

const FETCH_ROWS = 1_000;

/** Unless the index was synced for this query, the stamp that comes with the hits must be the one that it has. */
export class ScopeReading extends Reading<SyncedScope> {
  /** By seq. A row that the filters refuse is kept as its stamp alone. */
  readonly #fetched = new Map<number, { stamp: number; record?: StoredRecord }>();

  view(): ReturnType<Reading["view"]> {
    const { index, scope } = this.synced;
    return { index, entityOf: () => scope.entityId, seqOf: (slot) => index.seqs[slot] as number };
  }

  async fetch(hits: Hit[], now: number, needsEveryHit: boolean): Promise<boolean> {
    const expected = this.isSynced ? undefined : this.synced.stampAt(now);
    const mark = this.synced.mark();
    const isLacking = ({ seq, stamp }: Hit): boolean => this.#fetched.get(seq)?.stamp !== stamp;
    const justRead = this.isSynced ? this.synced.justRead : undefined;
    if (justRead) this.#keep(hits.flatMap(({ seq }) => justRead.recordAt(seq) ?? []));
    const seqs = hits.filter(isLacking).map(({ seq }) => seq);
    for (const seq of seqs) this.#fetched.delete(seq);
    let stands = true;
    for (
      let from = 0;
      stands && (from < seqs.length || (from === 0 && expected !== undefined));
      from += FETCH_ROWS
    ) {
      const { version, records } = await this.port.fetch(
        this.synced.scope,
        seqs.slice(from, from + FETCH_ROWS),
      );
      stands = expected === undefined || version?.stamp === expected;
      // Kept either way: after a sync most of them are hits again, and each row has a stamp of its own.
      this.#keep(records);
    }
    if (stands && !(needsEveryHit && hits.some(isLacking))) return true;
    this.refute(mark);
    return false;
  }

  recordOf({ seq }: Hit): StoredRecord | undefined {
    return this.#fetched.get(seq)?.record;
  }

  #keep(records: StoredRecord[]): void {
    for (const record of records)
      this.#fetched.set(record.seq, {
        stamp: record.stamp,
        record: this.accepts(record) ? record : undefined,
      });
  }
}
