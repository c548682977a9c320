import { Tally } from "./index/tally.js";
import { TextReader } from "./index/text-reader.js";
import { NAMES_LIKE_FUNCTION_WORDS } from "./languages/english.js";
import { ANALYZERS, ENGLISH } from "./languages/index.js";
import type { QuestionTerm } from "./question.js";
import { type Analyzer, isFunctionTerm } from "./text/analyzer.js";
import { foldWord } from "./text/words.js";

// The terms that an engine's index keeps. They are part of the stored format: a change to how words are read needs a
// migration that clears them.

const CAPITALS = /\b(?!I\b)[A-Z]+\b/g;
const ACCENT = /[\u00c0-\u024f]/;
const ACCENTED = /\b[A-Za-z]{0,16}[\u00c0-\u024f][A-Za-z\u00c0-\u024f]{0,16}/g;
const NAME = /Will|May/;
const NAMES = new RegExp(String.raw`${NAMES_LIKE_FUNCTION_WORDS.source}|^(?:Will|May)\b`, "gu");
const TERMS_PER_STEP = 10_000;

/** The function words that a question would search for, since they are written as an acronym, with an accent, or as a name. */
function standingOut(text: string, language: Analyzer): Set<string> {
  // The quick tests spare most texts the slow patterns.
  const patterns = [CAPITALS, ...(ACCENT.test(text) ? [ACCENTED] : []), ...(NAME.test(text) ? [NAMES] : [])];
  const words = new Set(patterns.flatMap((pattern) => text.match(pattern) ?? []));
  const folded = [...words].map(foldWord).filter((word) => language.isFunctionWord(word));
  return new Set(folded.map((word) => language.term(word)));
}

/** FNV-1a. English terms are kept apart, so that the German stem of "corner" does not find "corn". */
function hashOf(term: string, isEnglish: boolean): number {
  let hash = isEnglish ? 0x811c9dc5 : 0x050c5d1f;
  for (let i = 0; i < term.length; i++) hash = Math.imul(hash ^ term.charCodeAt(i), 0x01000193);
  return hash | 0;
}

/** Every term under which a memory of any language may hold a word of a question. */
export function storedTermsFor({ term, word }: QuestionTerm): number[] {
  const readings = ANALYZERS.flatMap((language) => {
    const reading = language.term(word);
    return isFunctionTerm(reading) && !isFunctionTerm(term) ? [] : hashOf(reading, language === ENGLISH);
  });
  return [...new Set([hashOf(term, true), hashOf(term, false), ...readings])];
}

/** Reads texts as the index in the process does. It remembers their words, so it serves one batch. */
export class StoredTerms {
  readonly #tally = new Tally();
  readonly #reader: TextReader;

  /** With no language given, each text is read in its own. */
  constructor(language: Analyzer | undefined) {
    this.#reader = new TextReader(language, this.#tally);
  }

  /**
   * Each term once. Most function words are left out: they would be half of the index, and of an erasure's work.
   * Yields where it can pause.
   */
  *of(text: string): Generator<void, number[]> {
    yield* this.#reader.readInSteps(text);
    const { language, entries, entryCount } = this.#reader;
    const { terms, counts } = this.#tally;
    const kept = standingOut(text, language);
    const hashes = new Set<number>();
    for (let i = 0; i < entryCount; i++) {
      const id = entries[i]! >> 1;
      const term = terms[id]!;
      // The tally serves the next text too.
      counts[id] = 0;
      if (!isFunctionTerm(term) || kept.has(term)) hashes.add(hashOf(term, language === ENGLISH));
      if (i % TERMS_PER_STEP === TERMS_PER_STEP - 1) yield;
    }
    return [...hashes];
  }
}
