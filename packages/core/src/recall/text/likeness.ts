import type { Analyzer } from "./analyzer.js";
import { isAscii } from "./words.js";

const PLAIN_WORD = /^[\p{L}\p{M}]{3,}$/u;
/** Shorter stems begin and end too many unrelated words. */
const SHORTEST_ROOT = 5;
/** A language that joins its words has many short parts: "Arzt" in "Zahnarzt". */
const SHORTEST_JOINED_ROOT = 4;
/** Puts a word where a stemmer takes it for the end of a long one. */
const ANY_FIRST_PART = "lalalalal";
/** A shorter rest makes another word ("order", "border"), not a compound. */
const SHORTEST_COMPOUND_PART = 4;
/** The articles, prepositions and conjunctions that Arabic and Hebrew join to the front of a word. */
const JOINED_PARTICLES = /^(?:[وف]?(?:[بك]?ال|لل|[بل])|[وف]|ו?ש?[בכלמ]?ה?)$/u;
const SHORTEST_INFLECTED = 3;
const VOWELS = /^[aeiouyаеиоуыюяіαεηιουω]+$/;
/** The English stemmer leaves these on short stems just to tell them apart: "plan" and "plane", "move" and "movi". */
const STEM_MARKS = /^[ei]+$/;
const SHORTEST_MISSPELT = 5;
/** Below this, one letter more, less or other is mostly another word ("horse", "house"). */
const SHORTEST_WITH_ANY_SLIP = 6;

/** Whether a term is letters alone, and so no number, identifier, function word or very short word. */
export function isPlainWord(term: string): boolean {
  return PLAIN_WORD.test(term);
}

const shortestRoot = ({ rules }: Analyzer): number =>
  rules.joinsWords ? SHORTEST_JOINED_ROOT : SHORTEST_ROOT;

/** False where no form or compound could be found for the term unless eagerly, which spares a search. */
export function mayHaveForms(term: string, language: Analyzer): boolean {
  return term.length >= shortestRoot(language) || !isAscii(term);
}

function commonStart(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a.charCodeAt(length) === b.charCodeAt(length)) length++;
  return length;
}

/**
 * Whether two terms are one word with another ending, with a particle in front, or in a compound.
 * `eagerly` lets short words differ in their last vowel, which is how many languages inflect them.
 */
export function isFormOf(a: string, b: string, eagerly: boolean): boolean {
  const shorter = a.length <= b.length ? a : b;
  const longer = a.length <= b.length ? b : a;
  const root = commonStart(shorter, longer);
  if (root === shorter.length && root >= SHORTEST_ROOT) return true;
  if (root === longer.length - 1) {
    const endings = a.slice(root) + b.slice(root);
    if (root >= SHORTEST_ROOT) return VOWELS.test(endings);
    return eagerly && root >= SHORTEST_INFLECTED && VOWELS.test(endings) && !STEM_MARKS.test(endings);
  }
  // Most pairs are told apart by one letter, which costs far less than `endsWith`.
  if (a.charCodeAt(a.length - 3) !== b.charCodeAt(b.length - 3) || !longer.endsWith(shorter)) return false;
  const front = longer.slice(0, -shorter.length);
  return (
    JOINED_PARTICLES.test(front) ||
    (shorter.length >= SHORTEST_ROOT && front.length >= SHORTEST_COMPOUND_PART)
  );
}

/** Whether one term begins or ends the other, in a language that joins its words. */
export function isJoinedWith(a: string, b: string): boolean {
  if (a.length > b.length) return isJoinedWith(b, a);
  if (a.length < SHORTEST_JOINED_ROOT || b.length - a.length < SHORTEST_COMPOUND_PART) return false;
  return b.startsWith(a) || b.endsWith(a);
}

/**
 * What is left of a word that ends a compound, if that is enough to know it by.
 * A stemmer takes more off a long word than off a short one: "arzt", but "zahnarz".
 */
export function stemAsLastPart(word: string, language: Analyzer): string | undefined {
  if (word.length < shortestRoot(language)) return undefined;
  const part = language.stem(ANY_FIRST_PART + word).slice(ANY_FIRST_PART.length);
  return part.length >= shortestRoot(language) - 1 ? part : undefined;
}

/** Whether a term is a compound that ends in what `stemAsLastPart` gave. */
export function endsInPart(term: string, part: string): boolean {
  return term.length - part.length >= SHORTEST_COMPOUND_PART && term.endsWith(part);
}

/** Whether one slip after the first letter parts two strings: a letter swapped, doubled, added or changed. */
function isOneSlipApart(a: string, b: string): boolean {
  if (a.length > b.length) return isOneSlipApart(b, a);
  if (b.length - a.length > 1) return false;
  const at = commonStart(a, b);
  if (at === 0) return false;
  const anySlip = b.length >= SHORTEST_WITH_ANY_SLIP;
  if (a.length < b.length) return (anySlip || b[at] === b[at - 1]) && b.endsWith(a.slice(at));
  if (a[at] === b[at + 1] && a[at + 1] === b[at]) return b.endsWith(a.slice(at + 2));
  return anySlip && b.endsWith(a.slice(at + 1));
}

/** Whether a word, or its `term`, is a near spelling of `other`. A slip can change what the stemmer takes off. */
export function isMisspeltAs(word: string, term: string, other: string): boolean {
  return word.length >= SHORTEST_MISSPELT && (isOneSlipApart(term, other) || isOneSlipApart(word, other));
}
