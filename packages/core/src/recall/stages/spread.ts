import { hash } from "node:crypto";
import { type Board, type Shortlist, sumOver } from "../board.js";
import { NONE } from "../index/arrays.js";
import { BY_ASSISTANT } from "../text/traits.js";
import { type Choice, type Choosing, filterOf, type Lift, selectBest } from "./select.js";

/**
 * What the best memory of a conversation gains on the rest of it. It grows with the question's terms:
 * a short question has one answer, and a long message touches on several conversations.
 */
const LEAD_PER_TERM = 0.01;
const MOST_LEAD = 0.2;
const MOST_LIFTED = 10;
/** The place, counted from 1, that the second and the third conversation reach however weakly they match. */
const ASSURED_PLACES = [undefined, 5, 10];
/** A factor is a whole number of these, so that a cursor can hold it. */
const PARTS = 10_000;

export interface Spread {
  lifts: Lift[];
  /** The lifted memories, each with the score that it had as its key. */
  before: Pick<Choice, "scope" | "slot" | "key">[];
}

const hashOf = (entityId: string): number => hash("sha256", entityId, "buffer").readUInt32BE();

/** The best candidate of each case, among those that meet the query's filters. */
function leadersOf(board: Board, shortlist: Shortlist, scores: Float64Array, choosing: Choosing): Shortlist {
  const { candidates, index } = shortlist;
  const { caseOf, ids } = index.cases;
  const passes = filterOf(shortlist, board.query, choosing);
  const leaders = board.arena.zeros(Int32Array, ids.span).fill(NONE);
  const best = board.arena.zeros(Float64Array, ids.span);
  for (let i = candidates.length - 1; i >= 0; i--) {
    const slot = candidates[i]!;
    const id = caseOf[slot]!;
    if (scores[slot]! < best[id]!) continue;
    const leader = leaders[id]!;
    // As in the results, a tie goes to the newer.
    if (leader !== NONE && scores[slot] === best[id] && index.createdAt[slot]! <= index.createdAt[leader]!)
      continue;
    // A bare "Noted." may outscore the long message that it answers, and must not stand for their conversation.
    if ((index.traits[slot]! & BY_ASSISTANT && index.lengths[slot]! <= 1) || !passes(slot)) continue;
    leaders[id] = slot;
    best[id] = scores[slot]!;
  }
  return { ...shortlist, candidates: leaders.filter((slot) => slot !== NONE) };
}

function chooseLifts(
  board: Board,
  shortlists: Shortlist[],
  scores: Float64Array[],
  choosing: Choosing,
): Map<Choice, number> {
  const best = (among: Shortlist[], depth: number): Choice[] =>
    selectBest(among, scores, { ...board.query, order: "relevance" }, depth, choosing);
  const leaders = best(
    shortlists.map((list) => leadersOf(board, list, scores[list.scope]!, choosing)),
    MOST_LIFTED,
  );
  if (leaders.length < 2) return new Map();
  const others = best(shortlists, MOST_LIFTED).filter(
    ({ scope, slot }) => !leaders.some((each) => each.scope === scope && each.slot === slot),
  );
  // A question about one time is rightly answered by one conversation.
  const assured = board.time.isLastTime || board.time.periods.length > 0 ? [] : ASSURED_PLACES;
  const lead = 1 + Math.min(MOST_LEAD, LEAD_PER_TERM * sumOver(board.terms, ({ weight }) => weight));
  return new Map(
    leaders.map((leader, i) => {
      // The leaders before it take places too.
      const toPass = others[(assured[i] ?? Infinity) - 1 - i]?.key ?? 0;
      return [leader, Math.max(Math.round(lead * PARTS), Math.floor((toPass / leader.key) * PARTS) + 1)];
    }),
  );
}

/** Where the memories that an earlier page lifted are now. */
function findLifts(
  { rows }: Board,
  shortlists: Shortlist[],
  lifts: Lift[],
): Map<Pick<Choice, "scope" | "slot">, number> {
  const found = new Map<Pick<Choice, "scope" | "slot">, number>();
  const seqs = new Set(lifts.map(({ seq }) => seq));
  for (const { scope, candidates } of shortlists) {
    for (const slot of candidates) {
      const seq = rows.seqOf(scope, slot);
      if (!seqs.has(seq)) continue;
      const entity = hashOf(rows.entityOf(scope, slot));
      const lift = lifts.find((each) => each.seq === seq && each.entity === entity);
      if (lift) found.set({ scope, slot }, lift.parts);
    }
  }
  return found;
}

/**
 * Keeps one conversation from taking every place of a loose query, by raising the scores (by scope and slot) of the
 * best memory of each. A later page raises the same ones, since a new leader could rise past the end of the page
 * before, and never be given.
 */
export function spread(
  board: Board,
  shortlists: Shortlist[],
  scores: Float64Array[],
  choosing: Choosing,
): Spread {
  const result: Spread = { lifts: [], before: [] };
  const { query, rows, turnTaking } = board;
  if (query.match !== "loose" || query.question === "") return result;
  const { pageBreak } = choosing;
  const chosen = pageBreak
    ? findLifts(board, shortlists, pageBreak.lifts)
    : turnTaking > 0
      ? chooseLifts(board, shortlists, scores, choosing)
      : [];
  // Most often all are of one entity.
  const hashes = new Map<string, number>();
  for (const [{ scope, slot }, parts] of chosen) {
    const entityId = rows.entityOf(scope, slot);
    const entity = hashes.get(entityId) ?? hashOf(entityId);
    hashes.set(entityId, entity);
    result.lifts.push({ entity, seq: rows.seqOf(scope, slot), parts });
    result.before.push({ scope, slot, key: scores[scope]![slot]! });
    scores[scope]![slot]! *= parts / PARTS;
  }
  return result;
}
