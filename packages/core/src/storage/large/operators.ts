import { detectLanguage } from "../../recall/languages/detect.js";
import { type Analyzer, isFunctionTerm } from "../../recall/text/analyzer.js";
import { splitWords } from "../../recall/text/words.js";

/** A quoted phrase, the word "or", or a minus sign in front of a word. */
const OPERATOR = /"[^"]*"|\sor\s|(^|\s)-[\p{L}\p{N}"]/iu;
const CLAUSE = /(-?)(?:"([^"]*)"|([^\s"]+))/g;

interface Clause {
  text: string;
  terms: string;
  isExcluded: boolean;
}

export interface Operators {
  /** What is left to rank by. Empty if the question only excludes. */
  question: string;
  acceptsText(text: string): boolean;
}

/** Reads a question that has operators as a search box does: a text needs every clause on one side of an "or". */
export function operatorsOf(question: string, given: Analyzer | undefined): Operators | undefined {
  if (!OPERATOR.test(question)) return undefined;
  const language = given ?? detectLanguage(question);
  const termsOf = (text: string): string =>
    splitWords(text)
      .flatMap((word) => language.termsOf(word))
      .flatMap((term) => (isFunctionTerm(term) ? [] : ` ${term} `))
      .join("");
  const sides: Clause[][] = [[]];
  for (const [, minus, phrase, word] of question.matchAll(CLAUSE)) {
    const text = phrase ?? (word as string);
    if (word?.toLowerCase() === "or") sides.push([]);
    else if (termsOf(text) !== "")
      sides.at(-1)?.push({ text, terms: termsOf(text), isExcluded: minus !== "" });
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
      const held = termsOf(text);
      return alternatives.some((clauses) =>
        clauses.every(({ terms, isExcluded }) => held.includes(terms) !== isExcluded),
      );
    },
  };
}
