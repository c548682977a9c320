import { isAscii, UNSPACED } from "./words.js";

/** Matches plain words too, since failing on a long one and trying again from each letter would be quadratic. */
function joinedRuns(character: string, letter: string, flags: string): RegExp {
  const closing = String.raw`(?<=${letter})(?:\+\+|#)(?!\w)`;
  return new RegExp(String.raw`${character}+(?:[\-_.@]${character}+){0,15}(?:${closing})?`, flags);
}

const JOINED_RUNS = joinedRuns(String.raw`[[\p{L}\p{M}\p{N}]--[${UNSPACED}]]`, String.raw`\p{L}`, "gv");
const JOINED_ASCII_RUNS = joinedRuns("[A-Za-z0-9]", "[A-Za-z]", "g");
const JOINER = /[-_.@+#]/;
const LOOSE_JOINERS = /[-_]/g;
/** Without its hyphen, a range such as 10-15 would be another number. */
const SHORT_NUMBER = /^[\d.]{1,6}$/;
const VERSION_MARK = /^v(?=\d+\.\d)/i;

const CAMEL_HUMP = /(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;
const LETTERS_AND_NUMBER = /^\p{L}+\d+$|^\d+\p{L}+$/u;
const DIGIT = /\d/;
const NUMBER = /\d{3,}/;
/** A quick test that most words fail. */
const MAY_HAVE_PARTS = /.[A-Z]|\d{3}|[^ -~]/;
/** "A320" and "iPad" are one word each. */
export const SHORTEST_WITH_PARTS = 5;
const LONGEST_WITH_PARTS = 64;
const SHORTEST_PART = 3;

/** Words held together by punctuation, as written: "2.4.1", "kim.lee@oak.example", "A-88412", "Wi-Fi", "C++". */
export function joinedWordsIn(text: string): string[] {
  if (!JOINER.test(text)) return [];
  return text.match(isAscii(text) ? JOINED_ASCII_RUNS : JOINED_RUNS)?.filter((run) => JOINER.test(run)) ?? [];
}

/** One spelling for a joined word. Hyphens and underscores go, since writers leave them out at will. */
export function wholeOf(joined: string): string {
  const closed = joined.replace(VERSION_MARK, "").replace(LOOSE_JOINERS, "");
  return SHORT_NUMBER.test(closed) && joined.includes("-") ? joined : closed;
}

/**
 * The words inside "parseInvoiceDate", or the number of "INV20417", whose letters are those of every other invoice.
 * A hash or other jumble of letters and digits has none.
 */
export function partsOf(word: string): string[] {
  if (word.length < SHORTEST_WITH_PARTS || word.length > LONGEST_WITH_PARTS || !MAY_HAVE_PARTS.test(word))
    return [];
  if (!DIGIT.test(word))
    return word.split(CAMEL_HUMP).filter((part) => part.length >= SHORTEST_PART && part !== word);
  const number = NUMBER.exec(word)?.[0];
  return number !== undefined && LETTERS_AND_NUMBER.test(word) ? [number] : [];
}
