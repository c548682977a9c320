import { inverseFrequency, type Wording } from "@casemem/core/internal";
import type { Passage } from "./passages.js";

/** BM25's constants, for short texts. */
const [K1, B] = [1, 0.6];
/** A passage often goes on with what the one before it names, so it is raised this far towards that one. */
const CARRIED_ON = 0.5;

/** From 0 to 1: how well each passage matches the question, by BM25 among them all. Each text's must be in order. */
export function relevanceOf(passages: Passage[], wording: Wording): Map<Passage, number> {
  const counts = wording.countsIn(passages.map(({ text }) => text));
  const holders = new Map<string, number>();
  for (const held of counts)
    for (const term of held?.keys() ?? []) holders.set(term, (holders.get(term) ?? 0) + 1);
  const averageLength = passages.reduce((sum, { text }) => sum + text.length, 0) / passages.length;
  const scores = passages.map(({ text }, at) => {
    const damping = K1 * (1 - B + (B * text.length) / averageLength);
    let score = 0;
    for (const [term, count] of counts[at] ?? []) {
      const weight =
        (wording.terms.get(term) ?? 0) * inverseFrequency(holders.get(term) ?? 0, passages.length);
      score += (weight * count) / (count + damping);
    }
    return score;
  });
  const best = scores.reduce((a, b) => Math.max(a, b), Number.MIN_VALUE);
  return new Map(
    passages.map((passage, at) => {
      const [own, before] = [scores[at] ?? 0, passage.place > 0 ? (scores[at - 1] ?? 0) : 0];
      return [passage, (own + CARRIED_ON * Math.max(0, before - own)) / best];
    }),
  );
}
