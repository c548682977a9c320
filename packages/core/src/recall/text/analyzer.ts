import { hash } from "node:crypto";
import { HAN_FUNCTION_WORDS } from "../languages/chinese.js";
import { type Cues, NO_CUES, type Rules } from "../languages/rules.js";
import { remembering } from "./remembering.js";
import { adjacentPairs, foldWord, isAscii, splitCharacters, splitScripts } from "./words.js";

/** A function word's term starts with this, so that no stem ("willing" gives "will") can meet it. */
const FUNCTION_MARK = " ";
/** A stem of one or two letters ends with this, so that a short word matches only itself. */
const SHORT_STEM_MARK = "-";
const LONGEST_WORD = 64;
/** Numbers and identifiers have no other forms. */
const UNSTEMMED = /[\d.@+#]/;
const ACCENTED_LATIN = /(?![a-z])\p{sc=Latin}/u;

export function isFunctionTerm(term: string): boolean {
  return term.startsWith(FUNCTION_MARK);
}

/** Turns the words of one language into the terms that the index holds. */
export class Analyzer {
  /** Its place in `ANALYZERS`. */
  readonly id: number;
  readonly name: string;
  readonly rules: Rules;
  readonly cues: Cues;
  readonly #functionWords: Set<string>;

  constructor(id: number, name: string, rules: Rules) {
    this.id = id;
    this.name = name;
    this.rules = rules;
    this.cues = rules.cues ?? NO_CUES;
    this.#functionWords = new Set([...rules.functionWords.map(foldWord), ...HAN_FUNCTION_WORDS]);
  }

  /** Takes a folded word. */
  isFunctionWord(word: string): boolean {
    return this.#functionWords.has(word);
  }

  /** Whether a word is a function word only once its accents are gone, as Swedish "hår" (hair) is "har" (has). */
  isLookalike(written: string): boolean {
    if (isAscii(written) || written.length > LONGEST_WORD || !this.#functionWords.has(foldWord(written)))
      return false;
    const spelling = written.normalize("NFKC").toLowerCase();
    return ACCENTED_LATIN.test(spelling) && !this.rules.functionWords.includes(spelling);
  }

  /** The term of a folded word. */
  term(word: string): string {
    return this.#functionWords.has(word) ? FUNCTION_MARK + word : this.stem(word);
  }

  /** The term that a folded word has if it is no function word. */
  stem(word: string): string {
    if (word.length > LONGEST_WORD) return `#${hash("sha256", word, "base64url")}`;
    if (word.length <= 2 || UNSTEMMED.test(word)) return word;
    return this.#stemmed(word);
  }

  readonly #stemmed = remembering((word) => {
    const stem = foldWord(this.rules.stem(word));
    return stem.length <= 2 ? stem + SHORT_STEM_MARK : stem;
  });

  /** The terms of a word as written. Unspaced scripts give each character and each pair, so that any word inside is found. */
  termsOf(word: string): string[] {
    return splitScripts(foldWord(word)).flatMap(({ text, unspaced }) => {
      if (!unspaced) return this.term(text);
      const characters = splitCharacters(text);
      return [...characters.map((character) => this.term(character)), ...adjacentPairs(characters)];
    });
  }
}
