import { agentMemory, runTurn } from "@casemem/agents";
import { AIMessage, type BaseMessage, HumanMessage, SystemMessage } from "@langchain/core/messages";
import { RunnableLambda } from "@langchain/core/runnables";
import { MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { answerOnce, scope, scriptedReply } from "./shared.js";

// The model is scripted. For a real one, import ChatOpenAI from "@langchain/openai" and write:
//   const model = new ChatOpenAI({ model: "gpt-5" });
const model = RunnableLambda.from(
  (messages: BaseMessage[]) =>
    new AIMessage(scriptedReply(messages[0]?.text ?? "", messages.at(-1)?.text ?? "")),
);

await answerOnce(async (store, message) => {
  const memory = agentMemory(store);
  const graph = new StateGraph(MessagesAnnotation)
    .addNode("reply", async ({ messages }) => {
      // The user may have sent several messages since the last reply.
      const start = messages.findLastIndex(({ type }) => type !== "human") + 1;
      const user = messages
        .slice(start)
        .map(({ text }) => text)
        .join("\n\n");
      const earlier = messages
        .slice(0, start)
        .map(({ type, text }) => ({ role: type === "human" ? "user" : "assistant", text }) as const);
      const { systemPrompt } = await memory.recall(scope, user, { earlier });
      const reply = await model.invoke([new SystemMessage(`Be brief.\n\n${systemPrompt}`), ...messages]);
      await memory.save(scope, { user, assistant: reply.text });
      return { messages: [reply] };
    })
    .addEdge(START, "reply")
    .compile();
  const { messages } = await runTurn(() => graph.invoke({ messages: [new HumanMessage(message)] }));
  return messages.at(-1)?.text ?? "";
});
