import { MemoryTable } from "@casemem/core";
import { expect, test, vi } from "vitest";
import { ScopeIndex } from "../src/recall/index/scope-index.js";
import { Sizes } from "../src/storage/large/sizes.js";
import { question, scope, storeOn, textsOf } from "./support.js";

const TENANT = { tenantId: "t", entityIds: "all", domains: "all" };
const REFUSED = {
  code: "UNSUPPORTED",
  message: expect.stringMatching(/300,000 memories, or an index of 192 MiB.*indexCache\.maxBytes/),
};
const notes = (count, more = {}) =>
  Array.from({ length: count }, (_, i) => ({ ...scope, text: `note n${i}`, ...more }));

async function tableOf(count) {
  const table = new MemoryTable("test", "test:");
  await storeOn(table).storeAll(notes(count));
  return table;
}

test("a count and a search with no question build no index", async () => {
  const store = storeOn(await tableOf(50));
  const append = vi.spyOn(ScopeIndex.prototype, "append");
  const { cursor } = await store.search({ ...TENANT, limit: 49 });
  expect(textsOf((await store.search({ ...TENANT, cursor })).memories)).toEqual(["note n0"]);
  expect([await store.count(TENANT), append.mock.calls.length]).toEqual([50, 0]);
});

test("a search that passes over the many versions of a fact does not read them all again and again", async () => {
  const table = await tableOf(1);
  const store = storeOn(table);
  await store.storeAll(notes(1_000, { factId: "status" }));
  const reads = vi.spyOn(table, "readFacts");
  expect(textsOf((await store.search(TENANT)).memories)).toEqual(["note n999", "note n0"]);
  expect(reads).toHaveBeenCalledTimes(2);
});

test("a question about too many memories is refused before they are read, unless the cache is larger", async () => {
  const table = await tableOf(2_000);
  const counting = vi.spyOn(table, "countRows").mockResolvedValue(300_001);
  const append = vi.spyOn(ScopeIndex.prototype, "append");
  const store = storeOn(table);
  await expect(store.search({ ...TENANT, question: "n7" })).rejects.toMatchObject(REFUSED);
  for (const _ of [1, 2]) await expect(store.query(question("n7"))).rejects.toMatchObject(REFUSED);
  expect([append.mock.calls.length, counting.mock.calls.length]).toEqual([0, 2]);

  const roomy = storeOn(table, { indexCache: { maxBytes: 512 * 1024 ** 2 } });
  expect(textsOf(await roomy.query(question("n7")))).toEqual(["note n7"]);
  counting.mockRestore();
  await store.erase({ ...scope, caseId: "any" });
  expect(textsOf(await store.query(question("n7")))).toEqual(["note n7"]);
});

test("a build stops once its index is too large, and is not begun again", async () => {
  const store = storeOn(await tableOf(5_000), { principal: { tenantId: "t", crossTenantAdmin: true } });
  vi.spyOn(ScopeIndex.prototype, "bytes", "get").mockImplementation(function () {
    return this.slots * 1024 ** 2;
  });
  const append = vi.spyOn(ScopeIndex.prototype, "append");
  for (const _ of [1, 2]) {
    await expect(store.query(question("n7"))).rejects.toMatchObject(REFUSED);
    await store.eraseEntity("someone", "another tenant");
  }
  expect(append).toHaveBeenCalledTimes(256);
});

test("a pool that has outgrown the process stays with the engine for more than a minute", async () => {
  const sizes = new Sizes({ countRows: async () => 40_000, searchIndex: {} });
  await sizes.measure(TENANT, true);
  vi.spyOn(performance, "now").mockReturnValue(performance.now() + 120_000);
  expect(sizes.known(TENANT)).toMatchObject({ isLarge: true });
});

test("a small scope's first question is not counted", async () => {
  const table = await tableOf(200);
  const counting = vi.spyOn(table, "countRows");
  expect(await storeOn(table).query(question("n7"))).toHaveLength(1);
  expect(counting).not.toHaveBeenCalled();
});

test.each([
  ["many indexes", Array.from({ length: 12 }, (_, i) => [`e${i}`, 150])],
  ["one that is too large to keep", [["e", 3_000]]],
])("a tenant with %s leaves another's in the cache", async (_name, entities) => {
  const table = new MemoryTable("test", "test:");
  const options = { principal: { tenantId: "t", crossTenantAdmin: true }, onWarning() {} };
  const store = storeOn(table, { ...options, indexCache: { maxBytes: 200_000 } });
  await store.storeAll(notes(20, { tenantId: "quiet" }));
  const askQuietly = () => store.query(question("n7", { tenantId: "quiet" }));
  await askQuietly();
  for (const [entityId, count] of entities) {
    await store.storeAll(notes(count, { entityId }));
    expect(await store.query(question("n7", { entityIds: [entityId] }))).toHaveLength(1);
  }
  const reads = vi.spyOn(table, "readChanges");
  expect(await askQuietly()).toHaveLength(1);
  expect(reads).not.toHaveBeenCalled();
});
