import { ANALYZERS } from "../languages/index.js";
import { type Analyzer, isFunctionTerm } from "../text/analyzer.js";
import { joinedWordsIn, partsOf, wholeOf } from "../text/identifiers.js";
import { forgetLater, MOST_REMEMBERED, remembering } from "../text/remembering.js";
import { rolesOf } from "../text/traits.js";
import { foldWord, splitScripts } from "../text/words.js";
import { UNKNOWN, WordTable } from "./word-table.js";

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
interface Lexemes {
  whole: Lexeme[];
  parts: Lexeme[];
}

/** How the words of one language are read. Every index of the process shares it. */
export class Lexicon {
  readonly #language: Analyzer;
  #table = new WordTable();
  #short: Lexeme[] = [];

  constructor(language: Analyzer) {
    this.#language = language;
  }

  /** A short ASCII word, packed as `WordTable` takes it, and where it stands in its text. */
  short(head: number, tail: number, text: string, start: number, end: number): Lexeme {
    const known = this.#table.get(head, tail);
    if (known !== UNKNOWN) return this.#short[known]!;
    if (this.#short.length === MOST_REMEMBERED) this.clear();
    if (this.#short.length === 0) forgetLater(this);
    const word = text.slice(start, end).toLowerCase();
    const lexeme = new Lexeme(this.#language.term(word), rolesOf(word, this.#language.cues));
    this.#table.set(head, tail, this.#short.push(lexeme) - 1);
    return lexeme;
  }

  /** Any word, as written. */
  readonly other: (written: string) => Lexemes = remembering((written) => {
    const roles = rolesOf(written.toLowerCase(), this.#language.cues);
    return {
      whole: this.#language.termsOf(written).map((term) => new Lexeme(term, roles)),
      parts: splitScripts(written).flatMap(({ text }) => partsOf(text).map((part) => this.#plain(part))),
    };
  });

  /** The wholes in a stretch of joined words, such as "a.b-c". */
  readonly joined: (stretch: string) => Lexeme[] = remembering((stretch) =>
    joinedWordsIn(stretch).map((joined) => this.#plain(wholeOf(joined))),
  );

  clear(): void {
    this.#table = new WordTable();
    this.#short = [];
  }

  #plain(written: string): Lexeme {
    return new Lexeme(this.#language.term(foldWord(written)));
  }
}

/** By the id of a language. */
export const LEXICONS: readonly Lexicon[] = ANALYZERS.map((language) => new Lexicon(language));
