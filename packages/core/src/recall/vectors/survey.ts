import type { Arena } from "../arena.js";
import type { ScopeIndex } from "../index/scope-index.js";
import { probeOf } from "./records.js";

/** Cosines are summed as whole numbers of this many parts, so that the sum does not depend on their order. */
const PARTS = 2 ** 24;

export interface Survey {
  /** By scope and slot. NaN where there is no vector. */
  cosines: Float64Array[];
  count: number;
  /** How many reach `minSimilarity`. */
  related: number;
  mean: number;
  /** How far the closest is above the mean. Models differ in the range of their cosines, so this is their measure. */
  lead: number;
}

/** Compares the question's vector with every memory's. It gives nothing where no memory has one. */
export function survey(
  vector: Float32Array,
  indexes: ScopeIndex[],
  minSimilarity: number,
  arena: Arena,
): Survey | undefined {
  const probe = probeOf(vector);
  const cosines = indexes.map((index) => arena.zeros(Float64Array, index.slots));
  let count = 0;
  let related = 0;
  let sum = 0;
  let best = -1;
  for (const [scope, bySlot] of cosines.entries()) {
    indexes[scope]!.vectors.compare(probe, bySlot);
    for (let slot = 0; slot < bySlot.length; slot++) {
      const cosine = bySlot[slot]!;
      if (Number.isNaN(cosine)) continue;
      count++;
      related += Number(cosine >= minSimilarity);
      sum += (cosine * PARTS) | 0;
      if (cosine > best) best = cosine;
    }
  }
  const mean = sum / count / PARTS;
  return count === 0
    ? undefined
    : { cosines, count, related, mean, lead: (best - mean) * PARTS < 2 ? 0 : best - mean };
}
