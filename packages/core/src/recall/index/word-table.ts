/** Returned for a word that the table does not hold. */
export const UNKNOWN = -1;

const HEAD = 0;
const TAIL = 1;
const VALUE = 2;
const FIELDS = 3;
const MAX_PLACES = 1 << 16;

/**
 * A hash table keyed by a short word packed into two numbers, the first of them not 0.
 * Looking a word up this way needs no string, which was most of the cost of a build.
 */
export class WordTable {
  #places = 128;
  #cells = new Int32Array(this.#places * FIELDS);
  #size = 0;
  /** Keeps stored text from choosing its own collisions. */
  readonly #seed = (Math.random() * 2 ** 31) | 1;

  get(head: number, tail: number): number {
    const cell = this.#find(head, tail);
    return this.#cells[cell + HEAD] === 0 ? UNKNOWN : this.#cells[cell + VALUE]!;
  }

  /** The word must be new. A full table forgets all, and soon has the common words again. */
  set(head: number, tail: number, value: number): void {
    if (++this.#size * 2 > this.#places) this.#makeRoom();
    const cell = this.#find(head, tail);
    this.#cells[cell + HEAD] = head;
    this.#cells[cell + TAIL] = tail;
    this.#cells[cell + VALUE] = value;
  }

  #find(head: number, tail: number): number {
    const cells = this.#cells;
    const mask = this.#places - 1;
    const mixed = Math.imul(head ^ Math.imul(tail, this.#seed) ^ this.#seed, 0x9e3779b1);
    for (let place = (mixed >>> 16) & mask; ; place = (place + 1) & mask) {
      const cell = place * FIELDS;
      if (cells[cell + HEAD] === 0 || (cells[cell + HEAD] === head && cells[cell + TAIL] === tail))
        return cell;
    }
  }

  #makeRoom(): void {
    const old = this.#cells;
    this.#size = 1;
    if (this.#places === MAX_PLACES) return void old.fill(0);
    this.#places = Math.min(this.#places * 4, MAX_PLACES);
    this.#cells = new Int32Array(this.#places * FIELDS);
    for (let cell = 0; cell < old.length; cell += FIELDS) {
      if (old[cell + HEAD] !== 0) this.set(old[cell + HEAD]!, old[cell + TAIL]!, old[cell + VALUE]!);
    }
  }
}
