import { agentMemory } from "@casemem/agents";
import { memoryProcessor } from "@casemem/agents/mastra";
import { Agent } from "@mastra/core/agent";
import { scriptedModel } from "./scripted-model.js";
import { answerOnce, scope } from "./shared.js";

process.env.MASTRA_TELEMETRY_DISABLED = "1";

// The model is scripted. For a real one, write:
//   const model = "openai/gpt-5";
const model = scriptedModel;

await answerOnce(async (store, message) => {
  const processor = memoryProcessor({ adapter: agentMemory(store) });
  const agent = new Agent({
    id: "assistant",
    name: "Assistant",
    instructions: "Be brief.",
    model,
    inputProcessors: [processor],
    outputProcessors: [processor],
  });
  const { text } = await agent.generate(message, {
    memory: { resource: scope.userId, thread: scope.threadId },
  });
  return text;
});
