import { TextReader } from "./index/text-reader.js";
import { NAMES_LIKE_FUNCTION_WORDS } from "./languages/english.js";
import { ANALYZERS, ENGLISH } from "./languages/index.js";
import type { QuestionTerm } from "./question.js";
import { type Analyzer, isFunctionTerm } from "./text/analyzer.js";
import { foldWord } from "./text/words.js";

// The terms that an engine's index keeps. They are part of the stored format: a change to how words are read needs a
// migration that clears them.

/** How a question writes the function words that it searches for: as an acronym, with an accent, or as a name. */
const STANDS_OUT = new RegExp(
  String.raw`\b(?!I\b)[A-Z]+\b|\b[A-Za-z]{0,16}[\u00c0-\u024f][A-Za-z\u00c0-\u024f]{0,16}|${NAMES_LIKE_FUNCTION_WORDS.source}|^(?:Will|May)\b`,
  "gu",
);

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
  readonly #ids = new Map<string, number>();
  readonly #terms: string[] = [];
  readonly #held = new Set<number>();
  readonly #reader: TextReader;

  /** With no language given, each text is read in its own. */
  constructor(language: Analyzer | undefined) {
    this.#reader = new TextReader(language, {
      intern: (term) => {
        if (!this.#ids.has(term)) this.#ids.set(term, this.#terms.push(term) - 1);
        return this.#ids.get(term)!;
      },
      add: (id) => {
        this.#held.add(id);
        return false;
      },
    });
  }

  /** Each term once. Most function words are left out: they would be half of the index, and of an erasure's work. */
  of(text: string): number[] {
    this.#held.clear();
    this.#reader.read(text, 0);
    const { language } = this.#reader;
    const standingOut = new Set(text.match(STANDS_OUT)?.map((word) => language.term(foldWord(word))));
    const hashes = new Set<number>();
    for (const id of this.#held) {
      const term = this.#terms[id]!;
      if (!isFunctionTerm(term) || standingOut.has(term)) hashes.add(hashOf(term, language === ENGLISH));
    }
    return [...hashes];
  }
}
