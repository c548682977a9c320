import { bytesOf, resized, withRoom, withSlack } from "./arrays.js";
import { Dictionary } from "./dictionary.js";

/** An entry is `slot << FREQUENCY_BITS | frequency`. BM25 has saturated long before the highest frequency. */
export const FREQUENCY_BITS = 4;
export const MAX_FREQUENCY: number = (1 << FREQUENCY_BITS) - 1;

/** For each term, the slots that hold it and how often. All lists share one pool; their order means nothing. */
export class Postings {
  readonly terms: Dictionary = new Dictionary();
  #pool = new Int32Array(0);
  #poolEnd = 0;
  #starts = new Int32Array(0);
  #lengths = new Int32Array(0);
  #capacities = new Int32Array(0);

  get bytes(): number {
    return this.terms.bytes + bytesOf(this.#pool, this.#starts, this.#lengths, this.#capacities);
  }

  /** The term's id, with an empty list if it is new. */
  intern(term: string): number {
    const known = this.terms.find(term);
    if (known !== undefined) return known;
    const id = this.terms.add(term);
    this.#starts = withRoom(this.#starts, id + 1);
    this.#lengths = withRoom(this.#lengths, id + 1);
    this.#capacities = withRoom(this.#capacities, id + 1);
    return id;
  }

  count(termId: number): number {
    return this.#lengths[termId]!;
  }

  /** A view that holds until the next change. */
  entries(termId: number): Int32Array {
    const start = this.#starts[termId]!;
    return this.#pool.subarray(start, start + this.#lengths[termId]!);
  }

  /** Notes one occurrence. A slot's occurrences must come before any other slot's. Returns whether it was the first. */
  add(termId: number, slot: number): boolean {
    const length = this.#lengths[termId]!;
    if (length > 0) {
      const last = this.#starts[termId]! + length - 1;
      const entry = this.#pool[last]!;
      if (entry >> FREQUENCY_BITS === slot) {
        if ((entry & MAX_FREQUENCY) < MAX_FREQUENCY) this.#pool[last] = entry + 1;
        return false;
      }
    }
    if (length === this.#capacities[termId]) this.#move(termId, length * 2 || 1);
    this.#pool[this.#starts[termId]! + length] = (slot << FREQUENCY_BITS) | 1;
    this.#lengths[termId] = length + 1;
    return true;
  }

  /** Drops the entries of slots that are gone, and the term itself with its last entry. */
  sweep(termId: number, isGone: (slot: number) => boolean): void {
    const entries = this.entries(termId);
    let kept = 0;
    for (let i = 0; i < entries.length; i++) {
      if (!isGone(entries[i]! >> FREQUENCY_BITS)) entries[kept++] = entries[i]!;
    }
    this.#lengths[termId] = kept;
    if (kept === 0) this.terms.remove(termId);
  }

  /** Gives back the room that growing has left unused. */
  compact(): void {
    const span = this.terms.span;
    let size = 0;
    for (let id = 0; id < span; id++) {
      this.#capacities[id] = this.#lengths[id]! + (this.#lengths[id]! >> 4);
      size += this.#capacities[id]!;
    }
    const pool = new Int32Array(withSlack(size));
    let end = 0;
    for (let id = 0; id < span; id++) {
      const start = this.#starts[id]!;
      for (let i = this.#lengths[id]! - 1; i >= 0; i--) pool[end + i] = this.#pool[start + i]!;
      this.#starts[id] = end;
      end += this.#capacities[id]!;
    }
    this.#pool = pool;
    this.#poolEnd = end;
    this.#starts = resized(this.#starts, withSlack(span));
    this.#lengths = resized(this.#lengths, withSlack(span));
    this.#capacities = resized(this.#capacities, withSlack(span));
  }

  #move(termId: number, capacity: number): void {
    const start = this.#starts[termId]!;
    this.#pool = withRoom(this.#pool, this.#poolEnd + capacity);
    if (capacity > 1) this.#pool.copyWithin(this.#poolEnd, start, start + this.#lengths[termId]!);
    this.#starts[termId] = this.#poolEnd;
    this.#capacities[termId] = capacity;
    this.#poolEnd += capacity;
  }
}
