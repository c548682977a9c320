import { IRREGULAR_FORMS, TIME_WORDS } from "./english.js";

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

/** Bits for the part that one English word plays in those traits. */
export const TIME_WORD = 1;
export const SUBJECT_WORD = 2;
export const PAST_WORD = 4;
export const SELF_WORD = 8;
export const OTHER_WORD = 16;
export const ROLE_BITS = 5;

const WORD_ROLES = new Map<string, number>([
  ...[...TIME_WORDS].map((word) => [word, TIME_WORD] as const),
  ...[...IRREGULAR_FORMS.keys(), "just", "ve", "had", "was", "were"].map(
    (word) => [word, PAST_WORD] as const,
  ),
  ["recently", TIME_WORD | PAST_WORD],
  ["i", SUBJECT_WORD | SELF_WORD],
  ["we", SUBJECT_WORD | SELF_WORD],
  ["me", SELF_WORD],
  ["my", SELF_WORD],
  ["our", SELF_WORD],
  ["you", OTHER_WORD],
  ["your", OTHER_WORD],
]);

/** Takes a word in lower case. */
export function rolesOf(word: string): number {
  return WORD_ROLES.get(word) ?? (word.endsWith("ed") && !word.endsWith("eed") ? PAST_WORD : 0);
}

/** A capital inside a sentence. One after a comma or an opening word usually just addresses somebody. */
const NAME = /(?<= [a-z]+ ["“]?)[A-Z][a-z]/y;
const LOWER_A = 97;
const LABEL = /^\p{L}[\p{L}\p{M}.'’-]{0,30}(?: \p{Lu}[\p{L}\p{M}.'’-]{0,30}){0,2}:\s/u;
const LONGEST_LABEL = 96;

export function askingTraits(text: string): number {
  if (!text.includes("?") && !text.includes("？")) return 0;
  const last = text.trimEnd().at(-1);
  return last === "?" || last === "？" ? ASKS | ENDS_ASKING : ASKS;
}

/** Takes a row's attributes as JSON. */
export function roleTraits(attributes: string | undefined): number {
  if (!attributes?.includes('"role"')) return 0;
  const { role } = JSON.parse(attributes) as { role?: unknown };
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

export function isNameAt(text: string, position: number): boolean {
  // Most capitals start a sentence, and are told by the character before the space.
  if (position < 3 || (text[position - 1] === " " && text.charCodeAt(position - 2) < LOWER_A)) return false;
  NAME.lastIndex = position;
  return NAME.test(text);
}

/** Whether the text starts as a line of a transcript does: "Ada: ...". */
export function startsWithLabel(text: string): boolean {
  const colon = text.indexOf(":");
  return colon > 0 && colon < LONGEST_LABEL && LABEL.test(text);
}
