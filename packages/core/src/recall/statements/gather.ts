import type { Gather } from "../../spi/gather.js";
import type { Board, Sheet } from "../board.js";
import { NONE } from "../index/arrays.js";
import { shortlistOf } from "../stages/admit.js";
import { type Choice, type Choosing, selectBest } from "../stages/select.js";
import { keepCurrent } from "../stages/versions.js";
import {
  continuationsOf,
  exchangeAt,
  marksWithReply,
  messageBefore,
  openingOf,
  sameTurnAs,
} from "./exchanges.js";
import { type Anchor, followScores, type StatementList, UNRELATED } from "./follow.js";
import { lastingWeight, SAYS_NOTHING, TELLS } from "./marks.js";
import { MESSAGE, NOTE } from "./statements.js";

/** A memory that answers `gather`. */
export interface Companion {
  scope: number;
  slot: number;
  /** Of the message before it in its case. */
  previousSeq: number | undefined;
  later?: number;
  lasting?: number;
  isOfWhole?: boolean;
}

/** The best matches, which are followed forward. */
const ANCHORS = 4;
/** The best matches, which come with the exchanges that they are of a piece with. */
const WITH_CONTINUATIONS = 16;

function statementsOf(board: Board, sheet: Sheet): StatementList {
  const { index } = sheet;
  const asOf = board.query.asOf?.getTime() ?? Infinity;
  const admitted = board.arena.zeros(Uint8Array, index.slots);
  const marks = board.arena.zeros(Int32Array, index.slots);
  for (let slot = 0; slot < index.slots; slot++) {
    if (index.statements.kinds[slot]! > MESSAGE || !index.isLive(slot) || index.createdAt[slot]! > asOf)
      continue;
    admitted[slot] = 1;
    marks[slot] = marksWithReply(index, slot, asOf);
  }
  return { ...shortlistOf(board, sheet, admitted), marks };
}

/** By scope. A question that was asked again and again must not take every place, so half are kept for statements. */
function anchorsAmong(matches: Choice[], lists: StatementList[]): Anchor[][] {
  const anchors: Anchor[][] = lists.map(() => []);
  let [taken, questions] = [0, 0];
  for (const { scope, slot: match, key } of matches) {
    const slot = openingOf(lists[scope]!.index, match);
    if (anchors[scope]!.some((anchor) => anchor.slot === slot)) continue;
    if (!(lists[scope]!.marks[slot]! & TELLS) && ++questions > ANCHORS / 2) continue;
    anchors[scope]!.push({ slot, share: key / matches[0]!.key });
    if (++taken === ANCHORS) break;
  }
  return anchors;
}

/** By slot. Among statements that last, those that may bear on the question come first, and then those with news. */
function lastingScores(
  { arena }: Board,
  { index, candidates, marks }: StatementList,
  following: Float64Array,
): Float64Array {
  const { wordiness } = index.statements;
  const scores = arena.zeros(Float64Array, index.slots);
  for (let i = 0; i < candidates.length; i++) {
    const slot = candidates[i]!;
    // A profile shows no replies, so a statement must say something without its own.
    if ((index.statements.marks[slot]! & (TELLS | SAYS_NOTHING)) !== TELLS) continue;
    const weight = lastingWeight(marks[slot]!, wordiness[slot]!);
    if (weight > 0) scores[slot] = weight + following[slot]! + Math.min(1, index.postings.introduced[slot]!);
  }
  return scores;
}

/** The matches in their order, then all else that `gather` asks for. */
export function gather(board: Board, wanted: Gather, matches: Choice[], choosing: Choosing): Companion[] {
  const lists = board.sheets.map((sheet) => statementsOf(board, sheet));
  function best(scores: Float64Array[], most: number, least: number): Choice[] {
    if (most === 0) return [];
    const current = lists.map((list) => keepCurrent(board, list, scores[list.scope]!));
    const chosen = selectBest(current, scores, { ...board.query, order: "relevance" }, most, choosing);
    return chosen.filter(({ key }) => key > least);
  }
  const anchors = anchorsAmong(matches, lists);
  const following = lists.map((list) => followScores(board, list, anchors[list.scope]!));
  const later = best(following, wanted.later, UNRELATED);
  const lastingBySlot = lists.map((list) => lastingScores(board, list, following[list.scope]!));
  const lasting = best(lastingBySlot, wanted.lasting, 0);

  const companions = new Map<number, Companion>();
  function take(scope: number, slot: number): Companion {
    const { index } = lists[scope]!;
    const key = slot * lists.length + scope;
    const previous = index.statements.kinds[slot] === NOTE ? NONE : messageBefore(index, slot);
    if (!companions.has(key)) companions.set(key, { scope, slot, previousSeq: index.seqs[previous] });
    return companions.get(key)!;
  }
  for (const { scope, slot } of matches) take(scope, slot);
  for (const { scope, slot, key } of later) take(scope, slot).later = key;
  for (const { scope, slot, key } of lasting) take(scope, slot).lasting = key;
  for (const [place, { scope, slot }] of [...later, ...matches].entries()) {
    const { index } = lists[scope]!;
    const exchange = exchangeAt(index, slot);
    const continuations = place < later.length + WITH_CONTINUATIONS ? continuationsOf(index, exchange) : [];
    for (const each of [...exchange, ...continuations, ...sameTurnAs(index, slot)]) take(scope, each);
  }
  // These tell whether a statement has changed, and whether a fact still stands.
  for (const { scope, slot } of lasting) {
    const { index } = lists[scope]!;
    for (const each of sameTurnAs(index, slot)) take(scope, each);
  }
  if (board.population < (wanted.wholeBelow ?? 0))
    for (const { scope, index } of lists)
      for (let slot = 0; slot < index.slots; slot++)
        if (index.isLive(slot)) take(scope, slot).isOfWhole = true;
  return [...companions.values()];
}
