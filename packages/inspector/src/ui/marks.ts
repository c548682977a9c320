const UNSPACED = String.raw`[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}]`;
/** In a script without spaces, each character stands for a word. */
const WORD = new RegExp(String.raw`(${UNSPACED}|(?:(?!${UNSPACED})[\p{L}\p{M}\p{N}])+)`, "u");
const SHORTEST_STEM = 3;
/** What English adds to a stem. */
const ENDING = /(?:ies|ied|ing|ed|es|ly|[sey])$/;

const folded = (word: string): string => word.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function stemOf(word: string): string {
  const stem = word.replace(ENDING, "").replace(/(\p{L})\1$/u, "$1");
  return stem.length < SHORTEST_STEM ? word : stem;
}

/**
 * The text in pieces, of which every second is one of the words or a plain form of one. It only guides the eye:
 * the ranker also joins forms and spellings that this does not.
 */
export function splitAtWords(text: string, words: readonly string[]): string[] {
  const stems = new Set(words.flatMap((word) => word.split(WORD)).map((word) => stemOf(folded(word))));
  const pieces = [""];
  for (const [at, piece] of text.split(WORD).entries()) {
    if (at % 2 === 1 && stems.has(stemOf(folded(piece)))) pieces.push(piece, "");
    else pieces[pieces.length - 1] += piece;
  }
  return pieces;
}
