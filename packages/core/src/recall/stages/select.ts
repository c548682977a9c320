import type { AttributeFilter } from "../../spi/attribute-filter.js";
import { compareUtf8 } from "../../spi/records.js";
import type { Board, RowNames, Shortlist } from "../board.js";
import { NONE } from "../index/arrays.js";
import { factKey } from "../index/facts.js";

export interface Choice {
  /** The position of its sheet. */
  scope: number;
  slot: number;
  /** What the order goes by, highest first. */
  key: number;
  createdAt: number;
}

/** A place in the order of results that outlasts an index. */
export interface Position {
  key: number;
  createdAt: number;
  entityId: string;
  seq: number;
  stamp: number;
}

/** A memory whose score `spread` raised, named so as to outlast an index. */
export interface Lift {
  /** A hash of its entity's id. */
  entity: number;
  seq: number;
  /** The factor, in ten-thousandths. */
  parts: number;
}

/** The memories on either side of the end of a page. */
export interface PageBreak {
  last: Position;
  next: Position;
  lifts: Lift[];
  /** The `sizeOf` the scopes once all that was given is erased. Empty if that is not known. */
  sizeWithout: string;
}

export interface Choosing extends RowNames {
  accepts?(slot: number): boolean;
  filter?: AttributeFilter;
  /** Only what comes after this. */
  pageBreak?: PageBreak;
}

type Order = (a: Choice, b: Choice) => number;
type Wanted = Pick<Board["query"], "order" | "since" | "until" | "caseId" | "factId">;

/** Puts `choice` in its place among the best, kept as a heap with the worst on top. */
function replaceWorst(heap: Choice[], choice: Choice, inOrder: Order): void {
  let at = 0;
  for (let child = 1; child < heap.length; child = 2 * at + 1) {
    if (child + 1 < heap.length && inOrder(heap[child + 1]!, heap[child]!) > 0) child++;
    if (inOrder(heap[child]!, choice) < 0) break;
    heap[at] = heap[child]!;
    at = child;
  }
  heap[at] = choice;
}

function presentScore(
  shortlists: Shortlist[],
  scores: Float64Array[],
  { entityId, seq, stamp }: Position,
  { entityOf, seqOf }: RowNames,
): number | undefined {
  for (const { scope, candidates, index } of shortlists) {
    const slot = candidates.find(
      (slot) =>
        index.stamps[slot] === stamp && seqOf(scope, slot) === seq && entityOf(scope, slot) === entityId,
    );
    if (slot !== undefined) return scores[scope]![slot]!;
  }
  return undefined;
}

export const sizeOf = (memories: number, totalLength: number): string => `${memories} ${totalLength}`;

/**
 * Whether the caller has erased all that it was given, and nothing else has changed. The next page is then a first
 * page again, which skips nothing however the erasures have moved the scores.
 */
export function startsAfresh(
  board: Board,
  shortlists: Shortlist[],
  scores: Float64Array[],
  { last, sizeWithout }: PageBreak,
): boolean {
  return (
    sizeWithout === sizeOf(board.memories, board.totalLength) &&
    presentScore(shortlists, scores, last, board.rows) === undefined
  );
}

/**
 * Every write moves all scores a little, so a page goes on from the present score of the last memory given. Once that
 * is erased or edited, as callers do with what they are given, it starts at the memory that was to come next.
 */
function presentPlace(
  shortlists: Shortlist[],
  scores: Float64Array[],
  { last, next }: PageBreak,
  rows: RowNames,
): Position {
  const ofLast = presentScore(shortlists, scores, last, rows);
  if (ofLast !== undefined) return { ...last, key: ofLast };
  const ofNext = presentScore(shortlists, scores, next, rows);
  // A later write comes first in a tie, so this is the place just before it.
  return ofNext === undefined ? last : { ...next, key: ofNext, seq: next.seq + 1 };
}

/** Whether a slot meets the query's filters. */
export function filterOf(
  { index }: Shortlist,
  query: Wanted,
  { accepts, filter }: Choosing,
): (slot: number) => boolean {
  const since = query.since?.getTime() ?? -Infinity;
  const until = query.until?.getTime() ?? Infinity;
  const fact = query.factId === undefined ? undefined : factKey(query.factId);
  const wantedCase = query.caseId === undefined ? undefined : (index.cases.ids.find(query.caseId) ?? NONE);
  const passesFilter = filter && index.attributes?.tester(filter);
  return (slot) =>
    index.createdAt[slot]! >= since &&
    index.createdAt[slot]! < until &&
    (wantedCase === undefined || index.cases.caseOf[slot] === wantedCase) &&
    (fact === undefined || index.facts.mayBeOf(slot, fact)) &&
    accepts?.(slot) !== false &&
    passesFilter?.(slot) !== false;
}

/** The first `depth` candidates in the query's order, among those that meet its filters. */
export function selectBest(
  shortlists: Shortlist[],
  scores: Float64Array[],
  query: Wanted,
  depth: number,
  choosing: Choosing,
): Choice[] {
  const { entityOf, seqOf, pageBreak } = choosing;
  const direction = query.order === "oldest" ? -1 : 1;
  /** Ties go to the newer, then to the lower entity id, then to the later write; under `oldest`, to the earlier. */
  const tieWith = (a: Choice, createdAt: number, entityId: string, seq: number): number =>
    createdAt - a.createdAt ||
    compareUtf8(entityOf(a.scope, a.slot), entityId) ||
    direction * (seq - seqOf(a.scope, a.slot));
  const inOrder: Order = (a, b) =>
    b.key - a.key ||
    b.createdAt - a.createdAt ||
    tieWith(a, b.createdAt, entityOf(b.scope, b.slot), seqOf(b.scope, b.slot));
  const after =
    pageBreak && query.order === "relevance"
      ? presentPlace(shortlists, scores, pageBreak, choosing)
      : pageBreak?.last;
  const ceiling = after?.key ?? Infinity;

  const best: Choice[] = [];
  let threshold = -Infinity;
  for (const shortlist of shortlists) {
    const { scope, candidates, index } = shortlist;
    const passes = filterOf(shortlist, query, choosing);
    const keys =
      query.order === "relevance"
        ? scores[scope]!
        : query.order === "salience"
          ? index.salience
          : index.createdAt;
    // The likeliest first, so that the threshold rises early.
    for (let i = direction > 0 ? candidates.length - 1 : 0; i >= 0 && i < candidates.length; i -= direction) {
      const slot = candidates[i]!;
      const key = direction * keys[slot]!;
      if (key < threshold || key > ceiling || !passes(slot)) continue;
      const choice = { scope, slot, key, createdAt: index.createdAt[slot]! };
      if (after && key === ceiling && tieWith(choice, after.createdAt, after.entityId, after.seq) <= 0)
        continue;
      if (best.length < depth) {
        // Sorted worst first, the list is a heap.
        if (best.push(choice) < depth) continue;
        best.sort((a, b) => inOrder(b, a));
      } else if (inOrder(choice, best[0]!) < 0) {
        replaceWorst(best, choice, inOrder);
      }
      threshold = best[0]!.key;
    }
  }
  return best.sort(inOrder);
}
