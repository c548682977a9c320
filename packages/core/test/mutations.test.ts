import { setImmediate as nextTurn } from "node:timers/promises";
import { MemoryTable, scanPages } from "@casemem/core";
import { expect, test, vi } from "vitest";
import { scope, storeOn, textsOf } from "./support.js";

const all = async (store) => textsOf((await store.scan({ tenantId: "t" })).memories);
const outcomes = async (calls) => (await Promise.allSettled(calls)).map(({ reason }) => reason?.code ?? "ok");

test("a burst on one entity shares a write and keeps its order", async () => {
  const table = new MemoryTable("test", "test:");
  const write = vi.spyOn(table, "write");
  const store = storeOn(table);
  const texts = Array.from({ length: 50 }, (_, i) => `n${i}`);
  await Promise.all(texts.map((text) => store.store({ ...scope, text })));
  expect([await all(store), write.mock.calls.length]).toEqual([texts, 2]);
});

test("a conflict in a burst fails only its own call", async () => {
  const store = storeOn();
  const put = (text, memoryId, domain = "d") => store.store({ ...scope, domain, memoryId, text });
  expect(await outcomes([put("a", "1"), put("b", "2"), put("c", "1", "other"), put("d", "3")])).toEqual([
    "ok",
    "ok",
    "CONFLICT",
    "ok",
  ]);
  expect(await all(store)).toEqual(["a", "b", "d"]);
});

test.each([
  ["eraseEntity", (store) => store.eraseEntity("e", "t")],
  ["eraseTenant", (store) => store.eraseTenant("t")],
])("no write crosses an %s in either direction", async (_name, erase) => {
  const store = storeOn();
  const put = (text) => store.store({ ...scope, text });
  const [, , erased] = await Promise.all([put("a"), put("b"), erase(store), put("c")]);
  expect([erased, await all(store)]).toEqual([2, ["c"]]);
});

test("calls queued behind an unavailable backend fail without waiting their own timeout", async () => {
  const table = new MemoryTable("test", "test:");
  const write = vi.spyOn(table, "write").mockRejectedValueOnce(new Error("down"));
  const store = storeOn(table);
  const calls = [
    store.store({ ...scope, text: "a" }),
    store.store({ ...scope, text: "b" }),
    store.eraseEntity("e", "t"),
  ];
  expect([await outcomes(calls), write.mock.calls.length]).toEqual([
    ["UNAVAILABLE", "UNAVAILABLE", "UNAVAILABLE"],
    1,
  ]);
  await store.store({ ...scope, text: "c" });
  expect(await all(store)).toEqual(["c"]);
});

test("no write of a shared commit that fails is said to be unsent, since it may have landed", async () => {
  const table = new MemoryTable("test", "test:");
  const store = storeOn(table);
  const first = store.store({ ...scope, text: "alone" });
  const write = vi.spyOn(table, "write");
  write.mockImplementationOnce(MemoryTable.prototype.write).mockRejectedValueOnce(new Error("down"));
  const results = await Promise.allSettled([..."abc"].map((text) => store.store({ ...scope, text })));
  await first;
  expect(write.mock.calls[1][0][0].writes).toHaveLength(3);
  expect(results.map(({ reason }) => reason.message)).toEqual(
    Array(3).fill(expect.stringMatching(/backend failed/)),
  );
});

test("a call does not join a burst across a batch too large to share its write", async () => {
  const store = storeOn();
  const put = (text) => store.store({ ...scope, text });
  const batch = Array(1001).fill({ ...scope, text: "batch" });
  await Promise.all([put("a"), put("b"), store.storeAll(batch), put("c")]);
  const texts = [];
  for await (const page of scanPages(store, { tenantId: "t" })) texts.push(...textsOf(page));
  expect([...new Set(texts)]).toEqual(["a", "b", "batch", "c"]);
});

test("a write called after a slow eraseTenant is kept", async () => {
  const table = new MemoryTable("test", "test:");
  const removeTenant = table.removeTenant.bind(table);
  table.removeTenant = (tenantId) => nextTurn().then(() => removeTenant(tenantId));
  const store = storeOn(table);
  await Promise.all([store.eraseTenant("t"), store.store({ ...scope, text: "later" })]);
  expect(await all(store)).toEqual(["later"]);
});
