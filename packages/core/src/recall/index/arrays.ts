type NumberArray = Int32Array | Uint8Array | Float32Array | Float64Array;

/** Stands for no slot, term or case. */
export const NONE = -1;

/** A copy with the given length, cut short or padded with zeros. */
export function resized<T extends NumberArray>(array: T, length: number): T {
  const copy = new (array.constructor as new (length: number) => T)(length);
  copy.set(array.length > length ? array.subarray(0, length) : array);
  return copy;
}

/** The array itself if it is long enough, or else a copy with room to grow. */
export function withRoom<T extends NumberArray>(array: T, length: number): T {
  return length <= array.length ? array : resized(array, Math.max(length, Math.ceil(array.length * 1.5), 16));
}

/** The length to keep after a build: enough spare that the next few writes copy nothing. */
export function withSlack(length: number): number {
  return length + (length >> 4) + 4;
}

/** What V8 spends on a typed array besides its elements. */
const ARRAY_OVERHEAD_BYTES = 200;

export function bytesOf(...arrays: NumberArray[]): number {
  return arrays.reduce((sum, array) => sum + array.byteLength + ARRAY_OVERHEAD_BYTES, 0);
}
