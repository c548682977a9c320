import type { Board, Shortlist } from "../board.js";
import type { ScopeIndex } from "../index/scope-index.js";
import { shortlistOf } from "./admit.js";

/** Versions follow each other by `createdAt`, then by write. */
function isLater({ createdAt }: ScopeIndex, a: number, b: number): boolean {
  return createdAt[a]! > createdAt[b]! || (createdAt[a] === createdAt[b] && a > b);
}

/**
 * Leaves each fact with one candidate, its current version, and raises that one's score to the best of them all.
 * `scores` is by slot.
 */
export function keepCurrent(board: Board, shortlist: Shortlist, scores: Float64Array): Shortlist {
  const { index } = shortlist;
  if (index.facts.versions.size === 0 || board.query.includeSuperseded) return shortlist;
  const asOf = board.query.asOf?.getTime() ?? Infinity;
  const admitted = board.arena.zeros(Uint8Array, index.slots);
  admitted.set(shortlist.admitted);
  for (const slots of index.facts.versions.values()) {
    let best = 0;
    let current: number | undefined;
    for (const slot of slots) {
      if (admitted[slot] === 1) best = Math.max(best, scores[slot]!);
      admitted[slot] = 0;
      if (index.createdAt[slot]! <= asOf && (current === undefined || isLater(index, slot, current)))
        current = slot;
    }
    if (best === 0 || current === undefined) continue;
    admitted[current] = 1;
    scores[current] = best;
  }
  return shortlistOf(board, shortlist, admitted);
}

/** When the next version of the slot's fact was created, if the query can see one. */
export function supersededAt({ query }: Board, index: ScopeIndex, slot: number): number | undefined {
  if (!query.includeSuperseded) return undefined;
  let next = Infinity;
  for (const other of index.facts.versionsOf(slot) ?? [])
    if (isLater(index, other, slot)) next = Math.min(next, index.createdAt[other]!);
  return next <= (query.asOf?.getTime() ?? Number.MAX_VALUE) ? next : undefined;
}
