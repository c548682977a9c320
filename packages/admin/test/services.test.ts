import { copyStore, eraseEntities, importMemories } from "@casemem/admin";
import { decorateStore } from "@casemem/core";
import hindsight from "@casemem/memory-hindsight";
import mem0 from "@casemem/memory-mem0";
import { fakeHindsight, fakeMem0, openOn } from "@casemem/test-support/services";
import { describe, expect, test } from "vitest";
import { adminStore, exported, fileWith, memory } from "./support.js";

describe.each([
  ["mem0", mem0, fakeMem0],
  ["hindsight", hindsight, fakeHindsight],
])("on a fake of %s", (name, backend, fake) => {
  const records = [memory("a", "same"), memory("a", "same"), memory("b", "other", { attributes: { n: 1 } })];

  test("import can be rerun, one domain can be exported, and a batch's receipt tells of residue", async () => {
    const { store } = await openOn(backend, fake());
    for (const _time of [1, 2]) await importMemories(store, fileWith(JSON.stringify(records)));
    expect(
      (await exported(store, { tenantId: "acme", entityId: "a", domain: "chat" })).match(/"same"/g),
    ).toHaveLength(2);
    await expect(exported(store, { tenantId: "acme", entityId: "a" })).rejects.toMatchObject({
      code: "UNSUPPORTED",
    });
    expect((await eraseEntities(store, records)).receipt).toMatchObject({
      erased: 3,
      residue: name === "mem0",
    });
  });

  test("a copy to it can be rerun, and is compared", async () => {
    const from = adminStore();
    await from.storeAll([...records, memory("a", "expired", { expiresAt: new Date(1) })]);
    const { store } = await openOn(backend, fake());
    for (const _time of [1, 2]) expect(await copyStore(from, store)).toMatchObject({ ok: true, copied: 3 });
    await store.store(memory("a", "only here"));
    expect(await copyStore(from, store)).toMatchObject({ ok: false, extra: 1 });
  });
});

test("a backend without scan is listed past the limit of one query", async () => {
  const inner = adminStore();
  await inner.storeAll(
    Array.from({ length: 2100 }, (_, i) => memory("a", `n${i}`, { createdAt: new Date(Math.floor(i / 7)) })),
  );
  const store = decorateStore(inner, { capabilities: new Set(), scan: undefined });
  const scope = { tenantId: "acme", entityId: "a", domain: "chat" };
  expect((await exported(store, scope)) === (await exported(inner, scope))).toBe(true);
});
