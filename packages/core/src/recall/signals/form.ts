import type { Board, Signal } from "../board.js";
import {
  ADDRESSES,
  ASKS,
  ENDS_ASKING,
  HOLDS_NAME,
  REPORTS,
  TELLS_TIME,
  TRAIT_COMBINATIONS,
} from "../text/traits.js";

const ASKING = 0.88;
const ENDING_ASKING = 0.85;
const REPORTING = 1.1;
const ADDRESSING = 0.92;
const TIME_FOR_WHEN = 1.5;
const NAME_FOR_WHO = 1.4;

const WANTS_TIME =
  /^\W*(?:(?:since |until )?when|how long)\b|\b(?:what|which) (?:year|month|week|date|day|time)\b/i;
const WANTS_NAME =
  /^\W*(?:who|whom|where)\b|\b(?:what|which) (?:\w+ )?(?:city|cities|town|towns|country|countries|state|states|place|places|company|companies|title|titles)\b|\b(?:name[sd]?|called)\b/i;

function scaleByTraits({ sheets }: Board, factorOf: (traits: number) => number): void {
  const factors: number[] = [];
  for (let traits = 0; traits < TRAIT_COMBINATIONS; traits++) factors.push(factorOf(traits));
  for (const { scores, candidates, index } of sheets) {
    const { traits } = index;
    for (let i = 0; i < candidates.length; i++) scores[candidates[i]!]! *= factors[traits[candidates[i]!]!]!;
  }
}

/**
 * Favours a memory that reports ("I moved") over one that asks or speaks of the listener.
 * Those share their words with the question, and seldom hold the answer.
 */
export const stance: Signal = {
  name: "stance",
  apply: (board) =>
    scaleByTraits(board, (traits) => {
      const asking = traits & ENDS_ASKING ? ENDING_ASKING : traits & ASKS ? ASKING : 1;
      return asking * (traits & REPORTS ? REPORTING : 1) * (traits & ADDRESSES ? ADDRESSING : 1);
    }),
};

/** "When" is answered by a memory with a time in it, and "who" or "where" by one with a name. */
export const answerKind: Signal = {
  name: "answerKind",
  apply(board) {
    if (!board.english) return;
    if (WANTS_TIME.test(board.question))
      scaleByTraits(board, (traits) => (traits & TELLS_TIME ? TIME_FOR_WHEN : 1));
    else if (WANTS_NAME.test(board.question))
      scaleByTraits(board, (traits) => (traits & HOLDS_NAME ? NAME_FOR_WHO : 1));
  },
};
