import type { Board, Shortlist } from "../board.js";
import { type FactVersion, FactVersions } from "../fact-versions.js";
import type { ScopeIndex } from "../index/scope-index.js";
import { shortlistOf } from "./admit.js";

// An entity's slots are in write order, so a slot serves as its version's `seq`.

/** An index drops what has expired before it is ranked, so its versions have no expiry to compare with the time. */
const ANY_TIME = 0;

/**
 * Leaves each fact with one candidate, its current version, and raises that one's score to the best of them all.
 * `scores` is by slot.
 */
export function keepCurrent(board: Board, shortlist: Shortlist, scores: Float64Array): Shortlist {
  const { index } = shortlist;
  if (index.facts.versions.size === 0 || board.query.includeSuperseded) return shortlist;
  const admitted = board.arena.zeros(Uint8Array, index.slots);
  admitted.set(shortlist.admitted);
  const matched = new FactVersions<number, FactVersion & { best: number }>(ANY_TIME, board.query.asOf);
  for (const [fact, slots] of index.facts.versions) {
    let best = 0;
    for (const slot of slots) {
      if (admitted[slot] === 1) best = Math.max(best, scores[slot]!);
      admitted[slot] = 0;
    }
    if (best === 0) continue;
    for (const slot of slots) matched.add(fact, { createdAt: index.createdAt[slot]!, seq: slot, best });
  }
  for (const { seq: slot, best } of matched.current()) {
    admitted[slot] = 1;
    scores[slot] = best;
  }
  return shortlistOf(board, shortlist, admitted);
}

/** When the next version of the slot's fact was created, if the query can see one. */
export function supersededAt({ query }: Board, index: ScopeIndex, slot: number): number | undefined {
  const slots = query.includeSuperseded || query.gather ? index.facts.versionsOf(slot) : undefined;
  if (!slots) return undefined;
  const versionAt = (seq: number): FactVersion => ({ createdAt: index.createdAt[seq]!, seq });
  const versions = new FactVersions<number[]>(ANY_TIME, query.asOf);
  for (const other of slots) versions.add(slots, versionAt(other));
  return versions.supersededAt(slots, versionAt(slot));
}
