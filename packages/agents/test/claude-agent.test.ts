import {
  deleteSession,
  getSessionMessages,
  listSessions,
  renameSession,
} from "@anthropic-ai/claude-agent-sdk";
import { runSessionStoreConformance } from "@anthropic-ai/claude-agent-sdk/testing";
import { agentMemory } from "@casemem/agents";
import { memoryHooks, memorySessionStore } from "@casemem/agents/claude-agent";
import { decorateStore, MemoryError } from "@casemem/core";
import { describe, expect, test, vi } from "vitest";
import { entriesOf, fire, SESSION, turn } from "./claude.js";
import { adminStore, FACT, QUESTION, replicas, SCOPE, stored, texts } from "./support.js";

const scope = { userId: "alice" };
const ALICE = { tenantId: "acme", entityId: "alice" };
const KEY = { projectKey: "-app", sessionId: SESSION };

const hooksOn = (store, options = {}) => memoryHooks({ adapter: agentMemory(store), scope, ...options });
const sessionsOn = (store) => memorySessionStore(store, { scope });

describe("the SDK's conformance suite", () =>
  runSessionStoreConformance(() => sessionsOn(adminStore()), { test }));

describe("the session store", () => {
  test("serves the SDK's own functions, for its user alone", async () => {
    const store = adminStore();
    const options = { dir: "/app", sessionStore: sessionsOn(store) };
    await options.sessionStore.append(KEY, entriesOf(FACT, "none"));
    await renameSession(SESSION, "Codenames", options);
    expect(await listSessions(options)).toMatchObject([{ sessionId: SESSION, customTitle: "Codenames" }]);
    expect(await getSessionMessages(SESSION, options)).toMatchObject([
      { message: { content: FACT } },
      { type: "assistant" },
    ]);
    expect(await memorySessionStore(store, { scope: { userId: "bob" } }).load(KEY)).toBeNull();
    await deleteSession(SESSION, options);
    expect(await store.listTenants()).toEqual([]);
    await options.sessionStore.append(KEY, [{ type: "tag" }]);
    expect(await options.sessionStore.load(KEY)).toEqual([{ type: "tag" }]);
  });

  test("keeps any entries exactly and in the order of the calls, and a repeated one once", async () => {
    const store = adminStore();
    const sessions = sessionsOn(store);
    const huge = { type: "user", uuid: "a", text: `\0\ud800${" ".repeat(40_000)}${"😀".repeat(300_000)}` };
    const many = Array.from({ length: 1100 }, (_, i) => ({ type: "user", uuid: `n${i}` }));
    const batches = [[huge], many, [{ type: "tag" }], [{ type: "tag" }]];
    await Promise.all(batches.map((batch) => sessions.append(KEY, batch)));
    const count = () => store.count({ tenantId: "acme", entityIds: "all", domains: "all" });
    const before = await count();
    await sessions.append(KEY, [huge, many[3]]);
    expect([await sessionsOn(store).load(KEY), await count()]).toEqual([batches.flat(), before]);
    await sessions.append(KEY, [{ type: "user", uuid: "a" }]);
    expect((await sessions.load(KEY)).slice(0, 2)).toEqual([{ type: "user", uuid: "a" }, many[0]]);
  });

  test("stores no recalled text, and keeps the chain of entries and the text of other hooks", async () => {
    const store = adminStore();
    await agentMemory(store).save(SCOPE, { user: FACT, assistant: "" });
    const entries = entriesOf(QUESTION, await turn(hooksOn(store), QUESTION));
    expect(JSON.stringify(entries)).toContain("Orchid");
    await sessionsOn(store).append(KEY, entries);
    const loaded = await sessionsOn(store).load(KEY);
    expect(JSON.stringify(loaded)).not.toContain("Orchid");
    expect(loaded).toMatchObject([
      entries[0],
      { uuid: entries[1].uuid, attachment: { content: ["Another hook's text"] } },
      entries[2],
    ]);
  });

  test("stores nothing if another process erased the user before the first append", async () => {
    const { store, other, dump } = replicas();
    const sessions = sessionsOn(store);
    await new Promise(setImmediate);
    await other.eraseEntity("alice", "acme");
    await expect(sessions.append(KEY, entriesOf(FACT, ""))).rejects.toMatchObject({ code: "ERASED" });
    expect(dump()).not.toMatch(/alice|Orchid/);
  });

  test("stores no more of a session that another process has deleted, and goes on with the others", async () => {
    const { store, other } = replicas();
    const sessions = sessionsOn(store);
    await sessions.append(KEY, [{ type: "user" }]);
    await sessionsOn(other).delete(KEY);
    await expect(sessions.append(KEY, [{ type: "assistant" }])).rejects.toMatchObject({ code: "ERASED" });
    await sessions.append({ ...KEY, sessionId: "next" }, [{ type: "user" }]);
    expect(await sessions.listSessions(KEY.projectKey)).toMatchObject([{ sessionId: "next" }]);
  });

  test("under a restriction it finds nothing and stores nothing, and refuses to delete", async () => {
    const store = adminStore();
    const sessions = sessionsOn(store);
    await sessions.append(KEY, [{ type: "user" }]);
    await store.hold({ ...ALICE, reference: "Objection", restrict: true });
    await sessions.append(KEY, [{ type: "assistant" }]);
    expect([await sessions.load(KEY), await sessions.listSessions(KEY.projectKey)]).toEqual([null, []]);
    await expect(sessions.delete(KEY)).rejects.toMatchObject({ held: true });
    await expect(sessions.delete({ projectKey: KEY.projectKey })).rejects.toThrow(
      "needs a projectKey and a sessionId",
    );
    expect(await stored(store, "claude-sessions")).toHaveLength(1);
  });
});

describe("the hooks", () => {
  test("save a turn once, with the tools that are named, and recall it in another session", async () => {
    const [store, onSave] = [adminStore(), vi.fn()];
    expect(await turn(hooksOn(store, { tools: ["look"], onSave }), FACT, () => ({ id: 7 }))).toBeUndefined();
    const later = hooksOn(store, { scope: { ...scope, threadId: "t2" } });
    expect(await turn(later, QUESTION)).toMatch(
      /^<casemem-recall>\nMemories.*user: "The project codename is Orchid/s,
    );
    expect((await stored(store)).map(({ text, caseId }) => [text, caseId])).toEqual([
      ...[FACT, '{"id":7}', "Noted."].map((text) => [text, SESSION]),
      ...[QUESTION, "Noted."].map((text) => [text, "t2"]),
    ]);
    expect(onSave).toHaveBeenCalledOnce();
  });

  const prompt = (text, source) => ["UserPromptSubmit", { prompt: text, source }];
  const stop = (text) => ["Stop", { last_assistant_message: text }];
  test.each([
    ["a timer's prompt", [prompt("a"), stop("b"), prompt("wake up", "loop_wakeup"), stop("c")], "a b"],
    ["a notification in mid-turn", [prompt("a", "user"), prompt("task done", "system"), stop("b")], "a b"],
    [
      "a subagent's tool",
      [prompt("a"), ["PostToolUse", { agent_id: "1", tool_name: "x", tool_response: "y" }], stop("b")],
      "a b",
    ],
    ["a second message before the reply", [prompt("a"), prompt("b"), stop("c")], "a b c"],
    ["a stop that another hook refuses", [prompt("a"), stop("b"), stop("c")], "a b c"],
    [
      "a structured answer",
      [
        prompt("a"),
        ["PostToolUse", { tool_name: "StructuredOutput", tool_input: { b: 1 }, tool_response: "ok" }],
        stop(),
      ],
      'a {"b":1}',
    ],
    ["an interruption", [prompt("a"), ["Interrupt"]], "a"],
    ["a run that ends at a tool call", [prompt("a"), ["PreToolUse"]], "a"],
    ["a failure", [prompt("a"), ["StopFailure"], prompt("b"), stop("c")], "b c"],
  ])("with %s", async (_name, events, saved) => {
    const store = adminStore();
    const hooks = hooksOn(store, { tools: true });
    for (const event of events) await fire(hooks, ...event);
    expect((await texts(store)).join(" ")).toBe(saved);
  });

  test("leave nothing of a user whom another process erases in mid-turn", async () => {
    const { store, other, dump } = replicas();
    await turn(hooksOn(store), FACT, () => other.eraseEntity("alice", "acme"));
    expect(dump()).not.toMatch(/alice|Noted/);
  });

  test("report a store that fails, and let the turn go on", async () => {
    const [onError, broken] = [vi.fn(), () => Promise.reject(new MemoryError("UNAVAILABLE", "Down."))];
    await turn(hooksOn(decorateStore(adminStore(), { query: broken, storeAll: broken }), { onError }), FACT);
    expect(onError.mock.calls.map(([, { phase }]) => phase)).toEqual(["recall", "save"]);
    expect(() => hooksOn(adminStore(), { scope: undefined })).toThrow("needs a userId");
  });
});
