import { type Board, entriesOf, type Sheet, type Signal } from "../board.js";
import { NONE } from "../index/arrays.js";
import { FREQUENCY_BITS, MAX_FREQUENCY } from "../index/postings.js";
import { ASKS } from "../text/traits.js";
import { inverseFrequency } from "./bm25.js";
import { cohesionOf } from "./cohesion.js";

const K1 = 0.65;
const B = 0.5;

/** Frequencies are counted in hundredths: sums of whole numbers do not depend on their order. */
const OWN = 100;
/** What a term is worth to the memories around the one that holds it. The reply to a question inherits it whole. */
const LENT = { reply: 100, next: 20, secondNext: 30, previous: 20, secondPrevious: 20 };

/** BM25 as `gain * f / (f + base + slope * length)`, for a frequency `f` in hundredths. */
interface Curve {
  gain: number;
  base: number;
  slope: number;
}

function scoreAlone(
  { scores, index: { lengths } }: Sheet,
  entries: Int32Array,
  { gain, base, slope }: Curve,
): void {
  for (let i = 0; i < entries.length; i++) {
    const slot = entries[i]! >> FREQUENCY_BITS;
    const frequency = (entries[i]! & MAX_FREQUENCY) * OWN;
    scores[slot]! += (gain * frequency) / (frequency + base + slope * lengths[slot]!);
  }
}

/** Neighbours' frequencies are mixed in before saturation. Adding their finished scores instead recalls less. */
function scoreInContext(
  sheet: Sheet,
  entries: Int32Array,
  { gain, base, slope }: Curve,
  lent: typeof LENT,
): void {
  const { scores, counts, touched, eligible, index } = sheet;
  const { lengths, traits, cases } = index;
  const { previous, next } = cases;
  let touchedCount = 0;
  const lend = (slot: number, frequency: number): void => {
    if (eligible[slot] === 0) return;
    if (counts[slot] === 0) touched[touchedCount++] = slot;
    counts[slot]! += frequency;
  };
  for (let i = 0; i < entries.length; i++) {
    const slot = entries[i]! >> FREQUENCY_BITS;
    const frequency = entries[i]! & MAX_FREQUENCY;
    lend(slot, frequency * OWN);
    const after = next[slot]!;
    if (after !== NONE) {
      lend(after, frequency * (traits[slot]! & ASKS ? lent.reply : lent.next));
      if (next[after] !== NONE) lend(next[after]!, frequency * lent.secondNext);
    }
    const before = previous[slot]!;
    if (before !== NONE) {
      lend(before, frequency * lent.previous);
      if (previous[before] !== NONE) lend(previous[before]!, frequency * lent.secondPrevious);
    }
  }
  for (let i = 0; i < touchedCount; i++) {
    const slot = touched[i]!;
    const frequency = counts[slot]!;
    counts[slot] = 0;
    scores[slot]! += (gain * frequency) / (frequency + base + slope * lengths[slot]!);
  }
}

/** Sets every score to BM25, with neighbours lending `strength` of their usual share. */
function scoreTerms(board: Board, strength: number): void {
  const scale = (weight: number): number => Math.ceil(weight * strength);
  const lent = {
    reply: scale(LENT.reply),
    next: scale(LENT.next),
    secondNext: scale(LENT.secondNext),
    previous: scale(LENT.previous),
    secondPrevious: scale(LENT.secondPrevious),
  };
  const averageLength = board.totalLength / board.memories || 1;
  for (const [t, { weight, memories, isSpeaker }] of board.terms.entries()) {
    if (memories === 0) continue;
    const gain = weight * inverseFrequency(memories, board.memories) * (K1 + 1);
    const curve = { gain, base: OWN * K1 * (1 - B), slope: (OWN * K1 * B) / averageLength };
    for (const sheet of board.sheets) {
      // Who spoke one turn says nothing of what the next is about.
      if (strength === 0 || isSpeaker) scoreAlone(sheet, entriesOf(sheet, t), curve);
      else scoreInContext(sheet, entriesOf(sheet, t), curve, lent);
    }
  }
}

/** BM25 on each memory's own terms. Ranking skips it, since `neighbours` starts afresh; `explain` shows it. */
export const ownTerms: Signal = { name: "terms", apply: (board) => scoreTerms(board, 0) };

/** BM25 in which the memories around one in its case lend it their terms. */
export const neighbours: Signal = {
  name: "neighbours",
  apply(board) {
    for (const { scores } of board.sheets) scores.fill(0);
    scoreTerms(board, cohesionOf(board));
    let best = 0;
    for (const { scores, candidates } of board.sheets) {
      for (let i = 0; i < candidates.length; i++)
        if (scores[candidates[i]!]! > best) best = scores[candidates[i]!]!;
    }
    board.unit = best || 1;
  },
};
