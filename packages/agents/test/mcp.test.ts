import { expect, test } from "vitest";
import { mcpOn } from "./mcp.js";
import { adminStore, FACT, linesOf, QUESTION, texts, timeline } from "./support.js";

const OWN = { tenantId: "acme", entityId: "alice", domain: "chat" };
const found = ({ structuredContent }) => structuredContent.memories.map(({ text }) => text);
const idOf = ({ structuredContent }) => structuredContent.id;

test.each([[{ query: "codename" }], [{}]])("recall with %j gives excerpts within a budget", async (given) => {
  const store = adminStore();
  const padding = "lorem ipsum ".repeat(350);
  for (let i = 0; i < 10; i++) await store.store({ ...OWN, text: `${padding}codename ${i} ${padding}` });
  const result = await (await mcpOn(store))("recall", given);
  expect(found(result)).toEqual(Array(10).fill(expect.stringContaining(given.query ?? "lorem")));
  expect(result.content[0].text.length).toBeLessThanOrEqual(6000);
});

test("numbers in quotes and nulls are read", async () => {
  const store = adminStore();
  const call = await mcpOn(store);
  await call("remember", { text: "tea", importance: "0.8", replaces: null });
  await call("remember", { text: "green tea", importance: null });
  expect((await store.scan(OWN)).memories.map(({ importance }) => importance)).toEqual([0.8, undefined]);
  expect(found(await call("recall", { query: null, limit: "1" }))).toEqual(["green tea"]);
  expect(found(await call("recall", { query: "tea", limit: null }))).toHaveLength(2);
  for (const limit of ["many", "", true]) expect((await call("recall", { limit })).isError).toBe(true);
});

test("question stands for query, and other unknown arguments are named", async () => {
  const call = await mcpOn(adminStore(), { profile: false });
  for (const text of [FACT, "Likes tea"]) await call("remember", { text });
  const result = await call("recall", { question: QUESTION, top: 1 });
  expect([found(result), result.content[0].text]).toEqual([
    [FACT],
    expect.stringContaining('ignored: "top".'),
  ]);
  expect(await call("recall", { q: QUESTION })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining('"q"') }],
  });
});

test("a text is remembered once, and forget takes copies from elsewhere too", async () => {
  const store = adminStore();
  const call = await mcpOn(store);
  const [result] = await Promise.all([1, 2, 3].map(() => call("remember", { text: FACT })));
  expect(await texts(store)).toEqual([FACT]);
  await store.storeAll([FACT, "The codename is secret."].map((text) => ({ ...OWN, text })));
  await call("forget", { id: idOf(result) });
  expect(await texts(store)).toEqual(["The codename is secret."]);
});

test("forget names the messages and near copies that recall would now show in its place", async () => {
  const { store, tell } = timeline();
  const ids = [];
  for (const text of ["my PIN is 4711", "My PIN is 4712.", "My PIN is 4711."])
    ids.push((await tell("t1", text))[0].memoryIds[0]);
  const call = await mcpOn(store);
  const forget = async (id) => (await call("forget", { id })).content[0].text;
  expect(await forget(ids[2])).toBe(`Forgotten. These say the same and are still kept: "${ids[0]}".`);
  expect(await forget(ids[0])).toBe("Forgotten.");
});

test.each([0, 1, 2])(
  "remember corrects a memory, and forget by the id of version %i removes them all",
  async (which) => {
    const store = adminStore();
    const call = await mcpOn(store);
    const ids = [];
    for (const text of ["Lives in Lyon", "Moved to Graz", "Now in Porto"])
      ids.push(idOf(await call("remember", { text, replaces: ids.at(-1) })));
    expect(found(await call("recall", { query: "Where does she live?" }))).toEqual(["Now in Porto"]);
    expect((await call("forget", { id: ids[which] })).structuredContent).toEqual({ erased: 3 });
    expect((await call("remember", { text: "Back in Lyon", replaces: ids[0] })).isError).toBe(true);
    expect(await texts(store)).toEqual([]);
  },
);

test("recall gives exchanges in local time, with shared notes and a profile, and forget keeps off what is shared", async () => {
  const { store, tell } = timeline();
  const shared = await store.store({ ...OWN, entityId: "team", text: "A refund takes a week." });
  await tell("t1", "Can I get a refund?", "Yes, 80 GBP.");
  await tell("t2", "I am Ada.", "");
  const include = [{ entityId: "team", domain: "chat" }];
  const call = await mcpOn(store, { include, profile: true, timeZone: "Pacific/Auckland" });
  const { content } = await call("recall", { query: "refnud" });
  expect(linesOf(content[0].text).map((line) => line.replace(/^- id "[^"]+", /, ""))).toEqual([
    '2026-06-02, note (from "team", not this user): "A refund takes a week."',
    '2026-06-02, user: "Can I get a refund?"',
    '2026-06-02, assistant: "Yes, 80 GBP."',
    '2026-06-02, user: "I am Ada."',
  ]);
  expect((await call("forget", { id: shared })).structuredContent).toEqual({ erased: 0 });
});
