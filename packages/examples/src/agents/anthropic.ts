import Anthropic from "@anthropic-ai/sdk";
import { memoryTool } from "@casemem/agents/anthropic";
import { scriptedEndpoint } from "./messages-endpoint.js";
import { answerOnce, scope, scriptedReply } from "./shared.js";

// The model is scripted: it writes a statement to a file, and reads that file for a question. For a real one, write:
//   const client = new Anthropic();
const scriptedModel = (message: string): Promise<string> =>
  scriptedEndpoint((messages) => {
    const toolResults = messages.at(-1)?.content;
    if (Array.isArray(toolResults)) return scriptedReply(JSON.stringify(toolResults), message);
    const path = "/memories/project.md";
    return message.endsWith("?")
      ? { command: "view", path }
      : { command: "create", path, file_text: message };
  });

await answerOnce(async (store, message) => {
  const client = new Anthropic({ baseURL: await scriptedModel(message), apiKey: "scripted" });
  const { content } = await client.beta.messages.toolRunner({
    model: "claude-opus-5-6",
    max_tokens: 1024,
    max_iterations: 10,
    stream: true,
    messages: [{ role: "user", content: message }],
    tools: [memoryTool(store, { scope })],
  });
  return content.map((block) => (block.type === "text" ? block.text : "")).join("");
});
