import { NAMES_A_DATE } from "../dates/phrases.js";
import type { Cues } from "../languages/rules.js";
import { foldWord, isAscii } from "./words.js";

/** Bits for what a text is like, apart from its terms. */
export const ASKS = 1;
export const ENDS_ASKING = 2;
export const TELLS_TIME = 4;
export const HOLDS_NAME = 8;
/** Has "I" or "we" before a verb in the past. */
export const REPORTS = 16;
/** Says "you" more often than "I". */
export const ADDRESSES = 32;
/** From `attributes.role`. */
export const BY_USER = 64;
export const BY_ASSISTANT = 128;
export const ROLES: number = BY_USER | BY_ASSISTANT;
export const TRAIT_COMBINATIONS = 256;

/** Bits for the part that one word plays in those traits. */
export const TIME_WORD = 1;
export const SUBJECT_WORD = 2;
export const PAST_WORD = 4;
export const SELF_WORD = 8;
export const OTHER_WORD = 16;
export const DATE_WORD = 32;
export const ROLE_BITS = 6;

/** Whether a folded word may be the heart of a date. In a script without spaces, any of its letters may. */
function namesDate(word: string, { dates, timeWords }: Cues): boolean {
  if (NAMES_A_DATE.test(dates.glossary.get(word) ?? "")) return true;
  return !isAscii(word) && [...word].some((letter) => timeWords.has(letter));
}

/** Takes a word in lower case. */
export function rolesOf(lowered: string, cues: Cues): number {
  const word = foldWord(lowered);
  return (
    (cues.timeWords.has(word) ? TIME_WORD : 0) |
    (namesDate(word, cues) ? DATE_WORD : 0) |
    (cues.subjects.has(word) ? SUBJECT_WORD : 0) |
    (cues.pastWord.test(lowered) ? PAST_WORD : 0) |
    (cues.self.has(word) ? SELF_WORD : 0) |
    (cues.listener.has(word) ? OTHER_WORD : 0)
  );
}

const LOWER_A = 97;
const LABEL = /^\p{L}[\p{L}\p{M}.'’-]{0,30}(?: \p{Lu}[\p{L}\p{M}.'’-]{0,30}){0,2}:\s/u;
const LONGEST_LABEL = 96;

export function askingTraits(text: string): number {
  if (!text.includes("?") && !text.includes("？")) return 0;
  const last = text.trimEnd().at(-1);
  return last === "?" || last === "？" ? ASKS | ENDS_ASKING : ASKS;
}

/** How the attributes of most messages start. It spares parsing them. */
const OPENS_WITH_ROLE = /^\{(?:"\w+":"\w*",){0,3}"role":"(\w+)"/;

/** Takes a row's attributes as JSON. */
export function roleTraits(attributes: string | undefined): number {
  if (!attributes?.includes('"role"')) return 0;
  const role = OPENS_WITH_ROLE.exec(attributes)?.[1] ?? (JSON.parse(attributes) as { role?: unknown }).role;
  return role === "user" ? BY_USER : role === "assistant" ? BY_ASSISTANT : 0;
}

/**
 * 1 if a memory answers the one before it, by the traits of both, or else 0. An assistant answers whatever a user says.
 * It has no branch, since ranking asks for every memory that holds a term.
 */
export function replyBit(before: number, after: number): number {
  const toUser = Number((before & BY_USER) !== 0) & Number((after & BY_ASSISTANT) !== 0);
  return toUser | (Number((before & ASKS) !== 0) & Number((before & after & ROLES) === 0));
}

export function isNameAt(text: string, position: number, { name }: Cues): boolean {
  // Most capitals start a sentence, and are told by the character before the space.
  if (position < 3 || (text[position - 1] === " " && text.charCodeAt(position - 2) < LOWER_A)) return false;
  name.lastIndex = position;
  return name.test(text);
}

/** Whether the text starts as a line of a transcript does: "Ada: ...". */
export function startsWithLabel(text: string): boolean {
  const colon = text.indexOf(":");
  return colon > 0 && colon < LONGEST_LABEL && LABEL.test(text);
}
