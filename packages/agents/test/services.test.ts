import { agentMemory } from "@casemem/agents";
import { langGraphStore } from "@casemem/agents/langgraph";
import graphiti from "@casemem/memory-graphiti";
import hindsight from "@casemem/memory-hindsight";
import honcho from "@casemem/memory-honcho";
import mem0 from "@casemem/memory-mem0";
import {
  fakeGraphiti,
  fakeHindsight,
  fakeHoncho,
  fakeMem0,
  openOn,
  refuse,
} from "@casemem/test-support/services";
import { expect, test, vi } from "vitest";
import { CHATS } from "./chats.js";
import { mcpOn } from "./mcp.js";
import { FACT, QUESTION, SCOPE } from "./support.js";

const PASTED = `${"lorem ipsum ".repeat(2000)}${QUESTION}`;

test.each([
  ["mem0", mem0, fakeMem0],
  ["honcho", honcho, fakeHoncho],
  ["hindsight", hindsight, fakeHindsight],
  ["graphiti", graphiti, fakeGraphiti, { domains: ["chat", "transcript"] }],
])(
  "on %s, a new thread recalls an earlier one until its user is erased",
  async (_name, backend, fake, own) => {
    const { store } = await openOn(backend, fake(), own);
    const onError = vi.fn();
    const say = CHATS["OpenAI Agents"](store, { onError, timeoutMs: 30_000 });
    await say(SCOPE, FACT);
    await vi.waitFor(async () =>
      expect((await agentMemory(store).recall(SCOPE, QUESTION)).fragments).not.toEqual([]),
    );
    expect((await say({ ...SCOPE, threadId: "t2" }, QUESTION)).prompts[0]).toContain("Orchid");
    await store.eraseEntity("alice", "acme");
    expect(JSON.stringify(await say(SCOPE, QUESTION))).not.toContain("Orchid");
    expect(onError).not.toHaveBeenCalled();
  },
);

test.each([
  ["agentMemory", (store) => agentMemory(store).recall(SCOPE, PASTED)],
  ["MCP", async (store) => (await mcpOn(store))("recall", { query: PASTED })],
  ["LangGraph", (_store, graph) => graph.search(["m", "alice"], { query: PASTED })],
])("%s recalls by a message past the service's limit on a question", async (_name, recall) => {
  const { store } = await openOn(hindsight, fakeHindsight());
  const graph = langGraphStore(store, { entityOf: ([, userId]) => userId });
  await agentMemory(store).save(SCOPE, { user: FACT, assistant: "" });
  await graph.put(["m", "alice"], "k", { text: FACT });
  expect(JSON.stringify(await recall(store, graph))).toContain("Orchid");
});

test("a question that is refused at any length rejects", async () => {
  const { store, server } = await openOn(hindsight, fakeHindsight());
  server.intercept = () => refuse(400);
  await expect(agentMemory(store).recall(SCOPE, PASTED)).rejects.toMatchObject({ code: "INVALID_INPUT" });
});

test("MCP's forget is an error where the backend cannot erase by id", async () => {
  const call = await mcpOn((await openOn(graphiti, fakeGraphiti())).store);
  await call("remember", { text: FACT });
  const recalled = async () => (await call("recall", { query: QUESTION })).structuredContent.memories;
  await vi.waitFor(async () => expect(await recalled()).toHaveLength(1));
  expect(await call("forget", { id: (await recalled())[0].id })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining("erase-by-id") }],
  });
});

test.each([
  ["mem0", mem0, fakeMem0],
  ["honcho", honcho, fakeHoncho],
  ["hindsight", hindsight, fakeHindsight],
])("%s takes facts, a profile and a time zone, though it keeps no versions", async (_name, backend, fake) => {
  const { store } = await openOn(backend, fake());
  const extract = () => [{ text: "Codename: Orchid", factId: "codename" }];
  const memory = agentMemory(store, { extract, profile: true, timeZone: "Asia/Tokyo" });
  expect(await memory.save(SCOPE, { user: FACT, assistant: "A fine flower." })).toMatchObject([
    { ok: true },
    { ok: true },
  ]);
  await vi.waitFor(async () => {
    const { fragments } = await memory.recall(SCOPE, QUESTION);
    expect(fragments.map(({ text }) => text).sort()).toEqual(["A fine flower.", "Codename: Orchid", FACT]);
  });
  const call = await mcpOn(store);
  expect(await call("remember", { text: "Tulip", replaces: "any" })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining("keeps no versions") }],
  });
});
