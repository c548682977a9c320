import { MemoryError } from "./errors.js";
import { LIMITS } from "./limits.js";

/** What a field or an item counts for, beside its text. */
const ITEM_WEIGHT = 8;

/** About the length of a value's JSON. It stops counting once it is past `most`. */
export function weightOf(value: unknown, most: number = Infinity): number {
  if (typeof value === "string") return value.length;
  if (typeof value !== "object" || value === null) return 0;
  let weight = 0;
  for (const item of Array.isArray(value) ? value : Object.values(value)) {
    weight += ITEM_WEIGHT + weightOf(item, most - weight);
    if (weight > most) break;
  }
  return weight;
}

export function replyTooLarge(remedy: string): MemoryError {
  return new MemoryError(
    "INVALID_INPUT",
    `The memories for this call are over the limit of ${LIMITS.replyBytes / 2 ** 20} MiB. ${remedy}`,
  );
}

/** A list for a reply that is made of many pages. It refuses to grow past the limit. */
export class Gathered<Item> {
  readonly items: Item[] = [];
  readonly #remedy: string;
  #weight = 0;

  constructor(remedy: string) {
    this.#remedy = remedy;
  }

  /** Returns the new length. */
  push(item: Item): number {
    this.#weight += weightOf(item);
    if (this.#weight > LIMITS.replyBytes) throw replyTooLarge(this.#remedy);
    return this.items.push(item);
  }
}
