import { type Analyzer, isFunctionTerm } from "../text/analyzer.js";
import { joinedWordsIn, partsOf, wholeOf } from "../text/identifiers.js";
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
import { foldWord, splitScripts, splitWords } from "../text/words.js";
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
/** The bits that every small ASCII letter has. A capital lacks the lower, and a digit the higher. */
const SMALL_LETTER = 0x60;
const [SPACE, DOT, HYPHEN, UNDERSCORE, AT_SIGN, PLUS, HASH] = [..." .-_@+#"].map((mark) =>
  mark.charCodeAt(0),
);

/** Whether the word that ends at `at` is joined to another by one mark. */
function joinsOn(text: string, at: number, mark: number): boolean {
  if (mark !== DOT && mark !== HYPHEN && mark !== UNDERSCORE && mark !== AT_SIGN) return false;
  return at + 1 < text.length && SYMBOLS[Math.min(text.charCodeAt(at + 1), 128)] !== 0;
}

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
  readonly #otherWords = new Map<string, { codes: number[]; parts: number[] }>();
  readonly #joinedWords = new Map<string, number[]>();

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

  /** Finds what `splitWords` and `joinedWordsIn` find, with a quick way for short ASCII words. */
  #readWords(text: string): void {
    const end = text.length;
    let joinedFrom = NONE;
    for (let at = 0; at < end; at++) {
      const start = at;
      let head = 0;
      let tail = 0;
      let widest = 0;
      let character = 0;
      // The bits that all its characters have, with the first taken as small.
      let common = SMALL_LETTER;
      let toSmall = 0x20;
      for (; at < end; at++) {
        character = text.charCodeAt(at);
        widest |= character;
        const symbol = character < 128 ? SYMBOLS[character]! : 1;
        if (symbol === 0) break;
        common &= character | toSmall;
        toSmall = 0;
        if (at - start < SYMBOLS_PER_NUMBER) head = (head << SYMBOL_BITS) | symbol;
        else tail = (tail << SYMBOL_BITS) | symbol;
      }
      if (at === start) continue;
      const first = text.charCodeAt(start);
      if (first >= CAPITAL_A && first <= CAPITAL_Z && isNameAt(text, start)) this.traits |= HOLDS_NAME;
      if (widest >= 128 || at - start > 2 * SYMBOLS_PER_NUMBER) {
        this.#readOther(text.slice(start, at));
      } else {
        let code = this.#shortWords.get(head, tail);
        if (code === UNKNOWN) {
          const word = text.slice(start, at).toLowerCase();
          code = this.#codeOf(this.#analyzer.term(word), word);
          this.#shortWords.set(head, tail, code);
        }
        this.#add(code);
        if (common !== SMALL_LETTER)
          for (const part of partsOf(text.slice(start, at))) this.#hold(this.#entryOf(part));
      }
      if (character === SPACE && joinedFrom === NONE) continue;
      if (joinsOn(text, at, character)) {
        if (joinedFrom === NONE) joinedFrom = start;
      } else if (joinedFrom !== NONE || character === PLUS || character === HASH) {
        // A closing "++" or "#" is told by the character after it.
        const to = character === PLUS ? at + 3 : character === HASH ? at + 2 : at;
        this.#readJoined(text.slice(joinedFrom === NONE ? start : joinedFrom, to));
        joinedFrom = NONE;
      }
    }
  }

  #readOther(stretch: string): void {
    for (const word of splitWords(stretch)) {
      let known = this.#otherWords.get(word);
      if (!known) {
        const lowered = word.toLowerCase();
        known = {
          codes: this.#analyzer.termsOf(word).map((term) => this.#codeOf(term, lowered)),
          parts: splitScripts(word).flatMap(({ text }) => partsOf(text).map((part) => this.#entryOf(part))),
        };
        if (this.#otherWords.size === MAX_REMEMBERED_WORDS) this.#otherWords.clear();
        this.#otherWords.set(word, known);
      }
      for (const code of known.codes) this.#add(code);
      for (const entry of known.parts) this.#hold(entry);
    }
  }

  #readJoined(stretch: string): void {
    let entries = this.#joinedWords.get(stretch);
    if (!entries) {
      entries = joinedWordsIn(stretch).map((joined) => this.#entryOf(wholeOf(joined)));
      if (this.#joinedWords.size === MAX_REMEMBERED_WORDS) this.#joinedWords.clear();
      this.#joinedWords.set(stretch, entries);
    }
    for (const entry of entries) this.#hold(entry);
  }

  #entryOf(written: string): number {
    return this.#codeOf(this.#analyzer.term(foldWord(written)), "") >> ROLE_BITS;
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
    this.#hold(entry);
  }

  /** Makes the text findable by a term. A second reading of its words, whole or in parts, makes it no longer. */
  #hold(entry: number): void {
    if (!this.#postings.add(entry >> 1, this.#slot)) return;
    if (this.entryCount === this.entries.length) this.entries = withRoom(this.entries, this.entryCount + 1);
    this.entries[this.entryCount++] = entry;
  }
}
