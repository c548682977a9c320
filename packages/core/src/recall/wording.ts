import { commonest, detectLanguage } from "./languages/detect.js";
import { ANALYZERS, analyzerNamed } from "./languages/index.js";
import { type QuestionTerm, questionTerms } from "./question.js";
import {
  continues,
  LONGEST_REMARK,
  LONGEST_STATEMENT,
  lastingWeight,
  type Note,
  readNote,
  readReply,
  readStatement,
  type Statement,
  saysNothing,
  TELLS,
} from "./statements/marks.js";
import { spotTerms } from "./term-spotter.js";
import { type Analyzer, isFunctionTerm } from "./text/analyzer.js";
import { joinedWordsIn, partsOf, wholeOf } from "./text/identifiers.js";
import { foldWord, splitWords } from "./text/words.js";

/**
 * Reads a question, and the texts that may answer it, in the same terms. It remembers the words that it has read,
 * so make one for each question and then let it go.
 */
export class Wording {
  /** The question's content terms, each with its weight: 1 for most, and less for a filler or a part of a word. */
  readonly terms: ReadonlyMap<string, number>;
  readonly asksForAssistantsWords: boolean;
  readonly asksForLastTime: boolean;
  readonly #language: Analyzer;
  readonly #isGiven: boolean;
  readonly #asked: QuestionTerm[];
  readonly #known = new Map<string, { folded: string; terms: string[] }>();

  /** A `language` wins. Without one, a question that says too little is read as most of `among` are. */
  constructor(
    question: string,
    { language, among = [] }: { language?: string; among?: Iterable<string> } = {},
  ) {
    this.#isGiven = language !== undefined;
    this.#language =
      language === undefined ? detectLanguage(question, languageOfMost(among)) : analyzerNamed(language);
    const asked = questionTerms(question, this.#language, false).filter(({ term }) => !isFunctionTerm(term));
    this.#asked = asked;
    this.terms = new Map(asked.map(({ term, weight }) => [term, weight]));
    const folded = foldWord(question);
    this.asksForAssistantsWords = this.#language.cues.assistantsWords.test(folded);
    this.asksForLastTime = this.#language.cues.lastTime.test(folded);
  }

  /**
   * A text's content terms, with repeats. Its own language says which are function words. The question's gives the
   * stems, so that a word is the same term in every text.
   */
  termsOf(text: string): string[] {
    const own = this.#languageOf(text);
    const found: string[] = [];
    for (const word of [...splitWords(text), ...joinedWordsIn(text).map(wholeOf)]) {
      const { folded, terms } = this.#known.get(word) ?? this.#learn(word);
      if (!own.isFunctionWord(folded)) for (const term of terms) found.push(term);
    }
    return found;
  }

  /** For each text: how often it holds each of the question's terms. */
  countsIn(texts: string[]): (Map<string, number> | undefined)[] {
    return spotTerms(this.#asked, texts);
  }

  /** Whether a text names something to search for. */
  hasSubject(text: string): boolean {
    const own = this.#languageOf(text);
    return splitWords(text)
      .map(foldWord)
      .some((word) => !own.isFunctionWord(word) && !own.cues.fillers.has(word) && !saysNothing(word));
  }

  /** Whether a message asks something, with a question mark or without. */
  asks(text: string): boolean {
    return /[?？؟]/.test(text) || !(this.readStatement(text).marks & TELLS);
  }

  /** Gives the marks that the index keeps for a user's message. */
  readStatement(text: string): Statement {
    return readStatement(text, this.#languageOf(text));
  }

  /** Whether a message is of a piece with the reply before it. The reply's end and the message's start tell. */
  continues(reply: string, message: string): boolean {
    if (message.length > LONGEST_REMARK) return false;
    const { marks } = this.readStatement(message.slice(0, LONGEST_STATEMENT));
    return continues(readReply(reply.slice(-5), this.#language), marks);
  }

  /** Above 0 for a user's message, or a note, that belongs in a profile. */
  lastingWeightOf(said: string | Note): number {
    const { marks, wordiness } =
      typeof said === "string" ? this.readStatement(said) : readNote(said, this.#languageOf(said.text));
    return Math.max(-1, lastingWeight(marks, wordiness));
  }

  #learn(word: string): { folded: string; terms: string[] } {
    const terms = [word, ...partsOf(word)].flatMap((part) => this.#language.termsOf(part));
    const known = { folded: foldWord(word), terms: terms.filter((term) => !isFunctionTerm(term)) };
    this.#known.set(word, known);
    return known;
  }

  /** A text that says too little to tell is in the question's. */
  #languageOf(text: string): Analyzer {
    return this.#isGiven ? this.#language : detectLanguage(text, this.#language);
  }
}

function languageOfMost(texts: Iterable<string>): Analyzer {
  const counts = ANALYZERS.map(() => 0);
  for (const text of texts) counts[detectLanguage(text).id]!++;
  return commonest(counts);
}
