import { type Analyzer, isFunctionTerm } from "../text/analyzer.js";
import { joinedWordsIn, partsOf, wholeOf } from "../text/identifiers.js";
import { rolesOf } from "../text/traits.js";
import { foldWord, splitScripts } from "../text/words.js";
import { detached } from "./dictionary.js";
import { UNKNOWN, WordTable } from "./word-table.js";

// Stemming a scope's words is most of the work of indexing a small one, and most of them are everyone's words.
// So the process remembers how it read each word, though not whose it was, and only for a while.

const MOST_WORDS = 30_000;
const LONGEST_REMEMBERED = 100;
const REMEMBERED_MS = 60_000;

/** One term of a word. */
export class Lexeme {
  readonly term: string;
  readonly isContent: boolean;
  /** The word's part in the traits of a text. */
  readonly roles: number;
  /** The number of the reader that met it last, and the code that it has in that reader's index. */
  reader = 0;
  code = 0;

  constructor(term: string, roles = 0) {
    this.term = term;
    this.isContent = !isFunctionTerm(term);
    this.roles = roles;
  }
}

/** A word's terms, and those of its parts, as "retry" and "count" are of "retryCount". */
export interface Lexemes {
  whole: Lexeme[];
  parts: Lexeme[];
}

/** How the words met so far in one language are read. */
export class Lexicon {
  readonly #language: Analyzer;
  readonly #table = new WordTable();
  readonly #short: Lexeme[] = [];
  readonly #other = new Map<string, Lexemes>();
  readonly #joined = new Map<string, Lexeme[]>();

  constructor(language: Analyzer) {
    this.#language = language;
  }

  get isFull(): boolean {
    return this.#short.length + this.#other.size + this.#joined.size >= MOST_WORDS;
  }

  /** A short ASCII word, packed as `WordTable` takes it, and where it stands in its text. */
  short(head: number, tail: number, text: string, start: number, end: number): Lexeme {
    const known = this.#table.get(head, tail);
    if (known !== UNKNOWN) return this.#short[known]!;
    const word = text.slice(start, end).toLowerCase();
    const lexeme = new Lexeme(this.#language.term(word), rolesOf(word, this.#language.cues));
    if (!this.isFull) this.#table.set(head, tail, this.#short.push(lexeme) - 1);
    return lexeme;
  }

  /** Any word, as written. */
  other(written: string): Lexemes {
    return this.#other.get(written) ?? this.#learn(this.#other, written, this.#readOther);
  }

  /** The wholes in a stretch of joined words, such as "a.b-c". */
  joined(stretch: string): Lexeme[] {
    return this.#joined.get(stretch) ?? this.#learn(this.#joined, stretch, this.#readJoined);
  }

  #learn<T>(known: Map<string, T>, written: string, read: (written: string) => T): T {
    if (written.length > LONGEST_REMEMBERED || this.isFull) return read(written);
    const own = detached(written);
    const reading = read(own);
    known.set(own, reading);
    return reading;
  }

  readonly #readOther = (written: string): Lexemes => {
    const roles = rolesOf(written.toLowerCase(), this.#language.cues);
    return {
      whole: this.#language.termsOf(written).map((term) => new Lexeme(term, roles)),
      parts: splitScripts(written).flatMap(({ text }) => partsOf(text).map(this.#plain)),
    };
  };

  readonly #readJoined = (stretch: string): Lexeme[] => joinedWordsIn(stretch).map(wholeOf).map(this.#plain);

  readonly #plain = (written: string): Lexeme => new Lexeme(this.#language.term(foldWord(written)));
}

/** By the id of a language. */
let lexicons: Lexicon[] = [];
let expiry: NodeJS.Timeout | undefined;

/** The process's own. Ask again for each text. */
export function lexiconOf(language: Analyzer): Lexicon {
  const known = lexicons[language.id];
  if (known && !known.isFull) return known;
  expiry ??= setTimeout(forgetWords, REMEMBERED_MS).unref();
  const fresh = new Lexicon(language);
  lexicons[language.id] = fresh;
  return fresh;
}

/** After an erasure, since a rare word can itself be personal. */
export function forgetWords(): void {
  lexicons = [];
  clearTimeout(expiry);
  expiry = undefined;
}
