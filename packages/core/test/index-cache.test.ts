import { MemoryTable } from "@casemem/core";
import fc from "fast-check";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { LEXICONS } from "../src/recall/index/lexicon.js";
import { ScopeIndex } from "../src/recall/index/scope-index.js";
import { Ranker } from "../src/recall/ranker.js";
import { forgetWords, remembering } from "../src/recall/text/remembering.js";
import { NOW, question, scope, storeOn, textsOf } from "./support.js";

afterEach(() => vi.useRealTimers());

function watched(options) {
  const table = new MemoryTable("test", "test:");
  const reads = vi.spyOn(table, "readChanges");
  const builds = () => reads.mock.calls.filter(([, { fromSeq }]) => fromSeq === 0).length;
  return { table, reads, builds, store: storeOn(table, options) };
}
const notes = (count, more = {}) =>
  Array.from({ length: count }, (_, i) => ({ ...scope, memoryId: `m${i}`, text: `note n${i}`, ...more }));

test("an index changed in place scores exactly as one built afresh", async () => {
  const words = ["Ann:", "Bo:", "red", "tea", "cup", "the", "I", "liked", "you", "?", "ago", "rare", "pot"];
  words.push("kettle", "ketlte", "teakettle", "kettledrum", "tea-pot", "redCup", "today", "last time");
  const text = fc
    .array(fc.constantFrom(...words), { minLength: 1, maxLength: 6 })
    .map((list) => list.join(" "));
  const memoryId = fc.nat(24).map(String);
  const caseId = fc.constantFrom("a", "b", undefined);
  const hoursAgo = (hours) => new Date(+NOW - hours * 3_600_000);
  const asking = fc.record({
    question: fc.oneof(text, fc.constantFrom(...words)),
    match: fc.constantFrom("terms", "loose"),
    includeSuperseded: fc.boolean(),
    asOf: fc.constantFrom(undefined, undefined, hoursAgo(1)),
  });
  const step = fc.oneof(
    {
      weight: 6,
      arbitrary: fc.record({
        memoryId,
        text,
        caseId,
        factId: fc.option(fc.constantFrom("0", "1", "f"), { nil: undefined, freq: 2 }),
        attributes: fc.constantFrom({}, { role: "user" }, { role: "assistant" }),
        createdAt: fc.constantFrom(undefined, hoursAgo(1), hoursAgo(30)),
        lifetime: fc.option(fc.nat(4), { freq: 2 }),
        other: fc.boolean(),
      }),
    },
    fc.record({ erase: memoryId }),
    fc.record({ tick: fc.constantFrom(1, 2, -1) }),
  );
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(step, fc.option(asking)), { maxLength: 60, size: "max" }),
      async (steps) => {
        let now = +NOW;
        const options = { clock: () => new Date(now) };
        const { table, store } = watched(options);
        for (const [{ erase, tick, lifetime, other, ...input }, asked] of steps) {
          if (tick) now += tick;
          else if (erase) await store.eraseById(erase, "e", "t");
          else {
            const writer = other && lifetime === 0 ? storeOn(table, options) : store;
            await writer.store({
              ...scope,
              ...input,
              expiresAt: lifetime ? new Date(now + lifetime) : undefined,
            });
          }
          if (asked === null) continue;
          const query = question(asked.question, { ...asked, explain: true });
          expect(await store.query(query)).toEqual(await storeOn(table, options).query(query));
        }
      },
    ),
    { seed: 5, numRuns: 80 },
  );
});

test("a store follows its own writes, replacements and erasures without reading the scope again", async () => {
  const { store, reads } = watched();
  await store.storeAll(notes(10));
  await store.query(question("note"));
  await store.store({ ...scope, text: "note added" });
  await store.store({ ...scope, memoryId: "m1", text: "note replaced" });
  await store.eraseById("m2", "e", "t");
  await store.store({ ...scope, domain: "other", text: "added elsewhere" });
  expect(textsOf(await store.query(question("added replaced n1 n2"))).sort()).toEqual([
    "note added",
    "note replaced",
  ]);
  expect(reads).toHaveBeenCalledTimes(1);
});

test("another store's additions are caught up with, not rebuilt", async () => {
  const { store, table, builds } = watched();
  await store.storeAll(notes(10));
  await store.query(question("note"));
  await storeOn(table).store({ ...scope, text: "late arrival" });
  await store.eraseById("m9", "e", "t");
  expect(textsOf(await store.query(question("arrival n9")))).toEqual(["late arrival"]);
  expect(builds()).toBe(1);
});

test("a restored backup is noticed even after new writes have refilled it", async () => {
  const { store, table } = watched();
  await store.storeAll(notes(3));
  const backup = table.dump();
  await store.store({ ...scope, text: "lost" });
  await store.query(question("lost"));
  table.load(backup);
  await storeOn(table).storeAll([
    { ...scope, text: "fresh one" },
    { ...scope, text: "fresh two" },
  ]);
  expect(textsOf(await store.query(question("lost fresh")))).toEqual(["fresh two", "fresh one"]);
});

test("concurrent first queries share one build, which lets other work run", async () => {
  const { store, builds } = watched();
  await store.storeAll(notes(3000));
  let interrupted = false;
  setImmediate(() => {
    interrupted = true;
  });
  const answers = await Promise.all([1, 2, 3].map((n) => store.query(question(`n${n}`))));
  expect(answers.map(textsOf)).toEqual([["note n1"], ["note n2"], ["note n3"]]);
  expect([builds(), interrupted]).toEqual([1, true]);
});

test("a large build pauses between compacting and ranking, and compacting changes no score", async () => {
  const { store, table, builds } = watched();
  const textOf = (i) => Array.from({ length: 40 }, (_, word) => `w${(i * word) % 997}`).join(" ");
  await store.store({ ...scope, text: "first" });
  await store.query(question("first"));
  for (let from = 0; from < 4000; from += 200)
    await store.storeAll(Array.from({ length: 200 }, (_, i) => ({ ...scope, text: textOf(from + i) })));
  const wide = question(Array.from({ length: 997 }, (_, word) => `w${word}`).join(" "), { limit: 1000 });
  const grown = await store.query(wide);
  expect([grown.length > 100, builds()]).toEqual([true, 1]);

  const events = [];
  const { compact } = ScopeIndex.prototype;
  const { rank } = Ranker.prototype;
  onTestFinished(() => vi.restoreAllMocks());
  vi.spyOn(ScopeIndex.prototype, "compact").mockImplementation(function* () {
    yield* compact.call(this);
    setImmediate(() => events.push("other work"));
  });
  vi.spyOn(Ranker.prototype, "rank").mockImplementation(function (...args) {
    events.push("rank");
    return rank.apply(this, args);
  });
  expect(await storeOn(table).query(wide)).toEqual(grown);
  expect(events).toEqual(["other work", "rank"]);
});

test("a query that joins a build sees an erasure that ended before its call", async () => {
  const { store, table } = watched();
  await store.storeAll(notes(3000));
  const first = store.query(question("n1"));
  await storeOn(table).store({ ...scope, memoryId: "m1", text: "rewritten" });
  expect(textsOf(await store.query(question("n1 rewritten")))).toEqual(["rewritten"]);
  await first;
});

test("queries without a question, and scans, build no index and read by the page", async () => {
  const { store, table, reads } = watched();
  await store.storeAll(notes(2000));
  const pages = [vi.spyOn(table, "newest"), vi.spyOn(table, "page")];
  await store.query(question(undefined));
  await store.query(question(undefined, { order: "salience" }));
  await store.scan({ tenantId: "t", limit: 30 });
  expect(pages.flatMap((spy) => spy.mock.calls.map(([{ limit }]) => limit))).toEqual([20, 20, 31]);
  expect(reads).not.toHaveBeenCalled();
});

test("the least recently used index goes when the bound is reached", async () => {
  const { store, builds } = watched({ indexCache: { maxBytes: 120_000 } });
  const ask = (entityId) => store.query(question("n1", { entityIds: [entityId] }));
  for (const entityId of "abcdef") await store.storeAll(notes(150, { entityId }));
  for (const entityId of "abacadaeafa") await ask(entityId);
  expect(builds()).toBe(6);
  await ask("b");
  expect(builds()).toBe(7);
});

test("a scope larger than the bound is answered, and not kept", async () => {
  const { store, builds } = watched({ indexCache: { maxBytes: 0 } });
  await store.storeAll(notes(5));
  for (const _ of [1, 2]) expect(textsOf(await store.query(question("n3")))).toEqual(["note n3"]);
  expect(builds()).toBe(2);
});

test("an idle index is dropped", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
  const { store, builds } = watched({ indexCache: { idleMs: 1000 } });
  await store.storeAll(notes(5));
  vi.advanceTimersByTime(1);
  const counts = [];
  for (const idle of [0, 900, 900, 1100]) {
    vi.advanceTimersByTime(idle);
    await store.query(question("note"));
    counts.push(builds());
  }
  expect(counts).toEqual([1, 1, 1, 2]);
});

test("a failed build rejects, and the next query starts afresh", async () => {
  const { store, reads } = watched();
  await store.storeAll(notes(5));
  reads.mockRejectedValueOnce(new Error("row: note n1"));
  const error = await store.query(question("n1")).catch((thrown) => thrown);
  expect([error.code, `${error.message} ${error.cause.stack}`.includes("note n1")]).toEqual([
    "UNAVAILABLE",
    false,
  ]);
  expect(textsOf(await store.query(question("n1")))).toEqual(["note n1"]);
});

test("a port without newest or removeTenant gives the same answers", async () => {
  const { store, table } = watched();
  await store.storeAll(
    notes(700).map((note, i) => ({ ...note, createdAt: new Date(i % 7), importance: (i % 5) / 5 })),
  );
  const queries = [
    question(undefined, { since: new Date(2), until: new Date(5) }),
    question(undefined, { order: "salience" }),
  ];
  const expected = await Promise.all(queries.map((query) => store.query(query)));
  Object.assign(table, { newest: undefined, removeTenant: undefined });
  expect(await Promise.all(queries.map((query) => store.query(query)))).toEqual(expected);
  expect(await store.eraseTenant("t")).toBe(700);
});

test("replacing the newest row does not hide a restored backup", async () => {
  const { store, table } = watched();
  await store.storeAll(notes(3));
  const backup = table.dump();
  const pair = (text) => ["x", "y"].map((memoryId) => ({ ...scope, memoryId, text }));
  await store.storeAll(pair("lost"));
  await store.query(question("lost"));
  table.load(backup);
  await storeOn(table).storeAll(pair("fresh"));
  await store.store({ ...scope, memoryId: "y", text: "replaced" });
  expect(textsOf(await store.query(question("fresh")))).toEqual(["fresh"]);
});

test("an erased entity's terms leave the cache without waiting for a query", async () => {
  const { store, table, reads } = watched();
  await store.storeAll(notes(3));
  await store.query(question("note"));
  const before = table.dump();
  await store.eraseEntity("e", "t");
  // A kept index would match this version again, and need no read.
  table.load(before);
  await store.query(question("note"));
  expect(reads).toHaveBeenCalledTimes(2);
});

test("a first question reads its scope once, and a later one checks its hits", async () => {
  const { store, table, reads } = watched();
  await store.storeAll(notes(3, { attributes: { n: 1 }, caseId: "c" }));
  const fetches = vi.spyOn(table, "fetch");
  const first = await store.query(question("note"));
  expect([first.length, reads.mock.calls.length, fetches.mock.calls.length]).toEqual([3, 1, 0]);
  expect(await store.query(question("note"))).toStrictEqual(first);
  expect(fetches).toHaveBeenCalledOnce();
});

test("a first question does not answer from rows that were erased while it read them", async () => {
  const { store, table, reads } = watched();
  await store.storeAll(notes(3));
  reads.mockImplementationOnce(async (...request) => {
    const page = await MemoryTable.prototype.readChanges.apply(table, request);
    await store.eraseEntity("e", "t");
    return page;
  });
  expect(await store.query(question("note"))).toEqual([]);
});

test.each([
  ["an erasure", (store) => store.eraseById("m0", "e", "t")],
  ["a tenant's erasure", (store) => store.eraseTenant("t")],
  ["a minute", () => vi.advanceTimersByTime(60_000)],
])("the words that the process has read are forgotten after %s", async (_name, pass) => {
  forgetWords();
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  const { store } = watched();
  await store.storeAll(notes(3));
  await store.query(question("note"));
  const read = remembering((word) => ({ word }));
  const [known, lexeme] = [read("tea"), LEXICONS[0].short(1, 0, "a", 0, 1)];
  const areKnown = () => [read("tea") === known, LEXICONS[0].short(1, 0, "a", 0, 1) === lexeme];
  expect(areKnown()).toEqual([true, true]);
  await pass(store);
  expect(areKnown()).toEqual([false, false]);
  forgetWords();
});
