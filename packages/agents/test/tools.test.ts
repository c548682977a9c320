import { agentMemory } from "@casemem/agents";
import { memoryMiddleware as aiSdkMemory } from "@casemem/agents/ai-sdk";
import { memorySession } from "@casemem/agents/openai-agents";
import { memoryMiddleware as tanstackMemory } from "@casemem/agents/tanstack";
import { AIMessage } from "@langchain/core/messages";
import { tool as graphTool } from "@langchain/core/tools";
import { MessagesAnnotation, StateGraph } from "@langchain/langgraph";
import { ToolNode } from "@langchain/langgraph/prebuilt";
import { Agent, tool as agentTool, RunState, run } from "@openai/agents-core";
import { assistantMessage, functionCall, ScriptedModel } from "@openai/agents-core/testing";
import { chat, maxIterations, toolDefinition } from "@tanstack/ai";
import { fakeText } from "@tanstack/ai/testing";
import { generateText, hasToolCall, streamText, tool, wrapLanguageModel } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { CHATS, scriptedLanguageModel } from "./chats.js";
import { adminStore, FACT, SCOPE, stored, texts } from "./support.js";

const REFUND = { refund: "RF-2291", amount: "45 EUR" };

describe.each(Object.entries(CHATS))("%s", (_name, connect) => {
  test.each([[["look"]], [true]])(
    "with tools: %j saves a result, and recalls it by its tool",
    async (tools) => {
      const [store, extract] = [adminStore(), vi.fn()];
      const say = connect(store, { adapter: agentMemory(store, { extract }), tools });
      await say(SCOPE, "Give me my money back", () => REFUND);
      expect((await stored(store)).map(({ text, attributes }) => [text, attributes])).toEqual([
        ["Give me my money back", { kind: "message", role: "user" }],
        [JSON.stringify(REFUND), { kind: "message", role: "tool", tool: "look" }],
        ["Noted.", { kind: "message", role: "assistant" }],
      ]);
      expect(extract.mock.calls.map(([turn]) => turn)).toEqual([
        { user: "Give me my money back", assistant: "Noted." },
      ]);
      const { prompts } = await say({ ...SCOPE, threadId: "t2" }, "What is the number of my refund?");
      expect(prompts[0]).toMatch(/user: "Give me my money back"\n.*tool "look": .*RF-2291/);
    },
  );

  test("saves no result of a tool that is not named", async () => {
    const store = adminStore();
    await connect(store, { tools: ["refund"] })(SCOPE, FACT, () => REFUND);
    expect(await texts(store)).toEqual([FACT, "Noted."]);
  });
});

test("a long result is cut to 4,000 characters, and what is no result is refused", async () => {
  const store = adminStore();
  const save = (tools) => agentMemory(store).save(SCOPE, { user: "", assistant: "", tools });
  await save([{ name: "fetch", output: "😀".repeat(9000) }]);
  for (const tools of ["fetch", [{ name: "fetch", output: REFUND }], [{ output: "ok" }], [null]])
    await expect(save(tools)).rejects.toThrow("{ name, output }");
  expect(await texts(store)).toEqual([`${"😀".repeat(1999)}…`]);
  expect(() => aiSdkMemory({ adapter: agentMemory(store), tools: "fetch" })).toThrow("tools must be");
});

test("a LangGraph node saves its tools' messages as the manual shows", async () => {
  const store = adminStore();
  const look = graphTool(async () => REFUND, { name: "look", schema: z.object({}) });
  async function save({ messages }) {
    const tools = messages.slice(1).map(({ name, text }) => ({ name, output: text }));
    await agentMemory(store).save(SCOPE, { user: FACT, tools, assistant: "Noted." });
    return {};
  }
  await new StateGraph(MessagesAnnotation)
    .addSequence({ tools: new ToolNode([look]), save })
    .addEdge("__start__", "tools")
    .compile()
    .invoke({
      messages: [new AIMessage({ content: "", tool_calls: [{ name: "look", args: {}, id: "c1" }] })],
    });
  expect((await stored(store))[1]).toMatchObject({
    text: JSON.stringify(REFUND),
    attributes: { tool: "look" },
  });
});

test("the AI SDK saves the result of a tool that the provider ran", async () => {
  const store = adminStore();
  const call = { toolCallId: "c1", toolName: "search", providerExecuted: true, dynamic: true };
  const content = [
    { ...call, type: "tool-call", input: "{}" },
    { ...call, type: "tool-result", result: REFUND },
    { type: "text", text: "Noted." },
  ];
  const usage = { inputTokens: {}, outputTokens: {} };
  const model = new MockLanguageModelV3({
    doGenerate: async () => ({ content, usage, finishReason: { unified: "stop" }, warnings: [] }),
  });
  const middleware = aiSdkMemory({ adapter: agentMemory(store), scope: SCOPE, tools: true });
  await generateText({ model: wrapLanguageModel({ model, middleware }), prompt: FACT });
  expect(await texts(store)).toEqual([FACT, JSON.stringify(REFUND), "Noted."]);
});

describe.each([
  ["generating", generateText],
  ["streaming", streamText],
])("an AI SDK turn that stops at a tool call, %s,", (_name, call) => {
  const middlewareOn = (store, options) =>
    aiSdkMemory({ adapter: agentMemory(store), scope: SCOPE, tools: true, ...options });
  async function request(middleware, messages = [{ role: "user", content: FACT }]) {
    const result = await call({
      model: wrapLanguageModel({ model: scriptedLanguageModel(), middleware }),
      messages,
      tools: { look: tool({ inputSchema: z.object({}), execute: async () => "ok" }) },
      stopWhen: hasToolCall("look"),
    });
    return [...messages, ...(await result.response).messages];
  }

  test.each(["the same middleware", "another replica"])(
    "saves the user's message, and not again if %s takes it up",
    async (taker) => {
      const store = adminStore();
      const first = middlewareOn(store);
      const messages = await request(first);
      expect(await texts(store)).toEqual([FACT]);
      await request(taker === "another replica" ? middlewareOn(store) : first, messages);
      expect(await texts(store)).toEqual([FACT, "ok", "Noted."]);
    },
  );

  test("is not recalled to itself by another replica", async () => {
    const [store, onRecall] = [adminStore(), vi.fn()];
    await request(middlewareOn(store, { onRecall }), await request(middlewareOn(store)));
    expect(onRecall.mock.calls).toMatchObject([[{ result: { systemPrompt: "" } }]]);
  });

  test("saves nothing if its user was erased since it began", async () => {
    const store = adminStore();
    await request(middlewareOn(store, { onRecall: () => store.eraseEntity("alice", "acme") }));
    expect(await texts(store)).toEqual([]);
  });

  test("gives an adapter of the caller's own one whole turn", async () => {
    const save = vi.fn(async () => []);
    const middleware = middlewareOn(undefined, { adapter: { ...agentMemory(adminStore()), save } });
    await request(middleware, await request(middleware));
    expect(save.mock.calls.map(([, turn]) => turn)).toEqual([
      { user: FACT, tools: [{ name: "look", output: "ok" }], assistant: "Noted." },
    ]);
  });
});

test.each([
  ["that its loop's limit ends", (look) => look.server(async () => "ok"), [FACT, "ok"]],
  ["whose client never answers", (look) => look, [FACT]],
])("a TanStack AI turn %s is saved", async (_how, toolOf, expected) => {
  const [store, adapter] = [adminStore(), fakeText()];
  adapter.setResponses([{ toolCalls: [{ name: "look", input: {} }] }]);
  for await (const chunk of chat({
    adapter,
    threadId: "t1",
    messages: [{ role: "user", content: FACT }],
    tools: [toolOf(toolDefinition({ name: "look", description: "Looks", inputSchema: z.object({}) }))],
    agentLoopStrategy: maxIterations(1),
    middleware: [tanstackMemory({ adapter: agentMemory(store), scope: SCOPE, tools: true })],
  }))
    expect(chunk.type).not.toBe("RUN_ERROR");
  expect(await texts(store)).toEqual(expected);
});

describe.each([false, true])("an OpenAI Agents turn with stream: %s", (stream) => {
  const toolOf = (name, needsApproval) =>
    agentTool({
      name,
      description: name,
      parameters: z.object({}),
      needsApproval,
      execute: async () => name,
    });
  const callOf = (name) => [functionCall(name, {}, { callId: name })];
  async function say(store, agent, input) {
    const session = memorySession(store, { scope: SCOPE, tools: true });
    const result = await run(agent, input, { session, callModelInputFilter: session.recallFilter, stream });
    await result.completed;
    return result;
  }

  test("that toolUseBehavior ends on a result is saved", async () => {
    const store = adminStore();
    const model = new ScriptedModel([callOf("look")]);
    await say(
      store,
      new Agent({ name: "a", model, tools: [toolOf("look")], toolUseBehavior: "stop_on_first_tool" }),
      FACT,
    );
    expect(await texts(store)).toEqual([FACT, "look"]);
  });

  test("that waits for approval has its message saved at once, and all its results when it ends", async () => {
    const store = adminStore();
    const model = new ScriptedModel([callOf("look"), callOf("pay"), [assistantMessage("Noted.")]]);
    const agent = new Agent({ name: "a", model, tools: [toolOf("look"), toolOf("pay", true)] });
    const state = await RunState.fromString(agent, (await say(store, agent, FACT)).state.toString());
    expect(await texts(store)).toEqual([FACT]);
    state.approve(state.getInterruptions()[0]);
    await say(store, agent, state);
    expect(await texts(store)).toEqual([FACT, "look", "pay", "Noted."]);
  });
});
