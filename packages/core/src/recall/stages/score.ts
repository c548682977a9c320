import type { Board, Judge, Shortlist, Signal } from "../board.js";
import { addAgreement } from "./agreement.js";
import { matchTerms } from "./match.js";

export interface ReadySignal {
  signal: Signal;
  judge: Judge;
}

/** Is shown the scores, by scope and slot, after each step. */
export type Observer = (step: string, scores: Float64Array[]) => void;

function highest({ candidates }: Shortlist, scores: Float64Array): number {
  let best = 0;
  for (let i = 0; i < candidates.length; i++)
    if (scores[candidates[i]!]! > best) best = scores[candidates[i]!]!;
  return best;
}

const EFFECTS: Record<
  Signal["effect"],
  (scores: Float64Array, slots: Int32Array, values: Float64Array) => void
> = {
  add(scores, slots, values) {
    for (let i = 0; i < slots.length; i++) scores[slots[i]!]! += values[i]!;
  },
  multiply(scores, slots, values) {
    for (let i = 0; i < slots.length; i++) scores[slots[i]!]! *= values[i]!;
  },
};

/** By scope and slot: each candidate's score by terms, with every signal applied in turn, and then agreement. */
export function score(
  board: Board,
  shortlists: Shortlist[],
  signals: ReadySignal[],
  observe?: Observer,
): Float64Array[] {
  observe?.("terms", matchTerms(board, shortlists, false));
  const scores = matchTerms(board, shortlists, true);
  observe?.("neighbours", scores);
  const unit = shortlists.reduce((best, list) => Math.max(best, highest(list, scores[list.scope]!)), 0) || 1;
  const values = shortlists.map(({ candidates }) => board.arena.zeros(Float64Array, candidates.length));
  for (const { signal, judge } of signals) {
    for (const shortlist of shortlists) {
      const { scope, candidates } = shortlist;
      judge.weigh(shortlist, values[scope]!, unit);
      EFFECTS[signal.effect](scores[scope]!, candidates, values[scope]!);
    }
    observe?.(signal.name, scores);
  }
  addAgreement(board, shortlists, scores);
  observe?.("agreement", scores);
  return scores;
}
