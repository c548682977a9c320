import type { JsonValue, MemoryInput } from "@casemem/core";

export const MARKER = "[redacted]";

export type Wording = Pick<MemoryInput, "text" | "attributes">;

/** Scripts that put no space between words, or between a name and its particle: each character is a token. */
const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー]`;
// A point between digits is part of the number. So is a comma, unless what follows is too long for a group.
const TOKEN = new RegExp(
  String.raw`\[redacted\]|(${UNSPACED}\p{M}*)|(?:[[\p{L}\p{N}\p{M}]--${UNSPACED}]|(?<=\d)(?:\.(?=\d)|,(?=\d{1,3}(?!\d))))+`,
  "gv",
);
/** Latin, Greek and Cyrillic accents, and the vowel points of Hebrew and Arabic. Other scripts' marks are letters. */
const ACCENTS = /[\u0300-\u036f]|[\u0591-\u05c7]|[\u064b-\u065f]/g;
const PLAIN: Record<string, string> = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ" };
const JOINS_WORDS = /^(?:\s+|[\p{Pd}_.'’])$/u;
const GROUPS_DIGITS = /^[\s\p{Pd}./()]{0,3}$/u;
/** With this many digits it is a telephone or account number, which people group as they like. */
const LONG_NUMBER = 7;

interface Token {
  start: number;
  end: number;
  folded: string;
  /** Its letters and digits, counted. */
  length: number;
  isUnspaced: boolean;
}

function fold(text: string): string {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(ACCENTS, "")
    .replace(/[ßæœøłđıς]/g, (letter) => PLAIN[letter] as string);
}

const lettersOf = (folded: string): string => folded.replace(/[^\p{L}\p{N}\p{M}]+/gu, "");

function tokensOf(text: string): Token[] {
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
function formOf(text: string, tokens: Token[]): string {
  const gaps = tokens.slice(1).map((token, i) => text.slice((tokens[i] as Token).end, token.start));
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

/** Whether an email address at that place is only part of a longer one. */
function isInsideAddress(text: string, start: number, end: number): boolean {
  return (
    /[\p{L}\p{N}][._+-]$/u.test(text.slice(Math.max(0, start - 2), start)) ||
    /^[.-][\p{L}\p{N}]/u.test(text.slice(end, end + 2))
  );
}

/** A telephone number's plus, or the bracket that its area code closes, goes with it. */
function widenedStart(text: string, start: number, end: number): number {
  const found = text.slice(start, end);
  const leads = text[start - 1] === "(" ? /^\d+\)/ : text[start - 1] === "+" ? /^\d[\d\s().-]{6}/ : undefined;
  return leads?.test(found) ? start - 1 : start;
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

/** Finds terms as whole words, ignoring case and accents. It needs only their lengths and a test of a form. */
export class Words {
  readonly #lengths: Set<number>;
  readonly #longest: number;
  readonly #isSought: (form: string) => boolean;
  /** Where the terms are known, most texts are ruled out without cutting them into tokens. */
  #letters: string[] | undefined;

  constructor(lengths: number[], isSought: (form: string) => boolean) {
    this.#lengths = new Set(lengths);
    this.#longest = Math.max(...lengths);
    this.#isSought = isSought;
  }

  static of(terms: Term[]): Words {
    const forms = new Set(terms.map(({ form }) => form));
    const words = new Words(
      terms.map(({ length }) => length),
      (form) => forms.has(form),
    );
    words.#letters = [...forms].map(lettersOf);
    return words;
  }

  areIn({ text, attributes = {} }: Wording): boolean {
    const isIn = (value: JsonValue): boolean => {
      if (typeof value === "string" || typeof value === "number")
        return this.#spans(String(value)).length > 0;
      if (Array.isArray(value)) return value.some(isIn);
      return Object.entries(value ?? {}).some(([key, inner]) => isIn(key) || isIn(inner));
    };
    return isIn(text) || isIn(attributes);
  }

  redact({ text, attributes = {} }: Wording): Required<Wording> {
    return { text: this.#replaced(text), attributes: this.#redactObject(attributes) };
  }

  #redactValue(value: JsonValue): JsonValue {
    if (typeof value === "string") return this.#replaced(value);
    if (typeof value === "number") return this.#spans(String(value)).length > 0 ? MARKER : value;
    if (Array.isArray(value)) return value.map((inner) => this.#redactValue(inner));
    return value === null || typeof value === "boolean" ? value : this.#redactObject(value);
  }

  #redactObject(object: Record<string, JsonValue>): Record<string, JsonValue> {
    const entries = new Map<string, JsonValue>();
    for (const [key, value] of Object.entries(object)) {
      let name = this.#replaced(key);
      // Two keys may become the same, and neither value may be lost.
      while (name !== key && (entries.has(name) || Object.hasOwn(object, name))) name += "_";
      entries.set(name, this.#redactValue(value));
    }
    return Object.fromEntries(entries);
  }

  #replaced(text: string): string {
    let result = "";
    let from = 0;
    for (const [start, end] of this.#spans(text)) {
      if (start >= from) result += text.slice(from, start) + MARKER;
      from = Math.max(from, end);
    }
    return result + text.slice(from);
  }

  /** The start and end of each mention, by start. They may overlap. */
  #spans(text: string): [number, number][] {
    const letters = this.#letters && lettersOf(fold(text));
    if (this.#letters?.every((sought) => !letters?.includes(sought))) return [];
    const tokens = tokensOf(text);
    const spans: [number, number][] = [];
    for (const [first, { start }] of tokens.entries()) {
      for (let last = first, length = 0; last < tokens.length && length < this.#longest; last++) {
        const { end, length: added } = tokens[last] as Token;
        length += added;
        if (!this.#lengths.has(length)) continue;
        const form = formOf(text, tokens.slice(first, last + 1));
        if (this.#isSought(form) && !(form.includes("@") && isInsideAddress(text, start, end)))
          spans.push([widenedStart(text, start, end), end]);
      }
    }
    return spans.sort(([a], [b]) => a - b);
  }
}
