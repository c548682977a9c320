import type { QuestionTerm } from "./question.js";
import { isAscii, splitScripts } from "./text/words.js";

/** A root of this length is rare enough to count anywhere, also inside a compound. */
const LONG_ROOT = 6;
const SHORTEST_ROOT = 3;
/** Bounds the work for a question of any length. */
const MOST_TERMS = 64;
const NOTHING = new Map<string, number>();
const JOINERS = /[-_]/g;

/** A word, and what it and its stem both start with, less a vowel that other forms change. */
function rootsOf({ word, term }: QuestionTerm): string[] {
  let length = 0;
  while (length < word.length && word[length] === term[length]) length++;
  const root = length >= SHORTEST_ROOT ? word.slice(0, length).replace(/(?<=.{4})[aeiy]$/, "") : term;
  return root.length >= LONG_ROOT && word.startsWith(root) ? [root] : [word, root];
}

function patternOf(root: string): string {
  // As in "Wi-Fi" and "A-88412". Allowing for it in every word would double the time.
  const joiner = root.length < LONG_ROOT || /\d/.test(root) ? "[-_]?" : "";
  const letters = [...root].map((letter) => letter.replace(/[^\p{L}\p{M}\p{N}]/u, "\\$&")).join(joiner);
  if (/\d/.test(root)) return `(?<!\\d)${letters}(?!\\d)`;
  if (root.length >= LONG_ROOT || splitScripts(root)[0]?.unspaced) return letters;
  // A short root starts its word, and leaves room for an ending alone.
  const start = isAscii(root) ? "\\b" : "(?<!\\S)";
  return `${start}${letters}(?![a-z]{${root.length < SHORTEST_ROOT ? 1 : 5}})`;
}

/**
 * Spots a question's terms in texts by their roots. It misses a few forms that the index joins, and in return takes
 * one pass and stems nothing, which lets a recall rate a thousand passages.
 */
export class TermSpotter {
  readonly #termByRoot = new Map<string, string>();
  readonly #pattern: RegExp;

  constructor(terms: QuestionTerm[]) {
    for (const each of terms.slice(0, MOST_TERMS))
      for (const root of rootsOf(each)) this.#termByRoot.set(root.replace(JOINERS, ""), each.term);
    this.#termByRoot.delete("");
    const roots = [...this.#termByRoot.keys()].sort((a, b) => b.length - a.length);
    this.#pattern = new RegExp(roots.map(patternOf).join("|") || "(?!)", "g");
  }

  /** By term: how often the folded text holds it. */
  countsIn(folded: string): ReadonlyMap<string, number> {
    const all = folded.match(this.#pattern);
    if (!all) return NOTHING;
    const counts = new Map<string, number>();
    for (const found of all) {
      const term = this.#termByRoot.get(found) ?? this.#termByRoot.get(found.replace(JOINERS, ""))!;
      counts.set(term, (counts.get(term) ?? 0) + 1);
    }
    return counts;
  }
}
