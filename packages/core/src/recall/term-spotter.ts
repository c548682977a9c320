import type { QuestionTerm } from "./question.js";
import { foldWord, isAscii, splitScripts } from "./text/words.js";

/** A root of this length is rare enough to count anywhere, also inside a compound. */
const LONG_ROOT = 6;
const SHORTEST_ROOT = 3;
/** Bounds the work for a question of any length. */
const MOST_TERMS = 64;
/** Anything but ASCII, and the quotes and dashes of typeset English. */
const NEEDS_FOLDING = /[^\t-~\u2010-\u201f]/;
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
 * For each text: how often it holds each term, spotted by its root. It misses a few forms that the index joins, and in return takes
 * one pass and stems nothing, which lets a recall rate a thousand passages.
 */
export function spotTerms(terms: QuestionTerm[], texts: string[]): (Map<string, number> | undefined)[] {
  const termByRoot = new Map<string, string>();
  for (const each of terms.slice(0, MOST_TERMS))
    for (const root of rootsOf(each)) termByRoot.set(root.replace(JOINERS, ""), each.term);
  termByRoot.delete("");
  const roots = [...termByRoot.keys()].sort((a, b) => b.length - a.length);
  const pattern = new RegExp(roots.map(patternOf).join("|") || "(?!)", "g");
  // One search of them all is several times quicker than one of each.
  const folded = texts.map((text) => (NEEDS_FOLDING.test(text) ? foldWord(text) : text.toLowerCase()));
  const counts: (Map<string, number> | undefined)[] = texts.map(() => undefined);
  let [at, end] = [-1, 0];
  for (const { 0: found, index } of folded.join("\n").matchAll(pattern)) {
    while (index >= end) end += folded[++at]!.length + 1;
    const term = termByRoot.get(found) ?? termByRoot.get(found.replace(JOINERS, ""))!;
    const held = counts[at] ?? new Map<string, number>();
    counts[at] = held.set(term, (held.get(term) ?? 0) + 1);
  }
  return counts;
}
