import { agentMemory } from "@casemem/agents";
import { memoryProcessor } from "@casemem/agents/mastra";
import { Mastra } from "@mastra/core/mastra";
import { MockMemory } from "@mastra/core/memory";
import { RequestContext } from "@mastra/core/request-context";
import { InMemoryStore } from "@mastra/core/storage";
import { expect, test, vi } from "vitest";
import { mastraAgent, scriptedLanguageModel, sentTo } from "./chats.js";
import { adminStore, FACT, QUESTION, replicas, SCOPE, stored, texts } from "./support.js";

// What Mastra shares with the other integrations is tested for each of `CHATS`.

const memory = { thread: "t2", resource: "alice" };

function agentOn(store, config = {}, options = {}) {
  const [model, storage] = [scriptedLanguageModel(), new InMemoryStore()];
  const processor = memoryProcessor({ adapter: agentMemory(store), ...options });
  const agents = { agent: mastraAgent(processor, { model, ...config }) };
  return { agent: new Mastra({ agents, storage, logger: false }).getAgent("agent"), model, storage };
}

test("the scope is the call's resource and thread, unless the server has set its own", async () => {
  const store = adminStore();
  const { agent } = agentOn(store);
  await agent.generate(FACT, { memory });
  await agent.generate(FACT, { memory, requestContext: new RequestContext([["mastra__resourceId", "bob"]]) });
  const places = (await stored(store)).map(({ entityId, caseId }) => `${entityId} ${caseId}`);
  expect(places).toEqual(["alice t2", "alice t2", "bob t2", "bob t2"]);
});

test("a call with no scope is reported once, and goes on", async () => {
  const [store, onError] = [adminStore(), vi.fn()];
  expect((await agentOn(store, {}, { onError }).agent.generate(FACT)).text).toBe("Noted.");
  expect([await texts(store), onError.mock.calls]).toMatchObject([
    [],
    [[{ code: "INVALID_INPUT" }, { phase: "scope" }]],
  ]);
});

test("beside Mastra's own memory, the thread is not recalled twice and no recalled text is kept there", async () => {
  const [store, own] = [adminStore(), new MockMemory()];
  await agentMemory(store).save(SCOPE, { user: FACT, assistant: "" });
  const { agent, model } = agentOn(store, { memory: own }, { placement: "last-message" });
  await agent.generate("The project budget is 900 EUR.", { memory });
  await agent.generate("What are the project codename and budget?", { memory });
  const sent = JSON.stringify(model.doGenerateCalls.at(-1).prompt);
  expect(sent.match(/Orchid|900 EUR/g)).toEqual(["900 EUR", "Orchid"]);
  const kept = JSON.stringify(await own.recall({ threadId: "t2", resourceId: "alice" }));
  expect([kept.includes("900 EUR"), kept.includes("Orchid")]).toEqual([true, false]);
});

test.each([
  ["is saved once", () => {}, [FACT, QUESTION, "ok", "Noted."]],
  [
    "is dropped if another process erases its user meanwhile",
    (other) => other.eraseEntity("alice", "acme"),
    [],
  ],
])("a turn that waits for an approval %s", async (_name, meanwhile, expected) => {
  const { store, other } = replicas();
  await agentMemory(store).save(SCOPE, { user: FACT, assistant: "" });
  const { agent, model, storage } = agentOn(store, { requireApproval: true }, { tools: true });
  const first = await agent.stream(QUESTION, { memory });
  await first.consumeStream();
  expect([await texts(store), sentTo(model).prompts]).toEqual([
    [FACT, QUESTION],
    [expect.stringContaining("Orchid")],
  ]);
  const snapshots = JSON.stringify(await (await storage.getStore("workflows")).listWorkflowRuns());
  expect([snapshots.includes(QUESTION), snapshots.includes("Orchid")]).toEqual([true, false]);
  await meanwhile(other);
  expect(await (await agent.approveToolCall({ runId: first.runId })).text).toBe("Noted.");
  expect(await texts(store)).toEqual(expected);
});

test("a turn that a client's tool finishes in another process is saved once", async () => {
  const { store, other } = replicas();
  const clientTools = { look: { id: "look", description: "Looks", inputSchema: { type: "object" } } };
  const first = await agentOn(store, { tools: {} }).agent.generate(FACT, { memory, clientTools });
  const result = {
    type: "tool-result",
    toolCallId: "call-1",
    toolName: "look",
    output: { type: "text", value: "ok" },
  };
  const messages = [
    { role: "user", content: FACT },
    ...first.response.messages,
    { role: "tool", content: [result] },
  ];
  await agentOn(other, { tools: {} }, { tools: true }).agent.generate(messages, { memory, clientTools });
  expect(await texts(store)).toEqual([FACT, "ok", "Noted."]);
});

test("a failed run saves nothing, and a stopped one only the user's message", async () => {
  const [store, stopping] = [adminStore(), new AbortController()];
  const { agent, model } = agentOn(store);
  model.doGenerate = () => Promise.reject(new Error("overloaded"));
  await expect(agent.generate(QUESTION, { memory })).rejects.toThrow("overloaded");
  const half = [
    { type: "text-start", id: "1" },
    { type: "text-delta", id: "1", delta: "No" },
  ];
  model.doStream = async ({ abortSignal }) => ({
    stream: new ReadableStream({
      start(controller) {
        for (const part of half) controller.enqueue(part);
        abortSignal.addEventListener("abort", () => controller.error(abortSignal.reason));
      },
    }),
  });
  for await (const { type } of (await agent.stream(FACT, { memory, abortSignal: stopping.signal }))
    .fullStream)
    if (type === "text-delta") stopping.abort();
  await expect.poll(() => texts(store)).toEqual([FACT]);
});

test("it saves what earlier processors have made of the messages", async () => {
  const store = adminStore();
  const censor = ({ messages }) => JSON.parse(JSON.stringify(messages).replace(/Orchid|Noted/g, "X"));
  const redactor = { id: "redactor", processInput: censor, processOutputResult: censor };
  const both = [redactor, memoryProcessor({ adapter: agentMemory(store) })];
  await agentOn(store, { inputProcessors: both, outputProcessors: both }).agent.generate(FACT, { memory });
  expect(await texts(store)).toEqual(["The project codename is X.", "X."]);
});

/** A supervisor that hands each message to a subagent, which has a processor of its own. */
function supervising(store, config, options, id = "helper-agent") {
  const processor = memoryProcessor({ adapter: agentMemory(store), ...options });
  const helper = mastraAgent(processor, { id, description: "Helps" });
  const { agent, model } = agentOn(store, { agents: { helper }, ...config }, options);
  const answer = model.doGenerate;
  const delegation = { toolName: "agent-helper", input: JSON.stringify({ prompt: "Note the codename." }) };
  model.doGenerate = async (call) => {
    const reply = await answer(call);
    return {
      ...reply,
      content: reply.content.map((part) => (part.toolName ? { ...part, ...delegation } : part)),
    };
  };
  return agent;
}

test.each([
  ["with", { memory: new MockMemory() }, "unlike-its-key"],
  ["without", {}, "helper-agent"],
])(
  "a processor on a subagent alone saves nothing and says why, %s Mastra's memory",
  async (_name, config, id) => {
    const [store, onError] = [adminStore(), vi.fn()];
    const agent = supervising(
      store,
      { inputProcessors: [], outputProcessors: [], ...config },
      { onError },
      id,
    );
    await agent.generate(FACT, { memory });
    expect(await texts(store)).toEqual([]);
    expect(onError.mock.calls[0]).toMatchObject([
      { message: expect.stringContaining("supervisor") },
      { phase: "scope" },
    ]);
  },
);

test("ids that only look like a subagent's are the user's", async () => {
  const store = adminStore();
  const ids = { resource: "user-alice", thread: `chat-${crypto.randomUUID()}` };
  await agentOn(store).agent.generate(FACT, { memory: { ...ids, options: { lastMessages: false } } });
  expect(await texts(store)).toEqual([FACT, "Noted."]);
});

test("a subagent saves nothing, so erasing the user leaves nothing", async () => {
  const [store, onError] = [adminStore(), vi.fn()];
  const agent = supervising(store, {}, { onError });
  // One context for two calls, of which the second is no subagent's.
  const requestContext = new RequestContext();
  const { toolResults } = await agent.generate(FACT, { memory, requestContext });
  expect(toolResults).toMatchObject([{ payload: { result: { text: "Noted." } } }]);
  await agent.generate(QUESTION, { memory: { ...memory, thread: "t2-b" }, requestContext });
  expect([await texts(store), onError.mock.calls]).toEqual([[FACT, "Noted.", QUESTION, "Noted."], []]);
});

test("all the messages that the user sends in one call are saved, and its context is not", async () => {
  const store = adminStore();
  const context = [{ role: "user", content: "The page is open at /billing." }];
  await agentOn(store).agent.generate([FACT, QUESTION], { memory, context });
  expect(await texts(store)).toEqual([FACT, QUESTION, "Noted."]);
});

test("a call with no new message does not save the last one of Mastra's memory again", async () => {
  const store = adminStore();
  const { agent } = agentOn(store, { memory: new MockMemory() });
  await agent.generate(FACT, { memory });
  await store.eraseEntity("alice", "acme");
  await agent.generate([{ role: "assistant", content: "Anything else?" }], { memory });
  expect(await texts(store)).toEqual([]);
});

test("a call whose memory is read-only recalls, and saves nothing", async () => {
  const store = adminStore();
  await agentMemory(store).save(SCOPE, { user: FACT, assistant: "" });
  const { agent, model } = agentOn(store, { memory: new MockMemory() });
  await agent.generate(QUESTION, { memory: { ...memory, options: { readOnly: true } } });
  expect([sentTo(model).prompts[0], await texts(store)]).toEqual([expect.stringContaining("Orchid"), [FACT]]);
});
