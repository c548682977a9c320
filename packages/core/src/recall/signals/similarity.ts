import { MemoryError } from "../../spi/errors.js";
import type { Signal } from "../board.js";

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
 * Admits the memories that reach `minSimilarity`, and adds to all that have a vector.
 * Models differ in the range of their cosines, so the scope's own range is stretched to that of the term scores.
 */
export const similarity: Signal = {
  name: "similarity",
  effect: "add",
  prepare({ vector: question, sheets, options, arena }) {
    if (!question) return undefined;
    const norm = Math.sqrt(question.reduce((sum, value) => sum + value * value, 0));
    let lowest = Infinity;
    let highest = -Infinity;
    const cosines = sheets.map(({ index }) => {
      const bySlot = arena.zeros(Float64Array, index.slots).fill(Number.NaN);
      for (const [slot, vector] of index.vectors) {
        const value = cosine(question, norm, vector);
        bySlot[slot] = value;
        lowest = Math.min(lowest, value);
        highest = Math.max(highest, value);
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
