import type { JsonValue, MemoryInput } from "@casemem/core";
import { fold, formOf, lettersOf, MARKER, type Term, type Token, tokensOf } from "./terms.js";

export type Said = Pick<MemoryInput, "text" | "attributes">;
type Span = [start: number, end: number];

const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/gi;
const ESCAPED_SPACE = /(?<!\\)\\+[nrt]/g;
const ESCAPED_CHARACTER = /(?<!\\)\\+u([\da-fA-F]{4})/g;

/** Reads JSON's `\u00eb` as its character. Invisible padding, a mark within a word, keeps every position. */
function withCharactersRead(text: string): string {
  return text.replace(ESCAPED_CHARACTER, (found, hex) => {
    const character = String.fromCharCode(Number.parseInt(hex, 16));
    return character.padEnd(found.length, /[\p{L}\p{N}\p{M}]/u.test(character) ? "\u034f" : "\u2060");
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

function isJson(text: string): boolean {
  try {
    return typeof JSON.parse(text) === "object";
  } catch {
    return false;
  }
}

/** A marker that stands for a number becomes a string, so that the JSON can still be read. */
function withMarkersQuoted(json: string): string {
  return json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|(-?\[redacted\])/g, (found, bare) =>
    bare ? `"${MARKER}"` : found,
  );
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

  areIn({ text, attributes = {} }: Said): boolean {
    const isIn = (value: JsonValue): boolean => {
      if (typeof value === "string" || typeof value === "number") return this.spans(String(value)).length > 0;
      if (Array.isArray(value)) return value.some(isIn);
      return Object.entries(value ?? {}).some(([key, inner]) => isIn(key) || isIn(inner));
    };
    return isIn(text) || isIn(attributes);
  }

  /** An id may run its words together, as in `phoneOfAdaLind`. A part of a UUID is a number only by chance. */
  areInId(id: string): boolean {
    return [...new Set([id, id.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ")])].some((reading) =>
      this.spans(reading).some(([start, end]) =>
        [...reading.matchAll(UUID)].every(
          ({ 0: uuid, index }) => start < index || end > index + uuid.length || end - start === uuid.length,
        ),
      ),
    );
  }

  redact({ text, attributes = {} }: Said): Required<Said> {
    return { text: this.#replaced(text), attributes: this.#redactObject(attributes) };
  }

  #redactValue(value: JsonValue): JsonValue {
    if (typeof value === "string") return this.#replaced(value);
    if (typeof value === "number") return this.spans(String(value)).length > 0 ? MARKER : value;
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
    for (const [start, end] of this.spans(text)) {
      if (start >= from) result += text.slice(from, start) + MARKER;
      from = Math.max(from, end);
    }
    return from > 0 && isJson(text)
      ? withMarkersQuoted(result + text.slice(from))
      : result + text.slice(from);
  }

  /** The start and end of each mention, by start. They may overlap. */
  spans(written: string): Span[] {
    const text = withCharactersRead(written);
    // Transcripts keep JSON as text, where the "n" of a line end runs into the next word.
    const unescaped = text.replace(ESCAPED_SPACE, (found) => " ".repeat(found.length));
    const readings = unescaped === text ? [text] : [text, unescaped];
    return readings.flatMap((reading) => this.#spansAsWritten(reading)).sort(([a], [b]) => a - b);
  }

  #spansAsWritten(text: string): Span[] {
    const letters = this.#letters && lettersOf(fold(text));
    if (this.#letters?.every((sought) => !letters?.includes(sought))) return [];
    const tokens = tokensOf(text);
    const spans: Span[] = [];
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
    return spans;
  }
}
