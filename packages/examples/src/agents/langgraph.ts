import { randomUUID } from "node:crypto";
import { quote, runTurn } from "@casemem/agents";
import { langGraphStore } from "@casemem/agents/langgraph";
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

const builder = new StateGraph(MessagesAnnotation)
  .addNode("reply", async ({ messages }, { store }) => {
    const namespace = ["memories", scope.userId];
    const said = messages.at(-1)?.text ?? "";
    const items = (await store?.search(namespace, { query: said, limit: 6 })) ?? [];
    const system = ["The user said earlier:", ...items.map(({ value }) => `- ${quote(value.said)}`)].join(
      "\n",
    );
    const reply = await model.invoke([new SystemMessage(system), ...messages]);
    await store?.put(namespace, randomUUID(), { said });
    return { messages: [reply] };
  })
  .addEdge(START, "reply");

await answerOnce(async (store, message) => {
  const graph = builder.compile({ store: langGraphStore(store, { entityOf: ([, userId]) => userId }) });
  const { messages } = await runTurn(() => graph.invoke({ messages: [new HumanMessage(message)] }));
  return messages.at(-1)?.text ?? "";
});
