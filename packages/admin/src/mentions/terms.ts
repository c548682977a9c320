export const MARKER = "[redacted]";

/** Scripts that put no space between words, or between a name and its particle: each character is a token. */
const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー]`;
// A point between digits is part of the number. So is a comma, unless what follows is too long for a group.
// A soft hyphen is part of its word.
const TOKEN = new RegExp(
  String.raw`\[redacted\]|(${UNSPACED}\p{M}*)|(?:[[\p{L}\p{N}\p{M}]--${UNSPACED}]|(?<=\p{L})\xad|(?<=\d)(?:\.(?=\d)|,(?=\d{1,3}(?!\d))))+`,
  "gv",
);
/** Latin, Greek and Cyrillic accents, and the vowel points of Hebrew and Arabic. Other scripts' marks are letters. */
const ACCENTS = /[\u0300-\u036f]|[\u0591-\u05c7]|[\u064b-\u065f]/g;
/** Soft hyphens, joiners, marks of direction and the like, which pasted text carries unseen. */
const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;
const PLAIN: Record<string, string> = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ" };
const JOINS_WORDS = /^(?:\s+|[\p{Pd}_.'’])$/u;
const GROUPS_DIGITS = /^[\s\p{Pd}./()]{0,3}$/u;
/** With this many digits it is a telephone or account number, which people group as they like. */
const LONG_NUMBER = 7;

export interface Token {
  start: number;
  end: number;
  folded: string;
  /** Its letters and digits, counted. */
  length: number;
  isUnspaced: boolean;
}

export function fold(text: string): string {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(ACCENTS, "")
    .replace(INVISIBLE, "")
    .replace(/[ßæœøłđıς]/g, (letter) => PLAIN[letter] as string);
}

export const lettersOf = (folded: string): string => folded.replace(/[^\p{L}\p{N}\p{M}]+/gu, "");

export function tokensOf(text: string): Token[] {
  const tokens: Token[] = [];
  for (const { 0: token, 1: unspaced, index: start } of text.matchAll(TOKEN)) {
    const folded = fold(token);
    const { length } = lettersOf(folded);
    if (token !== MARKER && length > 0)
      tokens.push({ start, end: start + token.length, folded, length, isUnspaced: unspaced !== undefined });
  }
  return tokens;
}

/**
 * What two spellings of a run of tokens have in common. Ledgers hold hashes of it, so what it gives for a term may
 * never change.
 */
export function formOf(text: string, tokens: Token[]): string {
  const gaps = tokens
    .slice(1)
    .map((token, i) => text.slice((tokens[i] as Token).end, token.start))
    .map((gap) => gap && (gap.replace(INVISIBLE, "") || " "));
  const joined = (between: (gap: string, before: Token, after: Token) => string): string =>
    tokens
      .map(
        (token, i) =>
          (i === 0 ? "" : between(gaps[i - 1] as string, tokens[i - 1] as Token, token)) + token.folded,
      )
      .join("");
  // In an email address, every character counts.
  if (gaps.includes("@")) return joined((gap) => gap);
  const letters = lettersOf(joined(() => ""));
  const isAmount = tokens.length === 1 && /^\d+[.,]\d{1,2}$/.test((tokens[0] as Token).folded);
  if (
    letters.replace(/\D/g, "").length >= LONG_NUMBER &&
    !isAmount &&
    gaps.every((gap) => GROUPS_DIGITS.test(gap))
  )
    return letters;
  return joined((gap, before, after) => {
    const followsInitial = before.length <= 2 && /^\.\s+$/.test(gap);
    if (!JOINS_WORDS.test(gap) && !followsInitial) return gap.replace(/\s+/g, "");
    return before.isUnspaced && after.isUnspaced ? "" : " ";
  });
}

/** A name, an email address or a number to look for. */
export interface Term {
  form: string;
  length: number;
}

/** `undefined` if the text has no letter or digit. */
export function termOf(text: string): Term | undefined {
  const tokens = tokensOf(text);
  if (tokens.length === 0) return undefined;
  return { form: formOf(text, tokens), length: tokens.reduce((sum, { length }) => sum + length, 0) };
}
