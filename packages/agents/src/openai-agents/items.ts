import type { AgentInputItem } from "@openai/agents-core";
import type { ChatMessage, ToolResult } from "../adapter.js";

/** The calls that the application answers, by the type of their result. */
const CALL_OF_RESULT: Record<string, string | undefined> = {
  function_call_result: "function_call",
  computer_call_result: "computer_call",
  shell_call_output: "shell_call",
  apply_patch_call_output: "apply_patch_call",
};
const CALLS = Object.values(CALL_OF_RESULT);

/** The text of a message by that role, or `undefined` for any other item. */
export function textOf(item: AgentInputItem | undefined, role: "user" | "assistant"): string | undefined {
  if (item === undefined || !("role" in item) || item.role !== role) return undefined;
  if (typeof item.content === "string") return item.content;
  return item.content.flatMap((part) => ("text" in part ? [part.text] : [])).join("\n");
}

export function messagesOf(items: AgentInputItem[]): ChatMessage[] {
  return items.flatMap((item) =>
    (["user", "assistant"] as const).flatMap((role) => {
      const text = textOf(item, role);
      return text === undefined ? [] : { role, text };
    }),
  );
}

export const isFromUser = (item: AgentInputItem): boolean => textOf(item, "user") !== undefined;

export function lastUserText(items: AgentInputItem[]): string | undefined {
  return textOf(items.findLast(isFromUser), "user");
}

function callIdsOf(items: AgentInputItem[]): Record<"calls" | "results", string[]> {
  const idsOf = (isWanted: (type: string) => boolean) =>
    items.flatMap((item) => ("callId" in item && isWanted(item.type) ? [String(item.callId)] : []));
  return { calls: idsOf((type) => CALLS.includes(type)), results: idsOf((type) => type in CALL_OF_RESULT) };
}

const sinceUser = (items: AgentInputItem[]): AgentInputItem[] =>
  items.slice(items.findLastIndex(isFromUser) + 1);

/** Whether the model has called a tool since the user's message, and whether a call still waits for approval. */
export function callsOf(items: AgentInputItem[]): "none" | "waiting" | "answered" {
  const { calls, results } = callIdsOf(sinceUser(items));
  if (calls.some((id) => !results.includes(id))) return "waiting";
  return results.length > 0 ? "answered" : "none";
}

/** The reply with which the items end a turn. Text beside a call that still waits for approval is none. */
export function finalReply(items: AgentInputItem[]): string | undefined {
  if (callsOf(items) === "waiting") return undefined;
  return textOf(
    sinceUser(items).findLast(({ type }) => type !== "reasoning"),
    "assistant",
  );
}

/** What function tools and hosted tools have given since the user's message, each with the id of its call. */
export function resultsOf(items: AgentInputItem[]): [id: unknown, result: ToolResult][] {
  return sinceUser(items).flatMap((item): [unknown, ToolResult][] => {
    if (item.type === "hosted_tool_call")
      return [[item.id ?? item, { name: item.name, output: item.output ?? "" }]];
    if (item.type !== "function_call_result") return [];
    const texts = [item.output].flat().flatMap((part) => {
      if (typeof part === "string") return [part];
      return "text" in part ? [part.text] : [];
    });
    return [[item.callId, { name: item.name, output: texts.join("\n") }]];
  });
}

/** The user's last message, if it has no reply yet. A run that adds no message of its own answers it. */
export function unansweredText(items: AgentInputItem[]): string | undefined {
  return finalReply(items) === undefined ? lastUserText(items) : undefined;
}

/** Whether the items hold the result of a call that is neither among them nor in `history`. */
export function answersUnseenCall(items: AgentInputItem[], history: AgentInputItem[] = []): boolean {
  const { calls } = callIdsOf([...history, ...items]);
  return callIdsOf(items).results.some((id) => !calls.includes(id));
}
