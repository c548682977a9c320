import { expect, test } from "vitest";
import { NOW, question, scope, storeWith, textsOf } from "./support.js";

const day = (n) => new Date(Date.UTC(2024, 0, n));
const LYON = { memoryId: "home", text: "I live in Lyon", createdAt: day(1), caseId: "a" };
const PORTO = { memoryId: "p", factId: "home", text: "I moved to Porto", createdAt: day(5), caseId: "b" };
const OSLO = { memoryId: "o", factId: "home", text: "Oslo now", createdAt: day(9), caseId: "c" };
const ask = async (store, asked, more) => textsOf(await store.query(question(asked, more)));

test.each([[[LYON, PORTO, OSLO]], [[OSLO, PORTO, LYON]], [[PORTO, LYON, OSLO]]])(
  "a match on any version returns the current one, once, in any order of writing",
  async (items) => {
    const store = await storeWith(items);
    for (const asked of ["Where do I live?", "Lyon Porto Oslo"])
      expect(await ask(store, asked)).toEqual([OSLO.text]);
  },
);

test("of versions created together, the later write is current", async () => {
  expect(await ask(await storeWith([LYON, { ...PORTO, createdAt: day(1) }]), "Lyon")).toEqual([PORTO.text]);
});

test("the current version takes the best score of them all, and explains it", async () => {
  const store = await storeWith([LYON, PORTO]);
  const [old] = await store.query(question("live", { includeSuperseded: true }));
  const [current] = await store.query(question("live", { explain: true }));
  expect(current.score).toBe(old.score);
  expect(current.explanation).toEqual({ matchedTerms: [], parts: { earlierVersion: old.score } });
});

test("the current version is chosen before any other filter", async () => {
  const store = await storeWith([LYON, PORTO]);
  expect(await ask(store, "Lyon", { caseId: "a" })).toEqual([]);
  expect(await ask(store, "Lyon", { until: day(3) })).toEqual([]);
  expect(await ask(store, "Lyon", { caseId: "b" })).toEqual([PORTO.text]);
});

test("erasing, expiring or renaming the newest makes the one before it current", async () => {
  let now = NOW;
  const later = new Date(+NOW + 1);
  const items = [LYON, PORTO, OSLO, { factId: "home", text: "Hotel", expiresAt: later }];
  const store = await storeWith(items, { clock: () => now });
  expect(await ask(store, "live")).toEqual(["Hotel"]);
  now = later;
  expect(await ask(store, "live")).toEqual([OSLO.text]);
  await store.eraseById("o", "e", "t");
  expect(await ask(store, "live")).toEqual([PORTO.text]);
  await store.store({ ...scope, ...PORTO, factId: "trip" });
  expect(await ask(store, "live")).toEqual([LYON.text]);
});

test("asOf hides later memories, their matches and their replies, and is the clock", async () => {
  const store = await storeWith([LYON, PORTO, OSLO]);
  expect(await ask(store, "live", { asOf: day(5) })).toEqual([PORTO.text]);
  expect(await ask(store, "Oslo", { asOf: day(5) })).toEqual([]);
  expect(await ask(store, "yesterday", { asOf: day(2), match: "loose" })).toEqual([LYON.text]);
  expect(await ask(store, "last time", { asOf: day(2), match: "loose" })).toEqual([LYON.text]);
  const backdated = await storeWith([{ ...PORTO, factId: undefined, text: "Porto?", caseId: "a" }, LYON]);
  expect(await ask(backdated, "Porto", { asOf: day(2), match: "loose" })).toEqual([]);
});

test("includeSuperseded lets each version stand alone, with the time of the next", async () => {
  const store = await storeWith([OSLO, LYON, PORTO]);
  const history = async (asked, asOf) =>
    (await store.query(question(asked, { includeSuperseded: true, order: "chronological", asOf }))).map(
      ({ text, supersededAt }) => [text, supersededAt],
    );
  expect(await history("Lyon")).toEqual([[LYON.text, day(5)]]);
  expect(await history("Porto Oslo")).toEqual([
    [OSLO.text, undefined],
    [PORTO.text, day(9)],
  ]);
  expect(await history("Porto Oslo", day(6))).toEqual([[PORTO.text, undefined]]);
});

test("factId keeps one fact, and a fact belongs to its scope", async () => {
  const store = await storeWith([LYON, { memoryId: "cat", text: "Lyon cat" }, { ...PORTO, entityId: "f" }]);
  expect(await ask(store, "Lyon", { factId: "cat" })).toEqual(["Lyon cat"]);
  expect(await ask(store, "live", { entityIds: ["e", "f"] })).toEqual([LYON.text]);
});
