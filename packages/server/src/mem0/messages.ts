import { withoutNoise } from "@casemem/agents/internal";
import { LIMITS } from "@casemem/core";
import { invalid } from "./ids.js";
import type { Message } from "./requests.js";

/** A message that becomes a memory. */
export interface Said {
  role: "user" | "assistant" | "tool";
  /** The name of the tool whose result it is. */
  tool?: string;
  content: string;
}

/** As in Mem0, instructions to the model are not memories. Nor is a message that only calls tools. */
export function saidIn(messages: Message[]): Said[] {
  const calls = messages.flatMap(({ tool_calls }) => tool_calls ?? []);
  const toolNames = new Map(calls.map((call) => [call.id, call.function?.name]));
  return messages.flatMap(({ role, name, tool_call_id, ...message }): Said | [] => {
    const content = withoutNoise(message.content || message.refusal || "", role);
    if (role === "system" || role === "developer" || !content.trim()) return [];
    if (role === "tool" || role === "function")
      return { role: "tool", tool: (name ?? toolNames.get(tool_call_id ?? ""))?.slice(0, 128), content };
    if (Buffer.byteLength(content) > LIMITS.textBytes)
      throw invalid("A message is over the limit of 1 MiB. Shorten it.");
    return { role, content };
  });
}
