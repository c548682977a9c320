import { MemoryError } from "../../spi/errors.js";
import type { Sheet, Signal } from "../board.js";

/** Keeps the least similar memory's score above zero. */
const FLOOR = 0.01;

function cosine(question: Float32Array, questionNorm: number, memory: Float32Array): number {
  if (memory.length !== question.length) {
    throw new MemoryError(
      "BAD_CONFIG",
      `The embedder gave a vector of ${question.length} dimensions where those stored under its id have ${memory.length}. A new model needs a new embedder id; then call reembed.`,
    );
  }
  let dot = 0;
  let squares = 0;
  for (let i = 0; i < memory.length; i++) {
    dot += question[i]! * memory[i]!;
    squares += memory[i]! * memory[i]!;
  }
  return dot / (questionNorm * Math.sqrt(squares)) || 0;
}

/**
 * Makes eligible the memories that reach `minSimilarity`, and returns the signal that scores all with a vector.
 * Models differ in the range of their cosines, so the scope's own range is stretched to that of the term scores.
 */
export function admitSimilar(sheets: Sheet[], question: Float32Array, minSimilarity: number): Signal {
  const norm = Math.sqrt(question.reduce((sum, value) => sum + value * value, 0));
  let lowest = Infinity;
  let highest = -Infinity;
  const cosines = sheets.map(({ index, eligible }) => {
    const bySlot = new Float64Array(index.slots).fill(Number.NaN);
    for (const [slot, vector] of index.vectors) {
      const value = cosine(question, norm, vector);
      bySlot[slot] = value;
      lowest = Math.min(lowest, value);
      highest = Math.max(highest, value);
      if (value >= minSimilarity) eligible[slot] = 1;
    }
    return bySlot;
  });
  return {
    name: "similarity",
    apply({ unit }) {
      for (const [s, { scores, candidates }] of sheets.entries()) {
        for (const slot of candidates) {
          const value = cosines[s]![slot]!;
          if (Number.isNaN(value)) continue;
          scores[slot]! +=
            unit * (highest > lowest ? Math.max(FLOOR, (value - lowest) / (highest - lowest)) : 1);
        }
      }
    },
  };
}
