import { type Analyzer, isFunctionTerm } from "../text/analyzer.js";
import {
  ADDRESSES,
  askingTraits,
  HOLDS_NAME,
  isNameAt,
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
} from "../text/traits.js";
import { splitWords } from "../text/words.js";
import { NONE, withRoom } from "./arrays.js";
import type { Postings } from "./postings.js";
import { UNKNOWN, WordTable } from "./word-table.js";

const MAX_REMEMBERED_WORDS = 50_000;
const SYMBOL_BITS = 6;
const SYMBOLS_PER_NUMBER = 5;
/** For each ASCII character: from 1 for a letter of either case or a digit, and 0 for anything else. */
const SYMBOLS = Uint8Array.from(
  { length: 128 },
  (_, code) => Number.parseInt(String.fromCharCode(code), 36) + 1 || 0,
);
const [CAPITAL_A, CAPITAL_Z] = [65, 90];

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

  #slot = 0;
  #lastCode = 0;
  #selfOverOther = 0;
  readonly #analyzer: Analyzer;
  readonly #postings: Postings;
  // A word's code is its term's entry above its roles.
  readonly #shortWords = new WordTable();
  readonly #otherWords = new Map<string, number[]>();

  constructor(analyzer: Analyzer, postings: Postings) {
    this.#analyzer = analyzer;
    this.#postings = postings;
  }

  read(text: string, slot: number): void {
    this.#slot = slot;
    this.entryCount = this.length = this.#lastCode = this.#selfOverOther = 0;
    this.traits = askingTraits(text);
    this.#readWords(text);
    if (this.#selfOverOther < 0) this.traits |= ADDRESSES;
    this.label = this.entryCount > 0 && startsWithLabel(text) ? this.entries[0]! >> 1 : NONE;
  }

  /** Finds what `splitWords` finds, with a quick way for short ASCII words. */
  #readWords(text: string): void {
    const end = text.length;
    for (let at = 0; at < end; at++) {
      const start = at;
      let head = 0;
      let tail = 0;
      let widest = 0;
      for (; at < end; at++) {
        const character = text.charCodeAt(at);
        widest |= character;
        const symbol = character < 128 ? SYMBOLS[character]! : 1;
        if (symbol === 0) break;
        if (at - start < SYMBOLS_PER_NUMBER) head = (head << SYMBOL_BITS) | symbol;
        else tail = (tail << SYMBOL_BITS) | symbol;
      }
      if (at === start) continue;
      const first = text.charCodeAt(start);
      if (first >= CAPITAL_A && first <= CAPITAL_Z && isNameAt(text, start)) this.traits |= HOLDS_NAME;
      if (widest >= 128 || at - start > 2 * SYMBOLS_PER_NUMBER) {
        this.#readOther(text.slice(start, at));
        continue;
      }
      let code = this.#shortWords.get(head, tail);
      if (code === UNKNOWN) {
        const word = text.slice(start, at).toLowerCase();
        code = this.#codeOf(this.#analyzer.term(word), word);
        this.#shortWords.set(head, tail, code);
      }
      this.#add(code);
    }
  }

  #readOther(stretch: string): void {
    for (const word of splitWords(stretch)) {
      let codes = this.#otherWords.get(word);
      if (!codes) {
        const lowered = word.toLowerCase();
        codes = this.#analyzer.termsOf(word).map((term) => this.#codeOf(term, lowered));
        if (this.#otherWords.size === MAX_REMEMBERED_WORDS) this.#otherWords.clear();
        this.#otherWords.set(word, codes);
      }
      for (const code of codes) this.#add(code);
    }
  }

  #codeOf(term: string, word: string): number {
    const entry = (this.#postings.intern(term) << 1) | (isFunctionTerm(term) ? 0 : 1);
    return (entry << ROLE_BITS) | (this.#analyzer.isEnglish ? rolesOf(word) : 0);
  }

  #add(code: number): void {
    if (code & TIME_WORD) this.traits |= TELLS_TIME;
    if (code & PAST_WORD && this.#lastCode & SUBJECT_WORD) this.traits |= REPORTS;
    if (code & (SELF_WORD | OTHER_WORD)) this.#selfOverOther += code & SELF_WORD ? 1 : -1;
    this.#lastCode = code;
    const entry = code >> ROLE_BITS;
    this.length += entry & 1;
    if (!this.#postings.add(entry >> 1, this.#slot)) return;
    if (this.entryCount === this.entries.length) this.entries = withRoom(this.entries, this.entryCount + 1);
    this.entries[this.entryCount++] = entry;
  }
}
