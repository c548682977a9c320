import { agentMemory } from "@casemem/agents";
import { decorateStore, MemoryError } from "@casemem/core";
import { inMemoryStore } from "@casemem/memory-inmem";
import { accessId } from "@casemem/server";
import { expect, test } from "vitest";
import { asAdmin, memory, SECRET, served } from "./support.js";

const ADA = { tenantId: "acme", userId: "ada", threadId: "t1" };
const WHOLE_ADA = { tenantId: "acme", entityId: "ada" };
const TURN = { user: "I keep bees.", assistant: "How many hives?" };

test.each([
  {},
  { profile: true, timeZone: "Asia/Tokyo", language: "english" },
  { topK: 1, profile: false, maxChars: 400, kinds: ["message"], minScore: 0.01 },
  { acrossThreads: false },
  { maskSecrets: false },
  { include: [{ entityId: "team", domain: "notes" }] },
])("recall gives the prompt of agentMemory with %j", async (options) => {
  const { store, client, seed } = await served();
  const call = await client({ can: ["read", "write"] });
  const tools = [{ name: "census", output: "Bees counted: 40,000" }];
  await call("save", { ...ADA, ...TURN, tools });
  await call("save", { ...ADA, threadId: "t2", user: "My bees are Carniolan.", assistant: "Gentle ones." });
  await seed(memory("Bees swarm in May.", { entityId: "team", domain: "notes" }));

  const message = "What about my bees?";
  const earlier = [{ role: "user", text: "My bees are Carniolan." }];
  const { ticket, ...recalled } = (await call("recall", { ...ADA, message, earlier, ...options })).result;
  const local = agentMemory(store, { ...options, include: options.include && (() => options.include) });
  const expected = await asAdmin(() => local.recall(ADA, message, { earlier }));
  expect(recalled).toEqual(JSON.parse(JSON.stringify(expected)));
  expect([recalled.systemPrompt, ticket]).toEqual([expect.stringMatching(/bees/i), expect.any(String)]);
});

test.each([
  [undefined, "postgres://app:[secret]@db/shop"],
  [false, "postgres://app:pw@db/shop"],
])("with maskSecrets %s, save stores %s", async (maskSecrets, stored) => {
  const { client, texts } = await served({ maskSecrets });
  await (await client())("save", { ...ADA, user: "postgres://app:pw@db/shop", assistant: "" });
  expect(await texts()).toEqual([stored]);
});

test.each([
  ["on another replica, by its ticket", true],
  ["on the same replica, without its ticket", false],
])("a turn whose user is erased saves nothing %s", async (_how, hasTicket) => {
  const first = await served();
  const second = hasTicket ? await served({ store: first.store }) : first;
  const [read, write] = [await first.client({ can: ["read"] }), await second.client({ can: ["write"] })];
  async function turn(meanwhile) {
    const { ticket } = (await read("recall", { ...ADA, message: TURN.user })).result;
    await meanwhile();
    return (await write("save", { ...ADA, ...TURN, ...(hasTicket && { ticket }) })).result;
  }
  expect(await turn(() => asAdmin(() => first.store.eraseEntity("ada", "acme")))).toMatchObject([
    { ok: false, erased: true },
  ]);
  expect(await first.texts()).toEqual([]);
  expect(await turn(() => {})).toMatchObject([{ ok: true }]);
  expect(await first.texts()).toEqual([TURN.user, TURN.assistant]);
});

test("a message that was sent twice is fenced both times, without its tickets", async () => {
  const { client, store, texts } = await served();
  const call = await client();
  for (const _time of [1, 2]) await call("recall", { ...ADA, message: TURN.user });
  await asAdmin(() => store.eraseEntity("ada", "acme"));
  for (const _time of [1, 2]) await call("save", { ...ADA, ...TURN });
  expect(await texts()).toEqual([]);
});

test.each([{ threadId: "t2" }, { domain: "support" }, { ticket: "T-1042" }])(
  "a ticket that does not fit %j is an error, and no erasure",
  async (other) => {
    const call = await (await served()).client();
    const { ticket } = (await call("recall", { ...ADA, message: "" })).result;
    expect(await call("save", { ...ADA, ...TURN, ticket, ...other })).toMatchObject({
      status: 400,
      message: expect.stringContaining("recall gave for the same"),
    });
  },
);

test("a large picture or tool result does not cost the turn", async () => {
  const { client, texts } = await served();
  const call = await client();
  const picture = `data:image/png;base64,${"QUJD".repeat(300_000)}`;
  const [user, assistant] = [`${picture} My hive`, `${picture} The queen`];
  const earlier = [{ role: "assistant", text: assistant }];
  const { ticket } = (await call("recall", { ...ADA, message: user, earlier })).result;
  const tools = [{ name: "page", output: "Bees. ".repeat(200_000) }];
  await call("save", { ...ADA, user, assistant, tools, ticket });
  expect(await texts()).toEqual([
    "[image/png] My hive",
    expect.stringMatching(/^Bees.{3995}…$/),
    "[image/png] The queen",
  ]);
});

test("a store that gives no ticket still recalls, and the turn is not saved unfenced", async () => {
  const takeTickets = () => Promise.reject(new MemoryError("UNAVAILABLE", "The disk is full."));
  const { client, seed, texts } = await served({ store: decorateStore(inMemoryStore(), { takeTickets }) });
  await seed(memory("I keep hens."));
  const call = await client();
  const { systemPrompt, ticket } = (await call("recall", { ...ADA, message: "hens" })).result;
  expect(systemPrompt).toContain("I keep hens.");
  expect(await call("save", { ...ADA, ...TURN, ticket })).toMatchObject({ status: 503 });
  expect(await texts()).toEqual(["I keep hens."]);
});

test("a restricted user's turn goes on without memory", async () => {
  const call = await (await served()).client();
  await call("save", { ...ADA, ...TURN });
  await call("hold", { ...WHOLE_ADA, reference: "Objection 7", restrict: true });
  const { systemPrompt, ticket } = (await call("recall", { ...ADA, message: "bees", profile: true })).result;
  expect(systemPrompt).toBe("");
  expect((await call("save", { ...ADA, ...TURN, ticket })).result).toMatchObject([{ restricted: true }]);
});

test("a key for one entity and domain has its turns there, and they are in the access log", async () => {
  const events = [];
  const { client, everything } = await served({ onAccess: (event) => events.push(event) });
  const call = await client({ entityId: "ada", domains: ["support"], can: ["read", "write"] });
  await call("save", { ...ADA, ...TURN });
  await call("recall", { ...ADA, message: "bees" });
  expect(await everything()).toMatchObject(Array(2).fill({ entityId: "ada", domain: "support" }));
  const named = events.filter(({ entityIds }) => entityIds.includes(accessId(WHOLE_ADA, { secret: SECRET })));
  expect(named.map(({ method }) => method)).toEqual(expect.arrayContaining(["storeAll", "query"]));

  for (const beyond of [
    { userId: "bob" },
    { userId: undefined },
    { tenantId: "globex" },
    { domain: "chat" },
  ]) {
    expect(await call("recall", { ...ADA, message: "", ...beyond })).toMatchObject({ status: 403 });
    expect(await call("save", { ...ADA, ...TURN, ...beyond })).toMatchObject({ status: 403 });
  }
  const include = [{ entityId: "bob", domain: "support" }];
  expect(await call("recall", { ...ADA, message: "bees", include })).toMatchObject({ status: 403 });
});

test.each([
  [{ timeZone: "Mars/Olympus" }, /IANA/],
  [{ domain: " " }, /domain/],
  [{ userId: "thread:t9" }, /userId/],
  [{ trustScope: true }, /trustScope/],
  [{ message: "x".repeat(2 ** 20 + 1) }, /message/],
  [{ earlier: Array(1001).fill({ role: "user", text: "" }) }, /earlier/],
])("bad input %# is the request's fault", async (fault, message) => {
  const call = await (await served()).client();
  expect(await call("recall", { ...ADA, message: "bees", ...fault })).toMatchObject({
    status: 400,
    message: expect.stringMatching(message),
  });
});
