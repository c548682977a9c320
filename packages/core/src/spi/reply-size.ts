import { isMemoryError, MemoryError } from "./errors.js";
import { LIMITS } from "./limits.js";

/** What a field or an item counts for, beside its text. */
const ITEM_LENGTH = 8;

/** About the length of a value's JSON. It stops counting once it is past `most`. */
export function jsonLengthOf(value: unknown, most: number = Infinity): number {
  if (typeof value === "string") return value.length;
  if (typeof value !== "object" || value === null) return 0;
  let length = 0;
  for (const item of Array.isArray(value) ? value : Object.values(value)) {
    length += ITEM_LENGTH + jsonLengthOf(item, most - length);
    if (length > most) break;
  }
  return length;
}

/** A port may end a read of many rows once they hold this much, so that the largest memories fit a small heap. */
export const PAGE_BYTES = 8_000_000;

const TOO_LARGE = "reply too large";

export function replyTooLarge(remedy: string): MemoryError {
  const problem = `The memories for this call are over the limit of ${LIMITS.replyBytes / 2 ** 20} MiB.`;
  return new MemoryError("INVALID_INPUT", `${problem} ${remedy}`, { cause: TOO_LARGE });
}

export function isReplyTooLarge(error: unknown): boolean {
  return isMemoryError(error) && error.cause === TOO_LARGE;
}

/** For a port's `readFacts`, which cannot go on where it stopped. */
export function versionsTooLarge(): MemoryError {
  return replyTooLarge("Most are versions of facts: erase a fact that has many large ones.");
}

/** The UTF-8 bytes of the rows' texts and attributes. */
export function bytesIn(rows: readonly { text: string; attributes: string }[]): number {
  return rows.reduce(
    (sum, { text, attributes }) => sum + Buffer.byteLength(text) + Buffer.byteLength(attributes),
    0,
  );
}

/** A list for a reply that is made of many pages. It refuses to grow past the limit. */
export class ReplyList<Item> {
  readonly items: Item[] = [];
  readonly #remedy: string;
  #jsonLength = 0;

  constructor(remedy: string) {
    this.#remedy = remedy;
  }

  /** Returns the new length. */
  push(item: Item): number {
    this.#jsonLength += jsonLengthOf(item);
    if (this.#jsonLength > LIMITS.replyBytes) throw replyTooLarge(this.#remedy);
    return this.items.push(item);
  }
}
