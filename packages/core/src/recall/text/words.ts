const NON_ASCII = /[^\0-\x7f]/;
const ASCII_WORD = /[A-Za-z0-9]+/g;
const WORD = /[\p{L}\p{M}\p{N}]+/gu;
/** Greek too, because its capitals are written without them. */
const ACCENTS = /([\p{sc=Latin}\p{sc=Greek}])\p{M}+/gu;
/** Hebrew and Arabic vowel points, and the Arabic stretching stroke: writers use them or not at will. */
const VOWEL_POINTS = /[\u0591-\u05C7\u064B-\u0652\u0670]|\u0640/gu;
const VARIATION_SELECTORS = /\p{Variation_Selector}/gu;
/** Unicode normalisation is quadratic in the length of a run of marks. No writing needs more than 30. */
const EXCESS_MARKS = /([\p{M}\uFF9E\uFF9F]{30})[\p{M}\uFF9E\uFF9F]+/gu;
/** Latin letters whose accent is part of the code point. */
const STROKED: Record<string, string> = { ø: "o", ł: "l", đ: "d", ħ: "h", æ: "ae", œ: "oe", ß: "ss" };
const STROKED_LETTER = /[øłđħæœß]/g;

/** Scripts written without spaces, and Korean, whose words run into their particles. */
export const UNSPACED: string = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const UNSPACED_RUN = new RegExp(`([${UNSPACED}][${UNSPACED}\\p{M}]*)`, "u");
const CHARACTER = /\P{M}\p{M}*/gu;

export function isAscii(text: string): boolean {
  return !NON_ASCII.test(text);
}

/** Every run of letters, marks and digits, as written. */
export function splitWords(text: string): string[] {
  return text.match(isAscii(text) ? ASCII_WORD : WORD) ?? [];
}

/** Removes the differences of case, normal form, accents and vowel points. */
export function foldWord(word: string): string {
  if (isAscii(word)) return word.toLowerCase();
  return word
    .replace(VARIATION_SELECTORS, "")
    .replace(EXCESS_MARKS, "$1")
    .normalize("NFKD")
    .toUpperCase()
    .toLowerCase()
    .replace(ACCENTS, "$1")
    .replace(VOWEL_POINTS, "")
    .replace(STROKED_LETTER, (letter) => STROKED[letter] ?? letter)
    .normalize("NFC");
}

/** Splits a word where it enters or leaves a script that is written without spaces. */
export function splitScripts(word: string): { text: string; unspaced: boolean }[] {
  if (isAscii(word)) return word === "" ? [] : [{ text: word, unspaced: false }];
  return word
    .split(UNSPACED_RUN)
    .map((text, i) => ({ text, unspaced: i % 2 === 1 }))
    .filter(({ text }) => text !== "");
}

/** The letters of a run, each with its marks. */
export function splitCharacters(run: string): string[] {
  return run.match(CHARACTER) ?? [run];
}

export function adjacentPairs(characters: string[]): string[] {
  return characters.slice(1).map((character, i) => characters[i] + character);
}
