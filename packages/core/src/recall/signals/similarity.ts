import type { Signal } from "../board.js";
import { probeOf } from "../vectors/records.js";

/** Keeps the least similar memory's score above zero. */
const FLOOR = 0.01;

/**
 * Admits the memories that reach `minSimilarity`, and adds to all that have a vector.
 * Models differ in the range of their cosines, so the scope's own range is stretched to that of the term scores.
 */
export const similarity: Signal = {
  name: "similarity",
  effect: "add",
  prepare({ vector: question, sheets, options, arena }) {
    if (!question) return undefined;
    const probe = probeOf(question);
    let lowest = Infinity;
    let highest = -Infinity;
    const cosines = sheets.map(({ index }) => {
      const bySlot = arena.zeros(Float64Array, index.slots);
      index.vectors.compare(probe, bySlot);
      for (let slot = 0; slot < bySlot.length; slot++) {
        if (bySlot[slot]! < lowest) lowest = bySlot[slot]!;
        if (bySlot[slot]! > highest) highest = bySlot[slot]!;
      }
      return bySlot;
    });
    const stretched = (value: number): number =>
      highest > lowest ? Math.max(FLOOR, (value - lowest) / (highest - lowest)) : 1;
    return {
      admit({ scope }, admitted) {
        for (let slot = 0; slot < admitted.length; slot++)
          if (cosines[scope]![slot]! >= options.minSimilarity) admitted[slot] = 1;
      },
      weigh({ scope, candidates }, values, unit) {
        for (let i = 0; i < candidates.length; i++) {
          const value = cosines[scope]![candidates[i]!]!;
          if (!Number.isNaN(value)) values[i]! += unit * stretched(value);
        }
      },
    };
  },
};
