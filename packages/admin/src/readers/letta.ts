import { z } from "zod";
import { withoutInsertions } from "./claude-code.js";
import { type JsonReader, shaped } from "./reader.js";
import { Content, PROGRAM, type RawMessage, readMessage, transcriptRecords } from "./transcript.js";

const Call = z.object({ function: z.object({ name: z.string(), arguments: z.string() }) });
const Message = z.object({
  role: z.string(),
  content: Content,
  created_at: z.string().nullish(),
  tool_calls: z.array(Call).nullish(),
});
const AgentFile = z.object({
  agents: z.array(
    z.object({ name: z.string(), agent_type: z.string().nullish(), messages: z.array(Message).nullish() }),
  ),
  blocks: z.array(z.object({ label: z.string().nullish(), value: z.string().nullish() })).nullish(),
  files: z.array(z.unknown()).nullish(),
});
const Packed = z.object({ type: z.string().optional(), message: z.string().optional() });

/** The events that Letta sends to an agent in the user's name. */
const EVENT = /^(heartbeat|login|system_alert|system_message)$/;

/** Letta packs events, older messages and a tool's arguments as JSON in a text. Any other text gives nothing. */
function unpacked(text: string): z.infer<typeof Packed> {
  try {
    return Packed.parse(JSON.parse(text));
  } catch {
    return {};
  }
}

function typedByUser(text: string): string {
  const { type = "", message = text } = unpacked(text);
  return EVENT.test(type) ? "" : withoutInsertions(type === "user_message" ? message : text);
}

function rawMessage(message: z.infer<typeof Message>, agentType?: string | null): RawMessage {
  const { role, content, created_at: time } = message;
  // A sleep-time agent talks to no user. It is sent another agent's messages, and tidies the blocks.
  if (agentType?.includes("sleeptime")) return { role: PROGRAM, content };
  if (role !== "assistant") return { role, content, time, clean: typedByUser };
  const calls = (message.tool_calls ?? []).map((call) => call.function);
  const sent = calls.flatMap(
    (call) => (call.name === "send_message" && unpacked(call.arguments).message) || [],
  );
  // Older agents speak through a tool, and the text beside a call is their inner monologue.
  const isMonologue = sent.length > 0 || (calls.length > 0 && agentType !== "letta_v1_agent");
  return { role, content: isMonologue ? sent : content, time, toolCalls: calls.length };
}

/** A Letta agent file. Its ids, such as `message-1`, recur in every such file, so none is used. */
export const letta: JsonReader = {
  knows: (fields) => "core_memory" in fields || ("agents" in fields && "blocks" in fields),
  *read({ line, fields }, remarks) {
    // The first version of the format is one agent, with its blocks inside.
    const file = "core_memory" in fields ? { agents: [fields], blocks: fields.core_memory } : fields;
    const { agents, blocks, files } = shaped(AgentFile, file, "a Letta agent file");
    remarks.leaveOut("attachments", files?.length ?? 0);
    for (const { label, value } of blocks ?? []) {
      const [block, text] = [label || "block", value?.trim()];
      if (text) yield { line, fields: { text: `${block}: ${text}`, attributes: { block } } };
      else remarks.leaveOut("empty blocks");
    }
    for (const agent of agents) {
      const messages = (agent.messages ?? []).map((message) =>
        readMessage(rawMessage(message, agent.agent_type), remarks),
      );
      // A file lists the messages in no order.
      messages.sort((a, b) => (a.createdAt ?? "").localeCompare(b.createdAt ?? ""));
      yield* transcriptRecords({ line, id: agent.name, messages }, remarks);
    }
  },
};
