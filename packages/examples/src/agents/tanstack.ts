import { agentMemory } from "@casemem/agents";
import { memoryMiddleware } from "@casemem/agents/tanstack";
import { chat } from "@tanstack/ai";
import { fakeText } from "@tanstack/ai/testing";
import { answerOnce, scope, scriptedReply } from "./shared.js";

// The model is scripted. For a real one, import openaiText from "@tanstack/ai-openai" and write:
//   const model = openaiText("gpt-5");
const model = fakeText();
model.setResponses([
  ({ request }) => ({
    text: scriptedReply(request.systemPrompts?.join("\n") ?? "", String(request.messages.at(-1)?.content)),
  }),
]);

await answerOnce(async (store, message) => {
  const stream = chat({
    adapter: model,
    threadId: scope.threadId,
    messages: [{ role: "user", content: message }],
    middleware: [memoryMiddleware({ adapter: agentMemory(store), scope })],
  });
  let reply = "";
  for await (const chunk of stream) if (chunk.type === "TEXT_MESSAGE_CONTENT") reply += chunk.delta;
  return reply;
});
