import { readFileSync, writeFileSync } from "node:fs";
import {
  eraseEntities,
  eraseWithReceipt,
  openLedger,
  proveErasure,
  redactMentions,
  replayLedger,
  verifyLedger,
} from "@casemem/admin";
import { decorateStore, MemoryError, runErasure } from "@casemem/core";
import { describe, expect, test } from "vitest";
import { adminStore, everything, KEY, memory, tempPath, texts } from "./support.js";

const ALICE = { tenantId: "acme", entityId: "alice" };
const WIPE = { kind: "eraseEntity", ...ALICE } as const;
const MINUTE = 60_000;
const newLedger = (key = KEY) => openLedger({ path: tempPath(), key });
const offBy = (ms) => () => new Date(Date.now() + ms);

async function restoredFrom(backup, options = {}) {
  const store = adminStore(options);
  await store.storeAll(backup);
  return store;
}

describe("clocks that disagree", () => {
  test.each([
    [WIPE, 1],
    [WIPE, 150],
    [{ kind: "erase", ...ALICE, domain: "chat", caseId: "c" }, 150],
    [{ kind: "eraseById", ...ALICE, memoryId: "m0" }, 150],
    [{ kind: "eraseFact", ...ALICE, domain: "chat", factId: "m0" }, 150],
    [{ kind: "eraseTenant", tenantId: "acme" }, 150],
    [{ kind: "purge", tenantId: "acme", importanceBelow: 0.5 }, 150],
  ])("with the job's ten minutes slow, %j covers all %i that it removed", async (erasure, count) => {
    const [store, ledger] = [adminStore(), await newLedger()];
    for (let i = 0; i < count; i++) {
      const fields = { memoryId: `m${i}`, caseId: "c", importance: 0, ...(i > 0 && { sourceId: "m0" }) };
      await store.store(memory("alice", "old", fields));
    }
    await store.store(memory("bob", "bystander", { tenantId: "other" }));
    const restored = await restoredFrom(await everything(store));
    expect((await eraseWithReceipt(store, erasure, { ledger, clock: offBy(-10 * MINUTE) })).erased).toBe(
      count,
    );
    await restored.store(memory("alice", "new", { caseId: "c", importance: 0 }));
    expect((await verifyLedger(restored, ledger)).survivors).toEqual([{ ...ALICE, memories: count }]);
    await replayLedger(restored, ledger);
    expect(await texts(restored)).toEqual(["new", "bystander"]);
  });

  test("a writer's fast clock does not make a batch cover what is stored next", async () => {
    const clock = { ahead: 10 * MINUTE };
    const [store, ledger] = [adminStore({ clock: () => offBy(clock.ahead)() }), await newLedger()];
    await store.store(memory("alice", "old"));
    const backup = await everything(store);
    await eraseEntities(store, [ALICE], { ledger });
    await store.storeAll(backup);
    clock.ahead = 0;
    await store.store(memory("alice", "new"));
    await replayLedger(store, ledger);
    expect(await texts(store)).toEqual(["new"]);
  });
});

test.each([WIPE, { kind: "eraseTenant", tenantId: "acme" }])(
  "%j is the remedy for an entity that cannot be read, with a ledger too",
  async (erasure) => {
    const [bare, ledger] = [adminStore(), await newLedger()];
    await bare.store(memory("alice", "damaged"));
    const scan = () => Promise.reject(new MemoryError("INCOMPATIBLE_STORE", "A key was evicted."));
    expect((await eraseWithReceipt(decorateStore(bare, { scan }), erasure, { ledger })).erased).toBe(1);
    expect((await proveErasure(bare, ledger, ALICE)).ok).toBe(true);
  },
);

describe("long histories", () => {
  test("a purge is replayed in one call for each entity, which spares what has expired since", async () => {
    let time = 0;
    const clock = () => new Date(time);
    const [store, ledger] = [adminStore({ clock }), await newLedger()];
    await store.storeAll([
      memory("u0", "expired since", { expiresAt: new Date(30) }),
      ...Array.from({ length: 1200 }, (_, i) => memory(`u${i % 40}`, "due", { expiresAt: new Date(10) })),
    ]);
    const restored = await restoredFrom(await everything(store), { clock });
    time = 20;
    await eraseWithReceipt(store, { kind: "purge", tenantId: "acme", expired: true }, { ledger, clock });
    time = 40;
    let calls = 0;
    restored.onErase(() => calls++);
    const { survivors, receipt } = await replayLedger(restored, ledger);
    expect([calls, receipt.erased, survivors.map(({ memories }) => memories)]).toEqual([
      40,
      1200,
      Array(40).fill(30),
    ]);
    expect(await texts(restored)).toEqual(["expired since"]);
  });

  test("opening and appending read only the end, and verify reads it all", async () => {
    const [store, ledger] = [adminStore(), await newLedger()];
    const people = Array.from({ length: 600 }, (_, i) => ({ tenantId: "acme", entityId: `u${i}` }));
    await eraseEntities(store, people, { ledger, reference: "DSR-1" });
    const whole = readFileSync(ledger.path, "utf8");
    writeFileSync(ledger.path, whole.replace("DSR-1", "DSR-2"));
    const reopened = await openLedger({ path: ledger.path, key: KEY });
    expect((await eraseWithReceipt(store, WIPE, { ledger: reopened })).ledgerHead).toMatch(/^1202:/);
    await expect(verifyLedger(store, reopened)).rejects.toThrow(/breaks at line 2\b/);
    writeFileSync(ledger.path, whole.replace(/"erased":0(?=.*\n$)/, '"erased":1'));
    await expect(openLedger({ path: ledger.path, key: KEY })).rejects.toThrow(/breaks at line 1201/);
  });

  test("ledgers with different keys are replayed together, and each head is looked for in all", async () => {
    const [store, ledgers] = [adminStore(), [await newLedger(), await newLedger("another key")]];
    await store.storeAll(["alice", "bob", "cy"].map((id) => memory(id, id)));
    const restored = await restoredFrom(await everything(store));
    await eraseWithReceipt(store, WIPE, { ledger: ledgers[0] });
    await eraseWithReceipt(store, { ...WIPE, entityId: "bob" }, { ledger: ledgers[1] });
    const head = ledgers.map((ledger) => ledger.head);
    await expect(replayLedger(restored, ledgers[0], { head })).rejects.toThrow(/lacks the entry/);
    expect(await replayLedger(restored, ledgers, { head })).toMatchObject({
      erasures: 2,
      receipt: { erased: 2 },
    });
    expect(await texts(restored)).toEqual(["cy"]);
    expect((await proveErasure(restored, ledgers, { ...ALICE, entityId: "bob" })).ok).toBe(true);
    await expect(verifyLedger(restored, [])).rejects.toMatchObject({ code: "INVALID_INPUT" });
  });
});

describe("legal holds", () => {
  test("an erasure that a hold refused covers nothing, even after the release", async () => {
    const [store, ledger] = [adminStore(), await newLedger()];
    await store.storeAll([memory("alice", "evidence"), memory("bob", "bystander")]);
    const holdId = await store.hold({ ...ALICE, reference: "MATTER-1" });
    for (const erasure of [WIPE, { kind: "eraseTenant", tenantId: "acme" }]) {
      const erasing = eraseWithReceipt(store, erasure, { ledger, clock: offBy(-MINUTE) });
      await expect(erasing).rejects.toMatchObject({ code: "CONFLICT" });
    }
    await expect(eraseWithReceipt(store, WIPE, { ledger })).rejects.toThrow("MATTER-1");
    expect(await proveErasure(store, ledger, ALICE)).toMatchObject({
      ok: false,
      entries: Array(3).fill({ outcome: "held" }),
      present: { held: 1, covered: 0 },
      holds: [{ reference: "MATTER-1" }],
    });
    await store.releaseHold({ ...ALICE, holdId });
    await replayLedger(store, ledger);
    expect(await texts(store)).toEqual(["evidence", "bystander"]);
  });

  test("one that a hold stopped halfway covers the entities that it had erased", async () => {
    const [bare, ledger] = [adminStore(), await newLedger()];
    await bare.storeAll(["alice", "bob", "cy"].map((id) => memory(id, id)));
    const backup = await everything(bare);
    const store = decorateStore(bare, {
      async eraseTenant() {
        await runErasure(bare, WIPE);
        await bare.hold({ ...ALICE, entityId: "bob", reference: "MATTER-1" });
        return bare.eraseEntity("bob", "acme");
      },
    });
    await expect(
      eraseWithReceipt(store, { kind: "eraseTenant", tenantId: "acme" }, { ledger }),
    ).rejects.toThrow("MATTER-1");
    const restored = await restoredFrom(backup);
    await replayLedger(restored, ledger);
    expect(await texts(restored)).toEqual(["bob", "cy"]);
    expect((await proveErasure(restored, ledger, ALICE)).ok).toBe(true);
  });

  test.each([true, false])(
    "replay (with purge: %s) passes over what is held, until its release",
    async (purges) => {
      const [live, ledger] = [adminStore(), await newLedger()];
      await live.storeAll([
        memory("alice", "evidence", { caseId: "c" }),
        memory("alice", "small talk"),
        memory("bob", "Alice called"),
      ]);
      const bare = await restoredFrom(await everything(live));
      const capabilities = new Set([...bare.capabilities].filter((name) => purges || name !== "purge"));
      const store = decorateStore(bare, { capabilities });
      await eraseWithReceipt(live, WIPE, { ledger });
      await redactMentions(live, { tenantId: "acme", terms: ["Alice"], ledger });
      const holds = [
        { ...ALICE, caseId: "c", reference: "MATTER-1", holdId: "h" },
        { ...ALICE, entityId: "bob", reference: "MATTER-2", holdId: "h" },
      ];
      for (const hold of holds) await store.hold(hold);
      const held = holds.map(({ tenantId, entityId, reference }) => ({
        tenantId,
        entityId,
        reference,
        memories: 1,
      }));

      expect(await replayLedger(store, ledger)).toMatchObject({
        survivors: [{ memories: 1 }],
        unredacted: [],
        held,
      });
      expect(await texts(store)).toEqual(["evidence", "Alice called"]);
      expect(await verifyLedger(store, ledger)).toMatchObject({ ok: true, held });
      expect(await proveErasure(store, ledger, ALICE)).toMatchObject({
        ok: false,
        present: { covered: 0, held: 1, unredacted: 0, unredactedHeld: 1 },
      });

      for (const { tenantId, entityId, holdId } of holds)
        await store.releaseHold({ tenantId, entityId, holdId });
      expect((await verifyLedger(store, ledger)).ok).toBe(false);
      await replayLedger(store, ledger);
      expect(await texts(store)).toEqual(["[redacted] called"]);
    },
  );

  test("a redaction leaves held memories, also one held meanwhile, and covers neither", async () => {
    const [store, ledger] = [adminStore(), await newLedger()];
    await store.storeAll(["bob", "cy", "di"].map((id) => memory(id, "Alice called")));
    const hold = (entityId) => store.hold({ tenantId: "acme", entityId, reference: `on ${entityId}` });
    await hold("bob");
    const onProgress = ({ phase }) => phase === "redacting" && hold("di");
    const { rows } = await redactMentions(store, { tenantId: "acme", terms: ["Alice"], ledger, onProgress });
    expect(rows).toMatchObject([
      { status: "held", reason: "on bob" },
      { status: "redacted" },
      { status: "held", reason: "on di" },
    ]);
    expect(await verifyLedger(store, ledger)).toMatchObject({ ok: true, held: [] });
  });
});
