import type { Sheet, Shortlist, Signal } from "../board.js";
import { NONE } from "../index/arrays.js";
import { BY_ASSISTANT } from "../text/traits.js";

const WEIGHT = 0.3;
/** The number of new terms that earns half the weight. */
const HALF_AT = 3;
/** People open a conversation with their news. */
const OPENING = 0.12;

/** In order, the first slot to hold each of the question's terms. */
function firstHolders({ termIds, index }: Sheet): number[] {
  const slots = termIds.map((id) => (id === NONE ? NONE : index.postings.firstSlot(id)));
  return slots.filter((slot) => slot !== NONE).sort((a, b) => a - b);
}

function weighNovelty(shortlist: Shortlist, values: Float64Array, weight: number): void {
  const { candidates, index } = shortlist;
  const { traits } = index;
  const { introduced } = index.postings;
  const { previous, next } = index.cases;
  // Only in a dialogue: the first of a file's notes is no more likely to be wanted than the rest.
  const opening = index.speakers.size > 1 ? 1 + OPENING : 1;
  const holders = [...firstHolders(shortlist), index.slots];
  for (let i = 0, h = 0; i < candidates.length; i++) {
    const slot = candidates[i]!;
    let fresh = introduced[slot]!;
    for (; holders[h]! <= slot; h++) if (holders[h] === slot) fresh--;
    const opens = previous[slot] === NONE;
    if (traits[slot]! & BY_ASSISTANT || (opens && next[slot] === NONE)) continue;
    values[i]! *= (opens ? opening : 1) * (1 + (weight * fresh) / (fresh + HALF_AT));
  }
}

/**
 * In a conversation, favours the turns that bring new terms over those that only echo or greet. An assistant's
 * new terms are a sign of length, not of news. The question's own terms do not count, or the first statement
 * of a fact would always beat its correction.
 */
export const novelty: Signal = {
  name: "novelty",
  effect: "multiply",
  prepare({ turnTaking, sheets }) {
    if (turnTaking === 0 || !sheets.every(({ index }) => index.isInWriteOrder)) return undefined;
    return { weigh: (shortlist, values) => weighNovelty(shortlist, values, WEIGHT * turnTaking) };
  },
};
