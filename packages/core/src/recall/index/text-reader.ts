import { type Analyzer, isFunctionTerm } from "../text/analyzer.js";
import {
  ADDRESSES,
  OTHER_WORD,
  PAST_WORD,
  REPORTS,
  ROLE_BITS,
  rolesOf,
  SELF_WORD,
  SUBJECT_WORD,
  startsWithLabel,
  TELLS_TIME,
  TIME_WORD,
  traitsOf,
} from "../text/traits.js";
import { splitWords } from "../text/words.js";
import { NONE, withRoom } from "./arrays.js";
import type { Postings } from "./postings.js";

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
    let traits = traitsOf(text);
    let before = 0;
    let selfOverOther = 0;
    for (const word of splitWords(text)) {
      const code = this.#codes.get(word) ?? this.#learn(word);
      if (typeof code !== "number") {
        for (const part of code) this.#add(part >> ROLE_BITS, slot);
        continue;
      }
      this.#add(code >> ROLE_BITS, slot);
      if (code & TIME_WORD) traits |= TELLS_TIME;
      if (code & PAST_WORD && before & SUBJECT_WORD) traits |= REPORTS;
      if (code & (SELF_WORD | OTHER_WORD)) selfOverOther += code & SELF_WORD ? 1 : -1;
      before = code;
    }
    this.traits = selfOverOther < 0 ? traits | ADDRESSES : traits;
    this.label = this.entryCount > 0 && startsWithLabel(text) ? this.entries[0]! >> 1 : NONE;
  }

  #add(entry: number, slot: number): void {
    this.length += entry & 1;
    if (!this.#postings.add(entry >> 1, slot)) return;
    if (this.entryCount === this.entries.length) this.entries = withRoom(this.entries, this.entryCount + 1);
    this.entries[this.entryCount++] = entry;
  }

  /** A word's code is its term's entry above its roles. */
  #learn(word: string): number | number[] {
    const roles = this.#analyzer.isEnglish ? rolesOf(word) : 0;
    const all = this.#analyzer.termsOf(word).map((term) => {
      const entry = (this.#postings.intern(term) << 1) | (isFunctionTerm(term) ? 0 : 1);
      return (entry << ROLE_BITS) | roles;
    });
    const code = all.length === 1 ? all[0]! : all;
    if (this.#codes.size === MAX_REMEMBERED_WORDS) this.#codes.clear();
    this.#codes.set(word, code);
    return code;
  }
}
