import { stopwords } from "@orama/stopwords/english";

const FUNCTION_WORDS = new Set([...stopwords, "a", "s", "t"]);

const HAN_RUN = /\p{sc=Han}{2,}/gu;

/** Chinese as overlapping pairs of characters, the usual way to search it with a tokenizer that splits at spaces. */
export function withHanPairs(text: string): string {
  return text.replace(
    HAN_RUN,
    (run) =>
      ` ${[...run]
        .map((character, i, all) => character + (all[i + 1] ?? ""))
        .slice(0, -1)
        .join(" ")} `,
  );
}

export function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[a-z0-9]+|[\u4e00-\u9fff]+/g) ?? [];
}

/** A question's words without the function words that casemem drops too. */
export function keywordsOf(question: string): string[] {
  const words = [...new Set(wordsOf(question))];
  const keywords = words.filter((word) => !FUNCTION_WORDS.has(word));
  return keywords.length > 0 ? keywords : words;
}
