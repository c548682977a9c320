import type { ScopeIndex } from "./index/scope-index.js";
import { questionTerms } from "./question.js";
import { lookUpTerms } from "./stages/terms.js";
import type { Analyzer } from "./text/analyzer.js";
import { foldWord } from "./text/words.js";

/** A label on fewer memories, as in "Allergy: peanuts", is a subject rather than a speaker. */
const LEAST_TURNS = 20;
const WORD_OR_POSSESSIVE = /([\p{L}\p{M}\p{N}]+)(?:['’]s\b)? ?/gu;

/**
 * The question without the names of the scopes' speakers, for the embedder. With a name in it, all of that speaker's
 * turns would seem close, and the shortest closest. A question about nothing else is left whole.
 */
export function subjectOf(question: string, indexes: ScopeIndex[], analyzer: Analyzer): string {
  if (indexes.every(({ speakers }) => speakers.size === 0)) return question;
  const terms = lookUpTerms(questionTerms(question, analyzer, false), analyzer, indexes, false);
  const speakers = terms.filter(({ isSpeaker, memories }) => isSpeaker && memories >= LEAST_TURNS);
  if (speakers.length === 0 || speakers.length === terms.length) return question;
  const names = new Set(speakers.map(({ word }) => word));
  return question.replace(WORD_OR_POSSESSIVE, (whole, word) => (names.has(foldWord(word)) ? "" : whole));
}
