import { setImmediate as nextTurn } from "node:timers/promises";
import { MemoryTable } from "@casemem/core";
import { storeAllInSlices } from "@casemem/core/internal";
import { expect, onTestFinished, test, vi } from "vitest";
import { ScopeIndex } from "../src/recall/index/scope-index.js";
import { atOnce } from "../src/spi/give-way.js";
import { NOW, question, scope, storeOn, textsOf } from "./support.js";

const TENANT = { tenantId: "t", entityIds: "all", domains: "all" };
const notes = (count, more = (_i) => ({})) =>
  Array.from({ length: count }, (_, i) => ({ ...scope, text: `note n${i}`, ...more(i) }));

test("a write waits for its tenant's purge only if the purge could take it", async () => {
  const table = new MemoryTable("test", "test:");
  let finish = () => {};
  const store = storeOn(
    Object.assign(table, {
      settle: () =>
        new Promise((resolve) => {
          finish = resolve;
        }),
    }),
  );
  const old = new Date(+NOW - 1);
  await store.store({ ...scope, entityId: "c", memoryId: "m", text: "due", createdAt: old });
  const purging = store.purge({ tenantId: "t", createdBefore: NOW });
  const landed = [];
  const put = (text, more) => store.store({ ...scope, text, ...more }).then(() => landed.push(text));
  const writes = [
    put("new", { entityId: "a" }),
    put("backdated", { entityId: "b", createdAt: old }),
    put("replacing", { entityId: "c", memoryId: "m" }),
  ];
  await nextTurn();
  expect(landed).toEqual(["new"]);
  finish();
  expect((await Promise.all([purging, ...writes]))[0]).toBe(1);
  expect(textsOf((await store.scan({ tenantId: "t" })).memories)).toEqual(["new", "backdated", "replacing"]);
});

test("builds that together pass the cache's bound take turns", async () => {
  const store = storeOn(undefined, { indexCache: { maxBytes: 1_000_000 }, onWarning() {} });
  const entityIds = [..."abcdefgh"];
  for (const entityId of entityIds) await store.storeAll(notes(4_000, () => ({ entityId })));
  const { append, compact } = ScopeIndex.prototype;
  onTestFinished(() => vi.restoreAllMocks());
  const growing = new Set();
  let most = 0;
  vi.spyOn(ScopeIndex.prototype, "append").mockImplementation(function (row) {
    if (this.slots === 3_000) most = Math.max(most, growing.add(this).size);
    append.call(this, row);
  });
  vi.spyOn(ScopeIndex.prototype, "compact").mockImplementation(function () {
    growing.delete(this);
    return compact.call(this);
  });
  const answers = await Promise.all(
    entityIds.map((id) => store.query(question("n3999", { entityIds: [id] }))),
  );
  expect([answers.flat().length, most]).toEqual([8, 1]);
});

test("a rare attribute is found in the index, with one fetch of the hits alone", async () => {
  const table = new MemoryTable("test", "test:");
  const store = storeOn(table);
  await store.storeAll(notes(3_000, (n) => ({ attributes: { n } })));
  await store.query(question("note", { attributes: { n: 0 } }));
  const fetch = vi.spyOn(table, "fetch");
  const { memories } = await store.search({ ...TENANT, question: "note", where: { n: { $lt: 2 } } });
  const queried = await store.query(question("note", { attributes: { n: 7 } }));
  expect([textsOf(memories), textsOf(queried)]).toEqual([["note n1", "note n0"], ["note n7"]]);
  expect(fetch.mock.calls.map(([, seqs]) => seqs.length)).toEqual([2, 1]);
});

test("a tenant's index reads again only what has changed, and drops at once what this store erases", async () => {
  const table = new MemoryTable("test", "test:");
  const store = storeOn(table);
  await store.storeAll([...notes(300), { ...scope, entityId: "other", text: "secret" }]);
  const compact = vi.spyOn(ScopeIndex.prototype, "compact");
  onTestFinished(() => vi.restoreAllMocks());
  const ask = async (text) => textsOf((await store.search({ ...TENANT, question: text })).memories);
  await ask("note");
  const page = vi.spyOn(table, "page");
  await store.store({ ...scope, text: "added" });
  expect(await ask("added")).toEqual(["added"]);
  expect(page.mock.calls.map(([{ entityId, afterSeq }]) => [entityId, afterSeq])).toEqual([["e", 299]]);

  const { terms } = compact.mock.contexts[0].postings;
  expect(terms.find("secret")).toBeDefined();
  await store.eraseEntity("other", "t");
  expect([terms.find("secret"), compact.mock.calls.length]).toEqual([undefined, 1]);
});

test("a tenant's index follows edits of a large entity by reading the edited rows alone", async () => {
  const table = new MemoryTable("test", "test:");
  const [store, other] = [storeOn(table), storeOn(table)];
  const request = { ...TENANT, entityIds: ["e"], question: "edited note", limit: 1_000 };
  await store.storeAll(notes(300, (i) => ({ memoryId: `m${i}` })));
  await store.search(request);
  await other.update({ ...scope, memoryId: "m5" }, { text: "edited" });
  await other.eraseById("m200", "e", "t");
  await other.store({ ...scope, text: "added note" });
  const expected = await other.search(request);
  const page = vi.spyOn(table, "page");
  expect(await store.search(request)).toEqual(expected);
  const read = await Promise.all(page.mock.results.map(({ value }) => value));
  expect(textsOf(read.flat()).sort()).toEqual(["added note", "edited", "note n299"]);

  for (const change of [{ memoryId: "m6" }, expected.memories.find(({ text }) => text === "added note")]) {
    await other.update({ ...scope, ...change }, { text: "edited again" });
    await other.eraseById(change.memoryId, "e", "t");
    expect(await store.search(request)).toEqual(await storeOn(table).search(request));
  }
});

test("a tenant's index keeps nothing of an entity that this store erases while its page is on the way", async () => {
  const table = new MemoryTable("test", "test:");
  const store = storeOn(table);
  await store.storeAll([...notes(1), { ...scope, entityId: "other", text: "secret" }]);
  const compact = vi.spyOn(ScopeIndex.prototype, "compact");
  onTestFinished(() => vi.restoreAllMocks());
  const read = table.page.bind(table);
  vi.spyOn(table, "page").mockImplementation(async (request) => {
    const rows = await read(request);
    if (rows[0]?.text === "secret") await store.eraseEntity("other", "t");
    return rows;
  });
  await store.search({ ...TENANT, question: "absent" });
  const { terms } = compact.mock.contexts[0].postings;
  expect([terms.find("secret"), terms.find("note")]).toEqual([undefined, expect.any(Number)]);
});

test("a tenant's index follows a restored backup", async () => {
  const table = new MemoryTable("test", "test:");
  const store = storeOn(table);
  const request = { ...TENANT, entityIds: ["e"], limit: 1_000 };
  await store.storeAll(notes(300, (i) => ({ memoryId: `m${i}` })));
  const backup = table.dump();
  for (const change of [
    () => store.store({ ...scope, text: "lost" }),
    () => store.eraseById("m5", "e", "t"),
  ]) {
    await change();
    await store.search(request);
    table.load(backup);
    await storeOn(table).storeAll(["fresh one", "fresh two"].map((text) => ({ ...scope, text })));
    expect(await store.search(request)).toEqual(await storeOn(table).search(request));
    table.load(backup);
    await store.search(request);
  }
});

/** How often the event loop turns during the work, by a clock at which each step takes a slice. */
async function turnsDuring(work) {
  let now = performance.now();
  const clock = vi.spyOn(performance, "now").mockImplementation(() => (now += 20));
  let turns = 0;
  let timer = setImmediate(function count() {
    turns++;
    timer = setImmediate(count);
  });
  await work().finally(() => {
    clearImmediate(timer);
    clock.mockRestore();
  });
  return turns;
}

const longText = (words) =>
  Array.from({ length: words }, (_, i) => `Ada: bought ${i % 90} wi-fi routers, w${i} 我喜欢茶。`).join(" ");

test("other work runs while one long text is indexed", async () => {
  const store = storeOn();
  await store.store({ ...scope, text: longText(8_000) });
  expect(await turnsDuring(() => store.query(question("routers")))).toBeGreaterThan(30);
});

test("a long text that is read in steps is indexed as one that is read at once", () => {
  const rows = ["Bob: routers and tea", longText(600), "w599 again"].map((text, i) => ({
    text,
    seq: i + 1,
    stamp: 1,
    createdAt: 1,
  }));
  const [whole, stepped] = [new ScopeIndex(), new ScopeIndex()];
  for (const row of rows) {
    whole.append(row);
    atOnce(stepped.readingAhead(row.text, () => stepped.append(row)));
  }
  const contentOf = ({ postings, lengths, traits, labels }) => ({
    holders: ["ada", "router", "w0", "w599", "喜欢"].map((term) => [
      ...postings.entries(postings.terms.find(term)),
    ]),
    slots: [lengths, traits, labels].map((values) => [...values.subarray(0, rows.length)]),
  });
  expect(contentOf(stepped)).toEqual(contentOf(whole));
  expect(contentOf(stepped).holders.map(({ length }) => length)).toEqual([1, 2, 1, 2, 1]);
});

test("a batch that is checked in slices lets other work run, and is stored or refused as any other", async () => {
  const store = storeOn();
  expect(await turnsDuring(() => storeAllInSlices(store, notes(50)))).toBeGreaterThan(40);
  const bad = [...notes(3), { ...scope, text: 7 }];
  const refusal = await store.storeAll(bad).catch((error) => error);
  await expect(storeAllInSlices(store, bad)).rejects.toMatchObject({ message: refusal.message });
  const guarded = storeOn(undefined, { principal: { tenantId: "other" } });
  await expect(storeAllInSlices(guarded, notes(1))).rejects.toMatchObject({ code: "PERMISSION_DENIED" });
  expect(await store.count(TENANT)).toBe(50);
});

test("a question of very many terms is ranked by its rarest", async () => {
  const words = (from, count) => Array.from({ length: count }, (_, i) => `w${from + i}`).join(" ");
  const store = storeOn();
  await store.storeAll([words(0, 300), "common", "common"].map((text) => ({ ...scope, text })));
  expect(await store.query(question(`common ${words(0, 100)}`))).toHaveLength(3);
  expect(textsOf(await store.query(question(`common ${words(0, 300)}`)))).toEqual([words(0, 300)]);
});
