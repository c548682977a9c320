import {
  copyStore,
  countErasure,
  eraseEntities,
  importMemories,
  openLedger,
  purgeMemories,
  recordErasures,
  replayLedger,
  verifyLedger,
} from "@casemem/admin";
import { createStorageStore, decorateStore, MemoryTable, ticketKey } from "@casemem/core";
import { describe, expect, it, vi } from "vitest";
import { ADMIN, adminStore, everything, failure, fileWith, KEY, memory, tempPath, texts } from "./support.js";

const HOLD = { tenantId: "acme", entityId: "ann", reference: "Doe v. Acme" };
const LATER = () => new Date(Date.now() + 60_000);
const newLedger = () => openLedger({ path: tempPath(), key: KEY });
const jsonLines = (records) => fileWith(records.map((record) => JSON.stringify(record)).join("\n"));

async function heldStore() {
  const store = adminStore();
  await store.storeAll([
    memory("ann", "held", { caseId: "c" }),
    memory("ann", "free"),
    memory("bob", "bob's"),
  ]);
  return { store, holdId: await store.hold({ ...HOLD, caseId: "c" }) };
}

describe.each([
  ["an import", (store, records, options) => importMemories(store, jsonLines(records), options)],
  [
    "a copy",
    async (store, records, options) => {
      const source = adminStore();
      await source.storeAll(records);
      return copyStore(source, store, options);
    },
  ],
])("%s", (_name, transfer) => {
  // Three batches. Ann is in each, and Zed only in the last.
  const records = Array.from({ length: 2400 }, (_, i) =>
    memory(i >= 2390 ? "zed" : ["ann", "bob"][i % 2], `note ${i}`, { caseId: `c${i % 3}` }),
  );
  const textsOf = (list) => list.map(({ entityId, text }) => `${entityId} ${text}`);

  /** A store, on which `erase` runs through another just after the first call of `method`. */
  function erasingAfter(method, erase) {
    const table = new MemoryTable("table", "table:");
    const [store, other] = [0, 1].map(() => createStorageStore(table, { principal: ADMIN }));
    let erasing: Promise<unknown> | undefined;
    const hooked = async (request) => {
      const result = await store[method](request);
      erasing ??= erase(other);
      return erasing.then(() => result);
    };
    const dump = () => JSON.stringify([table.dump(), table.dumpSafeguards()]);
    return { store: decorateStore(store, { [method]: hooked }), dump };
  }

  it.each([
    ["an entity that it has begun", (store) => store.eraseEntity("ann", "acme"), (r) => r.entityId === "ann"],
    [
      "an entity that it has not reached",
      (store) => store.eraseEntity("zed", "acme"),
      (r) => r.entityId === "zed",
    ],
    [
      "a case",
      (store) => store.erase({ tenantId: "acme", entityId: "bob", domain: "chat", caseId: "c1" }),
      (r) => r.entityId === "bob" && r.caseId === "c1",
    ],
    ["the tenant", (store) => store.eraseTenant("acme"), () => true],
  ])(
    "writes no more of %s once another process erases it, and all the rest in order",
    async (_what, erase, covers) => {
      const { store } = erasingAfter("storeAll", erase);
      const onNotice = vi.fn();
      const { skipped } = await transfer(store, records, { onNotice });
      const rest = records.filter((record) => !covers(record));
      expect(textsOf(await everything(store))).toEqual(
        textsOf(rest.toSorted((a, b) => a.entityId.localeCompare(b.entityId))),
      );
      expect(skipped).toBeGreaterThan(0);
      expect(onNotice).toHaveBeenCalledWith(expect.stringContaining(`${skipped} of the records`));
    },
  );

  it("leaves nothing that names an entity erased before its first write", async () => {
    const { store, dump } = erasingAfter("takeTickets", (other) => other.eraseEntity("zed", "acme"));
    expect(await transfer(store, records)).toMatchObject({ skipped: 10 });
    expect(dump()).not.toContain('"zed"');
  });

  it("learns from the ledger of an erasure that came before its tickets", async () => {
    const [store, ledger] = [adminStore(), await newLedger()];
    const takeTickets = async (request) => {
      await recordErasures(store, { ledger }).eraseEntity("zed", "acme");
      return store.takeTickets(request);
    };
    const report = await transfer(decorateStore(store, { takeTickets }), records, { ledger });
    expect(report).toMatchObject({ skipped: 10 });
    expect((await store.listEntities({ tenantId: "acme" })).entityIds).toEqual(["ann", "bob"]);
  });
});

it("takes no ticket for what the ledger says was erased, and refuses a record's own", async () => {
  const table = new MemoryTable("table", "table:");
  const [store, ledger] = [createStorageStore(table, { principal: ADMIN }), await newLedger()];
  await recordErasures(store, { ledger }).eraseEntity("ann", "acme");
  await importMemories(store, jsonLines([memory("ann", "old"), memory("bob", "kept")]), { ledger });
  const key = ticketKey("acme", { entityId: "bob", domain: "chat" });
  expect(table.dumpSafeguards().tickets).toMatchObject([{ key }]);
  const own = memory("bob", "x", { ticket: "T-7" });
  await expect(importMemories(store, jsonLines([own]))).rejects.toMatchObject(
    failure("INVALID_INPUT", /ticket/),
  );
  await expect(store.store(own)).rejects.toMatchObject(failure("INVALID_INPUT", /takeTickets/));
});

it("copies holds as they are, with the memories that a recorded purge passed over", async () => {
  const [{ store }, target, ledger] = [await heldStore(), adminStore(), await newLedger()];
  await purgeMemories(store, { createdBefore: LATER() }, { tenantIds: ["acme"], ledger });
  for (let run = 0; run < 2; run++)
    expect(await copyStore(store, target, { ledger })).toMatchObject({ ok: true, copied: 1, holds: 1 });
  expect(await target.listHolds({ tenantId: "acme" })).toEqual(await store.listHolds({ tenantId: "acme" }));
});

it("places a hold before the memories that it covers", async () => {
  const [{ store }, target] = [await heldStore(), adminStore()];
  const storeAll = () => Promise.reject(new Error("interrupted"));
  await expect(copyStore(store, decorateStore(target, { storeAll }))).rejects.toThrow("interrupted");
  expect(await target.listHolds({ tenantId: "acme" })).toHaveLength(1);
});

it("copies again after a memory was edited and then held, and tells of a hold released since", async () => {
  const [store, target, onNotice] = [adminStore(), adminStore(), vi.fn()];
  await store.store(memory("ann", "draft", { memoryId: "m" }));
  await copyStore(store, target);
  await store.store(memory("ann", "final", { memoryId: "m" }));
  const holdId = await store.hold(HOLD);
  expect(await copyStore(store, target, { onNotice })).toMatchObject({ ok: true, holds: 1 });
  expect([await texts(target), onNotice.mock.calls]).toEqual([["final"], []]);
  await store.releaseHold({ tenantId: "acme", entityId: "ann", holdId });
  await store.store(memory("ann", "amended", { memoryId: "m" }));
  await expect(copyStore(store, target, { onNotice })).rejects.toMatchObject({ code: "CONFLICT" });
  expect(onNotice).toHaveBeenCalledWith(expect.stringContaining(holdId));
});

it("copies nothing to a target that would lose a hold", async () => {
  const target = createStorageStore(
    Object.assign(new MemoryTable("table", "table:"), { addHold: undefined }),
    { principal: ADMIN },
  );
  await expect(copyStore((await heldStore()).store, target)).rejects.toMatchObject(
    failure("UNSUPPORTED", /legal holds/),
  );
  await expect(target.hold(HOLD)).rejects.toMatchObject({ code: "UNSUPPORTED" });
  expect(await everything(target)).toEqual([]);
});

it.each([true, false])("reports what holds keep from a purge, with dryRun: %s", async (dryRun) => {
  const { store, holdId } = await heldStore();
  await store.hold({ ...HOLD, domain: "chat", caseId: "c" });
  expect(await purgeMemories(store, { createdBefore: LATER() }, { tenantIds: "all", dryRun })).toMatchObject({
    erased: 2,
    held: [{ hold: { holdId, ...HOLD }, memories: 1 }],
  });
});

it.each([true, false])(
  "goes on past any number of held entities in a batch, with dryRun: %s",
  async (dryRun) => {
    const store = adminStore();
    const entities = Array.from({ length: 41 }, (_, i) => ({ tenantId: "acme", entityId: `e${i}` }));
    await store.storeAll(entities.map(({ entityId }) => memory(entityId, "note")));
    for (const entity of entities.slice(0, 40)) await store.hold({ ...HOLD, ...entity });
    const { erased, held, failed, rows } = await eraseEntities(store, entities, { dryRun });
    expect([erased, held.length, failed.length]).toEqual([1, 40, 40]);
    expect(rows[0]).toMatchObject({
      status: "failed",
      held: true,
      error: failure("CONFLICT", /Doe v. Acme/),
    });
  },
);

it("refuses a dry run as a hold would refuse the erasure", async () => {
  const { store } = await heldStore();
  const counting = countErasure(store, { kind: "eraseTenant", tenantId: "acme" });
  await expect(counting).rejects.toMatchObject(failure("CONFLICT", /Doe v. Acme/));
  const request = { kind: "erase", tenantId: "acme", entityId: "ann", domain: "chat", caseId: "other" };
  expect(await countErasure(store, request)).toBe(0);
});

it("does not replay an erasure that a hold refused, even after its release", async () => {
  const [{ store, holdId }, ledger] = [await heldStore(), await newLedger()];
  const erasing = recordErasures(store, { ledger }).eraseEntity("ann", "acme");
  await expect(erasing).rejects.toMatchObject(failure("CONFLICT", /Doe v. Acme/));
  await eraseEntities(store, [{ tenantId: "acme", entityId: "ann" }], { ledger });
  await store.releaseHold({ tenantId: "acme", entityId: "ann", holdId });
  expect(await verifyLedger(store, ledger)).toMatchObject({ ok: true });
  await replayLedger(store, ledger);
  expect(await texts(store)).toEqual(["held", "free", "bob's"]);
});
