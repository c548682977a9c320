import { isFunctionTerm } from "../text/analyzer.js";
import { bytesOf, NONE, resized, withRoom, withSlack } from "./arrays.js";
import { Dictionary } from "./dictionary.js";
import { Spellings } from "./spellings.js";

/** An entry is `slot << FREQUENCY_BITS | frequency`. BM25 has saturated long before the highest frequency. */
export const FREQUENCY_BITS = 4;
export const MAX_FREQUENCY: number = (1 << FREQUENCY_BITS) - 1;

// A term's fields lie side by side, so that indexing a word touches one cache line.
const START = 0;
const LENGTH = 1;
const CAPACITY = 2;
const LAST_SLOT = 3;
const FIRST_SLOT = 4;
const IS_CONTENT = 5;
const FIELDS = 6;

const ENTRIES_PER_STEP = 50_000;

/** For each term, the slots that hold it and how often. All lists share one pool; their order means nothing. */
export class Postings {
  readonly terms: Dictionary = new Dictionary();
  /** By slot: how many content terms it is the first to hold. */
  introduced: Int32Array = new Int32Array(0);
  /** Over all ordered pairs of slots, the number of content terms that both hold. */
  sharedTerms = 0;
  #lists = new Int32Array(0);
  #pool = new Int32Array(0);
  #poolEnd = 0;
  #spellings: Spellings | undefined;

  /** Made by the first loose question, and kept current from then on. */
  get spellings(): Spellings {
    this.#spellings ??= new Spellings(this.terms);
    return this.#spellings;
  }

  get bytes(): number {
    return (
      this.terms.bytes + (this.#spellings?.bytes ?? 0) + bytesOf(this.#pool, this.#lists, this.introduced)
    );
  }

  resize(slots: number): void {
    this.introduced = resized(this.introduced, slots);
  }

  /** The term's id, with an empty list if it is new. */
  intern(term: string): number {
    const known = this.terms.find(term);
    if (known !== undefined) return known;
    const id = this.terms.add(term);
    this.#spellings?.add(id);
    this.#lists = withRoom(this.#lists, (id + 1) * FIELDS);
    this.#lists[id * FIELDS + LAST_SLOT] = NONE;
    this.#lists[id * FIELDS + FIRST_SLOT] = NONE;
    this.#lists[id * FIELDS + IS_CONTENT] = isFunctionTerm(term) ? 0 : 1;
    return id;
  }

  count(termId: number): number {
    return this.#lists[termId * FIELDS + LENGTH]!;
  }

  /** The first slot to hold a content term. */
  firstSlot(termId: number): number {
    return this.#lists[termId * FIELDS + FIRST_SLOT]!;
  }

  /** A view that holds until the next change. */
  entries(termId: number): Int32Array {
    const start = this.#lists[termId * FIELDS + START]!;
    return this.#pool.subarray(start, start + this.count(termId));
  }

  /** Notes one occurrence, and returns whether it is the slot's first. Slots are added one at a time. */
  add(termId: number, slot: number): boolean {
    const lists = this.#lists;
    const list = termId * FIELDS;
    const length = lists[list + LENGTH]!;
    if (lists[list + LAST_SLOT] === slot) {
      const last = lists[list + START]! + length - 1;
      if ((this.#pool[last]! & MAX_FREQUENCY) < MAX_FREQUENCY) this.#pool[last]!++;
      return false;
    }
    if (length === lists[list + CAPACITY]) this.#move(list, length * 2 || 1);
    this.#pool[lists[list + START]! + length] = (slot << FREQUENCY_BITS) | 1;
    lists[list + LENGTH] = length + 1;
    lists[list + LAST_SLOT] = slot;
    if (lists[list + IS_CONTENT] === 1) {
      this.sharedTerms += 2 * length;
      if (length === 0 || slot < lists[list + FIRST_SLOT]!) this.#setFirst(list, slot);
    }
    return true;
  }

  /** Keeps the entries of slots whose state is `keep`. The term itself goes with its last entry. */
  sweep(termId: number, states: Uint8Array, keep: number): void {
    const list = termId * FIELDS;
    const entries = this.entries(termId);
    let kept = 0;
    let first = NONE;
    for (let i = 0; i < entries.length; i++) {
      const slot = entries[i]! >> FREQUENCY_BITS;
      if (states[slot] !== keep) continue;
      entries[kept++] = entries[i]!;
      if (first === NONE || slot < first) first = slot;
    }
    if (this.#lists[list + IS_CONTENT] === 1) {
      this.sharedTerms -= entries.length * (entries.length - 1) - kept * (kept - 1);
      this.#setFirst(list, first);
    }
    this.#lists[list + LENGTH] = kept;
    this.#lists[list + LAST_SLOT] = NONE;
    if (kept > 0) return;
    this.#spellings?.remove(termId);
    this.terms.remove(termId);
  }

  /** Gives back the room that growing has left unused. Yields where it can pause, unusable until it ends. */
  *compact(): Generator<void> {
    const lists = this.#lists;
    const end = this.terms.span * FIELDS;
    let size = 0;
    for (let list = 0; list < end; list += FIELDS) {
      lists[list + CAPACITY] = lists[list + LENGTH]! + (lists[list + LENGTH]! >> 4);
      size += lists[list + CAPACITY]!;
    }
    const pool = new Int32Array(withSlack(size));
    this.#poolEnd = 0;
    for (let list = 0; list < end; ) {
      yield;
      list = this.#copySome(list, end, pool);
    }
    this.#pool = pool;
    this.#lists = resized(lists, withSlack(this.terms.span) * FIELDS);
  }

  /** Copies the next few lists to the end of `pool`, and returns where to go on. */
  #copySome(first: number, end: number, pool: Int32Array): number {
    const lists = this.#lists;
    const old = this.#pool;
    const enough = this.#poolEnd + ENTRIES_PER_STEP;
    let list = first;
    for (; list < end && this.#poolEnd < enough; list += FIELDS) {
      const from = lists[list + START]!;
      const to = this.#poolEnd;
      for (let i = lists[list + LENGTH]! - 1; i >= 0; i--) pool[to + i] = old[from + i]!;
      lists[list + START] = to;
      this.#poolEnd += lists[list + CAPACITY]!;
    }
    return list;
  }

  #setFirst(list: number, slot: number): void {
    const former = this.#lists[list + FIRST_SLOT]!;
    if (former !== NONE) this.introduced[former]!--;
    if (slot !== NONE) this.introduced[slot]!++;
    this.#lists[list + FIRST_SLOT] = slot;
  }

  #move(list: number, capacity: number): void {
    const start = this.#lists[list + START]!;
    this.#pool = withRoom(this.#pool, this.#poolEnd + capacity);
    if (capacity > 1) this.#pool.copyWithin(this.#poolEnd, start, start + this.#lists[list + LENGTH]!);
    this.#lists[list + START] = this.#poolEnd;
    this.#lists[list + CAPACITY] = capacity;
    this.#poolEnd += capacity;
  }
}
