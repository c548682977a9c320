import { NAMES_LIKE_FUNCTION_WORDS } from "./languages/english.js";
import { type Analyzer, isFunctionTerm } from "./text/analyzer.js";
import { joinedWordsIn, partsOf, wholeOf } from "./text/identifiers.js";
import { adjacentPairs, foldWord, splitCharacters, splitScripts, splitWords } from "./text/words.js";

const FILLER_WEIGHT = 0.6;
const JOINED_WEIGHT = 0.15;
/** For a second reading of what the question's words already say: "wifi" beside "Wi" and "Fi", or "retry" beside "retryCount". */
const SECOND_READING = 0.5;
/** For each word of an identifier, so that the whole outweighs the same parts in another order. */
const IDENTIFIER_WEIGHT = 0.75;
const IDENTIFIER_PART = 0.5;
const HYPHENATED = /^[\p{L}\p{M}-]+$/u;
const CAPITALS = /^\p{Lu}+$/u;
const UPPER_CASE = /\p{Lu}/u;
const LOWER_CASE = /\p{Ll}/u;
const HAN = /^\p{sc=Han}$/u;
const SYLLABLE_AND_PARTICLE = /^\p{sc=Hangul}(?:[은는이가을를에의도로와과만]|에서|에게|으로)$/u;
/** Segmenting costs more than linear time, so it is given short pieces. */
const SEGMENT_PIECE = /.{1,128}/gu;
/** It is also slow, so past this many characters a question has only its pairs. */
const MOST_SEGMENTED = 2_000;

export interface QuestionTerm {
  term: string;
  /** The word that the question has for it, folded. */
  word: string;
  weight: number;
  /** Set for an identifier and its parts, which no other spelling may stand in for. */
  isExact?: boolean;
}

let segmenter: Intl.Segmenter | undefined;

/**
 * The words of one character inside a run, which no pair would find, each with its weight.
 * Where the run is a sentence the segmenter may have joined two such words, so every Han character counts a little.
 */
function singleCharacterWords(run: string): [string, number][] {
  if (SYLLABLE_AND_PARTICLE.test(run)) return [[run.charAt(0), 1]];
  segmenter ??= new Intl.Segmenter("zh", { granularity: "word" });
  const segments: string[] = [];
  for (const piece of run.match(SEGMENT_PIECE) ?? []) {
    for (const { segment } of segmenter.segment(piece)) segments.push(segment);
  }
  const alone = new Set(segments);
  const characters = segments.length > 2 ? [...run] : segments;
  return characters
    .filter((text) => HAN.test(text))
    .map((text) => [text, alone.has(text) ? 1 : JOINED_WEIGHT]);
}

/** "IT" in "IT budget", or "D" in "vitamin D", but not the capital that starts a sentence or the pronoun "I". */
function isAcronym(written: string, position: number): boolean {
  return CAPITALS.test(written) && (written.length > 1 || (position > 0 && written !== "I"));
}

/** The distinct terms to search for, in the question's order. */
export function questionTerms(
  question: string,
  analyzer: Analyzer,
  keepFunctionWords: boolean,
): QuestionTerm[] {
  const searched = new Map<string, QuestionTerm>();
  const setAside = new Map<string, QuestionTerm>();
  const asWritten = splitWords(question);
  // Only the first word is read by its place, so a long question's repeats are read once.
  const words = [...asWritten.slice(0, 1), ...new Set(asWritten.slice(1))].flatMap((word) =>
    splitScripts(word).map(({ text }) => text),
  );
  const shouted = !LOWER_CASE.test(question) && words.filter((word) => UPPER_CASE.test(word)).length > 1;
  const names = new Set(question.match(NAMES_LIKE_FUNCTION_WORDS));
  const joined = joinedWordsIn(question);
  const inIdentifiers = new Set(joined.filter((text) => !HYPHENATED.test(text)).flatMap(splitWords));
  const add = (word: string, term: string, wanted: boolean, share = 1, isExact = false): void => {
    const terms = wanted || keepFunctionWords || !isFunctionTerm(term) ? searched : setAside;
    const weight = analyzer.cues.fillers.has(word) ? FILLER_WEIGHT : share;
    if (!terms.has(term)) terms.set(term, { term, word, weight, isExact });
  };
  const addExact = (written: string, share: number): void => {
    const word = foldWord(written);
    add(word, analyzer.term(word), false, share, true);
  };
  let toSegment = MOST_SEGMENTED;
  for (const [position, written] of words.entries()) {
    for (const { text, unspaced } of splitScripts(foldWord(written))) {
      const characters = unspaced ? splitCharacters(text) : [text];
      if (characters.length === 1) {
        const acronym = !shouted && isAcronym(written, position);
        const wanted = acronym || names.has(written) || analyzer.isLookalike(written);
        const isPart = inIdentifiers.has(written);
        add(
          text,
          analyzer.term(text),
          wanted,
          isPart ? IDENTIFIER_PART : 1,
          isPart || partsOf(written).length > 0,
        );
        continue;
      }
      for (const pair of adjacentPairs(characters)) add(pair, pair, true);
      if (toSegment <= 0) continue;
      for (const [word, share] of singleCharacterWords(text.slice(0, toSegment)))
        add(word, analyzer.term(word), false, share);
      toSegment -= text.length;
    }
  }
  for (const text of joined) {
    const identifierWeight = IDENTIFIER_WEIGHT * Math.max(2, splitWords(text).length);
    addExact(wholeOf(text), HYPHENATED.test(text) ? SECOND_READING : identifierWeight);
  }
  for (const part of words.flatMap(partsOf)) addExact(part, SECOND_READING);
  return [...(searched.size > 0 ? searched : setAside).values()];
}

/** Whether a question could match anything by keyword. The answer is the same in every language. */
export function hasSearchableTerms(text: string): boolean {
  return splitWords(text).some((word) => foldWord(word) !== "");
}
