import { MockLanguageModelV3 } from "ai/test";
import { scriptedReply } from "./shared.js";

/** The scripted model, in the form that the AI SDK and Mastra take. */
export const scriptedModel: MockLanguageModelV3 = new MockLanguageModelV3({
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
