import { agentMemory } from "@casemem/agents";
import { memoryMiddleware } from "@casemem/agents/ai-sdk";
import { generateText, wrapLanguageModel } from "ai";
import { scriptedModel } from "./scripted-model.js";
import { answerOnce, scope } from "./shared.js";

// The model is scripted. For a real one, import openai from "@ai-sdk/openai" and write:
//   const model = openai("gpt-5");
const model = scriptedModel;

await answerOnce(async (store, message) => {
  const middleware = memoryMiddleware({ adapter: agentMemory(store), scope });
  const { text } = await generateText({ model: wrapLanguageModel({ model, middleware }), prompt: message });
  return text;
});
