import type { DateWords } from "../languages/rules.js";

/** The dates that a text names, in English for the date library, and what is left of the text. */
export interface DatePhrases {
  phrases: string[];
  rest: string;
}

const MOST_PHRASES = 4;
const WORD = /[a-z]+/g;

/** The text is in lower case, so capitals mark what has been translated. */
const RUN = /[A-Z\d][A-Z\d ,/-]{0,60}/g;
export const NAMES_A_DATE: RegExp =
  /DAY|NIGHT|MORROW|WEEK|MONTH|YEAR|JAN|FEB|MAR|APR|MAY|JU[NL]|AUG|SEP|OCT|NOV|DEC|\d\/\d|\b(?:19|20)\d\d\b/;

/**
 * Finds the runs of date words in a folded text. The library has parsers for other languages, but they miss "im Mai"
 * and "hace tres días", and take "so" and "mer" for weekdays. So a table translates, and its English parser reads.
 */
export function datePhrasesIn(folded: string, { idioms, glossary }: DateWords): DatePhrases {
  let text = folded;
  for (const [pattern, english] of idioms) text = text.replace(pattern, english);
  text = text.replace(WORD, (word) => glossary.get(word) ?? word);
  const phrases: string[] = [];
  const rest = text.replace(RUN, (run) => {
    if (phrases.length === MOST_PHRASES || !NAMES_A_DATE.test(run)) return run;
    phrases.push(run.trim());
    return " ";
  });
  return { phrases, rest };
}
