import { hash } from "node:crypto";
import { ENGLISH, type Language, loadLanguage } from "./languages.js";
import { adjacentPairs, foldWord, isAscii, splitCharacters, splitScripts } from "./words.js";

/** A function word's term starts with this, so that no stem ("willing" gives "will") can meet it. */
const FUNCTION_MARK = " ";
/** A stem of one or two letters ends with this, so that a short word matches only itself. */
const SHORT_STEM_MARK = "-";
const LONGEST_WORD = 64;
/** Numbers and identifiers have no other forms. */
const UNSTEMMED = /[\d.@+#]/;
const ACCENTED_LATIN = /(?![a-z])\p{sc=Latin}/u;
/** Chinese particles and pronouns. They apply in every language, since no other script is affected. */
const HAN_FUNCTION_WORDS = [..."的了是在我你他她它们吗呢吧和也都"];

export function isFunctionTerm(term: string): boolean {
  return term.startsWith(FUNCTION_MARK);
}

/** Turns words into the terms that the index holds. */
export class Analyzer {
  /** Dates, time words and the form of a question are read in English only. */
  readonly isEnglish: boolean;
  /** Until then nothing may be analysed: await `load`. */
  isLoaded = false;
  readonly #name: string;
  #language!: Language;
  #functionWords!: Set<string>;
  #functionSpellings!: Set<string>;

  constructor(language = "english") {
    this.#name = language;
    this.isEnglish = language === "english";
    if (this.isEnglish) this.#use(ENGLISH);
  }

  async load(): Promise<void> {
    if (!this.isLoaded) this.#use(await loadLanguage(this.#name));
  }

  #use(language: Language): void {
    this.#language = language;
    this.#functionWords = new Set([...language.functionWords.map(foldWord), ...HAN_FUNCTION_WORDS]);
    this.#functionSpellings = new Set(language.functionWords);
    this.isLoaded = true;
  }

  /** Whether a word is a function word only once its accents are gone, as Swedish "hår" (hair) is "har" (has). */
  isLookalike(written: string): boolean {
    if (isAscii(written) || written.length > LONGEST_WORD || !this.#functionWords.has(foldWord(written)))
      return false;
    const spelling = written.normalize("NFKC").toLowerCase();
    return ACCENTED_LATIN.test(spelling) && !this.#functionSpellings.has(spelling);
  }

  /** The term of a folded word. */
  term(word: string): string {
    if (this.#functionWords.has(word)) return FUNCTION_MARK + word;
    if (word.length > LONGEST_WORD) return `#${hash("sha256", word, "base64url")}`;
    if (word.length <= 2 || UNSTEMMED.test(word)) return word;
    const stem = foldWord(this.#language.stem(word));
    return stem.length <= 2 ? stem + SHORT_STEM_MARK : stem;
  }

  /** The terms of a word as written. Unspaced scripts give each character and each pair, so that any word inside is found. */
  termsOf(word: string): string[] {
    return splitScripts(foldWord(word)).flatMap(({ text, unspaced }) => {
      if (!unspaced) return this.term(text);
      const characters = splitCharacters(text);
      return [...characters.map((character) => this.term(character)), ...adjacentPairs(characters)];
    });
  }
}
