import { NONE } from "../index/arrays.js";
import type { ScopeIndex } from "../index/scope-index.js";
import { CHANGES, CONFIRMS, continues, HAS_NAME, HAS_NUMBER, IS_BRIEF, SAYS_NOTHING } from "./marks.js";
import { ESSAY, MESSAGE, NOTE, REMARK, TOOL_RESULT } from "./statements.js";
import { ANY_VALUE } from "./values.js";

/** How far along a case any walk goes, so that no history makes one long. */
const MOST_STEPS = 30;

/** The nearest message in that direction along the case, past any notes. */
function nearestMessage({ statements }: ScopeIndex, links: Int32Array, from: number): number {
  for (let slot = links[from]!, step = 0; slot !== NONE && step < MOST_STEPS; slot = links[slot]!, step++)
    if (statements.kinds[slot] !== NOTE) return slot;
  return NONE;
}

export const messageBefore = (index: ScopeIndex, slot: number): number =>
  nearestMessage(index, index.cases.previous, slot);

const messageAfter = (index: ScopeIndex, slot: number): number =>
  nearestMessage(index, index.cases.next, slot);

/** The user's message that a reply or a tool's result follows. For anything else, and with no such message, itself. */
export function openingOf(index: ScopeIndex, slot: number): number {
  const { kinds } = index.statements;
  let at = slot;
  for (let step = 0; at !== NONE && kinds[at]! > MESSAGE && step < MOST_STEPS; step++)
    at = messageBefore(index, at);
  return at !== NONE && kinds[at] === MESSAGE ? at : slot;
}

/** The short reply to a user's message, if it had one. */
export function remarkOn({ cases: { next }, statements: { kinds } }: ScopeIndex, slot: number): number {
  if (kinds[slot] !== MESSAGE) return NONE;
  let at = next[slot]!;
  while (at !== NONE && kinds[at] === TOOL_RESULT) at = next[at]!;
  return at !== NONE && kinds[at] === REMARK ? at : NONE;
}

/** Whether the second slot is a user's message that answers or denies the first. Either may be `NONE`. */
function areOfAPiece({ statements: { kinds, marks } }: ScopeIndex, reply: number, message: number): boolean {
  return (
    (kinds[reply] === REMARK || kinds[reply] === ESSAY) &&
    kinds[message] === MESSAGE &&
    continues(marks[reply]!, marks[message]!)
  );
}

/**
 * A statement's marks, with what a short reply adds to them. After an offer, "Yes please" says what the reply says
 * was done, as in "You are now on Team".
 */
export function marksWithReply(index: ScopeIndex, slot: number, asOf: number): number {
  const { marks } = index.statements;
  const reply = remarkOn(index, slot);
  if (reply === NONE || index.createdAt[reply]! > asOf) return marks[slot]!;
  const joint = marks[slot]! | (marks[reply]! & (CONFIRMS | ANY_VALUE));
  if ((marks[reply]! & (CONFIRMS | SAYS_NOTHING)) !== CONFIRMS) return joint;
  if (!areOfAPiece(index, messageBefore(index, slot), slot)) return joint & ~SAYS_NOTHING;
  return (joint & ~(SAYS_NOTHING | IS_BRIEF)) | (marks[reply]! & (CHANGES | HAS_NAME | HAS_NUMBER));
}

/** A user's message and what answered it, in order. A note stands alone. */
export function exchangeAt(index: ScopeIndex, slot: number): number[] {
  const { kinds } = index.statements;
  if (kinds[slot] === NOTE) return [slot];
  const slots = [openingOf(index, slot)];
  for (
    let at = messageAfter(index, slots[0]!);
    at !== NONE && kinds[at] !== MESSAGE;
    at = messageAfter(index, at)
  )
    if (slots.push(at) === MOST_STEPS) break;
  return slots;
}

/** The exchanges before and after this one that it cannot be understood without, as with "Are you sure?" and "Yes". */
export function continuationsOf(index: ScopeIndex, exchange: number[]): number[] {
  const [first, last] = [exchange[0]!, exchange.at(-1)!];
  const [before, after] = [messageBefore(index, first), messageAfter(index, last)];
  return [
    ...(areOfAPiece(index, before, first) ? exchangeAt(index, before) : []),
    ...(areOfAPiece(index, last, after) ? exchangeAt(index, after) : []),
  ];
}

/** For a message, the facts that were drawn from its turn, and for a fact, that turn's messages. They share its time. */
export function sameTurnAs(index: ScopeIndex, slot: number): number[] {
  const { cases, createdAt, statements } = index;
  const isNote = statements.kinds[slot] === NOTE;
  const links = isNote ? cases.previous : cases.next;
  const found: number[] = [];
  for (let at = links[slot]!, step = 0; at !== NONE && step < MOST_STEPS; at = links[at]!, step++)
    if (createdAt[at] === createdAt[slot] && (statements.kinds[at] === NOTE) !== isNote) found.push(at);
  return found;
}
