import { DigestTable } from "../transfer/digest-table.js";

/** What a memory must be under to be covered. `Infinity` stands for no condition, and times are UTC milliseconds. */
export type Limits = [
  storedThrough: number,
  expiredBy: number,
  createdBefore: number,
  storedBefore: number,
  importanceBelow: number,
  /** The entry's number, and 1 if it is sure. As with the others, a higher value includes a lower. */
  seq: number,
  isSure: number,
];

const LIMITS = 7;
/** A row is its limits, then the number of the next row under the same digest, or 0. */
const STRIDE = LIMITS + 1;

const includes = (wide: ArrayLike<number>, narrow: ArrayLike<number>): boolean => {
  for (let i = 0; i < LIMITS; i++) if ((wide[i] as number) < (narrow[i] as number)) return false;
  return true;
};

/**
 * Limits by digest, outside the heap. Limits that include others take their place, so years of one nightly purge
 * are one row.
 */
export class LimitsTable {
  readonly #firstRows = new DigestTable();
  #rows = new Float64Array(256 * STRIDE);
  #count = 0;

  add(digest: Buffer, limits: Limits): void {
    const first = this.#firstRows.get(digest);
    for (const row of this.#chain(first)) {
      if (includes(row, limits)) return;
      if (includes(limits, row)) return void row.set(limits);
    }
    const at = this.#count * STRIDE;
    if (at === this.#rows.length) {
      const grown = new Float64Array(at * 2);
      grown.set(this.#rows);
      this.#rows = grown;
    }
    this.#rows.set([...limits, first], at);
    this.#firstRows.set(digest, ++this.#count);
  }

  get(digest: Buffer): Limits[] {
    return this.#chain(this.#firstRows.get(digest)).map((row) => [...row.subarray(0, LIMITS)] as Limits);
  }

  #chain(first: number): Float64Array[] {
    const rows: Float64Array[] = [];
    for (let number = first; number !== 0; number = rows.at(-1)?.[LIMITS] as number)
      rows.push(this.#rows.subarray((number - 1) * STRIDE, number * STRIDE));
    return rows;
  }
}
