import { foldWord, UNSPACED } from "../text/words.js";

/** Scripts without spaces have about two letters to a word. */
const WORD = new RegExp(String.raw`[${UNSPACED}]{1,2}|[[\p{L}\p{M}\p{N}]--[${UNSPACED}]]+`, "gv");
/** Stands before the first word of a text. */
const START = "^";

export const wordsIn = (folded: string): string[] => folded.match(WORD) ?? [];

/** Finds listed words and phrases in one pass over a text. Each stands for some bits. */
export class Phrases {
  /** Every start of a phrase is here too, with no bits, so that a search knows when to stop. */
  readonly #bits = new Map<string, number>();

  /** Commas part the phrases. */
  add(list: string, bits: number, where: "anywhere" | "at the start" = "anywhere"): void {
    for (const listed of list.split(",")) {
      const words = [...(where === "anywhere" ? [] : [START]), ...wordsIn(foldWord(listed))];
      for (let length = 1; length <= words.length; length++) {
        const phrase = words.slice(0, length).join(" ");
        this.#bits.set(phrase, (this.#bits.get(phrase) ?? 0) | (length === words.length ? bits : 0));
      }
    }
  }

  ofWord(word: string): number {
    return this.#bits.get(word) ?? 0;
  }

  /** The bits of all the phrases among the folded words. */
  in(words: string[]): number {
    let found = 0;
    for (let first = -1; first < words.length; first++) {
      let phrase = words[first] ?? START;
      for (let next = first + 1, bits = this.#bits.get(phrase); bits !== undefined; next++) {
        found |= bits;
        phrase += ` ${words[next] ?? ""}`;
        bits = this.#bits.get(phrase);
      }
    }
    return found;
  }
}
