import { setImmediate as nextTurn } from "node:timers/promises";
import { MemoryTable } from "@casemem/core";
import { expect, test } from "vitest";
import { question, scope, storeOn, textsOf } from "./support.js";

const newTable = () => new MemoryTable("test", "test:");
const all = async (store) => textsOf((await store.scan({ tenantId: "t" })).memories);
const ones = (length) => Array.from({ length }, () => 1);
const WRONG_DIMENSION = { code: "BAD_CONFIG", message: expect.stringContaining("dimensions") };

function sized(dimensions) {
  const embedder = {
    id: "model",
    dimensions,
    embed: async (texts) => texts.map(() => ones(embedder.dimensions)),
  };
  return embedder;
}

/** Keeps every text that starts with "slow" waiting until `release`. */
function withSlowEmbedder() {
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  async function embed(texts) {
    if (texts[0].startsWith("slow")) await released;
    if (texts[0].endsWith("fails")) throw new Error("down");
    return texts.map(() => [1]);
  }
  return { release, store: storeOn(newTable(), { embedder: { id: "model", embed } }) };
}

test("an entity's writes land in call order, whichever the embedder answers first", async () => {
  const { store, release } = withSlowEmbedder();
  const calls = Promise.allSettled([
    store.store({ ...scope, text: "slow question" }),
    store.store({ ...scope, memoryId: "m", text: "slow draft" }),
    store.store({ ...scope, text: "slow and fails" }),
    store.store({ ...scope, memoryId: "m", text: "final" }),
    store.store({ ...scope, text: "answer" }),
  ]);
  await store.store({ ...scope, entityId: "other", text: "unhindered" });
  await nextTurn();
  release();
  expect((await calls).map(({ reason }) => reason?.code).filter(Boolean)).toEqual(["UNAVAILABLE"]);
  expect(await all(store)).toEqual(["slow question", "final", "answer", "unhindered"]);
});

test("an erasure drops the writes that wait in line, and later ones do not wait for them", async () => {
  const { store, release } = withSlowEmbedder();
  const dropped = ["slow", "behind it"].map((text) => store.store({ ...scope, text }));
  await nextTurn();
  await store.eraseEntity("e", "t");
  await store.store({ ...scope, text: "later" });
  release();
  await Promise.all(dropped);
  expect(await all(store)).toEqual(["later"]);
});

test.each([
  ["case", (store) => store.erase({ ...scope, caseId: "bin" })],
  ["policy", (store) => store.purge({ tenantId: "t", importanceBelow: 0.5 })],
])("a replacement dropped by its %s takes the old text with it", async (_by, erase) => {
  const { store, release } = withSlowEmbedder();
  await store.storeAll([
    { ...scope, memoryId: "m", text: "old" },
    { ...scope, memoryId: "n", domain: "other", text: "elsewhere" },
  ]);
  const replacing = ["m", "n"].map((memoryId) =>
    store.store({ ...scope, memoryId, text: "slow", caseId: "bin", importance: 0 }),
  );
  expect(await erase(store)).toBe(1);
  release();
  await Promise.all(replacing);
  expect(await all(store)).toEqual(["elsewhere"]);
});

test.each([
  ["store", (store) => store.store({ ...scope, text: "new" })],
  ["reembed", (store) => store.reembed({ tenantId: "t" })],
])("%s refuses another dimension, wherever the entity's vectors lie", async (_method, change) => {
  const table = newTable();
  await storeOn(table).store({ ...scope, text: "before" });
  await storeOn(table, { embedder: sized(2) }).store({ ...scope, text: "embedded" });
  await storeOn(table).store({ ...scope, text: "after" });
  await expect(change(storeOn(table, { embedder: sized(3) }))).rejects.toMatchObject(WRONG_DIMENSION);
  expect(textsOf(await storeOn(table, { embedder: sized(2) }).query(question("zzz")))).toEqual(["embedded"]);
});

test.each([
  ["store", (store) => store.store({ ...scope, text: "refused" })],
  ["query", (store) => store.query(question("first"))],
])("a store works again after its first %s met the wrong model", async (_method, call) => {
  const table = newTable();
  await storeOn(table, { embedder: sized(2) }).store({ ...scope, text: "first" });
  const embedder = sized(3);
  const store = storeOn(table, { embedder });
  await expect(call(store)).rejects.toMatchObject(WRONG_DIMENSION);
  embedder.dimensions = 2;
  await store.store({ ...scope, text: "second" });
  expect(await all(store)).toEqual(["first", "second"]);
});

test("a vector given for one tenant does not set the dimension for another", async () => {
  const store = storeOn(newTable(), { embedder: sized(2) });
  await store.store({ ...scope, tenantId: "other", text: "odd", embedding: { id: "model", vector: [1] } });
  await store.store({ ...scope, text: "sound" });
  expect(await all(store)).toEqual(["sound"]);
});

test("a store without the embedder refuses imported vectors of another dimension too", async () => {
  const store = storeOn();
  const given = (length) => ({
    ...scope,
    text: `${length}`,
    embedding: { id: "model", vector: ones(length) },
  });
  await expect(store.storeAll([given(2), given(3)])).rejects.toMatchObject(WRONG_DIMENSION);
  await store.store(given(2));
  await expect(store.store(given(3))).rejects.toMatchObject(WRONG_DIMENSION);
  expect(await all(store)).toEqual(["2"]);
});
