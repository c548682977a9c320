import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { MemoryError, MemoryTable } from "@casemem/core";
import { expect, onTestFinished, test, vi } from "vitest";
import { question, scope, storeOn, textsOf } from "./support.js";

/** A store whose engine has a row without terms, however many it is given. */
async function unindexedStore(addTerms, options = {}) {
  const table = new MemoryTable("test", "test:");
  await storeOn(table).store({ ...scope, text: "printer jam" });
  table.searchIndex = { unindexed: async () => [{ text: "printer jam" }], addTerms };
  const store = storeOn(table, { indexCache: { maxBytes: 1 }, onWarning() {}, ...options });
  onTestFinished(() => store.close());
  return { table, store };
}

test("a question is answered although the database refuses the terms of earlier memories", async () => {
  const warnings = [];
  const addTerms = vi
    .fn()
    .mockRejectedValue(new MemoryError("PERMISSION_DENIED", "This role may only read."));
  const { store } = await unindexedStore(addTerms, { onWarning: (message) => warnings.push(message) });
  for (const _ of [1, 2]) {
    expect(textsOf(await store.query(question("jam")))).toEqual(["printer jam"]);
    await vi.waitUntil(() => warnings.some((message) => message.includes("may only read")));
  }
  await store.close();
  expect(addTerms).toHaveBeenCalledOnce();
});

test("indexing earlier memories keeps no process alive, and ends with its store", async () => {
  const timers = () => process.getActiveResourcesInfo().filter((kind) => kind === "Timeout").length;
  const addTerms = vi.fn().mockResolvedValue(1);
  const { store } = await unindexedStore(addTerms);
  await store.query(question("jam"));
  await vi.waitUntil(() => addTerms.mock.calls.length > 3);
  await yieldToEventLoop();
  const whileIndexing = timers();
  await store.close();
  expect(whileIndexing).toBe(timers());
  addTerms.mockClear();
  await new Promise((resolve) => setTimeout(resolve, 20));
  expect(addTerms).not.toHaveBeenCalled();
});

test("an estimate of a pool's size refuses no question", async () => {
  const { table, store } = await unindexedStore(undefined, { indexCache: {} });
  // As after many erasures, or beside a large domain.
  vi.spyOn(table, "countRows").mockImplementation(async (_pool, most) => (most < 60_000 ? 900_000 : 60_000));
  const request = { tenantId: "t", entityIds: "all", domains: "all", question: "jam" };
  expect(textsOf((await store.search(request)).memories)).toEqual(["printer jam"]);
});
