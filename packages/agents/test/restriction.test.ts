import { agentMemory, runTurn } from "@casemem/agents";
import { mcpTools } from "@casemem/agents/internal";
import { langGraphStore } from "@casemem/agents/langgraph";
import { memorySession } from "@casemem/agents/openai-agents";
import { skillMemory } from "@casemem/agents/skills";
import { createStorageStore, MemoryTable } from "@casemem/core";
import { Annotation, StateGraph } from "@langchain/langgraph";
import { describe, expect, test, vi } from "vitest";
import { CHATS } from "./chats.js";
import { FACT, QUESTION, SCOPE } from "./support.js";

const ALICE = { tenantId: "acme", entityId: "alice" };

/** A store, and the way to restrict Alice from another process. */
function replicas() {
  const table = new MemoryTable("table", "table:");
  const [store, other] = [0, 1].map(() => createStorageStore(table, { principal: { tenantId: "acme" } }));
  const restrict = (more = {}) => other.hold({ ...ALICE, reference: "Objection", restrict: true, ...more });
  return {
    store,
    restrict,
    count: () => store.count({ tenantId: "acme", entityIds: "all", domains: "all" }),
  };
}

describe.each(Object.entries(CHATS))("%s", (_name, connect) => {
  test("goes on without memory for a restricted user, and its receipt says so", async () => {
    const { store, restrict, count } = replicas();
    const [onError, onSave] = [vi.fn(), vi.fn()];
    const say = connect(store, { onError, onSave });
    await say(SCOPE, FACT);
    expect(JSON.stringify(await say({ ...SCOPE, threadId: "t2" }, QUESTION))).toContain("Orchid");
    await restrict();
    const before = await count();
    for (const threadId of [SCOPE.threadId, "t3"]) {
      const turn = await say({ ...SCOPE, threadId }, QUESTION);
      expect(turn.reply).toBe("Noted.");
      expect(JSON.stringify(turn)).not.toContain("Orchid");
      expect(onSave.mock.lastCall[0].receipts).toMatchObject([{ ok: false, restricted: true }]);
    }
    expect(await count()).toBe(before);
    expect(onError).not.toHaveBeenCalled();
  });
});

test("a restricted thread is in no profile, and an extractor is not shown its facts", async () => {
  const { store, restrict } = replicas();
  const shown = [];
  const extract = async ({ user }, _scope, context) => {
    shown.push((await context.relatedFacts()).map(({ text }) => text));
    return [{ text: user }];
  };
  const memory = agentMemory(store, { extract, profile: true });
  await memory.save(SCOPE, { user: FACT, assistant: "" });
  const elsewhere = { ...SCOPE, threadId: "t2" };
  await memory.save(elsewhere, { user: "I live in Graz.", assistant: "" });
  await restrict({ caseId: SCOPE.threadId });
  const { systemPrompt } = await memory.recall(elsewhere, QUESTION);
  expect([systemPrompt.includes("Graz"), systemPrompt.includes("Orchid")]).toEqual([true, false]);
  await memory.save(elsewhere, { user: "The project codename has changed.", assistant: "" });
  await memory.save(SCOPE, { user: "No extractor sees this.", assistant: "" });
  expect(shown).toEqual([[], [FACT], ["I live in Graz."]]);
});

test("facts that a restriction overtakes are reported as restricted", async () => {
  const { store, restrict } = replicas();
  const extract = () => restrict().then(() => [{ text: FACT }]);
  const receipts = await agentMemory(store, { extract }).save(SCOPE, { user: FACT, assistant: "" });
  expect(receipts).toMatchObject([{ ok: true }, { ok: false, restricted: true }]);
});

test("a restricted transcript is empty, and a run's changes to it are dropped", async () => {
  const { store, restrict, count } = replicas();
  const session = memorySession(store, { scope: SCOPE });
  const item = (content) => ({ role: "user", content });
  await session.addItems([item(FACT)]);
  await restrict();
  expect([await session.getItems(), await session.getItems(5)]).toEqual([[], []]);
  for (const transaction of [
    { type: "append_items", items: [item("blocked")] },
    { type: "replace_suffix", expectedSuffix: [item("blocked")], replacement: [item("passed")] },
  ])
    await session.applyHistoryTransaction({ operationId: transaction.type, transaction });
  expect(await count()).toBe(1);
});

test("a graph reads nothing restricted, and only a graph's or a turn's put is dropped in silence", async () => {
  const { store, restrict, count } = replicas();
  const graph = langGraphStore(store, { entityOf: ([, userId]) => userId });
  for (const userId of ["alice", "bob"]) await graph.put(["m", userId], "key", { text: FACT });
  await restrict();
  expect(await graph.get(["m", "alice"], "key")).toBeNull();
  expect(await graph.listNamespaces()).toEqual([["m", "bob"]]);
  for (const options of [{}, { query: QUESTION }])
    expect(await graph.search(["m"], options)).toMatchObject([{ namespace: ["m", "bob"] }]);
  for (const key of ["key", "new"]) {
    const put = () => graph.put(["m", "alice"], key, { text: "more" });
    await expect(put()).rejects.toMatchObject({ code: "RESTRICTED" });
    await runTurn(put);
    const node = (_state, { store }) =>
      store.put(["m", "alice"], key, { text: "more" }).then(() => ({ done: true }));
    const steps = new StateGraph(Annotation.Root({ done: Annotation() })).addNode("node", node);
    expect(await steps.addEdge("__start__", "node").compile({ store: graph }).invoke({})).toEqual({
      done: true,
    });
  }
  expect(await count()).toBe(2);
});

test("MCP recalls nothing restricted, and tells the model why it cannot remember or forget", async () => {
  const { store, restrict } = replicas();
  const { remember, recall, forget } = mcpTools(store, { ...ALICE, domain: "chat" });
  const { id } = (await remember.call({ text: FACT })).structuredContent;
  await restrict();
  for (const input of [{}, { query: QUESTION }])
    expect((await recall.call(input)).structuredContent).toEqual({ memories: [] });
  await expect(remember.call({ text: FACT })).rejects.toMatchObject({ code: "RESTRICTED" });
  await expect(forget.call({ id })).rejects.toMatchObject({ held: true });
});

test("restricted outcomes rank no skill", async () => {
  const { store, restrict } = replicas();
  const skills = skillMemory(store, ALICE);
  for (const skillId of ["refund", "escalate"]) await skills.record(skillId, "worked", 1);
  await restrict({ caseId: "refund" });
  expect(await skills.rank()).toMatchObject([{ skillId: "escalate" }]);
});
