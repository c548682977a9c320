import { atOnce } from "../../spi/give-way.js";
import { detectLanguage } from "../languages/detect.js";
import { ENGLISH } from "../languages/index.js";
import type { Analyzer } from "../text/analyzer.js";
import { SHORTEST_WITH_PARTS } from "../text/identifiers.js";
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
  SELF_WORD,
  SUBJECT_WORD,
  startsWithLabel,
  TELLS_TIME,
  TIME_WORD,
} from "../text/traits.js";
import { splitWords } from "../text/words.js";
import { NONE, withRoom } from "./arrays.js";
import { LEXICONS, type Lexeme, type Lexicon } from "./lexicon.js";
import { MAX_FREQUENCY, type Postings } from "./postings.js";
import type { Tally } from "./tally.js";

/** A longer text is read in steps of about this length. */
export const STEP_CHARACTERS = 8_000;
/** Where a step may end, since no word or joined word goes on across it. */
const BREAK = /[\s,;、。，]/g;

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

let readersMade = 0;

/** Adds texts to the postings. It remembers the ids of their terms, so it must not outlive a removal. */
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
  #lexicon!: Lexicon;
  readonly #number = ++readersMade;
  readonly #given: Analyzer | undefined;
  readonly #postings: Pick<Postings, "intern" | "add">;

  /** With no language given, each text is read in its own. */
  constructor(given: Analyzer | undefined, postings: Pick<Postings, "intern" | "add">) {
    this.#given = given;
    this.#postings = postings;
  }

  read(text: string, slot: number): void {
    if (text.length > STEP_CHARACTERS) {
      atOnce(this.readInSteps(text, slot));
      return;
    }
    this.#begin(text, slot);
    this.#readWords(text, 0, text.length);
    this.#end(text);
  }

  /** Yields where it can pause. */
  *readInSteps(text: string, slot = 0): Generator<void> {
    this.#begin(text, slot);
    for (let from = 0; from < text.length; ) {
      BREAK.lastIndex = from + STEP_CHARACTERS;
      const end = BREAK.exec(text)?.index ?? text.length;
      this.#readWords(text, from, end);
      from = end;
      yield;
    }
    this.#end(text);
  }

  /** Adds the one text that it has read into `tally` to the postings, and gives its terms their ids there. */
  handOver({ terms, counts }: Tally, postings: Postings, slot: number): void {
    for (let i = 0; i < this.entryCount; i++) {
      const entry = this.entries[i]!;
      const id = postings.intern(terms[entry >> 1]!);
      for (let left = Math.min(counts[entry >> 1]!, MAX_FREQUENCY); left > 0; left--) postings.add(id, slot);
      this.entries[i] = (id << 1) | (entry & 1);
    }
    if (this.label !== NONE) this.label = this.entries[0]! >> 1;
  }

  #begin(text: string, slot: number): void {
    this.language = this.#given ?? detectLanguage(text);
    this.#lexicon = LEXICONS[this.language.id]!;
    this.#impliedSubject = this.language.cues.subjects.size === 0 ? SUBJECT_WORD : 0;
    this.#slot = slot;
    this.entryCount = this.length = this.#lastCode = this.#selfOverOther = 0;
    this.traits = askingTraits(text);
    this.#roles = this.datesFrom = this.datesTo = 0;
  }

  #end(text: string): void {
    if (this.#roles & TIME_WORD) this.traits |= TELLS_TIME;
    if (this.#selfOverOther < 0) this.traits |= ADDRESSES;
    this.label = this.entryCount > 0 && startsWithLabel(text) ? this.entries[0]! >> 1 : NONE;
  }

  /** Finds what `splitWords` and `joinedWordsIn` find, with a quick way for short ASCII words. */
  #readWords(text: string, from: number, end: number): void {
    let joinedFrom = NONE;
    for (let at = from; at < end; at++) {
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
        this.#add(this.#lexicon.short(head, tail, text, start, at));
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
    this.#holdAll(this.#lexicon.other(text.slice(start, end)).parts);
  }

  #readOther(word: string): void {
    const { whole, parts } = this.#lexicon.other(word);
    for (const lexeme of whole) this.#add(lexeme);
    this.#holdAll(parts);
  }

  #readJoined(stretch: string): void {
    this.#holdAll(this.#lexicon.joined(stretch));
  }

  #holdAll(lexemes: Lexeme[]): void {
    for (const lexeme of lexemes) this.#hold(this.#codeOf(lexeme) >> ROLE_BITS);
  }

  /** A code is the term's entry above the word's roles. */
  #codeOf(lexeme: Lexeme): number {
    if (lexeme.reader !== this.#number) {
      const entry = (this.#postings.intern(lexeme.term) << 1) | Number(lexeme.isContent);
      lexeme.code = (entry << ROLE_BITS) | lexeme.roles;
      lexeme.reader = this.#number;
    }
    return lexeme.code;
  }

  #add(lexeme: Lexeme): void {
    const code = this.#codeOf(lexeme);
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
