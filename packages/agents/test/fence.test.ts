import { setTimeout as sleep } from "node:timers/promises";
import { agentMemory, runTurn } from "@casemem/agents";
import { langGraphStore } from "@casemem/agents/langgraph";
import { memorySession } from "@casemem/agents/openai-agents";
import { createStorageStore, decorateStore, MemoryError, MemoryTable } from "@casemem/core";
import { Annotation, StateGraph } from "@langchain/langgraph";
import { describe, expect, test, vi } from "vitest";
import { CHATS } from "./chats.js";
import { FACT, QUESTION, replicas, SCOPE, texts } from "./support.js";

const TURN = { user: QUESTION, assistant: FACT };
const ALICE = { tenantId: "acme", entityId: "alice" };

describe.each(Object.entries(CHATS))("%s", (_name, connect) => {
  test.each(["recall+save", "save-only"])(
    "as %s leaves nothing of a user whom another process erases in mid-turn",
    async (role) => {
      const { store, other, dump } = replicas();
      const onError = vi.fn();
      const say = connect(store, { role, onError });
      await say(SCOPE, FACT);
      await say({ ...SCOPE, threadId: "t2" }, QUESTION, () => other.eraseEntity("alice", "acme"));
      expect(dump()).not.toContain("alice");
      await say(SCOPE, "Hello", () => other.eraseEntity("bob", "acme"));
      expect(await texts(store)).toEqual(["Hello", "Noted."]);
      expect(onError).not.toHaveBeenCalled();
    },
  );
});

test("a recall and the save of its message are fenced without runTurn", async () => {
  const { store, other, dump } = replicas();
  const memory = agentMemory(store);
  await memory.recall(SCOPE, QUESTION);
  await other.eraseTenant("acme");
  expect(await memory.save(SCOPE, TURN)).toMatchObject([{ ok: false, erased: true }]);
  expect(dump()).not.toContain("alice");
});

test("facts are dropped if another process erases the user, even once their source is back", async () => {
  const { store, other } = replicas();
  async function extract() {
    const { memories } = await other.scan(ALICE);
    await other.eraseEntity("alice", "acme");
    await other.storeAll(memories);
    return [{ text: "late fact" }];
  }
  const memory = agentMemory(store, { extract });
  await memory.recall(SCOPE, QUESTION);
  expect(await memory.save(SCOPE, TURN)).toMatchObject([{ ok: true }, { erased: true }]);
  expect(await texts(store)).toEqual([QUESTION, FACT]);
});

test.each([
  ["after its recall", true],
  ["without a recall", false],
])("a turn is saved %s if a hold refuses this process's erasure", async (_name, recalls) => {
  const { store } = replicas();
  const memory = agentMemory(store);
  await store.store({ ...ALICE, domain: "contracts", text: "held" });
  await store.hold({ ...ALICE, domain: "contracts", reference: "R-1" });
  const outcomes = await runTurn(async () => {
    if (recalls) await memory.recall(SCOPE, QUESTION);
    return Promise.allSettled([store.eraseEntity("alice", "acme"), memory.save(SCOPE, TURN)]);
  });
  expect(outcomes).toMatchObject([{ reason: { code: "CONFLICT" } }, { value: [{ ok: true }] }]);
});

test("a store that gives no ticket still recalls, and the turn is not saved unfenced", async () => {
  const { store, other } = replicas();
  await agentMemory(other).save(SCOPE, { user: FACT, assistant: "" });
  const takeTickets = () => Promise.reject(new MemoryError("UNAVAILABLE", "The disk is full."));
  const memory = agentMemory(decorateStore(store, { takeTickets }));
  expect((await memory.recall(SCOPE, QUESTION)).systemPrompt).toContain("Orchid");
  await expect(memory.save(SCOPE, TURN)).rejects.toThrow("The disk is full.");
});

test("a read-only store recalls without a ticket", async () => {
  const { store, other, table } = replicas({ readOnly: true });
  await agentMemory(other).save(SCOPE, { user: FACT, assistant: "" });
  expect((await agentMemory(store).recall(SCOPE, QUESTION)).systemPrompt).toContain("Orchid");
  expect(table.dumpSafeguards().tickets).toEqual([]);
});

test.each([
  [
    "renames users",
    (store) => (inputs) => store.storeAll(inputs.map((input) => ({ ...input, entityId: "pseudonym" }))),
  ],
  ["writes to another store", (_store, shard) => (inputs) => shard.storeAll(inputs)],
])("a decorator that %s but not their tickets is refused, and told why", async (_name, redirect) => {
  const [{ store, table }, shard] = [replicas(), replicas()];
  const memory = agentMemory(decorateStore(store, { storeAll: redirect(store, shard.store) }));
  await memory.recall(SCOPE, QUESTION);
  await expect(memory.save(SCOPE, TURN)).rejects.toMatchObject({
    code: "INVALID_INPUT",
    message: expect.stringContaining("redirect takeTickets"),
  });
  expect([...table.dump(), ...shard.table.dump()]).toEqual([]);
});

test.each([
  ["alice", []],
  ["bob", [{ role: "user", content: "summary" }]],
])("a session that is compacted after another process erased %s", async (erased, expected) => {
  const { store, other } = replicas();
  const session = memorySession(store, { scope: SCOPE });
  await session.getItems();
  await other.eraseEntity(erased, "acme");
  await session.clearSession();
  await session.addItems([{ role: "user", content: "summary" }]);
  expect(await session.getItems()).toEqual(expected);
});

test.each([
  ["a get", (store) => store.get(["m", "alice"], "absent")],
  ["a search", (store) => store.search(["m", "alice"], { query: "nothing" })],
  ["a search of everyone", (store) => store.search(["m"], { query: QUESTION })],
  ["a put", (store) => store.put(["m", "alice"], "first", { text: FACT })],
])("a graph's turn puts nothing for a user whom another process erases after %s", async (_name, begin) => {
  const { store: base, other, dump } = replicas();
  const graphStore = langGraphStore(base, { entityOf: ([, userId]) => userId });
  await graphStore.put(["m", "alice"], "old", { text: FACT });
  async function node(_state, { store }) {
    await begin(store);
    await other.eraseEntity("alice", "acme");
    return { out: await Promise.all(["alice", "bob"].map((user) => store.put(["m", user], "k", { FACT }))) };
  }
  const graph = new StateGraph(Annotation.Root({ out: Annotation() }))
    .addNode("node", node)
    .addEdge("__start__", "node")
    .compile({ store: graphStore });
  await runTurn(() => graph.invoke({}));
  expect((await base.listEntities({ tenantId: "acme" })).entityIds).toEqual(["bob"]);
  expect(dump()).not.toContain("alice");
});

describe("on a backend that keeps no tickets", () => {
  function unticketed(options = {}) {
    const table = Object.assign(new MemoryTable("table", "table:"), { takeTickets: undefined });
    const store = createStorageStore(table, { principal: { tenantId: "acme" }, ...options });
    expect(store.capabilities.has("fence")).toBe(false);
    return store;
  }

  test("a turn saves nothing once its process has erased the user, or is about to", async () => {
    const store = unticketed({ hooks: [{ aroundErase: (_erasure, erase) => sleep(5).then(erase) }] });
    const memory = agentMemory(store);
    await memory.recall(SCOPE, QUESTION);
    const [, receipts] = await Promise.all([store.eraseEntity("alice", "acme"), memory.save(SCOPE, TURN)]);
    expect([receipts, await texts(store)]).toMatchObject([[{ erased: true }], []]);
  });

  test("a refused turn takes no other write of its commit with it, and another store's erasure stops none", async () => {
    const store = unticketed();
    const memory = agentMemory(store);
    await Promise.all(["t1", "t2"].map((threadId) => memory.recall({ ...SCOPE, threadId }, QUESTION)));
    await unticketed().eraseEntity("alice", "acme");
    const [, [first], [second]] = await Promise.all([
      store.erase({ ...ALICE, domain: "chat", caseId: "t1" }),
      memory.save({ ...SCOPE, threadId: "t1" }, TURN),
      memory.save({ ...SCOPE, threadId: "t2" }, TURN),
    ]);
    expect([first.erased, second.ok, await texts(store)]).toEqual([true, true, [QUESTION, FACT]]);
  });
});
