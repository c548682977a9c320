import { memorySession } from "@casemem/agents/openai-agents";
import { decorateStore, MemoryError } from "@casemem/core";
import { Agent, RunState, run, setTracingDisabled, tool } from "@openai/agents-core";
import { assistantMessage, functionCall, ScriptedModel } from "@openai/agents-core/testing";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { adminStore, FACT, SCOPE, texts } from "./support.js";

setTracingDisabled(true);
const NOTED = assistantMessage("Noted.");
const CALL = functionCall("look", {}, { callId: "c1" });
const COMPACTION = { type: "compaction", encrypted_content: "summary" };
const look = tool({
  name: "look",
  description: "Looks",
  parameters: z.object({}),
  needsApproval: true,
  execute: async () => "ok",
});

const agentOf = (...outputs) => new Agent({ name: "test", model: new ScriptedModel(outputs), tools: [look] });
const sessionOf = (store, options) => memorySession(store, { scope: SCOPE, ...options });
const transcript = async (store) => (await sessionOf(store).getItems()).map((item) => item.role ?? item.type);

describe.each([false, true])("with stream: %s", (stream) => {
  async function say(session, agent, input, recall = true) {
    const callModelInputFilter = recall ? session.recallFilter : undefined;
    const result = await run(agent, input, { session, callModelInputFilter, stream });
    await result.completed;
    return result;
  }

  describe.each([
    ["the same session", true, true],
    ["the same session without recall", true, false],
    ["a new session", false, true],
    ["a new session without recall", false, false],
  ])("a run that waits for approval and resumes on %s", (_name, isSame, recall) => {
    async function resume(store, asking, between, verdict = "approve") {
      const [first, agent] = [sessionOf(store), agentOf(asking, [NOTED])];
      const paused = await say(first, agent, FACT, recall);
      await between?.();
      const state = await RunState.fromString(agent, paused.state.toString());
      state[verdict](state.getInterruptions()[0]);
      const second = isSame ? first : sessionOf(store);
      expect((await say(second, agent, state, recall)).finalOutput).toBe("Noted.");
      return second;
    }

    test.each([
      ["before", [assistantMessage("Let me look."), CALL]],
      ["after", [CALL, assistantMessage("Let me look.")]],
    ])("is saved once with its final reply, with text %s the call", async (_where, asking) => {
      const store = adminStore();
      await resume(store, asking);
      expect(await texts(store)).toEqual([FACT, "Noted."]);
      expect(await transcript(store)).toHaveLength(5);
    });

    test("is saved when the call is rejected", async () => {
      const store = adminStore();
      await resume(store, [CALL], undefined, "reject");
      expect([await texts(store), (await transcript(store)).length]).toEqual([[FACT, "Noted."], 4]);
    });

    test("adds nothing to a thread that began anew after an erasure", async () => {
      const store = adminStore();
      await resume(store, [CALL], async () => {
        await store.eraseEntity("alice", "acme");
        await say(sessionOf(store), agentOf([NOTED]), "Hello");
      });
      expect(await texts(store)).toEqual(["Hello", "Noted."]);
      expect(await transcript(store)).toEqual(["user", "assistant"]);
    });

    test("leaves nothing if its user is erased meanwhile, and the next run is saved", async () => {
      const store = adminStore();
      const session = await resume(store, [CALL], () => store.eraseEntity("alice", "acme"));
      expect(await store.listTenants()).toEqual([]);
      await say(session, agentOf([NOTED]), "Hello", recall);
      expect(await texts(store)).toEqual(["Hello", "Noted."]);
    });
  });

  test("a reply that reasoning follows is saved", async () => {
    const store = adminStore();
    await say(sessionOf(store), agentOf([NOTED, { type: "reasoning", content: [] }]), FACT);
    expect(await texts(store)).toEqual([FACT, "Noted."]);
  });

  test("a compaction replaces the transcript, and its turn is saved", async () => {
    const store = adminStore();
    await say(sessionOf(store), agentOf([NOTED]), "Hello");
    await say(sessionOf(store), agentOf([COMPACTION, NOTED]), FACT);
    expect(await transcript(store)).toEqual(["compaction", "assistant"]);
    expect(await texts(store)).toEqual(["Hello", "Noted.", FACT, "Noted."]);
  });

  test.each([
    ["write", ["storeAll"]],
    ["erase", ["erase", "eraseById"]],
  ])("a compaction that cannot %s breaks no run and loses no history", async (_what, methods) => {
    const [store, onError] = [adminStore(), vi.fn()];
    await say(sessionOf(store), agentOf([NOTED]), "Hello");
    const down = () => Promise.reject(new MemoryError("UNAVAILABLE", "Down."));
    const broken = decorateStore(store, Object.fromEntries(methods.map((method) => [method, down])));
    const result = await say(sessionOf(broken, { onError }), agentOf([COMPACTION, NOTED]), FACT);
    expect(result.finalOutput).toBe("Noted.");
    expect((await transcript(store)).slice(0, 2)).toEqual(["user", "assistant"]);
    expect(onError).toHaveBeenCalledWith(expect.any(MemoryError), { phase: "history", scope: SCOPE });
  });

  test.each([
    ["clearSession", (session) => session.clearSession()],
    ["popItem", (session) => session.popItem().then(() => session.popItem())],
  ])("history that is put back after %s is not saved as a turn again", async (_name, remove) => {
    const store = adminStore();
    const session = sessionOf(store);
    await say(session, agentOf([NOTED]), FACT);
    const items = await session.getItems();
    await remove(session);
    await session.addItems(items);
    expect(await session.getItems()).toEqual(items);
    await say(session, agentOf([NOTED]), "Hello");
    expect(await texts(store)).toEqual([FACT, "Noted.", "Hello", "Noted."]);
  });
});

test("the last items of a long transcript cost by their number, and come whole", async () => {
  const store = adminStore();
  const said = (content) => ({ type: "message", role: "user", content });
  const items = [
    ...Array.from({ length: 500 }, (_, i) => said(`line ${i}`)),
    said("long ".repeat(20_000)),
    said("last"),
  ];
  await sessionOf(store).addItems(items);
  let read = 0;
  const counting = decorateStore(store, {
    scan: () => Promise.reject(new Error("scanned")),
    async query(query) {
      const found = await store.query(query);
      read += found.length;
      return found;
    },
  });
  expect(await sessionOf(counting).getItems(3)).toEqual(items.slice(-3));
  expect(read).toBeLessThan(30);
});
