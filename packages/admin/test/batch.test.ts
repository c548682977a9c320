import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import {
  checkHealth,
  countErasure,
  eraseEntities,
  openLedger,
  purgeMemories,
  verifyLedger,
} from "@casemem/admin";
import { decorateStore, MemoryError } from "@casemem/core";
import { inMemoryStore } from "@casemem/memory-inmem";
import { expect, test } from "vitest";
import { adminStore, failure, KEY, memory, tempPath, texts } from "./support.js";

const refs = (...ids) => ids.map((entityId) => ({ tenantId: "acme", entityId }));
const many = (count) => Array.from({ length: count }, (_, i) => `u${i}`);
const down = () => Promise.reject(new MemoryError("UNAVAILABLE", "The server is down."));

test("a dry run counts, and the run tells erased, none found and failed apart", async () => {
  const store = adminStore();
  await store.storeAll([
    memory("a", "1"),
    memory("a", "2", { expiresAt: new Date(1) }),
    memory("b", "3"),
    memory("c", "4"),
  ]);
  const path = tempPath();
  const ledger = await openLedger({ path, key: KEY });
  const list = refs("a", "*", "b", "a");
  expect(await eraseEntities(store, list, { dryRun: true, ledger })).toMatchObject({
    erased: 3,
    notFound: ["*"],
    receipt: undefined,
  });
  expect(readFileSync(path, "utf8")).not.toContain("intent");
  const flaky = decorateStore(store, {
    eraseEntity: (id, tenant) => (id === "b" ? down() : store.eraseEntity(id, tenant)),
  });
  const report = await eraseEntities(flaky, list, { ledger });
  expect(report.rows.map(({ status, erased }) => [status, erased])).toEqual([
    ["erased", 2],
    ["none-found", 0],
    ["failed", 0],
  ]);
  expect(report).toMatchObject({
    erased: 2,
    notFound: ["*"],
    failed: ["b"],
    receipt: { erased: 2, ledgerHead: ledger.head },
  });
  expect((await verifyLedger(store, ledger)).ok).toBe(false);
  await eraseEntities(store, list, { ledger });
  expect((await verifyLedger(store, ledger)).ok).toBe(true);
  expect(await texts(store)).toEqual(["4"]);
});

test("one row of another tenant stops the batch before anything is erased", async () => {
  const store = inMemoryStore({ principal: { tenantId: "acme" } });
  await store.store(memory("u0", "kept"));
  const list = [...refs(...many(600)), { tenantId: "other", entityId: "x", row: 700 }];
  await expect(eraseEntities(store, list)).rejects.toMatchObject(failure("PERMISSION_DENIED", /Row 700/));
  expect((await store.scan({ tenantId: "acme" })).memories).toHaveLength(1);
});

test("concurrency is bounded, and a long batch is whole in the ledger", async () => {
  const store = adminStore();
  await store.storeAll(many(1100).map((id) => memory(id, "text")));
  const ledger = await openLedger({ path: tempPath(), key: KEY });
  let [running, most] = [0, 0];
  const watched = decorateStore(store, {
    eraseEntity: (id, tenant) => {
      most = Math.max(most, ++running);
      return store.eraseEntity(id, tenant).finally(() => running--);
    },
  });
  expect((await eraseEntities(watched, refs(...many(1100)), { ledger, concurrency: 3 })).erased).toBe(1100);
  expect(most).toBe(3);
  expect((await verifyLedger(store, ledger)).erasures).toBe(1100);
});

test("a store that is down is not asked once for every row", async () => {
  let calls = 0;
  const dead = decorateStore(adminStore(), { eraseEntity: () => ++calls && down() });
  const report = await eraseEntities(dead, refs(...many(1000)));
  expect(report.failed).toHaveLength(1000);
  expect(calls).toBeLessThan(40);
});

test("purge covers every tenant, and its dry run gives the same count", async () => {
  const store = adminStore();
  await store.storeAll([
    memory("a", "trivial", { importance: 0.1 }),
    memory("a", "unrated"),
    memory("b", "trivial", { tenantId: "t2", importance: 0 }),
  ]);
  const policy = { importanceBelow: 0.5 };
  expect(await purgeMemories(store, policy, { tenantIds: "all", dryRun: true })).toEqual({ erased: 2 });
  await expect(purgeMemories(store, policy, { tenantIds: undefined })).rejects.toMatchObject({
    code: "INVALID_INPUT",
  });
  await expect(
    purgeMemories(store, { ...policy, tenantId: "acme" }, { tenantIds: "all" }),
  ).rejects.toMatchObject(failure("INVALID_INPUT", /tenantIds/));
  await expect(purgeMemories(store, {}, { tenantIds: "all" })).rejects.toMatchObject({
    code: "INVALID_INPUT",
  });
  expect(await purgeMemories(store, policy, { tenantIds: "all" })).toMatchObject({
    erased: 2,
    receipt: { kind: "purge", erased: 2 },
  });
  expect(await texts(store)).toEqual(["unrated"]);
});

test("a count is refused where the erasure would be", async () => {
  const store = inMemoryStore({ principal: { tenantId: "acme" } });
  await expect(countErasure(store, { kind: "eraseTenant", tenantId: "acme" })).rejects.toMatchObject({
    code: "PERMISSION_DENIED",
  });
});

test("checkHealth adds what the capabilities imply to the backend's findings", async () => {
  const own = { severity: "error", problem: "It evicts.", remedy: "Stop it." };
  const store = decorateStore(adminStore(), {
    capabilities: new Set(),
    diagnose: async () => ({ schemaVersion: 3, findings: [own] }),
  });
  expect(await checkHealth(store)).toMatchObject({
    schemaVersion: 3,
    findings: [
      own,
      { problem: expect.stringMatching(/loses its memories/) },
      { problem: expect.stringMatching(/readable copy/) },
    ],
  });
});

test("a batch that rejects has first let its erasures under way end, and starts no more", async () => {
  const inner = inMemoryStore({ principal: { tenantId: "acme" } });
  const ended = [];
  const store = decorateStore(inner, {
    async eraseEntity(entityId) {
      await sleep(entityId === "slow" ? 30 : 0);
      return ended.push(entityId);
    },
  });
  const list = ["slow", "quick", "later"].map((entityId) => ({ tenantId: "acme", entityId }));
  const onProgress = () => {
    throw new Error("no screen");
  };
  await expect(eraseEntities(store, list, { concurrency: 2, onProgress })).rejects.toThrow("no screen");
  expect(ended).toEqual(["quick", "slow"]);
});
