import { isPlainWord } from "../text/likeness.js";
import { bytesOf, withRoom, withSlack } from "./arrays.js";
import type { Dictionary } from "./dictionary.js";

const CHAINS = 512;
const START = 0;
const END = 1;
const SIDES = [START, END];

/** Starts take the even chains, and ends the odd. */
function chainOf(term: string, side: number): number {
  const at = side === START ? 0 : term.length - 2;
  return ((term.charCodeAt(at) * 29 + term.charCodeAt(at + 1)) * 2 + side) % CHAINS;
}

/**
 * Chains the plain words by their first two letters and by their last two. A near spelling or another form
 * of a word keeps one of those pairs, so it is found without reading the whole dictionary.
 */
export class Spellings {
  // A node is `2 * termId + side + 1`, which leaves 0 for none.
  readonly #first = new Int32Array(CHAINS);
  #next: Int32Array;
  #previous: Int32Array;
  readonly #terms: Dictionary;

  constructor(terms: Dictionary) {
    this.#terms = terms;
    this.#next = new Int32Array(withSlack(2 * terms.span));
    this.#previous = new Int32Array(this.#next.length);
    for (let termId = 0; termId < terms.span; termId++) this.add(termId);
  }

  get bytes(): number {
    return bytesOf(this.#first, this.#next, this.#previous);
  }

  add(termId: number): void {
    const term = this.#terms.keyOf(termId);
    if (term === undefined || !isPlainWord(term)) return;
    this.#next = withRoom(this.#next, 2 * termId + 3);
    this.#previous = withRoom(this.#previous, 2 * termId + 3);
    for (const side of SIDES) {
      const node = 2 * termId + side + 1;
      const chain = chainOf(term, side);
      this.#next[node] = this.#first[chain]!;
      this.#previous[this.#first[chain]!] = node;
      this.#first[chain] = node;
    }
  }

  /** Call it while the dictionary still has the term. */
  remove(termId: number): void {
    const term = this.#terms.keyOf(termId)!;
    if (!isPlainWord(term)) return;
    for (const side of SIDES) {
      const node = 2 * termId + side + 1;
      const chain = chainOf(term, side);
      const after = this.#next[node]!;
      if (this.#first[chain] === node) this.#first[chain] = after;
      else this.#next[this.#previous[node]!] = after;
      this.#previous[after] = this.#previous[node]!;
    }
  }

  /** The other words that start or end as `term` does and that `accepts` takes, in any order and some twice. */
  alike(term: string, accepts: (other: string) => boolean): string[] {
    const found: string[] = [];
    for (const side of SIDES) {
      for (let node = this.#first[chainOf(term, side)]!; node !== 0; node = this.#next[node]!) {
        const other = this.#terms.keyOf((node - 1) >> 1)!;
        if (accepts(other) && other !== term) found.push(other);
      }
    }
    return found;
  }
}
