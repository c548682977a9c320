import { isPlainWord } from "../text/likeness.js";
import { bytesOf, withRoom, withSlack } from "./arrays.js";
import type { Dictionary } from "./dictionary.js";

const CHAINS = 1024;
const START = 0;
const END = 1;
const SIDES = [START, END];

/** Starts take the even chains, and ends the odd. */
function chainOf(term: string, side: number): number {
  const at = side === START ? 0 : term.length - 2;
  return ((term.charCodeAt(at) * 29 + term.charCodeAt(at + 1)) * 2 + side) % CHAINS;
}

function thirdLetter(term: string, side: number): number {
  return term.charCodeAt(side === START ? 2 : term.length - 3) & 0xff;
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
  /** By node: enough of the next letter to pass over most words without reading them. */
  #third: Uint8Array;
  readonly #terms: Dictionary;

  constructor(terms: Dictionary) {
    this.#terms = terms;
    this.#next = new Int32Array(withSlack(2 * terms.span));
    this.#previous = new Int32Array(this.#next.length);
    this.#third = new Uint8Array(this.#next.length);
    for (let termId = 0; termId < terms.span; termId++) this.add(termId);
  }

  get bytes(): number {
    return bytesOf(this.#first, this.#next, this.#previous, this.#third);
  }

  add(termId: number): void {
    const term = this.#terms.keyOf(termId);
    if (term === undefined || !isPlainWord(term)) return;
    this.#next = withRoom(this.#next, 2 * termId + 3);
    this.#previous = withRoom(this.#previous, 2 * termId + 3);
    this.#third = withRoom(this.#third, 2 * termId + 3);
    for (const side of SIDES) {
      const node = 2 * termId + side + 1;
      const chain = chainOf(term, side);
      this.#next[node] = this.#first[chain]!;
      this.#previous[this.#first[chain]!] = node;
      this.#first[chain] = node;
      this.#third[node] = thirdLetter(term, side);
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
      this.#third[node] = 0;
    }
  }

  /** The other words that start or end with the same `letters` and that `accepts` takes, in any order and some twice. */
  alike(term: string, letters: 2 | 3, accepts: (other: string) => boolean): string[] {
    const found: string[] = [];
    const next = this.#next;
    const thirds = this.#third;
    for (const side of SIDES) {
      const third = thirdLetter(term, side);
      for (let node = this.#first[chainOf(term, side)]!; node !== 0; node = next[node]!) {
        if (letters === 3 && thirds[node] !== third) continue;
        const other = this.#terms.keyOf((node - 1) >> 1)!;
        if (accepts(other) && other !== term) found.push(other);
      }
    }
    return found;
  }
}
