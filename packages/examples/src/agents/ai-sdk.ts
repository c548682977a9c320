import { agentMemory } from "@casemem/agents";
import { memoryMiddleware } from "@casemem/agents/ai-sdk";
import { generateText, wrapLanguageModel } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { answerOnce, scope, scriptedReply } from "./shared.js";

// The model is scripted. For a real one, import openai from "@ai-sdk/openai" and write:
//   const model = openai("gpt-5");
const model = new MockLanguageModelV3({
  async doGenerate({ prompt }) {
    const system = prompt.flatMap(({ role, content }) => (role === "system" ? [content] : [])).join("\n");
    const said = prompt.flatMap(({ role, content }) => (role === "user" ? content : [])).at(-1);
    return {
      content: [{ type: "text", text: scriptedReply(system, said?.type === "text" ? said.text : "") }],
      finishReason: { unified: "stop", raw: "stop" },
      usage: {
        inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
        outputTokens: { total: 0, text: 0, reasoning: 0 },
      },
      warnings: [],
    };
  },
});

await answerOnce(async (store, message) => {
  const middleware = memoryMiddleware({ adapter: agentMemory(store), scope });
  const { text } = await generateText({ model: wrapLanguageModel({ model, middleware }), prompt: message });
  return text;
});
