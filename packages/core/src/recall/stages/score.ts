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

/** By position among a scope's candidates: the amounts and the factors so far. */
type Values = Record<Signal["effect"], Float64Array>;

function combine(
  { candidates }: Shortlist,
  byTerms: Float64Array,
  { add, multiply }: Values,
  scores: Float64Array,
): Float64Array {
  for (let i = 0; i < candidates.length; i++)
    scores[candidates[i]!] = (byTerms[candidates[i]!]! + add[i]!) * multiply[i]!;
  return scores;
}

/** By scope and slot: each candidate's score by terms, with every signal applied, and then agreement. */
export function score(
  board: Board,
  shortlists: Shortlist[],
  signals: ReadySignal[],
  observe?: Observer,
): Float64Array[] {
  const { arena } = board;
  observe?.("terms", matchTerms(board, shortlists, false));
  const scores = matchTerms(board, shortlists, true);
  observe?.("neighbours", scores);
  const unit = shortlists.reduce((best, list) => Math.max(best, highest(list, scores[list.scope]!)), 0) || 1;
  const values = shortlists.map(({ candidates }) => ({
    add: arena.zeros(Float64Array, candidates.length),
    multiply: arena.zeros(Float64Array, candidates.length).fill(1),
  }));
  const combineInto = (targets: Float64Array[]): Float64Array[] =>
    shortlists.map((shortlist, scope) => combine(shortlist, scores[scope]!, values[scope]!, targets[scope]!));
  const soFar = observe ? scores.map(({ length }) => arena.zeros(Float64Array, length)) : [];
  for (const { signal, judge } of signals) {
    for (const shortlist of shortlists) judge.weigh(shortlist, values[shortlist.scope]![signal.effect], unit);
    observe?.(signal.name, combineInto(soFar));
  }
  combineInto(scores);
  addAgreement(board, shortlists, scores);
  observe?.("agreement", scores);
  return scores;
}
