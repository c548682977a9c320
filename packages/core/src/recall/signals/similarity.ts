import { inverseFrequency } from "../bm25.js";
import { type Signal, sumOver } from "../board.js";
import { NONE } from "../index/arrays.js";

/** What the closest memory gains, as a share of what all the question's terms are worth. */
const WEIGHT = 0.3;
/** It gains at least this share of the best score by terms. */
const LEAST_WEIGHT = 0.25;
/** How far a turn of a conversation is raised towards a closer neighbour. */
const TO_NEIGHBOUR = 0.5;
/** Keeps memories that are less close than the average above zero, and in order. */
const FLOOR = 0.005;

/** Written without a branch, which would be mispredicted half the time. */
const larger = (a: number, b: number): number => (a + b + Math.abs(a - b)) / 2;

/**
 * Admits the memories that reach `minSimilarity`, and adds to all that have a vector.
 * Closeness runs from 0 at the scopes' mean to 1 at their best.
 */
export const similarity: Signal = {
  name: "similarity",
  effect: "add",
  prepare(board) {
    if (!board.similarity) return undefined;
    const { cosines, count, related, mean, lead: bestLead } = board.similarity;
    const isFlat = bestLead === 0;
    // A model that finds most memories related, as in a language that it does not know, tells little.
    const selectivity = (1 - Math.max(0, related - 1) / count) ** 2;
    // Terms that no memory holds count too: the more the words miss, the more the meaning matters.
    const worth = sumOver(
      board.terms,
      (term) => term.weight * inverseFrequency(term.memories, board.population),
    );
    const pull = TO_NEIGHBOUR * board.cohesion;
    const asOf = board.query.asOf?.getTime() ?? Infinity;
    const { minSimilarity } = board.options;
    return {
      admit({ scope }, admitted) {
        const bySlot = cosines[scope]!;
        for (let slot = 0; slot < admitted.length; slot++)
          admitted[slot]! |= Number(bySlot[slot]! >= minSimilarity);
      },
      weigh({ scope, candidates, index: { cases, createdAt } }, values, unit) {
        const bySlot = cosines[scope]!;
        const gain = Math.max(WEIGHT * selectivity * worth, LEAST_WEIGHT * unit);
        const shown = (slot: number, otherwise: number): number =>
          slot === NONE || createdAt[slot]! > asOf || Number.isNaN(bySlot[slot]) ? otherwise : bySlot[slot]!;
        const { previous, next } = cases;
        const scale = 1 / bestLead;
        for (let i = 0; i < candidates.length; i++) {
          const slot = candidates[i]!;
          const own = bySlot[slot]!;
          if (Number.isNaN(own)) continue;
          const lead = larger(shown(previous[slot]!, own), shown(next[slot]!, own)) - own;
          const cosine = own + pull * larger(lead, 0);
          values[i]! += gain * (isFlat ? 1 : larger((cosine - mean) * scale, FLOOR * (2 + cosine)));
        }
      },
    };
  },
};
