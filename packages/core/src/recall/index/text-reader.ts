import { type Analyzer, isFunctionTerm } from "../text/analyzer.js";
import { TIME_WORDS } from "../text/english.js";
import { startsWithLabel, TELLS_TIME, traitsOf } from "../text/traits.js";
import { splitWords } from "../text/words.js";
import { NONE, withRoom } from "./arrays.js";
import type { Postings } from "./postings.js";

// A word's code is its term's id above these bits.
const CONTENT = 1;
const TIME_WORD = 2;
const CODE_BITS = 2;
const MAX_REMEMBERED_WORDS = 50_000;

/** Adds texts to the postings. It remembers how it read each word, so it must not outlive a removal. */
export class TextReader {
  // These describe the text last read.
  /** Its distinct terms, as `SlotTerms` holds them. */
  entries: Int32Array = new Int32Array(0);
  entryCount = 0;
  /** Its number of content words. */
  length = 0;
  traits = 0;
  /** The term that its speaker's name starts with. */
  label: number = NONE;

  readonly #analyzer: Analyzer;
  readonly #postings: Postings;
  readonly #codes = new Map<string, number | number[]>();

  constructor(analyzer: Analyzer, postings: Postings) {
    this.#analyzer = analyzer;
    this.#postings = postings;
  }

  read(text: string, slot: number): void {
    this.entryCount = 0;
    this.length = 0;
    this.traits = traitsOf(text);
    for (const word of splitWords(text)) {
      const codes = this.#codes.get(word) ?? this.#learn(word);
      if (typeof codes === "number") this.#add(codes, slot);
      else for (const code of codes) this.#add(code, slot);
    }
    this.label = this.entryCount > 0 && startsWithLabel(text) ? this.entries[0]! >> 1 : NONE;
  }

  #add(code: number, slot: number): void {
    const termId = code >> CODE_BITS;
    this.length += code & CONTENT;
    if (code & TIME_WORD) this.traits |= TELLS_TIME;
    if (!this.#postings.add(termId, slot)) return;
    if (this.entryCount === this.entries.length) this.entries = withRoom(this.entries, this.entryCount + 1);
    this.entries[this.entryCount++] = (termId << 1) | (code & CONTENT);
  }

  #learn(word: string): number | number[] {
    const time = TIME_WORDS.has(word.toLowerCase()) ? TIME_WORD : 0;
    const all = this.#analyzer
      .termsOf(word)
      .map(
        (term) => (this.#postings.intern(term) << CODE_BITS) | time | (isFunctionTerm(term) ? 0 : CONTENT),
      );
    const codes = all.length === 1 ? all[0]! : all;
    if (this.#codes.size === MAX_REMEMBERED_WORDS) this.#codes.clear();
    this.#codes.set(word, codes);
    return codes;
  }
}
