import type { CheckedQuery } from "../../spi/backend.js";
import type { Shortlist } from "../board.js";
import { factKey } from "../index/facts.js";

export interface Choice {
  /** The position of its sheet, which also breaks ties between entities. */
  scope: number;
  slot: number;
  key: number;
  createdAt: number;
}

const inOrder = (a: Choice, b: Choice): number =>
  b.key - a.key || b.createdAt - a.createdAt || a.scope - b.scope || b.slot - a.slot;

/** Puts `choice` in its place among the best, kept as a heap with the worst on top. */
function replaceWorst(heap: Choice[], choice: Choice): void {
  let at = 0;
  for (let child = 1; child < heap.length; child = 2 * at + 1) {
    if (child + 1 < heap.length && inOrder(heap[child + 1]!, heap[child]!) > 0) child++;
    if (inOrder(heap[child]!, choice) < 0) break;
    heap[at] = heap[child]!;
    at = child;
  }
  heap[at] = choice;
}

/** The first `depth` candidates in the query's order, among those of its case, fact and time range. */
export function selectBest(
  shortlists: Shortlist[],
  scores: Float64Array[],
  query: Pick<CheckedQuery, "order" | "caseId" | "factId" | "since" | "until">,
  depth: number,
): Choice[] {
  const since = query.since?.getTime() ?? -Infinity;
  const until = query.until?.getTime() ?? Infinity;
  const fact = query.factId === undefined ? undefined : factKey(query.factId);
  const best: Choice[] = [];
  let threshold = -Infinity;
  for (const { scope, candidates, index } of shortlists) {
    const wantedCase = query.caseId === undefined ? undefined : index.cases.ids.find(query.caseId);
    if (query.caseId !== undefined && wantedCase === undefined) continue;
    const keys = { relevance: scores[scope]!, salience: index.salience, chronological: index.createdAt }[
      query.order
    ];
    for (let i = candidates.length - 1; i >= 0; i--) {
      const slot = candidates[i]!;
      const key = keys[slot]!;
      if (key < threshold) continue;
      const createdAt = index.createdAt[slot]!;
      if (createdAt < since || createdAt >= until) continue;
      if (wantedCase !== undefined && index.cases.caseOf[slot] !== wantedCase) continue;
      if (fact !== undefined && !index.facts.mayBeOf(slot, fact)) continue;
      const choice = { scope, slot, key, createdAt };
      if (best.length < depth) {
        // Sorted worst first, the list is a heap.
        if (best.push(choice) < depth) continue;
        best.sort((a, b) => inOrder(b, a));
      } else if (inOrder(choice, best[0]!) < 0) {
        replaceWorst(best, choice);
      }
      threshold = best[0]!.key;
    }
  }
  return best.sort(inOrder);
}
