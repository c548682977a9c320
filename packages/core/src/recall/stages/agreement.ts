import { inverseFrequency } from "../bm25.js";
import { type Board, type Shortlist, sumOver } from "../board.js";
import { isFunctionTerm } from "../text/analyzer.js";
import { type Choice, selectBest } from "./select.js";

/** How many of the best memories are compared, and with how many of the very best. */
const COMPARED = 20;
const LEADERS = 5;
/** The most that it adds, as a share of the best score. */
const WEIGHT = 0.3;
/** A lower cosine is chance, and does not earn the whole weight even if it is the highest. */
const CLEAR_LIKENESS = 0.05;
/** The start of a long text is enough to tell its subject. */
const MAX_TERMS = 200;

/** A memory's content terms apart from the question's, weighted by rarity to a length of 1. */
function profileOf({ sheets }: Board, { scope, slot }: Choice): { terms: string[]; weights: number[] } {
  const { index, termIds } = sheets[scope]!;
  const terms: string[] = [];
  const weights: number[] = [];
  for (const id of index.slotTerms.termIds(slot).subarray(0, MAX_TERMS)) {
    const term = index.postings.terms.keyOf(id)!;
    if (isFunctionTerm(term) || termIds.includes(id)) continue;
    terms.push(term);
    weights.push(inverseFrequency(index.postings.count(id), index.liveCount));
  }
  const length = Math.hypot(...weights);
  return { terms, weights: weights.map((weight) => weight / length) };
}

/**
 * Notes on one subject share words that the question lacks. When loose, this raises the scores (by scope and slot)
 * of those that resemble the best few, though never past the best. A conversation has its neighbours for that.
 */
export function addAgreement(board: Board, shortlists: Shortlist[], scores: Float64Array[]): void {
  if (board.query.match !== "loose" || !board.options.context || board.turnTaking === 1) return;
  const best = selectBest(shortlists, scores, { order: "relevance" }, COMPARED, board.rows);
  if (best.length < 3) return;
  const profiles = best.map((choice) => profileOf(board, choice));
  const says = best.map(({ key }, i) => (i < LEADERS ? key : 0));
  const subject = new Map<string, number>();
  for (const [i, { terms, weights }] of profiles.slice(0, LEADERS).entries())
    for (const [t, term] of terms.entries())
      subject.set(term, (subject.get(term) ?? 0) + says[i]! * weights[t]!);

  const allSay = sumOver(says, Number);
  const likeness = profiles.map(({ terms, weights }, i) => {
    let sum = 0;
    // A leader is compared with the others alone.
    for (let t = 0; t < terms.length; t++)
      sum += weights[t]! * ((subject.get(terms[t]!) ?? 0) - says[i]! * weights[t]!);
    return sum / (allSay - says[i]!);
  });
  likeness[0] = Math.max(...likeness);
  const gain = (WEIGHT * (1 - board.turnTaking) * best[0]!.key) / Math.max(likeness[0], CLEAR_LIKENESS);
  for (const [i, { scope, slot }] of best.entries()) scores[scope]![slot]! += gain * likeness[i]!;
}
