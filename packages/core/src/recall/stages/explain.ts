import type { Explanation } from "../../spi/memory.js";
import type { Board, Shortlist } from "../board.js";
import { type Observer, type ReadySignal, score } from "./score.js";
import type { Choice } from "./select.js";
import type { Spread } from "./spread.js";

/** Scores again, and notes what each step does to the chosen memories on the way to their `final` scores. */
export function explain(
  board: Board,
  shortlists: Shortlist[],
  signals: ReadySignal[],
  choices: Choice[],
  final: Float64Array[],
  { before }: Spread,
): Explanation[] {
  const explanations = choices.map(({ scope, slot }): Explanation => {
    const { index, termIds } = board.sheets[scope]!;
    const held = new Set(index.slotTerms.termIds(slot));
    const words = board.terms.filter((_, t) => held.has(termIds[t]!)).map(({ word }) => word);
    return { matchedTerms: [...new Set(words)], parts: {} };
  });
  const totals = choices.map(() => 0);
  const note: Observer = (step, scores) => {
    for (const [i, { scope, slot }] of choices.entries()) {
      const total = scores[scope]![slot]!;
      if (total !== totals[i]) explanations[i]!.parts[step] = total - totals[i]!;
      totals[i] = total;
    }
  };
  score(board, shortlists, signals, note);
  const unspread = final.map((scores) => scores.slice());
  for (const { scope, slot, key } of before) unspread[scope]![slot] = key;
  note("earlierVersion", unspread);
  note("spread", final);
  return explanations;
}
