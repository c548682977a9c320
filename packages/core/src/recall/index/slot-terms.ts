import { bytesOf, resized, withRoom, withSlack } from "./arrays.js";

/** For each slot, its distinct terms. An entry is a term's id, doubled, plus 1 for a content term. */
export class SlotTerms {
  #starts = new Int32Array(0);
  #ends = new Int32Array(0);
  #entries = new Int32Array(0);
  #end = 0;
  /** By term: the last round of `shared` that saw it. */
  #seenIn = new Int32Array(0);
  #round = 0;

  get bytes(): number {
    return bytesOf(this.#starts, this.#ends, this.#entries, this.#seenIn);
  }

  resize(slots: number): void {
    this.#starts = resized(this.#starts, slots);
    this.#ends = resized(this.#ends, slots);
  }

  compact(): void {
    this.#entries = resized(this.#entries, withSlack(this.#end));
  }

  /** Takes the first `count` of `entries`, all of terms below `termSpan`. */
  set(slot: number, entries: Int32Array, count: number, termSpan: number): void {
    this.#entries = withRoom(this.#entries, this.#end + count);
    this.#seenIn = withRoom(this.#seenIn, termSpan);
    this.#starts[slot] = this.#end;
    for (let i = 0; i < count; i++) this.#entries[this.#end + i] = entries[i]!;
    this.#end += count;
    this.#ends[slot] = this.#end;
  }

  termIds(slot: number): Int32Array {
    return this.#entries.subarray(this.#starts[slot], this.#ends[slot]).map((entry) => entry >> 1);
  }

  clear(slot: number): void {
    this.#entries.fill(0, this.#starts[slot], this.#ends[slot]);
    this.#ends[slot] = this.#starts[slot]!;
  }

  /** The content terms that `slot` shares with `a`, plus those that it shares with `b`. */
  shared(slot: number, a: number, b: number): number {
    const round = ++this.#round;
    for (let i = this.#starts[slot]!, end = this.#ends[slot]!; i < end; i++)
      this.#seenIn[this.#entries[i]! >> 1] = round;
    return this.#countSeen(a, round) + this.#countSeen(b, round);
  }

  #countSeen(slot: number, round: number): number {
    const entries = this.#entries;
    const seenIn = this.#seenIn;
    let count = 0;
    for (let i = this.#starts[slot]!, end = this.#ends[slot]!; i < end; i++) {
      if (seenIn[entries[i]! >> 1] === round) count += entries[i]! & 1;
    }
    return count;
  }
}
