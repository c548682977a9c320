import type { Sheet, Signal } from "../board.js";
import { NONE } from "../index/arrays.js";
import { partitionPoint } from "../sorted.js";
import { BY_ASSISTANT } from "../text/traits.js";

const WEIGHT = 0.3;
/** The number of new terms that earns half the weight. */
const HALF_AT = 3;
/** People open a conversation with their news. */
const OPENING = 0.12;

/** By slot: how many of the question's terms it was the first to hold. */
function firstHolders({ termIds, index }: Sheet): Map<number, number> {
  const counts = new Map<number, number>();
  for (const id of termIds) {
    const slot = id === NONE ? NONE : index.postings.firstSlot(id);
    if (slot !== NONE) counts.set(slot, (counts.get(slot) ?? 0) + 1);
  }
  return counts;
}

/**
 * In a conversation, favours the turns that bring new terms over those that only echo or greet. An assistant's
 * new terms are a sign of length, not of news. The question's own terms do not count, or the first statement
 * of a fact would always beat its correction.
 */
export const novelty: Signal = {
  name: "novelty",
  effect: "multiply",
  prepare({ turnTaking }) {
    if (turnTaking === 0) return undefined;
    const weight = WEIGHT * turnTaking;
    return {
      weigh(shortlist, values) {
        const { candidates, index } = shortlist;
        const { postings, traits } = index;
        const { introduced } = postings;
        const { previous, next } = index.cases;
        // Only in a dialogue: the first of a file's notes is no more likely to be wanted than the rest.
        const opening = index.speakers.size > 1 ? 1 + OPENING : 1;
        const factorOf = (slot: number, fresh: number): number => {
          const opens = previous[slot] === NONE;
          if ((opens && next[slot] === NONE) || traits[slot]! & BY_ASSISTANT) return 1;
          return (opens ? opening : 1) * (1 + (weight * fresh) / (fresh + HALF_AT));
        };
        for (let i = 0; i < candidates.length; i++)
          values[i] = factorOf(candidates[i]!, introduced[candidates[i]!]!);
        for (const [slot, asked] of firstHolders(shortlist)) {
          const i = partitionPoint(candidates.length, (at) => candidates[at]! < slot);
          if (candidates[i] === slot) values[i] = factorOf(slot, introduced[slot]! - asked);
        }
      },
    };
  },
};
