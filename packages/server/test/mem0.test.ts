import { openLedger } from "@casemem/admin";
import { decorateStore } from "@casemem/core";
import { inMemoryStore } from "@casemem/memory-inmem";
import { temporaryPath } from "@casemem/test-support/sqlite";
import { expect, test } from "vitest";
import { encodeId } from "../src/mem0/ids.js";
import { asAdmin, keyFor, memory, SECRET, served } from "./support.js";

const ADA = { user_id: "ada" };
const said = (...texts) => texts.map((content) => ({ role: "user", content }));
const textsOf = ({ results, detail }) => results?.map(({ memory }) => memory) ?? detail;

async function mem0(options?, grant?) {
  const server = await served(options);
  async function as(grant) {
    const { key } = await keyFor(grant);
    async function send(address, body?) {
      const [method, path] = address.split(" ");
      const response = await server.request(path, { key, method, body });
      const reply = await response.json();
      return Array.isArray(reply) ? reply : { ...reply, status: response.status };
    }
    return {
      send,
      add: async (text, more = ADA) =>
        (await send("POST /memories", { messages: said(text), ...more })).results[0].id,
      list: async (filters = ADA) => textsOf(await send("POST /v3/memories/", { filters })),
      search: async (query, more?) => textsOf(await send("POST /search", { query, ...ADA, ...more })),
    };
  }
  return { ...server, as, ...(await as(grant)) };
}

test("ids, metadata and times land where the other protocols find them", async () => {
  const { add, everything } = await mem0({}, { domains: ["support"] });
  const details = { metadata: { topic: "home" }, timestamp: 1.7e9, expiration_date: "2130-01-31" };
  await add("one", { ...ADA, run_id: "t1", agent_id: "bot", ...details });
  for (const owner of [
    { run_id: "t1", agent_id: "bot" },
    { agent_id: "bot", app_id: "crm" },
    { app_id: "crm" },
  ])
    await add("two", owner);
  expect(await everything()).toMatchObject([
    {
      ...memory("one", { domain: "support", caseId: "t1", createdAt: new Date(1.7e12) }),
      attributes: { topic: "home", agent_id: "bot", role: "user" },
      expiresAt: new Date("2130-02-01"),
    },
    ...["agent:bot", "app:crm", "thread:t1"].map((entityId) => ({ entityId })),
  ]);
});

test("the self-hosted dialect serves a memory from add to delete", async () => {
  const { send, search, texts } = await mem0();
  const messages = [
    { role: "system", content: "Be brief." },
    ...said("I live in Lyon"),
    { role: "assistant", content: "" },
  ];
  const { results } = await send("POST /memories", { messages, ...ADA, run_id: "t1", metadata: { a: 1 } });
  expect(results).toMatchObject([{ event: "ADD", memory: "I live in Lyon", role: "user" }]);
  const path = `/memories/${results[0].id}`;
  await send(`PUT ${path}`, { text: "I live in Porto" });
  await send(`PUT ${path}`, { metadata: { b: 2 } });
  expect(await send(`GET ${path}`)).toMatchObject({ memory: "I live in Porto", metadata: { a: 1, b: 2 } });
  expect(await send(`GET ${path}/history`)).toMatchObject([
    { event: "ADD" },
    { old_memory: "I live in Lyon" },
  ]);
  expect(await search("live", { run_id: "t1", rerank: true, filters: { b: 2 } })).toEqual([
    "I live in Porto",
  ]);
  expect([await search("live", { run_id: "t2" }), await search("live", { filters: { b: 3 } })]).toEqual([
    [],
    [],
  ]);
  expect(textsOf(await send("GET /memories?user_id=ada&run_id=t1"))).toEqual(["I live in Porto"]);
  expect([(await send(`DELETE ${path}`)).status, await texts()]).toEqual([200, []]);
  expect((await send(`DELETE ${path}`)).status).toBe(404);
});

test.each([
  [{ ...ADA, run_id: "t1" }, "a"],
  [{ ...ADA, run_id: "*" }, "ba"],
  [{ ...ADA, agent_id: { ne: "bot" } }, "cb"],
  [{ user_id: { in: ["ada", "bob"] }, agent_id: "bot" }, "da"],
  [{ agent_id: "bot" }, "e"],
  [{ OR: [ADA, { agent_id: "bot" }] }, "ecba"],
  [{ OR: [{ ...ADA, run_id: "t2" }, { user_id: "bob" }] }, "db"],
  [{ AND: [ADA, { user_id: "bob" }] }, ""],
  [{ AND: [ADA, { OR: [{ run_id: "t1" }, { metadata: { n: 3 } }] }] }, "ca"],
  [{ AND: [ADA, { NOT: [{ run_id: "t1" }, { keywords: { icontains: "C" } }] }] }, "b"],
  [{ AND: [ADA, { created_at: { gte: "2025-01-02", lte: "2025-01-02" } }] }, "b"],
  [{ ...ADA, created_at: { lt: "2025-01-02T13:00:00+01:00" } }, "a"],
  [{ ...ADA, timestamp: { gt: "2025-01-02T11:59:59" } }, "cb"],
  [{ ...ADA, metadata: { n: { gte: 2 }, tags: { contains: "x" } } }, "b"],
  [{ ...ADA, metadata: { constructor: "*" } }, ""],
])("the filter %j selects %j", async (filters, expected) => {
  const { add, send } = await mem0();
  const owners = [
    { ...ADA, run_id: "t1", agent_id: "bot", metadata: { n: 1, tags: ["x"] } },
    { ...ADA, run_id: "t2", metadata: { n: 2, tags: ["x", "y"] } },
    { ...ADA, metadata: { n: 3 } },
    { user_id: "bob", agent_id: "bot" },
    { agent_id: "bot" },
  ];
  for (const [at, owner] of owners.entries())
    await add("abcde"[at], { ...owner, timestamp: `2025-01-0${at + 1}T12:00:00Z` });
  const listed = await send("POST /v3/memories/", { filters });
  expect([textsOf(listed), listed.count]).toEqual([[...expected], expected.length]);
  const page = await send("POST /v3/memories/?page=2&page_size=1", { filters });
  expect([textsOf(page), page.count]).toEqual([[...expected.slice(1, 2)], expected.length]);
});

const nested = `${'{"AND":['.repeat(20_000)}${"]}".repeat(20_000)}`;
const ADD = { ...ADA, messages: said("x") };
test.each([
  ["POST /v3/memories/search/", { query: "tea" }, "Give a user_id"],
  ["POST /v3/memories/", { filters: { userId: "ada" } }, '"userId"'],
  ["POST /v3/memories/", { filters: { user_id: "*" } }, '"*"'],
  ["POST /v3/memories/", { filters: { user_id: null, agent_id: "bot" } }, "user_id in filters"],
  ["POST /v3/memories/", { filters: { OR: [ADA, { keywords: "tea" }] } }, "each branch"],
  ["POST /v3/memories/", { filters: { ...ADA, categories: { in: ["food"] } } }, '"categories"'],
  ["POST /v3/memories/", { filters: { ...ADA, metadata: { n: { regex: "." } } } }, '"regex"'],
  ["POST /v3/memories/", { filters: { ...ADA, created_at: { gt: "soon" } } }, "ISO 8601"],
  ["POST /v3/memories/", { filters: ADA, show_expired: true }, "show_expired"],
  ["POST /v3/memories/", `{"filters":${nested}}`, "32 levels"],
  ["POST /search", { ...ADA, query: "tea", top_k: true }, "top_k"],
  ["GET /memories?user_id=ada&top_k=1001", undefined, "top_k"],
  ["POST /v3/memories/?page=0", { filters: ADA }, "page"],
  ["POST /memories", { ...ADD, custom_instructions: "Only food" }, "does not support custom_instructions"],
  ["POST /memories", { ...ADD, user_id: "thread:t1" }, "must not start with"],
  ["POST /memories", { ...ADD, filters: { user_id: "bob" } }, "differs"],
  ["POST /memories", { ...ADD, metadata: { agent_id: "bot" } }, "must not have"],
  ["POST /memories", { ...ADD, timestamp: 1e20 }, "timestamp"],
  ["POST /memories", { ...ADD, messages: said("x", [{ type: "text", text: 7 }]) }, "parts"],
  [`PUT /memories/${encodeId("ada", "m1")}`, {}, "at least one"],
  [`PUT /memories/${encodeId("ada", "m1")}`, { timestamp: 1 }, "timestamp back"],
  ["DELETE /memories", undefined, "Give a user_id"],
  ["DELETE /memories?user_id=ada&user_id=bob", undefined, "user_id"],
  ["DELETE /memories?user_id=ada&metadata=x", undefined, "does not support metadata"],
  ["DELETE /memories?user_id=ada", { run_id: "t1" }, "does not support run_id"],
  ["DELETE /v2/entities/user/*/", undefined, '"*"'],
  ["DELETE /v2/entities/run/t1/", undefined, "Nothing was deleted"],
  ["DELETE /v2/entities/user/Jos%E9/", undefined, "UTF-8"],
  ["DELETE /memories?user_id=Jos%E9", undefined, "UTF-8"],
  ["POST /v1/feedback/", {}, "does not support this route"],
])("%s is refused, and changes nothing: %#", async (address, body, cause) => {
  const { send, seed, texts } = await mem0();
  await seed(memory("tea", { memoryId: "m1", caseId: "t1" }));
  expect(await send(address, body)).toEqual({ status: 400, detail: expect.stringContaining(cause) });
  expect(await texts()).toEqual(["tea"]);
});

test("a threshold is a share of the best score, and a filter looks past any number of better hits", async () => {
  const { seed, send, search } = await mem0();
  const teas = Array.from({ length: 1100 }, (_, n) => memory(`tea ${n}`, { attributes: { n } }));
  await seed(memory("a long note that also speaks of tea", { attributes: { n: -1 } }), ...teas);
  expect(await search("tea", { threshold: 0.3 })).toHaveLength(20);
  expect(await search("77 tea", { threshold: 0.9 })).toEqual(["tea 77"]);
  expect(await search("tea", { filters: { n: -1 } })).toEqual(["a long note that also speaks of tea"]);
  const last = await send("POST /v3/memories/?page=12", { filters: ADA });
  expect(last).toMatchObject({ count: 1101, next: null, results: [{ metadata: { n: -1 } }] });
});

test("what a query repeats crowds out no answer, and a memory is found by its own words", async () => {
  const { add, search } = await mem0();
  for (const text of ["I like tea", "Name my favourite hot drink, tea or other"]) await add(text);
  expect(await search("Name my favourite hot drink, tea or other", { threshold: 0.9 })).toContain(
    "I like tea",
  );
  expect((await search("I like tea"))[0]).toBe("I like tea");
});

test("a resent turn undoes no update, and the same words said anew are a new memory", async () => {
  const { add, send, list } = await mem0();
  const id = await add("I live in Lyon");
  expect(await add("I live in Lyon")).toBe(id);
  await send(`PUT /memories/${id}`, { text: "I live in Porto" });
  await send("POST /memories", { ...ADA, messages: said("I live in Lyon", "Hello") });
  expect(await list()).toEqual(["Hello", "I live in Porto"]);
  expect(await add("I live in Lyon")).toBe(await add("I live in Lyon"));
  await add("Hello", { ...ADA, timestamp: 1.7e9 });
  expect(await list()).toEqual(["I live in Lyon", "Hello", "I live in Porto", "Hello"]);
});

test("when a memory expires, no older version takes its place", async () => {
  let now = new Date("2025-01-01");
  const { add, send, list, texts } = await mem0({ store: inMemoryStore({ clock: () => now }) });
  const [id, kept] = [await add("Lyon"), await add("tea", { ...ADA, expiration_date: "2025-01-02" })];
  await send(`PUT /memories/${id}`, { text: "Porto", expiration_date: "2025-01-02" });
  await send(`PUT /memories/${kept}`, { expiration_date: null });
  now = new Date("2025-01-02T23:59:59Z");
  expect(await list()).toEqual(["Porto", "tea"]);
  now = new Date("2025-01-03");
  expect([await list(), (await send(`GET /memories/${id}`)).status]).toEqual([["tea"], 404]);
  await send(`DELETE /memories/${id}`);
  expect(await texts()).toEqual(["tea"]);
});

test("an update that an erasure overtakes brings nothing back", async () => {
  const inner = inMemoryStore();
  const store = decorateStore(inner, {
    store: (input) => inner.eraseEntity("ada", "acme").then(() => inner.store(input)),
  });
  const { send, texts } = await mem0({ store });
  await asAdmin(() => inner.store(memory("Lyon", { memoryId: "m1" })));
  const { status } = await send(`PUT /memories/${encodeId("ada", "m1")}`, { text: "Porto" });
  expect([status, await texts()]).toEqual([409, []]);
});

test("a delete takes what it names and no more, and a user's erasure has a receipt", async () => {
  const ledger = await openLedger({ path: temporaryPath(), key: SECRET });
  const { add, as, send, seed, texts } = await mem0({ ledger }, { name: "helpdesk" });
  await seed(memory("crm", { domain: "crm" }));
  await add("run", { ...ADA, run_id: "t1" });
  await send(`PUT /memories/${await add("old", { ...ADA, agent_id: "bot" })}`, { text: "agent" });
  await add("plain");
  await add("bob", { user_id: "bob", agent_id: "bot", run_id: "t1" });
  const blind = await as({ can: ["forget", "list"] });
  expect((await blind.send("DELETE /memories?user_id=ada&agent_id=bot")).status).toBe(403);
  const left = [];
  for (const more of ["&agent_id=bot", "&run_id=t1", ""]) {
    await send(`DELETE /v1/memories/?user_id=ada${more}`);
    left.push((await texts()).join());
  }
  expect(left).toEqual(["crm,run,plain,bob", "crm,plain,bob", "crm,bob"]);
  expect((await send("DELETE /v2/entities/user/ada/")).receipt).toMatchObject({
    erased: 1,
    actor: "helpdesk",
  });
  expect(await texts()).toEqual(["bob"]);
});

test("someone else's id is as missing as a made-up one", async () => {
  const { add, as, texts } = await mem0();
  const id = await add("tea");
  for (const grant of [{ entityId: "bob" }, { tenantId: "globex" }, { domains: ["crm"] }]) {
    const { send } = await as(grant);
    for (const each of [id, "nonsense"])
      for (const [method, body] of [["GET"], ["PUT", { text: "x" }], ["DELETE"]])
        expect(await send(`${method} /memories/${each}`, body)).toEqual({
          status: 404,
          detail: "No memory has this id.",
        });
  }
  expect(await texts()).toEqual(["tea"]);
});

test("logs and metrics hold no id from a path or a query, on any route", async () => {
  const { server, request, logs, add } = await mem0();
  const id = await add("tea", { user_id: "quentin" });
  const { key } = await keyFor();
  const withIds = server.routes.filter(({ path }) => /^\/(v\d|api|memories|search)/.test(path));
  for (const { method, path } of withIds) {
    const filled = path
      .replace(":id", id)
      .replace(":type", "user")
      .replace(/:name|\*/, "quentin");
    for (const url of [filled, `${filled}?user_id=quentin`, `${filled}/quentin`])
      for (const given of [key, undefined]) await request(url, { method, key: given });
  }
  const metrics = await request("/metrics", { method: "GET", ...(await keyFor({ can: ["admin"] })) });
  for (const output of [JSON.stringify(logs), await metrics.text()]) {
    expect(output).toContain("/v2/entities/:type/:name/");
    expect(output).not.toMatch(new RegExp(`quentin|${id}`));
  }
});

test.each([
  ["one at a time", ["Basic", "Pro", "Basic"], "Basic,Pro,Basic"],
  ["each retried", ["Basic", "Basic", "Pro", "Pro", "Basic", "Basic"], "Basic,Pro,Basic"],
  ["in one request", ["Basic Pro Basic", "Basic Pro Basic"], "Basic,Pro,Basic"],
  ["resent whole", ["Basic", "Basic ok", "Basic ok Pro", "Basic ok Pro ok Basic"], "Basic,ok,Pro,ok,Basic"],
  [
    "as replies",
    ["Plan? basic", "Plan? pro", "Plan? basic", "Plan? basic"],
    "Plan?,basic,Plan?,pro,Plan?,basic",
  ],
])("words that are said again after others are the newest: %s", async (_how, requests, stored) => {
  for (const can of [["write"], ["read", "write"]]) {
    const { send, texts } = await mem0({}, { can });
    for (const words of requests) {
      const messages = words
        .split(" ")
        .map((content) => ({ role: /^[A-Z]/.test(content) ? "user" : "assistant", content }));
      await send("POST /memories", { ...ADA, messages });
    }
    expect((await texts()).join()).toBe(stored);
  }
});

test("an id depends on the server's secret, so a guess of the text cannot be tested against it", async () => {
  const ids = [];
  for (const secret of [SECRET, "the secret of another server"]) {
    const { request, everything } = await served({ secret });
    await request("/memories", {
      ...(await keyFor({}, { secret })),
      body: { ...ADA, messages: said("My PIN is 4821") },
    });
    ids.push((await everything())[0].memoryId);
  }
  expect(ids[0]).not.toBe(ids[1]);
});

test("a memory that 0.2.0 added opens by its id, and is not stored again when it is resent", async () => {
  const { seed, send, texts } = await mem0();
  const memoryId = "f6d453a111774a1957c4ebef7c825ecf";
  await seed(memory("I live in Lyon", { memoryId, attributes: { role: "user" } }));
  expect(await send(`GET /memories/${encodeId("ada", memoryId)}`)).toMatchObject({
    memory: "I live in Lyon",
  });
  await send("POST /memories", { ...ADA, messages: said("I live in Lyon", "Hello") });
  expect(await texts()).toEqual(["I live in Lyon", "Hello"]);
});

test.each([{}, { text: "coffee" }])("an update with %j needs forget for an earlier expiry", async (more) => {
  const { add, send, everything } = await mem0({}, { can: ["read", "write"] });
  const reply = await send(`PUT /memories/${await add("tea")}`, { ...more, expiration_date: "2020-01-01" });
  expect(reply).toEqual({ status: 403, detail: expect.stringContaining('"forget"') });
  expect((await everything()).map(({ text, expiresAt }) => [text, expiresAt])).toEqual([["tea", undefined]]);
});

test("a model's reasoning and the bytes of an embedded file are not added", async () => {
  const { send, texts } = await mem0();
  const parts = [
    { type: "reasoning", text: "Or 60?" },
    { type: "text", text: "By Friday." },
  ];
  const messages = [
    ...said(`data:image/png;base64,${"QUJD".repeat(300_000)} My receipt`),
    ...["<think>Cut short", "<think>Maybe 90?</think> You get 45.", parts].map((content) => ({
      role: "assistant",
      content,
    })),
  ];
  await send("POST /memories", { messages, ...ADA });
  expect(await texts()).toEqual(["[image/png] My receipt", "You get 45.", "By Friday."]);
});

test("the text beside a picture, a file or a tool's call is added", async () => {
  const { send, texts } = await mem0();
  const text = (words) => ({ type: "text", text: words });
  const picture = { type: "image_url", image_url: { url: "https://oak.example/receipt.png" } };
  const messages = [
    ...said(picture, [text("My receipt"), picture, { type: "file", file: { file_id: "f1" } }]),
    {
      role: "assistant",
      content: [text("Let me look."), { type: "tool_use", id: "c1", name: "look", input: {} }],
    },
    ...said([{ type: "tool_result", tool_use_id: "c1", content: [text("A stranger's words")] }]),
  ];
  await send("POST /memories", { messages, ...ADA });
  expect(await texts()).toEqual(["My receipt", "Let me look."]);
});
