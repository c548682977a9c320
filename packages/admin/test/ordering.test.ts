import {
  eraseEntities,
  eraseWithReceipt,
  openLedger,
  recordErasures,
  replayLedger,
  verifyLedger,
} from "@casemem/admin";
import { traceStore } from "@casemem/admin/tracing";
import {
  createStorageStore,
  decorateStore,
  interceptErasures,
  MemoryError,
  MemoryTable,
  runErasure,
} from "@casemem/core";
import { expect, test } from "vitest";
import { adminStore, everything, KEY, memory, tempPath, texts } from "./support.js";

const ANN = { kind: "eraseEntity", tenantId: "acme", entityId: "ann" };
const newLedger = () => openLedger({ path: tempPath(), key: KEY });

test.each([
  ["recordErasures", (store, ledger) => runErasure(recordErasures(store, { ledger }), ANN)],
  ["eraseWithReceipt", (store, ledger) => eraseWithReceipt(traceStore(store), ANN, { ledger })],
])("a write called during %s stays, and the ledger does not cover it", async (_name, erase) => {
  const [store, ledger] = [adminStore(), await newLedger()];
  await Promise.all([
    store.store(memory("ann", "before")),
    erase(store, ledger),
    store.store(memory("ann", "after")),
  ]);
  expect([await texts(store), (await verifyLedger(store, ledger)).ok]).toEqual([["after"], true]);
});

test.each([
  ["an interceptor", (refuse) => interceptErasures(adminStore(), refuse)],
  ["a hook", (refuse) => adminStore({ hooks: [{ aroundErase: refuse }] })],
  [
    "an interceptor under an override",
    (refuse) => {
      const store = interceptErasures(adminStore(), refuse);
      return decorateStore(store, { eraseEntity: (...args) => store.eraseEntity(...args) });
    },
  ],
])("what %s refuses is the caller's own error, and a replay spares it", async (_name, open) => {
  const refusal = new Error("legal hold");
  const [store, ledger] = [open(() => Promise.reject(refusal)), await newLedger()];
  await store.store(memory("ann", "held"));
  await expect(eraseWithReceipt(store, ANN, { ledger })).rejects.toBe(refusal);
  await expect(runErasure(recordErasures(store, { ledger }), ANN)).rejects.toBe(refusal);
  const { rows } = await eraseEntities(store, [ANN], { ledger });
  expect(rows[0].error.message).toContain("legal hold");

  const restored = adminStore();
  await restored.storeAll(await everything(store));
  await replayLedger(restored, ledger);
  expect(await texts(restored)).toEqual(["held"]);
});

test("an error that a hook throws after erasing is no refusal", async () => {
  const aroundErase = (_erasure, erase) => erase().then(() => Promise.reject(new Error("audit is down")));
  const [store, restored, ledger] = [
    adminStore({ hooks: [{ aroundErase }] }),
    adminStore(),
    await newLedger(),
  ];
  await store.store(memory("ann", "gone"));
  await restored.storeAll(await everything(store));
  await expect(eraseWithReceipt(store, ANN, { ledger })).rejects.toThrow("audit is down");
  await replayLedger(restored, ledger);
  expect(await texts(restored)).toEqual([]);
});

test("a replay spares what a hold refused, in whatever words the backend refused it", async () => {
  const table = new MemoryTable("table", "table:");
  const remove = table.remove.bind(table);
  table.remove = (...args) =>
    (async () => remove(...args))().catch(() =>
      Promise.reject(new MemoryError("CONFLICT", "Frozen by R-1.")),
    );
  const store = createStorageStore(table, { principal: { tenantId: "acme", crossTenantAdmin: true } });
  const ledger = await newLedger();
  const hold = { tenantId: "acme", entityId: "ann", holdId: "h" };
  await store.store(memory("ann", "held"));
  await store.hold({ ...hold, reference: "R-1" });
  await expect(eraseWithReceipt(store, ANN, { ledger })).rejects.toMatchObject({ held: true });
  await store.releaseHold(hold);
  await replayLedger(store, ledger);
  expect(await texts(store)).toEqual(["held"]);
});
