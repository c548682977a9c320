import type { Judge, Signal } from "../board.js";
import {
  ADDRESSES,
  ASKS,
  BY_ASSISTANT,
  BY_USER,
  ENDS_ASKING,
  HOLDS_NAME,
  REPORTS,
  TELLS_TIME,
  TRAIT_COMBINATIONS,
} from "../text/traits.js";
import { splitWords } from "../text/words.js";

const ASKING = 0.88;
const ENDING_ASKING = 0.85;
const REPORTING = 1.1;
const ADDRESSING = 0.92;
const USER_ON_SELF = 1.2;
const USER_ON_OTHER = 1.1;
const ASSISTANT_ON_SELF = 1.5;
const TIME_FOR_WHEN = 1.5;
const NAME_FOR_WHO = 1.4;

function byTraits(factorOf: (traits: number) => number): Judge {
  const factors = Float64Array.from({ length: TRAIT_COMBINATIONS }, (_, traits) => factorOf(traits));
  return {
    weigh({ candidates, index: { traits } }, values) {
      for (let i = 0; i < candidates.length; i++) values[i]! *= factors[traits[candidates[i]!]!]!;
    },
  };
}

const favouring = (trait: number, factor: number): Judge =>
  byTraits((traits) => (traits & trait ? factor : 1));

const STANCE = byTraits((traits) => {
  // Users tell an assistant their facts in the course of asking for something.
  const tells = traits & BY_USER;
  const asking = tells ? 1 : traits & ENDS_ASKING ? ENDING_ASKING : traits & ASKS ? ASKING : 1;
  return asking * (traits & REPORTS ? REPORTING : 1) * (traits & ADDRESSES ? ADDRESSING : 1);
});

/**
 * Favours a memory that reports ("I moved") over one that asks or speaks of the listener.
 * Those share their words with the question, and seldom hold the answer.
 */
export const stance: Signal = { name: "stance", effect: "multiply", prepare: () => STANCE };

const USER_FIRST = favouring(BY_USER, USER_ON_SELF);
const USER_AHEAD = favouring(BY_USER, USER_ON_OTHER);
const ASSISTANT_FIRST = favouring(BY_ASSISTANT, ASSISTANT_ON_SELF);

/** The user is the source of what is known of them, and the assistant mostly its echo, unless its own words are asked for. */
export const role: Signal = {
  name: "role",
  effect: "multiply",
  prepare({ cues, folded, sheets }) {
    if (sheets.every(({ index }) => index.withRole === 0)) return undefined;
    if (cues.assistantsWords.test(folded)) return ASSISTANT_FIRST;
    return splitWords(folded).some((word) => cues.self.has(word)) ? USER_FIRST : USER_AHEAD;
  },
};

const TIME_FIRST = favouring(TELLS_TIME, TIME_FOR_WHEN);
const NAME_FIRST = favouring(HOLDS_NAME, NAME_FOR_WHO);

/** "When" is answered by a memory with a time in it, and "who" or "where" by one with a name. */
export const answerKind: Signal = {
  name: "answerKind",
  effect: "multiply",
  prepare({ cues, folded }) {
    if (cues.wantsTime.test(folded)) return TIME_FIRST;
    return cues.wantsName.test(folded) ? NAME_FIRST : undefined;
  },
};
