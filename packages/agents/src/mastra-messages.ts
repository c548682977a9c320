import type { MastraDBMessage } from "@mastra/core/agent";
import type { ChatMessage, ToolResult } from "./adapter.js";
import { asText } from "./text.js";
import { splitAtUser } from "./user-messages.js";

type Part = MastraDBMessage["content"]["parts"][number];
type ToolCall = Extract<Part, { type: "tool-invocation" }>["toolInvocation"];

/** A signal is Mastra's own reminder, unless it carries a message that the user sent to a running agent. */
export function isFromUser({ role, content }: MastraDBMessage): boolean {
  const { type } = (content.metadata?.signal ?? {}) as { type?: string };
  return role === "user" || (role === "signal" && (type === "user" || type === "user-message"));
}

const textOf = (parts: Part[]): string =>
  parts.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");

export function chatOf(messages: MastraDBMessage[]): ChatMessage[] {
  return messages.flatMap((message): ChatMessage[] => {
    const text = textOf(message.content.parts);
    if (isFromUser(message)) return [{ role: "user", text }];
    return message.role === "assistant" ? [{ role: "assistant", text }] : [];
  });
}

/** All that the agent has said and done since the user's last message. */
export function answerIn(messages: MastraDBMessage[]): Part[] {
  return messages
    .slice(messages.findLastIndex(isFromUser) + 1)
    .flatMap(({ role, content }) => (role === "assistant" ? content.parts : []));
}

export const callsOf = (answer: Part[]): ToolCall[] =>
  answer.flatMap((part) => (part.type === "tool-invocation" ? [part.toolInvocation] : []));

export function resultsOf(answer: Part[]): ToolResult[] {
  return callsOf(answer).flatMap((call) =>
    call.state === "result" ? { name: call.toolName, output: asText(call.result) } : [],
  );
}

/** Not Mastra's `result.text`, which joins every step, and lacks what earlier processors have changed. */
export const replyIn = (answer: Part[]): string =>
  textOf(answer.slice(answer.findLastIndex(({ type }) => type === "tool-invocation") + 1));

/** The user's message of this turn, and the chat before it. `given` are the call's own, without history or context. */
export function splitAtTurn(
  messages: MastraDBMessage[],
  given: MastraDBMessage[],
): { user: string | undefined; earlier: ChatMessage[] } {
  // A message from Mastra's own history that has its reply was an earlier turn's.
  const isOld = !given.some(isFromUser) && replyIn(answerIn(messages)) !== "";
  return splitAtUser(isOld ? [] : chatOf(messages));
}
