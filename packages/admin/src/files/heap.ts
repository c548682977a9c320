import { getHeapStatistics } from "node:v8";

/**
 * What is parsed whole must fit in the heap, since running out of it ends the process. Each such limit
 * was measured in a heap of 256 MB, and grows with a larger one.
 */
export function forThisHeap(limit: number): number {
  const times = Math.floor(getHeapStatistics().heap_size_limit / (256 * 2 ** 20));
  return limit * Math.min(Math.max(times, 1), 8);
}
