// A record is a vector in whole numbers of ten bits. With eight, a top ten strays from the exact one too often.
// Each group of 64 dimensions has a signed byte for the high bits of each, then 16 bytes for the low two:
// dimension 16k + j is at bit 6 - 2k of byte j. The sum of all the squares comes last, in 32 bits. scan.wat reads it.
// A port may store these records, so the layout is part of stored format 3.

import type { RoundedVector } from "../../spi/vectors.js";

const GROUP = 64;
const GROUP_BYTES = 80;
const SQUARES_BYTES = 4;
const LARGEST = 511;
/** The scan adds sixteen products of this and a 16-bit word, which must fit 32 bits. */
const LARGEST_ASKED = 4_095;

export function recordBytes(dimensions: number): number {
  return Math.ceil(dimensions / GROUP) * GROUP_BYTES + SQUARES_BYTES;
}

function largestOf(vector: Float32Array): number {
  let largest = 0;
  for (let i = 0; i < vector.length; i++) if (Math.abs(vector[i]!) > largest) largest = Math.abs(vector[i]!);
  return largest;
}

/** A vector of zeros has no direction, and gives an empty record. */
export function roundVector(vector: Float32Array): RoundedVector {
  const record = Buffer.allocUnsafe(recordBytes(vector.length)).fill(0);
  const largest = largestOf(vector);
  if (largest === 0) return { dimensions: vector.length, record };
  const scale = LARGEST / largest;
  let squares = 0;
  for (let i = 0; i < vector.length; i++) {
    // Rounds by cutting off a positive number, which takes no branch.
    const value = ((vector[i]! * scale + LARGEST + 0.5) | 0) - LARGEST;
    const group = (i >> 6) * GROUP_BYTES;
    const k = (i >> 4) & 3;
    record[group + (i & 63)] = value >> 2;
    record[group + GROUP + (i & 15)]! |= (value & 3) << (6 - 2 * k);
    squares += value * value;
  }
  for (let i = 0; i < SQUARES_BYTES; i++) record[record.length - SQUARES_BYTES + i] = squares >>> (8 * i);
  return { dimensions: vector.length, record };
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
  const scale = LARGEST_ASKED / (largestOf(vector) || 1);
  const values = new Int16Array(Math.ceil(vector.length / GROUP) * GROUP);
  let squares = 0;
  for (let i = 0; i < vector.length; i++) {
    values[i] = Math.round(vector[i]! * scale);
    squares += values[i]! * values[i]!;
  }
  return { dimensions: vector.length, values, length: Math.sqrt(squares) || 1 };
}
