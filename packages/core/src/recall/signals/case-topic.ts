import { type Board, entriesOf, type Sheet, type Signal, sumOver } from "../board.js";
import { FREQUENCY_BITS, MAX_FREQUENCY } from "../index/postings.js";
import { inverseFrequency } from "./bm25.js";
import { cohesionOf } from "./cohesion.js";

const K1 = 1.2;
const B = 0.75;
/** What the best case adds, as a share of the best memory's score. */
const WEIGHT = 0.35;

/** Sums a term's frequency by case into `counts`, lists those cases in `touched`, and returns their number. */
function countByCase({ counts, touched, index }: Sheet, entries: Int32Array): number {
  const { caseOf } = index.cases;
  let cases = 0;
  for (let i = 0; i < entries.length; i++) {
    const id = caseOf[entries[i]! >> FREQUENCY_BITS]!;
    if (counts[id] === 0) touched[cases++] = id;
    counts[id]! += entries[i]! & MAX_FREQUENCY;
  }
  return cases;
}

/** Leaves each case's BM25 in `reals`, and returns the highest. */
function scoreCases({ sheets, terms, totalLength }: Board): number {
  const cases = sumOver(sheets, ({ index }) => index.cases.ids.size);
  const slope = (K1 * B) / (totalLength / cases || 1);
  for (const { reals, index } of sheets) reals.fill(0, 0, index.cases.ids.span);
  let best = 0;
  for (const [t, { weight, memories }] of terms.entries()) {
    if (memories === 0) continue;
    const found = sheets.map((sheet) => countByCase(sheet, entriesOf(sheet, t)));
    const gain =
      weight *
      inverseFrequency(
        found.reduce((sum, count) => sum + count),
        cases,
      );
    for (const [s, { counts, touched, reals, index }] of sheets.entries()) {
      const { lengths } = index.cases;
      for (let i = found[s]! - 1; i >= 0; i--) {
        const id = touched[i]!;
        reals[id]! += (gain * counts[id]!) / (counts[id]! + K1 * (1 - B) + slope * lengths[id]!);
        counts[id] = 0;
        if (reals[id]! > best) best = reals[id]!;
      }
    }
  }
  return best;
}

/** Favours the memories of a case that, taken as one text, is about the question. */
export const caseTopic: Signal = {
  name: "case",
  apply(board) {
    const strength = cohesionOf(board);
    const best = strength > 0 ? scoreCases(board) : 0;
    if (best === 0) return;
    const gain = (WEIGHT * strength * board.unit) / best;
    for (const { scores, candidates, reals, index } of board.sheets) {
      const { caseOf } = index.cases;
      for (let i = 0; i < candidates.length; i++)
        scores[candidates[i]!]! += gain * reals[caseOf[candidates[i]!]!]!;
    }
  },
};
