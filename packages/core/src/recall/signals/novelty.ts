import type { Signal } from "../board.js";
import { NONE } from "../index/arrays.js";
import { BY_ASSISTANT } from "../text/traits.js";

const WEIGHT = 0.3;
/** The number of new terms that earns half the weight. */
const HALF_AT = 3;
/** People open a conversation with their news. */
const OPENING = 0.12;

/**
 * In a conversation, favours the turns that bring new terms over those that only echo or greet. An assistant's
 * new terms are a sign of length, not of news. The question's own terms do not count, or the first statement
 * of a fact would always beat its correction.
 */
export const novelty: Signal = {
  name: "novelty",
  effect: "multiply",
  prepare({ turnTaking, arena }) {
    if (turnTaking === 0) return undefined;
    const weight = WEIGHT * turnTaking;
    return {
      weigh({ candidates, termIds, index }, values) {
        const { postings, traits } = index;
        const { introduced } = postings;
        const { previous, next } = index.cases;
        // Only in a dialogue: the first of a file's notes is no more likely to be wanted than the rest.
        const opening = index.speakers.size > 1 ? 1 + OPENING : 1;
        const asked = arena.zeros(Int32Array, index.slots);
        for (const id of termIds)
          if (id !== NONE && postings.firstSlot(id) !== NONE) asked[postings.firstSlot(id)]!++;
        for (let i = 0; i < candidates.length; i++) {
          const slot = candidates[i]!;
          const opens = previous[slot] === NONE;
          const fresh = introduced[slot]! - asked[slot]!;
          const counts = !(opens && next[slot] === NONE) && (traits[slot]! & BY_ASSISTANT) === 0;
          values[i] = counts ? (opens ? opening : 1) * (1 + (weight * fresh) / (fresh + HALF_AT)) : 1;
        }
      },
    };
  },
};
