import type { Signal } from "../board.js";
import { NONE } from "../index/arrays.js";

const WEIGHT = 0.3;
/** The number of new terms that earns half the weight. */
const HALF_AT = 3;
/** People open a conversation with their news. */
const OPENING = 1.12;

/**
 * In a conversation, favours the turns that bring new terms over those that only echo or greet.
 * The question's own terms do not count, or the first statement of a fact would always beat its correction.
 */
export const novelty: Signal = {
  name: "novelty",
  apply({ sheets, context }) {
    if (!context) return;
    for (const { scores, candidates, counts, termIds, index } of sheets) {
      const { postings, cases } = index;
      const { introduced } = postings;
      const { previous, next } = cases;
      // Only in a dialogue: the first of a file's notes is no more likely to be wanted than the rest.
      const opening = index.speakers.size > 1 ? OPENING : 1;
      const firstSlots = termIds
        .map((id) => (id === NONE ? NONE : postings.firstSlot(id)))
        .filter((slot) => slot !== NONE);
      for (const slot of firstSlots) counts[slot]!++;
      for (let i = 0; i < candidates.length; i++) {
        const slot = candidates[i]!;
        if (previous[slot] === NONE && next[slot] === NONE) continue;
        const fresh = introduced[slot]! - counts[slot]!;
        scores[slot]! *= (previous[slot] === NONE ? opening : 1) * (1 + (WEIGHT * fresh) / (fresh + HALF_AT));
      }
      for (const slot of firstSlots) counts[slot] = 0;
    }
  },
};
