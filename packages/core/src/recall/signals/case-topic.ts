import { inverseFrequency } from "../bm25.js";
import { type Board, entriesOf, type Sheet, type Signal, sumOver } from "../board.js";
import { FREQUENCY_BITS, MAX_FREQUENCY } from "../index/postings.js";

const K1 = 1.2;
const B = 0.75;
/** What the best case adds, as a share of the best memory's score. */
const WEIGHT = 0.35;

/** A scope's scores by case, with working space for one term: its frequency by case, and the cases that have one. */
interface Tally {
  sheet: Sheet;
  scores: Float64Array;
  frequencies: Int32Array;
  touched: Int32Array;
}

/** Returns the number of cases that hold the term. */
function countByCase({ sheet, frequencies, touched }: Tally, t: number): number {
  const entries = entriesOf(sheet, t);
  const { caseOf } = sheet.index.cases;
  let cases = 0;
  for (let i = 0; i < entries.length; i++) {
    const id = caseOf[entries[i]! >> FREQUENCY_BITS]!;
    if (frequencies[id] === 0) touched[cases++] = id;
    frequencies[id]! += entries[i]! & MAX_FREQUENCY;
  }
  return cases;
}

/** Each case's BM25 by scope, and the highest. */
function scoreCases({ sheets, terms, totalLength, arena }: Board): { byScope: Float64Array[]; best: number } {
  const cases = sumOver(sheets, ({ index }) => index.cases.ids.size);
  const slope = (K1 * B) / (totalLength / cases || 1);
  const tallies = sheets.map((sheet) => ({
    sheet,
    scores: arena.zeros(Float64Array, sheet.index.cases.ids.span),
    frequencies: arena.zeros(Int32Array, sheet.index.cases.ids.span),
    touched: arena.zeros(Int32Array, sheet.index.cases.ids.span),
  }));
  let best = 0;
  for (const [t, { weight, memories, isSpeaker }] of terms.entries()) {
    if (memories === 0 || isSpeaker) continue;
    const found = tallies.map((tally) => countByCase(tally, t));
    const gain = weight * inverseFrequency(sumOver(found, Number), cases);
    for (const { sheet, scores, frequencies, touched } of tallies) {
      const { lengths } = sheet.index.cases;
      for (let i = found[sheet.scope]! - 1; i >= 0; i--) {
        const id = touched[i]!;
        scores[id]! += (gain * frequencies[id]!) / (frequencies[id]! + K1 * (1 - B) + slope * lengths[id]!);
        frequencies[id] = 0;
        if (scores[id]! > best) best = scores[id]!;
      }
    }
  }
  return { byScope: tallies.map(({ scores }) => scores), best };
}

/** Favours the memories of a case that, taken as one text, is about the question. */
export const caseTopic: Signal = {
  name: "case",
  effect: "add",
  prepare(board) {
    if (board.cohesion === 0) return undefined;
    const { byScope, best } = scoreCases(board);
    if (best === 0) return undefined;
    return {
      weigh({ scope, candidates, index }, values, unit) {
        const gain = (WEIGHT * board.cohesion * unit) / best;
        const scores = byScope[scope]!;
        const { caseOf } = index.cases;
        for (let i = 0; i < candidates.length; i++) values[i]! += gain * scores[caseOf[candidates[i]!]!]!;
      },
    };
  },
};
