import { agentMemory } from "@casemem/agents";
import { memorySession } from "@casemem/agents/openai-agents";
import { Agent, run, setTracingDisabled } from "@openai/agents-core";
import { assistantMessage, modelResponder, ScriptedModel } from "@openai/agents-core/testing";
import { answerOnce, scope, scriptedReply } from "./shared.js";

setTracingDisabled(true);

// The model is scripted. For a real one, import Agent and run from "@openai/agents" and write:
//   const model = "gpt-5";
const model = new ScriptedModel([
  modelResponder(({ request: { systemInstructions = "", input } }) => {
    const said = typeof input === "string" ? { content: input } : input.at(-1);
    return [
      assistantMessage(
        scriptedReply(systemInstructions, said && "content" in said ? String(said.content) : ""),
      ),
    ];
  }),
]);

await answerOnce(async (store, message) => {
  const agent = new Agent({ name: "Assistant", instructions: "Be brief.", model });
  const session = memorySession(store, { scope, adapter: agentMemory(store) });
  const { finalOutput = "" } = await run(agent, message, {
    session,
    callModelInputFilter: session.recallFilter,
  });
  return finalOutput;
});
