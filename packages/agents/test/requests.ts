import { memoryMiddleware as aiSdkMemory } from "@casemem/agents/ai-sdk";
import { memorySession } from "@casemem/agents/openai-agents";
import { memoryMiddleware as tanstackMemory } from "@casemem/agents/tanstack";
import { Agent, run, setTracingDisabled, Usage } from "@openai/agents-core";
import { assistantMessage } from "@openai/agents-core/testing";
import { chat } from "@tanstack/ai";
import { fakeText } from "@tanstack/ai/testing";
import { streamText, wrapLanguageModel } from "ai";
import { MockLanguageModelV3 } from "ai/test";

// One streamed request through each framework, with a history that alternates from the user's message.
// Each resolves to what the model was sent. With `stop`, the reply is aborted after its first word.

setTracingDisabled(true);
const SYSTEM = "Be brief.";
const toMessages = (texts) => texts.map((content, at) => ({ role: at % 2 ? "assistant" : "user", content }));
const textOf = ({ content }) =>
  typeof content === "string" ? content : content.map((part) => part.text ?? part.content).join("");
const aborted = (signal) =>
  new Promise((_resolve, reject) => {
    if (signal.aborted) reject(signal.reason);
    signal.addEventListener("abort", () => reject(signal.reason));
  });

async function tanstack(_store, options, texts, stop) {
  const [adapter, abortController] = [fakeText(), new AbortController()];
  const sent = { system: [], messages: [] };
  adapter.setResponses([
    ({ request }) => {
      Object.assign(sent, { system: request.systemPrompts, messages: request.messages.map(textOf) });
      return { text: "Very well, then." };
    },
  ]);
  for await (const chunk of chat({
    adapter,
    abortController,
    threadId: options.scope.threadId,
    systemPrompts: [SYSTEM],
    messages: toMessages(texts),
    middleware: [tanstackMemory(options)],
  })) {
    if (stop && chunk.type === "TEXT_MESSAGE_CONTENT") abortController.abort();
  }
  return sent;
}

async function aiSdk(_store, options, texts, stop) {
  const controller = new AbortController();
  async function* parts() {
    yield { type: "text-start", id: "1" };
    yield { type: "text-delta", id: "1", delta: "Very" };
    if (stop) await aborted(controller.signal);
    yield { type: "text-delta", id: "1", delta: " well, then." };
    yield { type: "text-end", id: "1" };
    yield { type: "finish", usage: { inputTokens: {}, outputTokens: {} }, finishReason: { unified: "stop" } };
  }
  const model = new MockLanguageModelV3({ doStream: async () => ({ stream: ReadableStream.from(parts()) }) });
  const { textStream } = streamText({
    model: wrapLanguageModel({ model, middleware: aiSdkMemory(options) }),
    system: SYSTEM,
    messages: toMessages(texts),
    abortSignal: controller.signal,
  });
  for await (const _text of textStream) if (stop) controller.abort();
  const { prompt } = model.doStreamCalls[0];
  return {
    system: prompt.filter(({ role }) => role === "system").map(textOf),
    messages: prompt.filter(({ role }) => role !== "system").map(textOf),
  };
}

async function openAiAgents(store, options, texts, stop) {
  const [session, controller] = [memorySession(store, options), new AbortController()];
  const sent = { system: [], messages: [] };
  const model = {
    async *getStreamedResponse({ systemInstructions, input }) {
      Object.assign(sent, { system: [systemInstructions], messages: input.map(textOf) });
      yield { type: "output_text_delta", delta: "Very" };
      if (stop) await aborted(controller.signal);
      const output = [assistantMessage("Very well, then.")];
      yield { type: "response_done", response: { id: "1", usage: new Usage(), output } };
    },
  };
  const input = toMessages(texts).map((item) =>
    item.role === "user" ? item : assistantMessage(item.content),
  );
  const result = await run(new Agent({ name: "test", instructions: SYSTEM, model }), input, {
    session,
    callModelInputFilter: session.recallFilter,
    stream: true,
    signal: controller.signal,
  });
  for await (const _event of result) if (stop) controller.abort();
  await result.completed;
  return sent;
}

export const REQUESTS = { "TanStack AI": tanstack, "AI SDK": aiSdk, "OpenAI Agents": openAiAgents };
