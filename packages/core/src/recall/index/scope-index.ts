import type { IndexRow, RowRef } from "../../storage/port.js";
import { salienceKey } from "../../storage/records.js";
import { partitionPoint } from "../../storage/sorted.js";
import { type Analyzer, isFunctionTerm } from "../text/analyzer.js";
import { splitWords } from "../text/words.js";
import { bytesOf, resized, withRoom, withSlack } from "./arrays.js";
import { Cases, NONE } from "./cases.js";
import { Postings } from "./postings.js";

const REMOVED = 0;
const LIVE = 1;
const EXPIRED = 2;

export class ScopeIndex {
  readonly postings: Postings = new Postings();
  readonly cases: Cases = new Cases();
  slots = 0;
  liveCount = 0;
  totalLength = 0;
  seqs: Float64Array = new Float64Array(0);
  stamps: Float64Array = new Float64Array(0);
  createdAt: Float64Array = new Float64Array(0);
  salience: Float64Array = new Float64Array(0);
  lengths: Int32Array = new Int32Array(0);
  #expiresAt = new Float64Array(0);
  #states = new Uint8Array(0);
  #termStarts = new Int32Array(0);
  #termCounts = new Int32Array(0);
  #termIds = new Int32Array(0);
  #termIdsEnd = 0;
  #nextExpiry = Infinity;
  #lastExpiry = -Infinity;
  #retired = 0;
  readonly #analyzer: Analyzer;
  readonly #memo = new Map<string, number[]>();

  constructor(analyzer: Analyzer, _embedderId?: string) {
    this.#analyzer = analyzer;
  }
  get bytes(): number {
    return this.postings.bytes + this.cases.bytes + bytesOf(this.seqs, this.#termIds) * 3;
  }
  get newest(): RowRef | undefined {
    let slot = this.slots - 1;
    while (slot >= 0 && this.#states[slot] === REMOVED) slot--;
    return slot < 0 ? undefined : { seq: this.seqs[slot]!, stamp: this.stamps[slot]! };
  }
  isUsableAt(now: number): boolean {
    return now >= this.#lastExpiry && this.#retired <= Math.max(1024, this.liveCount);
  }
  append(row: IndexRow): void {
    if (this.slots === this.seqs.length) this.#resize(Math.ceil(this.slots * 1.5) + 16);
    this.#fill(this.slots++, row);
  }
  replace(row: IndexRow): void {
    const slot = this.#slotOf(row.seq);
    if (slot === NONE) return;
    this.#retire([slot], REMOVED);
    this.#fill(slot, row);
  }
  remove(seqs: number[]): void {
    this.#retire(
      seqs.map((seq) => this.#slotOf(seq)).filter((slot) => slot !== NONE),
      REMOVED,
    );
  }
  expire(now: number): void {
    if (now < this.#nextExpiry) return;
    const due: number[] = [];
    this.#nextExpiry = Infinity;
    for (let slot = 0; slot < this.slots; slot++) {
      if (this.#states[slot] !== LIVE) continue;
      const at = this.#expiresAt[slot]!;
      if (at <= now) {
        due.push(slot);
        this.#lastExpiry = Math.max(this.#lastExpiry, at);
      } else this.#nextExpiry = Math.min(this.#nextExpiry, at);
    }
    this.#retire(due, EXPIRED);
  }
  settle(_compact: boolean): void {
    this.#memo.clear();
    if (_compact) {
      this.postings.compact();
      this.#resize(withSlack(this.slots));
    }
  }
  #fill(slot: number, row: IndexRow): void {
    let length = 0;
    this.#termStarts[slot] = this.#termIdsEnd;
    for (const word of splitWords(row.text)) {
      let ids = this.#memo.get(word);
      if (!ids) {
        ids = this.#analyzer
          .termsOf(word)
          .map((t) => this.postings.intern(t) * 2 + (isFunctionTerm(t) ? 0 : 1));
        this.#memo.set(word, ids);
      }
      for (const id of ids) {
        length += id & 1;
        if (this.postings.add(id >> 1, slot)) {
          this.#termIds = withRoom(this.#termIds, this.#termIdsEnd + 1);
          this.#termIds[this.#termIdsEnd++] = id >> 1;
        }
      }
    }
    this.#termCounts[slot] = this.#termIdsEnd - this.#termStarts[slot]!;
    this.seqs[slot] = row.seq;
    this.stamps[slot] = row.stamp;
    this.createdAt[slot] = row.createdAt;
    this.salience[slot] = salienceKey(row.importance, row.createdAt);
    this.lengths[slot] = length;
    this.#expiresAt[slot] = row.expiresAt ?? Infinity;
    this.#states[slot] = LIVE;
    this.#nextExpiry = Math.min(this.#nextExpiry, row.expiresAt ?? Infinity);
    this.liveCount++;
    this.totalLength += length;
    this.cases.link(slot, row.caseId, length);
  }
  #retire(slots: number[], state: number): void {
    this.#memo.clear();
    const terms = new Set<number>();
    for (const slot of slots) {
      if (this.#states[slot] === LIVE) {
        const start = this.#termStarts[slot]!;
        for (const id of this.#termIds.subarray(start, start + this.#termCounts[slot]!)) terms.add(id);
        this.liveCount--;
        this.totalLength -= this.lengths[slot]!;
        this.cases.unlink(slot, this.lengths[slot]!);
      }
      this.#states[slot] = state;
      if (state === REMOVED) this.#retired++;
    }
    for (const id of terms) this.postings.sweep(id, (slot) => this.#states[slot] !== LIVE);
  }
  #slotOf(seq: number): number {
    const slot = partitionPoint(this.slots, (i) => this.seqs[i]! < seq);
    return slot < this.slots && this.seqs[slot] === seq ? slot : NONE;
  }
  #resize(n: number): void {
    this.seqs = resized(this.seqs, n);
    this.stamps = resized(this.stamps, n);
    this.createdAt = resized(this.createdAt, n);
    this.salience = resized(this.salience, n);
    this.lengths = resized(this.lengths, n);
    this.#expiresAt = resized(this.#expiresAt, n);
    this.#states = resized(this.#states, n);
    this.#termStarts = resized(this.#termStarts, n);
    this.#termCounts = resized(this.#termCounts, n);
    this.cases.resize(n);
  }
}
