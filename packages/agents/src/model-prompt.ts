import type { ChatMemoryOptions } from "./chat-options.js";

/** A message as the AI SDK sends it to a provider. Mastra sends the same. */
type Message =
  | { role: "system"; content: string; providerOptions?: unknown }
  | { role: "user" | "assistant" | "tool"; content: object[] };

/** Some servers take only one system message, at the start. One with options of its own may be a cache's end. */
function inSystem(prompt: Message[], recalled: string): Message[] {
  const at = prompt.findIndex(({ role }) => role !== "system");
  const own = prompt[at - 1];
  return own?.role === "system" && own.providerOptions === undefined
    ? prompt.with(at - 1, { ...own, content: `${own.content}\n\n${recalled}` })
    : prompt.toSpliced(at, 0, { role: "system", content: recalled });
}

/** As a part of that message, since some servers refuse two in a row from the user. */
function beforeLastMessage(prompt: Message[], recalled: string): Message[] {
  const at = prompt.findLastIndex(({ role }) => role === "user");
  const last = prompt[at];
  if (last?.role !== "user") return prompt;
  return prompt.with(at, { ...last, content: [{ type: "text", text: `${recalled}\n\n` }, ...last.content] });
}

export function withRecalled<Given extends Message>(
  prompt: Given[],
  recalled: string,
  placement: ChatMemoryOptions["placement"],
): Given[] {
  const place = placement === "last-message" ? beforeLastMessage : inSystem;
  return place(prompt, recalled) as Given[];
}
