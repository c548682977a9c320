import { stopwords } from "@orama/stopwords/english";

const FUNCTION_WORDS = new Set([...stopwords, "a", "s", "t"]);

export function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[a-z0-9]+/g) ?? [];
}

/** A question's words without the function words that casemem drops too. */
export function keywordsOf(question: string): string[] {
  const words = [...new Set(wordsOf(question))];
  const keywords = words.filter((word) => !FUNCTION_WORDS.has(word));
  return keywords.length > 0 ? keywords : words;
}
