import { UNSPACED } from "./words.js";

const RUN = String.raw`[[\p{L}\p{M}\p{N}]--[${UNSPACED}]]+`;
/** Matches plain words too, since failing on a long one and trying again from each letter would be quadratic. */
const JOINED_RUNS = new RegExp(
  String.raw`${RUN}(?:[\-_.@]${RUN}){0,15}(?:(?<=\p{L})(?:\+\+|#)(?!\w))?`,
  "gv",
);
const JOINER = /[-_.@+#]/;
const LOOSE_JOINERS = /[-_]/g;
/** Without its hyphen, a range such as 10-15 would be another number. */
const SHORT_NUMBER = /^[\d.]{1,6}$/;
const VERSION_MARK = /^v(?=\d+\.\d)/i;

const HAS_PARTS = /\p{Ll}\p{Lu}|\p{Lu}{2}\p{Ll}{2}|^\p{L}+\d+$|^\d+\p{L}+$/u;
const CAMEL_HUMP = /(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;
const LETTERS_AND_NUMBER = /^(\p{L}+)(\d+)$|^(\d+)(\p{L}+)$/u;
const DIGIT = /\d/;
/** "A320" and "iPad" are one word each. */
const SHORTEST_WITH_PARTS = 5;
const LONGEST_WITH_PARTS = 64;
const SHORTEST_PART = 3;

/** Words held together by punctuation, as written: "2.4.1", "kim.lee@oak.example", "A-88412", "Wi-Fi", "C++". */
export function joinedWordsIn(text: string): string[] {
  return JOINER.test(text) ? (text.match(JOINED_RUNS) ?? []).filter((match) => JOINER.test(match)) : [];
}

/** One spelling for a joined word. Hyphens and underscores go, since writers leave them out at will. */
export function wholeOf(joined: string): string {
  const closed = joined.replace(VERSION_MARK, "").replace(LOOSE_JOINERS, "");
  return SHORT_NUMBER.test(closed) && joined.includes("-") ? joined : closed;
}

/** The words inside "parseInvoiceDate" or "INV20417". A hash or other jumble of letters and digits has none. */
export function partsOf(word: string): string[] {
  if (word.length < SHORTEST_WITH_PARTS || word.length > LONGEST_WITH_PARTS || !HAS_PARTS.test(word))
    return [];
  const runs = DIGIT.test(word) ? (LETTERS_AND_NUMBER.exec(word)?.slice(1) ?? []) : [word];
  return runs.flatMap((run) => run?.split(CAMEL_HUMP) ?? []).filter((part) => part.length >= SHORTEST_PART);
}
