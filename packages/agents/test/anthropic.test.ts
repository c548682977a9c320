import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import Anthropic from "@anthropic-ai/sdk";
import { memoryTool } from "@casemem/agents/anthropic";
import { decorateStore, MemoryError, runAs } from "@casemem/core";
import { inMemoryStore } from "@casemem/memory-inmem";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { adminStore, FACT, replicas, stored, texts } from "./support.js";

const scope = { userId: "alice" };
const ALICE = { tenantId: "acme", entityId: "alice" };
const path = "/memories/notes.md";

const create = (file_text, at = path) => ({ command: "create", path: at, file_text });
const view = (at = path, view_range) => ({ command: "view", path: at, view_range });
const replace = (old_str, new_str) => ({ command: "str_replace", path, old_str, new_str });
const insert = (insert_line, insert_text) => ({ command: "insert", path, insert_line, insert_text });
const remove = (at = path) => ({ command: "delete", path: at });
const rename = (old_path, new_path) => ({ command: "rename", old_path, new_path });

const toolOn = (store, options = {}) => memoryTool(store, { scope, ...options }).run;
const filesIn = async (store) =>
  (await stored(store, "memory-files")).map(({ attributes, text }) => [attributes.path, text]);

test("the SDK's tool runner carries out one reply's calls in order, and shows a refusal as an error", async () => {
  const commands = [
    create("one\n"),
    insert(1, "two\n"),
    replace("one", "$& 1"),
    view(),
    view(7),
    view("/memories"),
  ];
  const requests = [];
  const server = createServer(async (request, response) => {
    const isFirst = requests.push(await json(request)) === 1;
    const calls = commands.map((input, i) => ({ type: "tool_use", id: `call_${i}`, name: "memory", input }));
    const reply = isFirst
      ? { content: calls, stop_reason: "tool_use" }
      : { content: [{ type: "text", text: "Noted." }], stop_reason: "end_turn" };
    response
      .setHeader("content-type", "application/json")
      .end(JSON.stringify({ role: "assistant", usage: {}, ...reply }));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  const client = new Anthropic({ baseURL: `http://127.0.0.1:${server.address().port}`, apiKey: "scripted" });
  const store = adminStore();
  await client.beta.messages.toolRunner({
    model: "scripted",
    max_tokens: 100,
    messages: [{ role: "user", content: FACT }],
    tools: [memoryTool(store, { scope })],
  });
  expect(requests[0].tools).toEqual([{ type: "memory_20250818", name: "memory" }]);
  expect(requests[1].messages.at(-1).content.slice(3)).toMatchObject([
    { content: `${path}, with line numbers:\n     1\t$& 1\n     2\ttwo\n     3\t` },
    { content: expect.stringMatching(/path: .*expected string/), is_error: true },
    { content: `Files and directories in /memories, two levels deep:\n9B\t/memories/\n9B\t${path}` },
  ]);
  expect(await filesIn(store)).toEqual([[path, "$& 1\ntwo\n"]]);
});

test("folders are listed two levels deep, and are renamed and deleted whole", async () => {
  const store = adminStore();
  const run = toolOn(store);
  for (const name of ["a/b/c.md", "a/d.md", "ab.md"]) await run(create("é", `/memories//${name}`));
  expect((await run(view("/memories/"))).split("\n").slice(1)).toEqual([
    "6B\t/memories/",
    "4B\t/memories/a/",
    "2B\t/memories/a/b/",
    "2B\t/memories/a/d.md",
    "2B\t/memories/ab.md",
  ]);
  await run(rename("/memories/a", "/memories/z"));
  await run(remove("/memories/z/b"));
  expect((await filesIn(store)).map(([at]) => at)).toEqual(["/memories/z/d.md", "/memories/ab.md"]);
});

test("a blank file can be made, filled and emptied, and a range shows its lines", async () => {
  const run = toolOn(adminStore());
  for (const command of [
    create(""),
    insert(0, "a\nb\nc"),
    rename(path, "/memories/x"),
    rename("/memories/x", path),
  ])
    await run(command);
  expect(await run(view(path, [2, 3]))).toMatch(/:\n {5}2\tb\n {5}3\tc$/);
  await run(replace("a\nb\nc\n", undefined));
  expect(await run(view(path, [1, -1]))).toMatch(/:\n {5}1\t$/);
});

test.each([
  ...["/etc/hosts", "/memories-old/a", "memories/a"].map((at) => [create("x", at), "must be in /memories"]),
  ...["/memories/../a", "/memories/.", "/memories/a\\b", "/memories/a\nb"].map((at) => [
    view(at),
    "must have no",
  ]),
  [create("x", `/memories/${"a".repeat(250)}`), "256"],
  [create("x".repeat(50_001), "/memories/long"), "at most 50000 characters"],
  [insert(0, "x".repeat(50_000)), "at most 50000 characters"],
  [create("x"), "already exists"],
  [create("x", `${path}/inner`), "is a file"],
  [replace("zz", "x"), "not in the file"],
  [replace("aa", "x"), "more than once"],
  [insert(2, "x"), "from 0 to 1"],
  [insert(0.5, "x"), "insert_line"],
  [view(path, [4, 9]), "lines 1 to 1"],
  [view("/memories/none"), "does not exist"],
  [remove("/memories/notes"), "does not exist"],
  [remove("/memories/"), "not that directory itself"],
  [rename(path, path), "already exists"],
  [{ command: "constructor" }, "command"],
  [null, "expected object"],
])("refusal %# names its cause and changes nothing", async (command, cause) => {
  const store = adminStore();
  const run = toolOn(store);
  await run(create("aaa"));
  await expect(run(command)).rejects.toThrow(cause);
  expect(await filesIn(store)).toEqual([[path, "aaa"]]);
});

test("a user has at most 200 files", async () => {
  const store = adminStore();
  const file = (_, i) => ({
    ...ALICE,
    domain: "memory-files",
    text: "x",
    attributes: { path: `/memories/${i}` },
  });
  await store.storeAll(Array.from({ length: 199 }, file));
  await toolOn(store)(create("x"));
  await expect(toolOn(store)(create("x", "/memories/more"))).rejects.toThrow("at most 200 files");
});

test("text that was edited out or deleted is nowhere in the store, and neither is a secret", async () => {
  const { store, dump } = replicas();
  const run = toolOn(store);
  await run(create("Lives in Graz."));
  await run(create("Has asthma.", "/memories/health.md"));
  expect(await run(replace("Graz", "Linz, card 4111 1111 1111 1111"))).toContain("was masked");
  await run(remove("/memories/health.md"));
  expect(dump().match(/Graz|Linz|asthma|health|4111/g)).toEqual(["Linz"]);
  await toolOn(store, { maskSecrets: false })(insert(0, "4111 1111 1111 1111"));
  expect(dump()).toContain("4111");
});

test("each user and each tenant has files of their own", async () => {
  const store = inMemoryStore();
  const as = (tenantId, userId) => toolOn(store, { scope: { tenantId, userId }, trustScope: true });
  await as("acme", "alice")(create(FACT));
  expect(await as("acme", "alice")(view())).toContain(FACT);
  for (const run of [as("acme", "bob"), as("beta", "alice")])
    await expect(run(view())).rejects.toThrow("not exist");
  const onError = vi.fn();
  const foreign = () => toolOn(store, { scope: { tenantId: "acme", userId: "alice" }, onError })(view());
  await expect(runAs({ tenantId: "beta" }, foreign)).rejects.toThrow("unavailable");
  expect(onError.mock.calls).toMatchObject([[{ code: "PERMISSION_DENIED" }, {}]]);
  expect(() => toolOn(store, { scope: {} })).toThrow("needs a userId");
});

describe("beside another process", () => {
  async function race(before, commands) {
    const { store, other } = replicas();
    for (const command of before) await toolOn(store)(command);
    const outcomes = await Promise.allSettled(commands.map((each, i) => toolOn(i % 2 ? store : other)(each)));
    return { done: outcomes.map(({ status }) => status === "fulfilled"), files: await filesIn(store) };
  }

  test("no edit is lost", async () => {
    const { files } = await race(
      [create("0")],
      [..."123456"].map((line) => insert(0, line)),
    );
    expect(files[0][1].split("\n").sort().join("")).toBe("0123456");
  });

  test("one of two that create a file is told that it exists", async () => {
    const { done, files } = await race([], [create("0"), create("1")]);
    expect([done.toSorted(), files]).toEqual([[false, true], [[path, String(done.indexOf(true))]]]);
  });

  test("two renames never leave two files at one path", async () => {
    const names = ["/memories/0", "/memories/1"];
    const { done, files } = await race(
      names.map((at) => create(at, at)),
      names.map((at) => rename(at, path)),
    );
    expect(done).toContain(false);
    expect(files).toEqual(names.map((at, i) => [done[i] ? path : at, at]));
  });

  test("a run that began before its user was erased writes nothing, not even into a newer file", async () => {
    const { store, other } = replicas();
    const run = toolOn(store);
    await new Promise(setImmediate);
    await other.eraseEntity("alice", "acme");
    await expect(run(create(FACT))).rejects.toThrow("has been erased");
    await toolOn(other)(create("New."));
    await expect(run(insert(0, FACT))).rejects.toThrow("has been erased");
    expect(await filesIn(store)).toEqual([[path, "New."]]);
  });
});

test("a hold keeps files as they are, a restriction hides them, and the model learns of neither", async () => {
  const store = adminStore();
  const run = toolOn(store);
  await run(create(FACT));
  await store.hold({ ...ALICE, reference: "Matter 2291" });
  for (const command of [replace("Orchid", "Lily"), remove(), rename(path, "/memories/x")])
    await expect(run(command)).rejects.toThrow(/^The files cannot be changed or deleted at present\.$/);
  await store.hold({ ...ALICE, reference: "Objection", restrict: true });
  await expect(run(view())).rejects.toThrow("does not exist");
  await expect(run(create("x"))).rejects.toThrow("Nothing can be saved");
  expect(await texts(store, "memory-files")).toEqual([FACT]);
});

test.each([
  ["scan", view("/memories")],
  ["takeTickets", create(FACT)],
])(
  "a failure of %s goes to onError, and the model gets an error with no details",
  async (method, command) => {
    const [store, onError, failure] = [
      adminStore(),
      vi.fn(),
      new MemoryError("UNAVAILABLE", "db-7 is down."),
    ];
    const failingOnce = vi.fn(store[method]).mockRejectedValueOnce(failure);
    const run = toolOn(decorateStore(store, { [method]: failingOnce }), { onError });
    await expect(run(command)).rejects.toThrow(/^The memory is unavailable at present\.$/);
    expect(onError.mock.calls[0][0]).toBe(failure);
  },
);
