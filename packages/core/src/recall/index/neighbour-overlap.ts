import { bytesOf, NONE, resized } from "./arrays.js";
import type { Cases } from "./cases.js";
import type { SlotTerms } from "./slot-terms.js";

/**
 * Counts the terms that each memory shares with the two before it in its case.
 * Taking two cancels out whatever merely alternates, such as the names of two speakers.
 */
export class NeighbourOverlap {
  pairs = 0;
  sharedTerms = 0;
  /** By slot: its share of `sharedTerms` plus 1, or 0 if it is not counted. */
  #counted = new Int32Array(0);
  readonly #cases: Cases;
  readonly #terms: SlotTerms;

  constructor(cases: Cases, terms: SlotTerms) {
    this.#cases = cases;
    this.#terms = terms;
  }

  get bytes(): number {
    return bytesOf(this.#counted);
  }

  resize(slots: number): void {
    this.#counted = resized(this.#counted, slots);
  }

  forget(slot: number): void {
    if (this.#counted[slot] === 0) return;
    this.sharedTerms -= this.#counted[slot]! - 1;
    this.pairs -= 2;
    this.#counted[slot] = 0;
  }

  /** Counts again from `first` on, as far as a change of the chain just there can reach. */
  recount(first: number): void {
    const { previous, next } = this.#cases;
    for (let slot = first, step = 0; slot !== NONE && step < 3; slot = next[slot]!, step++) {
      this.forget(slot);
      const before = previous[slot]!;
      if (before === NONE || previous[before] === NONE) continue;
      const shared = this.#terms.shared(slot, before, previous[before]!);
      this.#counted[slot] = shared + 1;
      this.sharedTerms += shared;
      this.pairs += 2;
    }
  }
}
