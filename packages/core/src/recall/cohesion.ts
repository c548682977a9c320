import { sumOver } from "./board.js";
import type { ScopeIndex } from "./index/scope-index.js";

/** The share of their words that neighbours must have in common, beyond chance, to count in full. */
const FULL_EXCESS = 0.025;
/** Below this the excess is noise. */
const NO_EXCESS = 0.01;
/** Imagined words of cohesive text, so that a small scope is trusted until it shows otherwise. */
const PRIOR_WORDS = 600;
const PRIOR_EXCESS = 0.05;
/** The share of neighbours that must be turns for the cases to count in full as conversations. */
const FULL_TURNS = 0.5;

/** How far neighbours in a case are turns of a conversation, from 0 to 1. The entries of a diary or a log are not. */
export function turnTakingOf(indexes: ScopeIndex[]): number {
  const turns = sumOver(indexes, ({ turns }) => turns.count);
  return (
    turns &&
    Math.min(1, turns / sumOver(indexes, ({ liveCount, cases }) => liveCount - cases.ids.size) / FULL_TURNS)
  );
}

/**
 * How far the cases keep to a subject, from 0 to 1: whether neighbours share more terms
 * than two memories picked at random. Where they do not, context would only add noise.
 */
export function cohesionOf(indexes: ScopeIndex[]): number {
  let excess = PRIOR_WORDS * PRIOR_EXCESS;
  let words = PRIOR_WORDS;
  for (const { overlap, postings, liveCount, totalLength } of indexes) {
    if (overlap.pairs === 0) continue;
    const byChance = postings.sharedTerms / (liveCount * (liveCount - 1));
    // In a scope of a few memories most pairs are neighbours, so chance cannot be told from cohesion.
    const distinguishable = Math.max(0, 1 - (4 * overlap.pairs) / (liveCount * (liveCount - 1)));
    excess += overlap.sharedTerms - overlap.pairs * byChance;
    words += (distinguishable * overlap.pairs * totalLength) / liveCount;
  }
  return Math.min(1, Math.max(0, (excess / words - NO_EXCESS) / (FULL_EXCESS - NO_EXCESS)));
}
