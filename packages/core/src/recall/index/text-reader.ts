import { detectLanguage } from "../languages/detect.js";
import { ENGLISH } from "../languages/index.js";
import { type Analyzer, isFunctionTerm } from "../text/analyzer.js";
import { joinedWordsIn, partsOf, SHORTEST_WITH_PARTS, wholeOf } from "../text/identifiers.js";
import {
  ADDRESSES,
  askingTraits,
  DATE_WORD,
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
const NINE = 0x39;
const REST_OF_DATE = /\/\d|[-.]\d\d?[-.]/y;
const SYMBOL_BITS = 6;
const SYMBOLS_PER_NUMBER = 5;
/** For each ASCII character: from 1 for a letter of either case or a digit, and 0 for anything else. */
const SYMBOLS = Uint8Array.from(
  { length: 128 },
  (_, code) => Number.parseInt(String.fromCharCode(code), 36) + 1 || 0,
);
/** The bits that every small ASCII letter has. A capital lacks the lower, and a digit the higher. */
const SMALL_LETTER = 0x60;
const CASE_BIT = 0x20;
const JOINING = 1;
const CLOSING = 2;
/** For each ASCII character: whether it can join two words into one, or close one as in "C++" and "C#". */
const MARKS = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  return ".-_@".includes(character) ? JOINING : "+#".includes(character) ? CLOSING : 0;
});

/** From A to Z, or from À to Þ. */
function isCapital(character: number): boolean {
  return (character >= 0x41 && character <= 0x5a) || (character >= 0xc0 && character <= 0xde);
}

/** Whether the number that ends at `at` goes on as a date in digits does. */
function startsDate(text: string, at: number): boolean {
  REST_OF_DATE.lastIndex = at;
  return REST_OF_DATE.test(text);
}

function startsWord(text: string, at: number): boolean {
  return at < text.length && (text.charCodeAt(at) >= 128 || SYMBOLS[text.charCodeAt(at)] !== 0);
}

/** How the words met so far in one language were read. A word's code is its term's entry above its roles. */
class Vocabulary {
  readonly shortWords = new WordTable();
  readonly otherWords = new Map<string, { codes: number[]; parts: number[] }>();
  readonly joinedWords = new Map<string, number[]>();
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
  language: Analyzer = ENGLISH;
  /** The stretch from its first date word to its last. Empty if it has none. */
  datesFrom = 0;
  datesTo = 0;

  #slot = 0;
  #lastCode = 0;
  /** Those of its words so far, but `DATE_WORD` only until it is noted. */
  #roles = 0;
  #selfOverOther = 0;
  /** `SUBJECT_WORD` in a language whose verbs need none before them. */
  #impliedSubject = 0;
  #known!: Vocabulary;
  /** By language. */
  readonly #vocabularies: Vocabulary[] = [];
  readonly #given: Analyzer | undefined;
  readonly #postings: Postings;

  /** With no language given, each text is read in its own. */
  constructor(given: Analyzer | undefined, postings: Postings) {
    this.#given = given;
    this.#postings = postings;
  }

  read(text: string, slot: number): void {
    this.language = this.#given ?? detectLanguage(text);
    this.#known = this.#vocabularies[this.language.id] ??= new Vocabulary();
    this.#impliedSubject = this.language.cues.subjects.size === 0 ? SUBJECT_WORD : 0;
    this.#slot = slot;
    this.entryCount = this.length = this.#lastCode = this.#selfOverOther = 0;
    this.traits = askingTraits(text);
    this.#roles = this.datesFrom = this.datesTo = 0;
    this.#readWords(text);
    if (this.#roles & TIME_WORD) this.traits |= TELLS_TIME;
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
      let common = SMALL_LETTER;
      for (; at < end; at++) {
        const character = text.charCodeAt(at);
        widest |= character;
        const symbol = character < 128 ? SYMBOLS[character]! : 1;
        if (symbol === 0) break;
        common &= character;
        if (at - start < SYMBOLS_PER_NUMBER) head = (head << SYMBOL_BITS) | symbol;
        else tail = (tail << SYMBOL_BITS) | symbol;
      }
      if (at === start) continue;
      const first = text.charCodeAt(start);
      if (isCapital(first) && isNameAt(text, start, this.language.cues)) this.traits |= HOLDS_NAME;
      if (widest >= 128) {
        for (const word of splitWords(text.slice(start, at))) this.#readOther(word);
      } else if (at - start > 2 * SYMBOLS_PER_NUMBER) {
        this.#readOther(text.slice(start, at));
      } else {
        let code = this.#known.shortWords.get(head, tail);
        if (code === UNKNOWN) {
          const word = text.slice(start, at).toLowerCase();
          code = this.#codeOf(this.language.term(word), rolesOf(word, this.language.cues));
          this.#known.shortWords.set(head, tail, code);
        }
        this.#add(code);
        if (common !== SMALL_LETTER && at - start >= SHORTEST_WITH_PARTS) this.#readParts(text, start, at);
      }
      if (this.#roles & DATE_WORD || (first <= NINE && startsDate(text, at))) this.#noteDate(start, at);
      if (joinedFrom !== NONE || (at < end && MARKS[text.charCodeAt(at)] !== 0))
        joinedFrom = this.#followMark(text, joinedFrom, start, at);
    }
  }

  #noteDate(start: number, end: number): void {
    this.#roles &= ~DATE_WORD;
    if (this.datesTo === 0) this.datesFrom = start;
    this.datesTo = end;
  }

  /** Reads the joined word that ends with the word from `start` to `at`, or else returns where it began. */
  #followMark(text: string, joinedFrom: number, start: number, at: number): number {
    const mark = at < text.length ? MARKS[text.charCodeAt(at)] : 0;
    const from = joinedFrom === NONE ? start : joinedFrom;
    if (mark === JOINING && startsWord(text, at + 1)) return from;
    // Whether marks close a word depends on the character after them.
    if (mark === CLOSING) this.#readJoined(text.slice(from, at + (text[at] === "+" ? 3 : 2)));
    else if (joinedFrom !== NONE) this.#readJoined(text.slice(from, at));
    return NONE;
  }

  /** For a short ASCII word. Most of those that get here only start with a capital. */
  #readParts(text: string, start: number, end: number): void {
    let common = text.charCodeAt(start) | CASE_BIT;
    for (let at = start + 1; at < end; at++) common &= text.charCodeAt(at);
    if ((common & SMALL_LETTER) === SMALL_LETTER) return;
    for (const part of partsOf(text.slice(start, end))) this.#hold(this.#entryOf(part));
  }

  #readOther(word: string): void {
    let known = this.#known.otherWords.get(word);
    if (!known) {
      const roles = rolesOf(word.toLowerCase(), this.language.cues);
      known = {
        codes: this.language.termsOf(word).map((term) => this.#codeOf(term, roles)),
        parts: splitScripts(word).flatMap(({ text }) => partsOf(text).map((part) => this.#entryOf(part))),
      };
      if (this.#known.otherWords.size === MAX_REMEMBERED_WORDS) this.#known.otherWords.clear();
      this.#known.otherWords.set(word, known);
    }
    for (const code of known.codes) this.#add(code);
    for (const entry of known.parts) this.#hold(entry);
  }

  #readJoined(stretch: string): void {
    let entries = this.#known.joinedWords.get(stretch);
    if (!entries) {
      entries = joinedWordsIn(stretch).map((joined) => this.#entryOf(wholeOf(joined)));
      if (this.#known.joinedWords.size === MAX_REMEMBERED_WORDS) this.#known.joinedWords.clear();
      this.#known.joinedWords.set(stretch, entries);
    }
    for (const entry of entries) this.#hold(entry);
  }

  #entryOf(written: string): number {
    return this.#codeOf(this.language.term(foldWord(written)), 0) >> ROLE_BITS;
  }

  #codeOf(term: string, roles: number): number {
    const entry = (this.#postings.intern(term) << 1) | (isFunctionTerm(term) ? 0 : 1);
    return (entry << ROLE_BITS) | roles;
  }

  #add(code: number): void {
    this.#roles |= code;
    if (code & PAST_WORD && (this.#lastCode | this.#impliedSubject) & SUBJECT_WORD) this.traits |= REPORTS;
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
