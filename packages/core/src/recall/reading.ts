import { loadParserFor } from "./dates/meaning.js";
import { readTime } from "./dates/question.js";
import { detectLanguage } from "./languages/detect.js";
import { analyzerNamed } from "./languages/index.js";
import { questionTerms } from "./question.js";
import { foldWord, splitWords } from "./text/words.js";

/** What the ranker makes of a question before it looks at any memory. */
export interface QuestionReading {
  /** Folded, as `matchedTerms` gives them. */
  searched: string[];
  /** The function words that were set aside. */
  ignored: string[];
  /** Latest first. A date without a year names one in each year. */
  periods: { from: Date; to: Date }[];
  lastTime: boolean;
}

export async function readQuestion(
  question: string,
  { language, asOf = new Date(), timeZone }: { language?: string; asOf?: Date; timeZone?: string },
): Promise<QuestionReading> {
  await loadParserFor(question);
  const analyzer = language === undefined ? detectLanguage(question) : analyzerNamed(language);
  const terms = questionTerms(question, analyzer, false);
  const searched = new Set(terms.map(({ term }) => term));
  const { periods, isLastTime } = readTime(foldWord(question), +asOf, analyzer.cues, timeZone);
  const ignored = splitWords(question)
    .map(foldWord)
    .filter((word) => !analyzer.termsOf(word).some((term) => searched.has(term)));
  return {
    searched: [...new Set(terms.map(({ word }) => word))],
    ignored: [...new Set(ignored)],
    periods: periods.map(({ from, to }) => ({ from: new Date(from), to: new Date(to) })).reverse(),
    lastTime: isLastTime,
  };
}
