import {
  copyStore,
  countErasure,
  eraseWithReceipt,
  importMemories,
  openLedger,
  replayLedger,
} from "@casemem/admin";
import { decorateStore } from "@casemem/core";
import { expect, test } from "vitest";
import {
  adminStore,
  everything,
  exported,
  failure,
  fileWith,
  KEY,
  memory,
  tempPath,
  texts,
} from "./support.js";

const SCOPE = { tenantId: "acme", entityId: "ann", domain: "chat" };

async function seeded() {
  const store = adminStore();
  await store.storeAll([
    memory("ann", "I live in Lyon", { memoryId: "home", createdAt: new Date(1) }),
    memory("ann", "I moved to Porto", { factId: "home" }),
    memory("ann", "I am on Pro now", { memoryId: "said", importance: 0 }),
    memory("ann", "Plan: Pro", { factId: "plan", sourceId: "said" }),
  ]);
  return store;
}

test("export, import and copy carry every version, with its fact and source", async () => {
  const [store, imported, copied] = [await seeded(), adminStore(), adminStore()];
  // A memory may outlive its source, and must still travel.
  await store.purge({ tenantId: "acme", importanceBelow: 0.5 });
  await importMemories(imported, fileWith(await exported(store, { tenantId: "acme" })));
  expect((await copyStore(store, copied)).ok).toBe(true);
  const all = await everything(store);
  expect([all.length, await everything(imported), await everything(copied)]).toEqual([3, all, all]);
  expect(await exported(store, { tenantId: "acme", format: "csv" })).toMatch(
    /,factId,sourceId\r\n.*"plan","said"\r\n$/s,
  );
});

test("an import with no storedAt takes a memory whose source is not there", async () => {
  const store = adminStore();
  await importMemories(store, fileWith(JSON.stringify(memory("ann", "Plan: Pro", { sourceId: "gone" }))));
  expect(await everything(store)).toMatchObject([{ text: "Plan: Pro", sourceId: "gone" }]);
});

test("a copy whose target has lost a fact does not match", async () => {
  const target = adminStore();
  const forgetful = decorateStore(target, {
    storeAll: (inputs) => target.storeAll(inputs.map(({ factId: _, ...rest }) => rest)),
  });
  expect(await copyStore(await seeded(), forgetful)).toMatchObject({ ok: false, missing: 2 });
});

test("an import names the line whose fact the store could not keep, and writes nothing", async () => {
  const store = adminStore();
  const plain = decorateStore(store, { capabilities: new Set(["caller-ids"]) });
  const file = fileWith(await exported(await seeded(), { tenantId: "acme" }));
  await expect(importMemories(plain, file)).rejects.toMatchObject(failure("UNSUPPORTED", /line 2.*factId/));
  expect(await texts(store)).toEqual([]);
});

test.each([
  [{ kind: "eraseFact", ...SCOPE, factId: "home" }, ["I am on Pro now", "Plan: Pro"]],
  [{ kind: "eraseFact", ...SCOPE, factId: "said" }, ["I live in Lyon", "I moved to Porto"]],
  [
    { kind: "eraseById", tenantId: "acme", entityId: "ann", memoryId: "said" },
    ["I live in Lyon", "I moved to Porto"],
  ],
  [
    { kind: "eraseById", tenantId: "acme", entityId: "ann", memoryId: "home" },
    ["I moved to Porto", "I am on Pro now", "Plan: Pro"],
  ],
  [
    { kind: "purge", ...SCOPE, memoryId: "said", createdBefore: new Date("2999-01-01") },
    ["I live in Lyon", "I moved to Porto", "Plan: Pro"],
  ],
])("a dry run, the erasure and a replay after a restore agree on %j", async (erasure, left) => {
  const [store, restored, ledger] = [
    await seeded(),
    adminStore(),
    await openLedger({ path: tempPath(), key: KEY }),
  ];
  await copyStore(store, restored);
  expect(await countErasure(store, erasure)).toBe(4 - left.length);
  await eraseWithReceipt(store, erasure, { ledger });
  await replayLedger(restored, ledger);
  expect([await texts(store), await texts(restored)]).toEqual([left, left]);
});
