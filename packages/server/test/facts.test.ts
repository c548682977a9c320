import { modelExtractor } from "@casemem/agents";
import { accessId } from "@casemem/server";
import { expect, test, vi } from "vitest";
import { FactQueue } from "../src/facts/queue.js";
import { asAdmin, keyFor, memory, SECRET, served } from "./support.js";

const ADA = { tenantId: "acme", userId: "ada", threadId: "t1" };
const WHOLE_ADA = { tenantId: "acme", entityId: "ada" };
const livesIn = (city, more?) =>
  JSON.stringify({ facts: [{ text: `Lives in ${city}`, quote: city, ...more }] });

/** A server whose model answers only when the test says so. */
async function extracting() {
  const [calls, outcomes, events] = [[], [], []];
  const complete = (prompt) => new Promise((resolve, reject) => calls.push({ prompt, resolve, reject }));
  const server = await served({
    extract: modelExtractor({ complete }),
    onExtraction: (log) => outcomes.push(log),
    onAccess: (event) => events.push(event),
  });
  const write = await server.client({ can: ["write"] });
  return {
    ...server,
    ...{ calls, outcomes, events, drain: server.server.drain },
    say: (user, more?) => write("save", { ...ADA, user, assistant: "Noted.", ...more }),
    asked: (at) => vi.waitFor(() => calls[at] ?? Promise.reject(new Error("not asked")), { interval: 2 }),
  };
}

test("facts are drawn after the reply, and a user's turns in order", async () => {
  const { say, asked, calls, drain, client, outcomes } = await extracting();
  expect((await say("I live in Lyon.")).result).toMatchObject([{ ok: true }]);
  await say("I moved to Graz.");
  const first = await asked(0);
  expect(calls).toHaveLength(1);
  first.resolve(livesIn("Lyon"));
  const second = await asked(1);
  expect(second.prompt).toContain('1. "Lives in Lyon"');
  second.resolve(livesIn("Graz", { replaces: 1 }));
  await drain();
  const { result } = await (await client())("recall", {
    ...ADA,
    message: "Where do I live?",
    kinds: ["fact"],
  });
  expect(result.fragments).toMatchObject([{ text: "Lives in Graz", saidBy: "user" }]);
  expect(outcomes).toMatchObject(Array(2).fill({ outcome: "done", facts: 1, errors: [] }));
});

test.each([
  ["erased", (store) => store.eraseEntity("ada", "acme"), []],
  [
    "restricted",
    (store) => store.hold({ ...WHOLE_ADA, reference: "Objection 7", restrict: true }),
    ["I live in Lyon.", "Noted.", "I moved to Graz.", "Noted."],
  ],
])("a user who is %s gets no fact, and the model sees no turn that waited", async (_how, change, left) => {
  const { say, asked, calls, drain, store, texts, outcomes } = await extracting();
  await say("I live in Lyon.");
  await say("I moved to Graz.");
  const { resolve } = await asked(0);
  await asAdmin(() => change(store));
  resolve(livesIn("Lyon"));
  await drain();
  expect([await texts(), calls.length]).toEqual([left, 1]);
  expect(outcomes).toMatchObject(Array(2).fill({ outcome: "dropped", facts: 0 }));
});

test("what the extractor reads and stores is in the access log, under the key that saved the turn", async () => {
  const { say, asked, drain, events, outcomes } = await extracting();
  await say("I live in Lyon.");
  (await asked(0)).resolve(livesIn("Lyon"));
  await drain();
  const entityIds = [accessId(WHOLE_ADA, { secret: SECRET })];
  for (const method of ["scan", "query", "storeAll"])
    expect(events).toContainEqual(
      expect.objectContaining({ method, entityIds, actorId: "extractor", keyId: outcomes[0].keyId }),
    );
});

test("a failure keeps the turn, and is logged and counted without its text", async () => {
  const { say, asked, drain, texts, outcomes, request } = await extracting();
  await say("I live in Lyon.");
  await say("I moved to Graz.");
  const { reject } = await asked(0);
  const { key } = await keyFor({ can: ["metrics"] });
  const metrics = async () => (await request("/metrics", { key, method: "GET" })).text();
  expect(await metrics()).toContain("casemem_extractions_waiting 1");
  reject(new Error("I live in Lyon."));
  (await asked(1)).resolve(livesIn("Oslo"));
  await drain();
  expect(await texts()).toEqual(["I live in Lyon.", "Noted.", "I moved to Graz.", "Noted."]);
  expect(outcomes).toMatchObject([
    { outcome: "failed", errors: [expect.stringContaining("saved without its facts")] },
    { outcome: "failed", errors: [expect.stringContaining("left out")] },
  ]);
  expect(JSON.stringify(outcomes)).not.toMatch(/Lyon|Oslo|"ada"/);
  expect(await metrics()).toContain('casemem_extractions_total{outcome="failed"} 2');
});

test("the queue is bounded, tenants take turns, and a stop skips what has not begun", async () => {
  const { store, seed } = await served();
  const places = [..."abcdef"].map((entityId) => ({ tenantId: "acme", entityId, domain: "chat" }));
  places.push({ ...places[0], tenantId: "globex" });
  await seed(...places.map((place) => memory("Hello", { ...place, memoryId: "m" })));
  const [begun, outcomes] = [[], []];
  const extract = (_turn, { tenantId }) => new Promise((end) => begun.push({ tenantId, end }));
  const queue = new FactQueue(extract, ({ outcome }) => outcomes.push(outcome));
  const add = (place) => asAdmin(() => queue.add({ store, keyId: "k", turn: { place, memoryIds: ["m"] } }));
  for (const place of [...places, ...Array(501).fill(places[0])]) add(place);
  await vi.waitFor(() => expect(begun).toHaveLength(4));
  expect([queue.waiting, outcomes]).toEqual([503, ["skipped"]]);

  for (const { end } of begun.slice(0, 2)) end([]);
  await vi.waitFor(() => expect(begun.map(({ tenantId }) => tenantId).slice(4)).toEqual(["acme", "globex"]));
  const drained = queue.drain(0);
  await vi.waitFor(() => expect(queue.waiting).toBe(0));
  for (const { end } of begun) void end([]);
  await drained;
  expect([begun.length, outcomes.length]).toEqual([6, 508]);
});

test("Mem0's add draws facts once from each new message, and they are found and deleted with it", async () => {
  const { asked, calls, drain, request, texts } = await extracting();
  const { key } = await keyFor();
  const send = async (path, body, method?) => (await request(path, { key, body, method })).json();
  const owner = { user_id: "ada", agent_id: "bot" };
  const messages = [
    { role: "user", content: "My home is Lyon." },
    { role: "assistant", content: "Noted." },
  ];
  const add = () => send("/memories", { ...owner, messages, metadata: { channel: "web" } });
  await add();
  (await asked(0)).resolve(livesIn("Lyon"));
  await drain();
  await add();
  await send("/memories", { ...owner, infer: false, messages: [{ role: "user", content: "I keep bees." }] });
  await drain();
  expect([calls.length, await texts()]).toEqual([
    1,
    ["My home is Lyon.", "Noted.", "Lives in Lyon", "I keep bees."],
  ]);

  const [fact] = (await send("/search", { ...owner, query: "Where do I live?" })).results;
  expect([fact.memory, fact.metadata]).toEqual([
    "Lives in Lyon",
    { channel: "web", kind: "fact", saidBy: "user" },
  ]);
  const [, , said] = (await send("/memories?user_id=ada", undefined, "GET")).results.filter(
    ({ role }) => role,
  );
  await send(`/memories/${said.id}`, { text: "My home is Graz." }, "PUT");
  const { results } = await send("/search", { ...owner, query: "Lyon" });
  expect(results.map(({ memory }) => memory)).toEqual(["My home is Graz."]);
  await send(`/memories/${said.id}`, undefined, "DELETE");
  expect(await texts()).toEqual(["Noted.", "I keep bees."]);
});

test.each(["agent_id", "app_id"])("a fact is changed only by an add with the same %s", async (field) => {
  const { asked, drain, request } = await extracting();
  const { key } = await keyFor();
  const send = async (path, body) => (await request(path, { key, body })).json();
  const adds = [
    ["travel", "Lyon"],
    ["bank", "Graz"],
    [undefined, "Bern"],
    ["travel", "Oslo"],
  ];
  for (const [at, [id, city]] of adds.entries()) {
    await send("/memories", {
      user_id: "ada",
      [field]: id,
      messages: [{ role: "user", content: `My home is ${city}.` }],
    });
    const { prompt, resolve } = await asked(at);
    resolve(livesIn(city, prompt.includes('1. "Lives in') && { replaces: 1 }));
    await drain();
  }
  async function factsOf(id) {
    const { results } = await send("/v3/memories/search/", {
      query: "lives",
      filters: { user_id: "ada", [field]: id },
    });
    return results.filter(({ role }) => !role).map(({ memory }) => memory);
  }
  expect([await factsOf("travel"), await factsOf("bank")]).toEqual([["Lives in Oslo"], ["Lives in Graz"]]);
});

/** Two messages that were added through Mem0's routes, each with its fact. `update` changes the first. */
async function addedWithFacts() {
  const server = await extracting();
  const { key } = await keyFor();
  const send = async (path, body, method?) => (await server.request(path, { key, body, method })).json();
  const messages = ["My home is Lyon.", "I keep bees."].map((content) => ({ role: "user", content }));
  const { results } = await send("/memories", { user_id: "ada", messages, metadata: { shared: true } });
  (await server.asked(0)).resolve(livesIn("Lyon"));
  (await server.asked(1)).resolve(JSON.stringify({ facts: [{ text: "Keeps bees", quote: "keep bees" }] }));
  await server.drain();
  async function listed(page = "", filters = {}) {
    const found = await send(`/v3/memories/${page}`, { filters: { user_id: "ada", ...filters } });
    return [found.count, ...found.results.map(({ memory }) => memory).sort()];
  }
  return { ...server, listed, update: (patch) => send(`/memories/${results[0].id}`, patch, "PUT") };
}

test("a fact whose message has lost its words is in no list, count or prompt", async () => {
  const { listed, update, client, store, everything } = await addedWithFacts();
  await update({ text: "My home is Lyon, by the river." });
  expect(await listed()).toContain("Lives in Lyon");
  await update({ text: "My home is Graz." });
  expect(await listed()).toEqual([3, "I keep bees.", "Keeps bees", "My home is Graz."]);
  expect(await listed("?page_size=1")).toEqual([3, expect.any(String)]);
  const { result } = await (await client())("recall", { ...ADA, message: "Where do I live?", profile: true });
  expect(result.systemPrompt.match(/Lives in Lyon|Keeps bees/g)).toEqual(["Keeps bees"]);

  const bees = (await everything()).find(({ text }) => text === "I keep bees.");
  await asAdmin(() => store.update(bees, { text: "I keep hens." }));
  expect(await listed()).toEqual([2, "I keep hens.", "My home is Graz."]);
});

test("a fact takes its message's new metadata and expiry", async () => {
  const { listed, update } = await addedWithFacts();
  await update({ text: "My home is Lyon, by the river." });
  await update({ metadata: { shared: false, kind: "address" } });
  expect(await listed("", { metadata: { shared: true } })).toEqual([2, "I keep bees.", "Keeps bees"]);
  expect(await listed("", { metadata: { kind: "fact" } })).toEqual([2, "Keeps bees", "Lives in Lyon"]);
  await update({ expiration_date: "2020-01-01" });
  expect(await listed()).toEqual([2, "I keep bees.", "Keeps bees"]);
});
