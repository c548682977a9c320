import { type Board, entriesOf, type Judge, type Sheet, type Shortlist } from "../board.js";
import { NONE } from "../index/arrays.js";
import { FREQUENCY_BITS } from "../index/postings.js";
import { replyBit } from "../text/traits.js";

export function shortlistOf(
  { arena }: Board,
  { scope, index, termIds }: Sheet,
  admitted: Uint8Array,
): Shortlist {
  const slots = arena.zeros(Int32Array, admitted.length);
  const fours = new Int32Array(admitted.buffer, admitted.byteOffset, admitted.length >> 2);
  let count = 0;
  for (let four = 0; four <= fours.length; four++) {
    if (four < fours.length && fours[four] === 0) continue;
    for (let slot = four * 4, end = Math.min(slot + 4, admitted.length); slot < end; slot++) {
      // Written without a branch, which would be mispredicted half the time.
      slots[count] = slot;
      count += admitted[slot]!;
    }
  }
  return { scope, index, termIds, admitted, candidates: slots.subarray(0, count) };
}

function admitHolders(entries: Int32Array, admitted: Uint8Array): void {
  for (let i = 0; i < entries.length; i++) admitted[entries[i]! >> FREQUENCY_BITS] = 1;
}

function admitReplies({ index }: Sheet, entries: Int32Array, admitted: Uint8Array, asOf: number): void {
  const { traits, createdAt } = index;
  const { next } = index.cases;
  for (let i = 0; i < entries.length; i++) {
    const slot = entries[i]! >> FREQUENCY_BITS;
    const after = next[slot]!;
    if (after !== NONE && (asOf === Infinity || createdAt[slot]! <= asOf))
      admitted[after]! |= replyBit(traits[slot]!, traits[after]!);
  }
}

/** Lists the memories that share a term, their replies when loose, and those that a signal admits. */
export function admit(board: Board, sheet: Sheet, judges: Judge[]): Shortlist {
  const { query, options, terms, arena } = board;
  const { slots, createdAt } = sheet.index;
  const asOf = query.asOf?.getTime() ?? Infinity;
  const admitted = arena.zeros(Uint8Array, slots);
  for (const [t, { isSpeaker }] of terms.entries()) {
    const entries = entriesOf(sheet, t);
    admitHolders(entries, admitted);
    if (query.match === "loose" && options.context && !isSpeaker)
      admitReplies(sheet, entries, admitted, asOf);
  }
  for (const judge of judges) judge.admit?.(sheet, admitted);
  if (query.asOf) for (let slot = 0; slot < slots; slot++) if (createdAt[slot]! > asOf) admitted[slot] = 0;
  return shortlistOf(board, sheet, admitted);
}
