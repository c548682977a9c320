// A record is a vector in whole numbers of ten bits. With eight, a top ten strays from the exact one too often.
// Each group of 64 dimensions has a signed byte for the high bits of each, then eight 16-bit words for the low two:
// dimension 8k + j is at bit 2k of word j. The sum of all the squares comes last, in 32 bits. scan.wat reads it.

const GROUP = 64;
const GROUP_BYTES = 80;
const SQUARES_BYTES = 4;
const LARGEST = 511;
/** Fits 16 bits, and keeps the product with a record of the most dimensions within 32. */
const QUESTION_LENGTH = 32_000;

export function recordBytes(dimensions: number): number {
  return Math.ceil(dimensions / GROUP) * GROUP_BYTES + SQUARES_BYTES;
}

/** Fills a record that is all zeros. A vector of zeros has no direction, and leaves it empty. */
export function writeRecord(vector: Float32Array, record: Uint8Array): void {
  let largest = 0;
  for (let i = 0; i < vector.length; i++) if (Math.abs(vector[i]!) > largest) largest = Math.abs(vector[i]!);
  if (largest === 0) return;
  const scale = LARGEST / largest;
  let squares = 0;
  for (let i = 0; i < vector.length; i++) {
    // Rounds by cutting off a positive number, which takes no branch.
    const value = ((vector[i]! * scale + LARGEST + 0.5) | 0) - LARGEST;
    const group = (i >> 6) * GROUP_BYTES;
    const k = (i >> 3) & 7;
    record[group + (i & 63)] = value >> 2;
    record[group + GROUP + 2 * (i & 7) + (k >> 2)]! |= (value & 3) << (2 * (k & 3));
    squares += value * value;
  }
  for (let i = 0; i < SQUARES_BYTES; i++) record[record.length - SQUARES_BYTES + i] = squares >>> (8 * i);
}

export function isEmpty(record: Uint8Array): boolean {
  return record.subarray(-SQUARES_BYTES).every((byte) => byte === 0);
}

/** A question's vector in whole numbers, padded to whole groups. */
export interface Probe {
  dimensions: number;
  values: Int16Array;
  length: number;
}

export function probeOf(vector: Float32Array): Probe {
  const lengthOf = (numbers: Float32Array | Int16Array): number => {
    let squares = 0;
    for (let i = 0; i < numbers.length; i++) squares += numbers[i]! * numbers[i]!;
    return Math.sqrt(squares);
  };
  const scale = QUESTION_LENGTH / (lengthOf(vector) || 1);
  const values = new Int16Array(Math.ceil(vector.length / GROUP) * GROUP);
  for (let i = 0; i < vector.length; i++) values[i] = Math.round(vector[i]! * scale);
  return { dimensions: vector.length, values, length: lengthOf(values) || 1 };
}
