import { UNKNOWN, WordTable } from "../index/word-table.js";
import { foldWord } from "../text/words.js";

/** Stands before the first word of a text. */
const START = 1;
/** From here on, scripts put no spaces between words, which have about two letters. */
const FIRST_UNSPACED = 0x2e80;
const LETTER = /[\p{L}\p{M}\p{N}]/u;

/** By character: the one that it folds to, or -1 between words. 0 until it is first met. */
const FOLDED = new Int32Array(0x10000);

function foldedOf(code: number): number {
  const character = String.fromCharCode(code);
  FOLDED[code] = LETTER.test(character) ? foldWord(character).charCodeAt(0) || -1 : -1;
  return FOLDED[code]!;
}

const mix = (hash: number, next: number): number => (Math.imul(hash, 0x01000193) ^ next) | 0;

/** A text's words, each as a hash of its folded letters. Every text is read in an index's build, so it makes no strings. */
export function wordsIn(text: string): number[] {
  const words: number[] = [];
  let [hash, length] = [0, 0];
  for (let at = 0; at <= text.length; at++) {
    const code = at < text.length ? text.charCodeAt(at) : 0;
    const letter = FOLDED[code] || foldedOf(code);
    if (letter > 0) {
      hash = mix(hash + 1, letter);
      length++;
    }
    if (length === 0 || (letter > 0 && (code < FIRST_UNSPACED || length < 2))) continue;
    words.push(hash >> 1);
    hash = length = 0;
  }
  return words;
}

/** Finds listed words and phrases in one pass over a text's words. Each stands for some bits. */
export class Phrases {
  /** By length and hash. Every start of a phrase is here too, with no bits, so that a search knows when to stop. */
  readonly #bits = new WordTable();

  /** In each list, commas part the phrases, and `^` ties one to the start of a text. */
  constructor(lists: [phrases: string, bits: number][]) {
    const all = new Map<string, [length: number, hash: number, bits: number]>();
    for (const [phrases, bits] of lists) {
      for (const phrase of phrases.split(",")) {
        const words = [...(phrase.startsWith("^") ? [START] : []), ...wordsIn(phrase)];
        for (let length = 1; length <= words.length; length++) {
          const hash = words.slice(0, length).reduce(mix);
          const known = all.get(`${length} ${hash}`)?.[2] ?? 0;
          all.set(`${length} ${hash}`, [length, hash, length === words.length ? known | bits : known]);
        }
      }
    }
    for (const entry of all.values()) this.#bits.set(...entry);
  }

  ofWord(word: number): number {
    return Math.max(0, this.#bits.get(1, word));
  }

  /** The bits of all the phrases among the words. */
  in(words: number[]): number {
    let found = 0;
    for (let first = -1; first < words.length; first++) {
      let hash = first < 0 ? START : words[first]!;
      for (let length = 1, bits = this.#bits.get(1, hash); bits !== UNKNOWN; ) {
        found |= bits;
        if (first + length === words.length) break;
        hash = mix(hash, words[first + length]!);
        bits = this.#bits.get(++length, hash);
      }
    }
    return found;
  }
}
