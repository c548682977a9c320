import { detectLanguage } from "../../recall/languages/detect.js";
import { type Analyzer, isFunctionTerm } from "../../recall/text/analyzer.js";
import { joinedWordsIn, partsOf, wholeOf } from "../../recall/text/identifiers.js";
import { foldWord, splitCharacters, splitScripts, splitWords } from "../../recall/text/words.js";

/** A quoted phrase, the word "or", or a minus sign in front of a word. */
const OPERATOR = /"[^"]*"|\sor\s|(^|\s)-[\p{L}\p{N}"]/iu;
const CLAUSE = /(-?)(?:"([^"]*)"|([^\s"]+))/g;
const ACRONYM = /^\p{Lu}{2,}$/u;

interface Clause {
  text: string;
  /** Its terms in each language that it has been read in. */
  sequences: Map<Analyzer, string>;
  isExcluded: boolean;
}

export interface Operators {
  /** What is left to rank by. Empty if the question only excludes. */
  question: string;
  acceptsText(text: string): boolean;
}

/** A text's terms in their order. A script without spaces gives one for each character, so a word is found in a run. */
function termsOf(text: string, language: Analyzer): string[] {
  return splitWords(text)
    .flatMap((word) => splitScripts(foldWord(word)))
    .flatMap(({ text, unspaced }) => (unspaced ? splitCharacters(text) : text))
    .map((word) => language.term(word));
}

/** One such string is part of another only if its terms follow each other there. */
const inSequence = (terms: string[]): string => `\0${terms.join("\0")}\0`;

/** Tells whether a text holds a clause. A word may also be an identifier of the text, or a part of one. */
function holdingIn(text: string, language: Analyzer): (clause: Clause) => boolean {
  const identifiers = [...joinedWordsIn(text).map(wholeOf), ...splitWords(text).flatMap(partsOf)];
  const held = [text, ...identifiers].map((each) => inSequence(termsOf(each, language))).join("");
  return ({ text, sequences }) => {
    if (!sequences.has(language)) sequences.set(language, inSequence(termsOf(text, language)));
    return held.includes(sequences.get(language) as string);
  };
}

/** Reads a question that has operators as a search box does: a text needs every clause on one side of an "or". */
export function operatorsOf(question: string, given: Analyzer | undefined): Operators | undefined {
  if (!OPERATOR.test(question)) return undefined;
  const language = given ?? detectLanguage(question);
  const hasAcronyms = question !== question.toUpperCase();
  const sides: Clause[][] = [[]];
  for (const [, minus, phrase, word] of question.matchAll(CLAUSE)) {
    const text = phrase ?? (word as string);
    if (word?.toLowerCase() === "or") sides.push([]);
    else if ((hasAcronyms && ACRONYM.test(text)) || !termsOf(text, language).every(isFunctionTerm))
      sides.at(-1)?.push({ text, sequences: new Map(), isExcluded: minus !== "" });
  }
  const alternatives = sides.filter((clauses) => clauses.length > 0);
  if (alternatives.length === 0) return undefined;
  const sought = alternatives.map((clauses) => clauses.filter(({ isExcluded }) => !isExcluded));
  return {
    question: sought.some(({ length }) => length === 0)
      ? ""
      : sought
          .flat()
          .map(({ text }) => text)
          .join(" "),
    acceptsText(text) {
      // Either may be too short to tell its language.
      const readings = [...new Set([language, given ?? detectLanguage(text)])].map((each) =>
        holdingIn(text, each),
      );
      return alternatives.some((clauses) =>
        clauses.every((clause) => readings.some((holds) => holds(clause)) !== clause.isExcluded),
      );
    },
  };
}
