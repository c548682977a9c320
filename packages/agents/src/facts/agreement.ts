import type { CaseMemoryStore } from "@casemem/core";
import {
  DENIES,
  IS_BRIEF,
  LONGEST_REMARK,
  POINTS_BACK,
  saysNothing,
  TELLS,
  Wording,
} from "@casemem/core/internal";
import { roleOf } from "../recall/memories.js";
import { wordsOf } from "../text.js";
import { lastMessages, type SavedMessage } from "../turn-messages.js";
import type { TurnWriter } from "../turn-writer.js";

/** A question is looked for in this much of a reply's end. */
const QUESTION_LENGTH = 2 * LONGEST_REMARK;

/** Whether a message leans on the one before it, and neither denies it nor asks back. */
export function mayAgree(message: string): boolean {
  const [opening] = message.length <= LONGEST_REMARK ? wordsOf(message) : [];
  if (opening === undefined) return false;
  const { marks } = new Wording(message).readStatement(message);
  return (
    (marks & (TELLS | DENIES)) === TELLS && ((marks & (IS_BRIEF | POINTS_BACK)) !== 0 || saysNothing(opening))
  );
}

/** The end of the reply before a turn's messages, if it asks something. */
export async function questionBefore(
  store: CaseMemoryStore,
  writer: TurnWriter,
  turn: SavedMessage[],
): Promise<SavedMessage | undefined> {
  const newest = await lastMessages(store, writer, turn.length + 1);
  const at = newest.findIndex(({ memoryId }) => memoryId === turn[0]?.memoryId);
  const reply = at < 0 ? undefined : newest[at + 1];
  if (reply === undefined || roleOf(reply) !== "assistant") return undefined;
  const text = reply.text.slice(-QUESTION_LENGTH).toWellFormed();
  return /[?？؟]/.test(text) ? { memoryId: reply.memoryId, role: "assistant", text } : undefined;
}
