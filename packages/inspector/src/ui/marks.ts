const UNSPACED = String.raw`[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}]`;
/** In a script without spaces, each character stands for a word. */
const WORD = new RegExp(String.raw`(${UNSPACED}|(?:(?!${UNSPACED})[\p{L}\p{M}\p{N}])+)`, "gu");
const SHORTEST_STEM = 3;
/** What English adds to a stem. */
const ENDING = /(?:ies|ied|ing|ed|es|ly|[sey])$/;

const folded = (word: string): string => word.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function stemOf(word: string): string {
  const stem = word.replace(ENDING, "").replace(/(\p{L})\1$/u, "$1");
  return stem.length < SHORTEST_STEM ? word : stem;
}

export type Span = [start: number, end: number];

/**
 * Where the text has one of the words, or a plain form of one. It only guides the eye: the ranker also joins forms and
 * spellings that this does not.
 */
export function spansOfWords(text: string, words: readonly string[]): Span[] {
  const stems = new Set(words.flatMap((word) => word.match(WORD) ?? []).map((word) => stemOf(folded(word))));
  if (stems.size === 0) return [];
  return [...text.matchAll(WORD)]
    .filter(([word]) => stems.has(stemOf(folded(word))))
    .map(({ 0: word, index }) => [index, index + word.length]);
}
