import { partitionPoint } from "../recall/sorted.js";
import type { NewestRequest, StoredRecord } from "../spi/port.js";
import { byTime } from "../spi/records.js";

/** One entity's rows in process memory. Rows are never changed in place, so they can be handed out. */
export class EntityRows {
  #inWriteOrder: StoredRecord[] = [];
  readonly #byId = new Map<string, StoredRecord>();
  /** By id: the rows that name a fact or a source, which most do not. */
  readonly #linked = new Map<string, StoredRecord>();
  /** Per domain, oldest first. Sorted on first use, and again after a change that is no plain append. */
  readonly #timelines = new Map<string, StoredRecord[]>();

  get all(): readonly StoredRecord[] {
    return this.#inWriteOrder;
  }

  withId(memoryId: string): StoredRecord | undefined {
    return this.#byId.get(memoryId);
  }

  withSeq(seq: number): StoredRecord | undefined {
    const row = this.#inWriteOrder[this.#positionOf(seq)];
    return row?.seq === seq ? row : undefined;
  }

  /** The rows that have one of `ids` as their own, as their fact's or as their source's. */
  naming(ids: ReadonlySet<string | undefined>): StoredRecord[] {
    const own = [...ids].flatMap((id) => this.#byId.get(id as string) ?? []);
    const linked = [...this.#linked.values()].filter((row) => ids.has(row.factId) || ids.has(row.sourceId));
    return [...new Set([...own, ...linked])];
  }

  from(seq: number, limit: number, accept: (row: StoredRecord) => boolean): StoredRecord[] {
    const rows: StoredRecord[] = [];
    for (let i = this.#positionOf(seq); i < this.#inWriteOrder.length && rows.length < limit; i++) {
      const row = this.#inWriteOrder[i] as StoredRecord;
      if (accept(row)) rows.push(row);
    }
    return rows;
  }

  newest(
    { domain, caseId, since = -Infinity, before, limit }: NewestRequest,
    accept: (row: StoredRecord) => boolean,
  ): StoredRecord[] {
    const timeline =
      this.#timelines.get(domain) ?? this.#inWriteOrder.filter((row) => row.domain === domain).sort(byTime);
    if (timeline.length > 0) this.#timelines.set(domain, timeline);
    const end = before
      ? partitionPoint(timeline.length, (i) => byTime(timeline[i] as StoredRecord, before) < 0)
      : timeline.length;
    const rows: StoredRecord[] = [];
    for (let i = end - 1; i >= 0 && rows.length < limit; i--) {
      const row = timeline[i] as StoredRecord;
      if (row.createdAt < since) break;
      if ((caseId ?? row.caseId) === row.caseId && accept(row)) rows.push(row);
    }
    return rows;
  }

  /** Adds a row after the last, or replaces the one with its `seq`. */
  put(row: StoredRecord): void {
    const replacing = this.#byId.has(row.memoryId);
    this.#byId.set(row.memoryId, row);
    if ((row.factId ?? row.sourceId) === undefined) this.#linked.delete(row.memoryId);
    else this.#linked.set(row.memoryId, row);
    this.#inWriteOrder[replacing ? this.#positionOf(row.seq) : this.#inWriteOrder.length] = row;
    const timeline = this.#timelines.get(row.domain);
    if (timeline && !replacing && byTime(timeline.at(-1) as StoredRecord, row) < 0) timeline.push(row);
    else this.#timelines.delete(row.domain);
  }

  remove(rows: readonly StoredRecord[]): void {
    for (const row of rows) {
      this.#byId.delete(row.memoryId);
      this.#linked.delete(row.memoryId);
      this.#timelines.delete(row.domain);
    }
    if (rows.length === 1) {
      this.#inWriteOrder.splice(this.#positionOf((rows[0] as StoredRecord).seq), 1);
    } else {
      this.#inWriteOrder = this.#inWriteOrder.filter((row) => this.#byId.has(row.memoryId));
    }
  }

  #positionOf(seq: number): number {
    const rows = this.#inWriteOrder;
    // Until something is removed, a row's position follows from its seq.
    if (rows[seq - 1]?.seq === seq) return seq - 1;
    return partitionPoint(rows.length, (i) => (rows[i] as StoredRecord).seq < seq);
  }
}
