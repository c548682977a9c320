import { MemoryTable } from "@casemem/core";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { ScopeIndex } from "../src/recall/index/scope-index.js";
import { NOW, question, scope, storeOn, textsOf } from "./support.js";

/** Two stores on one table, the first of them warm. `builds` counts its builds after that. */
async function pair(count = 10, options = {}, warm = true) {
  const table = new MemoryTable("test", "test:");
  const [store, other] = [storeOn(table, options), storeOn(table, options)];
  await other.storeAll(
    Array.from({ length: count }, (_, i) => ({ ...scope, memoryId: `m${i}`, text: `note n${i}` })),
  );
  if (warm) await store.query(question("note"));
  const reads = vi.spyOn(table, "readChanges");
  const builds = () => reads.mock.calls.filter(([, { fromSeq }]) => fromSeq === 0).length;
  const ask = async (text) => textsOf(await store.query(question(text))).sort();
  return { table, store, other, builds, ask };
}

test("another store's replacements and erasures are followed, in any domain and of the newest row too", async () => {
  const { other, builds, ask } = await pair();
  await other.store({ ...scope, memoryId: "m1", text: "first edit" });
  await other.eraseById("m2", "e", "t");
  expect(await ask("edit n1 n2 n3")).toEqual(["first edit", "note n3"]);
  await other.eraseById(await other.store({ ...scope, domain: "other", text: "edit" }), "e", "t");
  await other.store({ ...scope, memoryId: "m9", text: "second edit" });
  await other.store({ ...scope, text: "added edit" });
  expect(await ask("edit n9")).toEqual(["added edit", "first edit", "second edit"]);
  expect(builds()).toBe(0);
});

test("while another store keeps editing, each question syncs first and ranks once", async () => {
  const { table, other, ask } = await pair();
  const fetch = vi.spyOn(table, "fetch");
  const fetches = [];
  for (const edit of ["m1", "m2", "m3", undefined, undefined]) {
    if (edit) await other.store({ ...scope, memoryId: edit, text: `edit of ${edit}` });
    fetch.mockClear();
    const reads = table.readChanges.mock.calls.length;
    await ask("edit");
    fetches.push([fetch.mock.calls.length, table.readChanges.mock.calls.length - reads]);
  }
  expect(fetches).toEqual([
    [2, 1],
    [1, 1],
    [1, 1],
    [1, 1],
    [1, 0],
  ]);
});

test("another store's new vectors are followed", async () => {
  const table = new MemoryTable("test", "test:");
  const embedder = {
    id: "e",
    embed: async (texts) => texts.map((text) => (/dog|beagle/.test(text) ? [1, 0] : [0, 1])),
  };
  const store = storeOn(table, { embedder });
  await storeOn(table).storeAll([
    { ...scope, text: "beagle" },
    { ...scope, text: "tea", embedding: { id: "e", vector: [0, 1] } },
  ]);
  expect(await store.query(question("dog"))).toEqual([]);
  await storeOn(table, { embedder }).reembed({ tenantId: "t" });
  expect(textsOf(await store.query(question("dog")))).toEqual(["beagle"]);
});

test("more edits than the log holds, or one by a writer that keeps no log, lead to a build", async () => {
  const { table, other, builds, ask } = await pair();
  await other.store({ ...scope, memoryId: "m0", text: "early edit" });
  for (let i = 0; i < 200; i++) await other.store({ ...scope, memoryId: "m1", text: `take t${i}` });
  expect([await ask("edit t199"), builds()]).toEqual([["early edit", "take t199"], 1]);

  const [{ edits }] = table.dump();
  await other.eraseById("m0", "e", "t");
  table.load(table.dump().map((entity) => ({ ...entity, edits })));
  await other.store({ ...scope, memoryId: "m2", text: "late edit" });
  expect([await ask("edit"), builds()]).toEqual([["late edit"], 2]);
});

test("a store's own edits during a build do not cost it the build, and erased terms go when it ends", async () => {
  const { store, builds, ask } = await pair(2000, {}, false);
  const compact = vi.spyOn(ScopeIndex.prototype, "compact");
  onTestFinished(() => vi.restoreAllMocks());
  const building = ask("n1999");
  await store.eraseById("m1", "e", "t");
  await store.store({ ...scope, memoryId: "m2", text: "edited" });
  await building;
  const { terms } = compact.mock.contexts[0].postings;
  expect([terms.find("n1"), terms.find("n3") >= 0]).toEqual([undefined, true]);
  expect([await ask("n1 n2 edited"), builds()]).toEqual([["edited"], 1]);
});

test("a memory that expires between two overlapping questions costs no build", async () => {
  let now = +NOW;
  const { store, other, table, builds, ask } = await pair(10, { clock: () => new Date(now) });
  await store.store({ ...scope, text: "brief note", expiresAt: new Date(now + 1) });
  const { fetch } = MemoryTable.prototype;
  vi.spyOn(table, "fetch").mockImplementationOnce(async (...values) => {
    now += 1;
    await ask("n1");
    await other.store({ ...scope, text: "added" });
    return fetch.apply(table, values);
  });
  expect([await ask("n2 brief"), builds()]).toEqual([["note n2"], 0]);
});

const searchIn = (domains) => async (store) =>
  (
    await store.search({
      tenantId: "t",
      entityIds: ["e", "f"],
      domains,
      question: "note red tea",
      limit: 300,
    })
  ).memories;

// A pool catches up only with an entity of some size, and reads a smaller one whole.
test.for([
  ["one scope", 4, 500, (store) => store.query(question("note red tea", { limit: 100 }))],
  ["all domains", 210, 100, searchIn("all")],
  ["many domains", 210, 100, searchIn(["d", ...Array.from({ length: 60 }, (_, i) => `d${i}`)])],
])(
  "through any edits by either store and any restore, an index of %s answers as one built afresh",
  async ([, rows, numRuns, ask]) => {
    const memoryId = fc.nat(6).map((n) => `m${rows - 4 + n}`);
    const step = fc.record({
      kind: fc.constantFrom("put", "put", "put", "add", "erase", "erase", "backUp", "restore", "ask", "ask"),
      memoryId,
      word: fc.constantFrom("red", "tea", "cup"),
      own: fc.boolean(),
    });
    await fc.assert(
      fc.asyncProperty(fc.array(step, { maxLength: 25, size: "max" }), async (steps) => {
        const { table, store, other } = await pair(rows);
        await ask(store);
        let backup = table.dump();
        for (const { kind, memoryId, word, own } of [...steps, { kind: "ask" }]) {
          const writer = own ? store : other;
          if (kind === "put") await writer.store({ ...scope, memoryId, text: `note ${word}` });
          if (kind === "add")
            await writer.store({ ...scope, domain: word === "cup" ? "other" : "d", text: word });
          if (kind === "erase") await writer.eraseById(memoryId, "e", "t");
          if (kind === "backUp") backup = table.dump();
          if (kind === "restore") table.load(backup);
          if (kind !== "ask") continue;
          expect(await ask(store)).toEqual(await ask(storeOn(table)));
        }
      }),
      { seed: 11, numRuns },
    );
  },
);

test("a row that a restore took is dropped, even if another domain has edited one of its number", async () => {
  const { table, store, other, ask } = await pair(3);
  const backup = table.dump();
  await store.store({ ...scope, factId: "m0", text: "a correction" });
  table.load(backup);
  for (const text of ["draft", "final"])
    await other.store({ ...scope, domain: "other", memoryId: "x", text });
  await other.store({ ...scope, text: "added" });
  expect(await ask("n0")).toEqual(["note n0"]);
});

test("an edit that is missing between two logged ones leads to a build", async () => {
  const { table, other, builds, ask } = await pair();
  await other.store({ ...scope, memoryId: "m0", text: "logged edit" });
  const [{ edits }] = table.dump();
  await other.store({ ...scope, memoryId: "m1", text: "unlogged edit" });
  table.load(table.dump().map((entity) => ({ ...entity, edits })));
  await other.store({ ...scope, memoryId: "m2", text: "last edit" });
  expect([await ask("edit"), builds()]).toEqual([["last edit", "logged edit", "unlogged edit"], 1]);
});

test("an edit that a build read between its pages is forgotten when a restore undoes it", async () => {
  const { table, other, ask } = await pair(300, {}, false);
  const backup = table.dump();
  table.readChanges.mockImplementationOnce(async (...values) => {
    const firstPage = await MemoryTable.prototype.readChanges.apply(table, values);
    await other.store({ ...scope, memoryId: "m280", text: "edited" });
    return firstPage;
  });
  expect(await ask("edited")).toEqual(["edited"]);
  table.load(backup);
  expect(await ask("n280")).toEqual(["note n280"]);
});
