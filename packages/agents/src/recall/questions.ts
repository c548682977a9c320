import { IS_BRIEF, LONGEST_REMARK, POINTS_BACK, type Wording } from "@casemem/core/internal";
import type { ChatMessage } from "../adapter.js";
import { asQuestion } from "../text.js";

/** What to search by, the likelier reading first: the message alone, or with the exchange that it follows. */
export function questionsFor(message: string, earlier: readonly ChatMessage[], wording: Wording): string[] {
  if (earlier.length === 0) return [message];
  const hasSubject = (text: string): boolean => wording.hasSubject(text.slice(0, LONGEST_REMARK));
  const marks = wording.readStatement(message).marks;
  if (hasSubject(message) && !(marks & (IS_BRIEF | POINTS_BACK))) return [message];
  const subjectAt = earlier.findLastIndex(({ role, text }) => role === "user" && hasSubject(text));
  const context = earlier.slice(Math.max(0, subjectAt)).slice(0, 2);
  // Each is cut, so that its words do not drown the message's own.
  const together = [...context.map(({ text }) => asQuestion(text, LONGEST_REMARK)), message].join("\n");
  if (!hasSubject(message)) return [together];
  return marks & POINTS_BACK ? [together, message] : [message, together];
}
