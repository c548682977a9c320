import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import {
  checkHealth,
  copyLedger,
  copyStore,
  eraseWithReceipt,
  importMemories,
  openLedger,
  proveErasure,
  recordErasures,
  rectifyMemory,
  redactMentions,
  replayLedger,
  verifyLedger,
} from "@casemem/admin";
import { keysOf, revoke, revokeBeforeErasing } from "@casemem/admin/internal";
import { createStorageStore, decorateStore, MemoryError, MemoryTable } from "@casemem/core";
import { storeRecordOf } from "@casemem/core/internal";
import { describe, expect, test, vi } from "vitest";
import {
  ADMIN,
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

const ANN = { tenantId: "acme", entityId: "ann" };
const WIPE = { kind: "eraseEntity", ...ANN } as const;
const PURGE = { kind: "purge", tenantId: "acme", importanceBelow: 0.5 } as const;
const REFUSAL = failure("UNAVAILABLE", /casemem ledger replay/);
const ask = (store, entityId = "bob") =>
  store.query({ tenantId: "acme", entityIds: [entityId], domain: "chat" });
const durable = (store) =>
  decorateStore(store, { capabilities: new Set([...store.capabilities, "durable"]) });
const errorsOf = async (store, ledger) =>
  (await checkHealth(store, { ledger })).findings.filter(({ severity }) => severity === "error");

/** Ann and Bob have a memory each. `backUp` gives the way to restore, which keeps the store's record as it was. */
async function setUp() {
  const table = new MemoryTable("table", "table:", { id: "the store" });
  const ledger = await openLedger({ path: tempPath(), key: KEY });
  const open = (principal = ADMIN, more = {}) => createStorageStore(table, { principal, ...more });
  const bare = open();
  await bare.storeAll([
    memory("ann", "Born in Graz", { memoryId: "a", importance: 0.1 }),
    memory("bob", "Quill called", { memoryId: "b" }),
  ]);
  function backUp() {
    const [entities, safeguards] = structuredClone([table.dump(), table.dumpSafeguards()]);
    return () => {
      table.load(entities);
      table.loadSafeguards(safeguards);
    };
  }
  // Each is another process, which has not just looked at the store.
  const recording = (principal?) => recordErasures(open(principal), { ledger });
  return { bare, ledger, backUp, open, recording };
}

const JOBS = {
  erasure: (store, ledger) => eraseWithReceipt(store, WIPE, { ledger }),
  purge: (store, ledger) => eraseWithReceipt(store, PURGE, { ledger }),
  rectification: (store, ledger) =>
    rectifyMemory(store, { ...ANN, memoryId: "a", text: "Born in Linz", ledger }),
  redaction: (store, ledger) => redactMentions(store, { tenantId: "acme", terms: ["Graz"], ledger }),
};

describe.each(Object.entries(JOBS))("a restore that undoes one %s", (_name, job) => {
  test("is noticed until a replay, even if the memory is edited first", async () => {
    const { bare, ledger, backUp, recording } = await setUp();
    const restore = backUp();
    await job(bare, ledger);
    expect([await ask(recording()), await errorsOf(bare, ledger)]).toMatchObject([[{ memoryId: "b" }], []]);
    restore();
    await bare.update({ ...ANN, memoryId: "a" }, { importance: 0.9 });
    const store = recording({ tenantId: "acme" });
    await expect(ask(store)).rejects.toMatchObject(REFUSAL);
    await expect(store.get({ ...ANN, memoryId: "a" })).rejects.toMatchObject(REFUSAL);
    expect(await errorsOf(recording(), ledger)).toMatchObject([
      { remedy: expect.stringContaining("replay") },
    ]);
    // A later job must not hide it.
    await store.eraseEntity("cy", "acme");
    await expect(ask(recording())).rejects.toMatchObject(REFUSAL);

    await replayLedger(store, ledger, { tenantIds: ["acme"] });
    expect((await texts(bare)).join()).not.toContain("Graz");
    expect([await ask(store), await errorsOf(bare, ledger)]).toMatchObject([[{ memoryId: "b" }], []]);
  });
});

test("a rectification also takes the wrong words out of an attribute that copies them", async () => {
  const [store, notices] = [adminStore(), []];
  const table = "memoryId,Subject,Description,Comment,Place\na,Born in Graz,See the form,Done,Graz";
  await importMemories(store, fileWith(table), { ...ANN, domain: "chat" });
  const onNotice = (notice) => notices.push(notice);
  const text = "Born in Linz. See the form";
  const { memory } = await rectifyMemory(store, { ...ANN, memoryId: "a", text, onNotice });
  expect(memory.attributes).toEqual({ Description: "See the form", Place: "Graz" });
  expect(notices).toEqual([expect.stringContaining('"Subject"')]);
});

test("a running store notices a restore within a second, of an erasure that it never heard of", async () => {
  const { bare, ledger, backUp, recording } = await setUp();
  const [running, restore] = [recording(), backUp()];
  await ask(running);
  await eraseWithReceipt(bare, WIPE, { ledger: await openLedger({ path: ledger.path, key: KEY }) });
  restore();
  vi.spyOn(performance, "now").mockReturnValue(performance.now() + 1000);
  await expect(ask(running)).rejects.toMatchObject(REFUSAL);
});

test("an erasure that failed, is under way or died before it moved the mark is no restore", async () => {
  const { bare, ledger, recording } = await setUp();
  const erasing = (eraseEntity) => eraseWithReceipt(decorateStore(bare, { eraseEntity }), WIPE, { ledger });
  await expect(erasing(() => Promise.reject(new MemoryError("UNAVAILABLE", "Down.")))).rejects.toThrow(
    "Down.",
  );
  vi.spyOn(storeRecordOf(bare), "change").mockRejectedValue(new Error("killed"));
  await eraseWithReceipt(bare, { ...WIPE, entityId: "bob" }, { ledger });
  await new Promise((begun) => erasing(() => new Promise(() => begun(0))));
  expect([await ask(recording(), "ann"), await errorsOf(bare, ledger)]).toMatchObject([
    [{ memoryId: "a" }],
    [],
  ]);
});

test("a failed erasure of a memory does not hide that its redaction was undone", async () => {
  const { bare, ledger, backUp, recording } = await setUp();
  const eraseEntity = () => Promise.reject(new MemoryError("UNAVAILABLE", "Down."));
  const restore = backUp();
  await expect(eraseWithReceipt(decorateStore(bare, { eraseEntity }), WIPE, { ledger })).rejects.toThrow();
  await JOBS.redaction(bare, ledger);
  restore();
  await expect(ask(recording(), "ann")).rejects.toMatchObject(REFUSAL);
});

test("a text that was redacted and then rectified goes, even if the memory is edited after the restore", async () => {
  const { bare, ledger, backUp } = await setUp();
  const restore = backUp();
  await JOBS.redaction(bare, ledger);
  await JOBS.rectification(bare, ledger);
  restore();
  await sleep(5);
  await bare.update({ ...ANN, memoryId: "a" }, { importance: 0.9 });
  expect(await replayLedger(bare, ledger)).toMatchObject({ rectified: [{ memoryId: "a" }] });
  expect(await texts(bare)).toEqual(["Quill called"]);
});

test.each(["was killed", "timed out"])(
  "a restore is noticed of an erasure that %s after its delete, and was repeated",
  async (fate) => {
    const { bare, ledger, backUp, open, recording } = await setUp();
    const restore = backUp();
    await new Promise((ended) => {
      async function eraseEntity(entityId, tenantId) {
        await bare.eraseEntity(entityId, tenantId);
        if (fate === "timed out") throw new MemoryError("UNAVAILABLE", "No answer.");
        return new Promise<number>(() => ended(0));
      }
      eraseWithReceipt(decorateStore(open(), { eraseEntity }), WIPE, { ledger }).catch(ended);
    });
    expect(await eraseWithReceipt(bare, WIPE, { ledger })).toMatchObject({ erased: 0 });
    restore();
    await expect(ask(recording(), "ann")).rejects.toMatchObject(REFUSAL);
    expect(await errorsOf(bare, ledger)).toHaveLength(1);
  },
);

test("a reader that once found the mark lagging still notices a restore to that mark", async () => {
  const { bare, ledger, backUp, open, recording } = await setUp();
  const [reader, restore] = [recordErasures(open(ADMIN, { readOnly: true }), { ledger }), backUp()];
  const later = (ms) => vi.spyOn(performance, "now").mockReturnValue(performance.now() + ms);
  await ask(recording());
  vi.spyOn(storeRecordOf(bare), "change").mockRejectedValueOnce(new Error("killed"));
  await eraseWithReceipt(bare, WIPE, { ledger });
  await ask(reader);
  await ask(recording());
  later(1000);
  await ask(reader);
  restore();
  later(1000);
  await expect(ask(reader)).rejects.toMatchObject(REFUSAL);
});

test("an erasure that met an outage before it looked proves nothing of a misspelt id", async () => {
  const { bare, ledger } = await setUp();
  const down = decorateStore(bare, { scan: () => Promise.reject(new MemoryError("UNAVAILABLE", "Down.")) });
  const misspelt = { ...WIPE, entityId: "anne" };
  await expect(eraseWithReceipt(down, misspelt, { ledger })).rejects.toThrow("Down.");
  await eraseWithReceipt(bare, misspelt, { ledger });
  expect((await proveErasure(bare, ledger, { ...ANN, entityId: "anne" })).verdict).toBe("nothing-found");
});

test("a backup from before the first entry knows its ledger, so a mistyped one is noticed", async () => {
  const { bare, ledger, backUp, open, recording } = await setUp();
  const warned = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  await ask(recording());
  const restore = backUp();
  await eraseWithReceipt(bare, WIPE, { ledger });
  restore();
  expect(warned).not.toHaveBeenCalled();

  const mistyped = await openLedger({ path: tempPath(), key: KEY });
  await ask(recordErasures(open(), { ledger: mistyped }));
  expect(warned).toHaveBeenCalledWith(expect.stringContaining("another ledger"), "CasememWarning");
  const { findings } = await checkHealth(bare, { ledger: mistyped });
  expect(findings.map(({ problem }) => problem)).toContainEqual(expect.stringMatching(/ledger that was not/));
});

test("doctor says when it was not given the ledger that the store follows", async () => {
  const { bare, ledger } = await setUp();
  const warnings = async (given?) =>
    (await checkHealth(bare, { ledger: given })).findings.filter(({ problem }) => /ledger/.test(problem));
  expect(await warnings()).toEqual([]);
  await eraseWithReceipt(bare, WIPE, { ledger });
  expect(await warnings(ledger)).toEqual([]);
  for (const given of [undefined, await openLedger({ path: tempPath(), key: KEY })])
    expect(await warnings(given)).toMatchObject([{ remedy: expect.stringContaining("CASEMEM_LEDGER") }]);
});

test("questions go on while the ledger cannot be read, with a warning", async () => {
  const { ledger, recording } = await setUp();
  const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  renameSync(ledger.path, `${ledger.path}.gone`);
  expect(await ask(recording())).toHaveLength(1);
  expect(warn).toHaveBeenCalledWith(expect.stringContaining("does not exist"), "CasememWarning");
});

test("a ledger that has lost its end neither verifies nor proves, until a new one is named beside it", async () => {
  const { bare, ledger } = await setUp();
  await eraseWithReceipt(bare, WIPE, { ledger });
  const before = readFileSync(ledger.path);
  await eraseWithReceipt(bare, { ...WIPE, entityId: "bob" }, { ledger });
  writeFileSync(ledger.path, before);
  const passes = async (given) => [
    (await verifyLedger(bare, given)).ok,
    (await proveErasure(bare, given, ANN)).ok,
  ];
  expect(await passes(ledger)).toEqual([false, false]);
  expect(await passes([ledger, await openLedger({ path: tempPath(), key: KEY })])).toEqual([true, true]);
});

test("doctor finds that entries are missing from the end of the ledger, and no new ones hide that", async () => {
  const { bare, ledger } = await setUp();
  const before = readFileSync(ledger.path);
  await eraseWithReceipt(bare, WIPE, { ledger });
  writeFileSync(ledger.path, before);
  const reopened = await openLedger({ path: ledger.path, key: KEY });
  await expect(
    eraseWithReceipt(bare, { ...WIPE, entityId: "bob" }, { ledger: reopened }),
  ).rejects.toMatchObject(failure("INCOMPATIBLE_STORE", /truncated/));
  expect(await errorsOf(bare, ledger)).toMatchObject([{ problem: expect.stringContaining("no longer has") }]);
});

describe("an erasure covers what it saw", () => {
  test.each([false, true])(
    "and not what follows, under a fast clock (then restored: %s)",
    async (restores) => {
      const { bare, ledger, backUp } = await setUp();
      const [{ createdAt }] = await everything(bare);
      await eraseWithReceipt(bare, WIPE, { ledger, clock: () => new Date(Date.now() + 60_000) });
      await bare.storeAll([memory("ann", "new"), memory("ann", "again", { memoryId: "a", createdAt })]);
      if (restores) backUp()();
      await replayLedger(bare, ledger);
      expect(await texts(bare)).toEqual(["new", "again", "Quill called"]);
    },
  );

  test("and, of a whole entity, what only the backup still had", async () => {
    const { bare, ledger, backUp } = await setUp();
    const later = await bare.store(memory("ann", "later", { storedAt: new Date(Date.now() + 1) }));
    const restore = backUp();
    await bare.eraseById(later, "ann", "acme");
    await eraseWithReceipt(bare, WIPE, { ledger, clock: () => new Date(Date.now() + 10) });
    restore();
    await replayLedger(bare, ledger);
    expect(await texts(bare)).toEqual(["Quill called"]);
  });

  test("or, past the names that an entry holds, all up to the newest", async () => {
    const { bare, ledger, backUp } = await setUp();
    await bare.storeAll(Array(10_000).fill(memory("ann", "x")));
    const restore = backUp();
    await eraseWithReceipt(bare, WIPE, { ledger, clock: () => new Date(0) });
    expect(readFileSync(ledger.path).length).toBeLessThan(2000);
    restore();
    expect((await replayLedger(bare, ledger)).receipt.erased).toBe(10_001);
  });

  test("so a misspelt id in an erased tenant is not proved", async () => {
    const { bare, ledger } = await setUp();
    await eraseWithReceipt(bare, { kind: "eraseTenant", tenantId: "acme" }, { ledger });
    const verdictOn = async (entityId) => (await proveErasure(bare, ledger, { ...ANN, entityId })).verdict;
    expect([await verdictOn("ann"), await verdictOn("anne")]).toEqual(["erased", "nothing-found"]);
  });
});

describe("holds", () => {
  const HOLD = { ...ANN, holdId: "h", reference: "Matter 1" };

  test.each(["before", "during"])(
    "what one placed %s a purge kept survives a replay and an import",
    async (when) => {
      const { bare, ledger, backUp, recording } = await setUp();
      await bare.store(memory("ann", "old", { importance: 0, storedAt: new Date(1) }));
      const restore = backUp();
      if (when === "before") await recording().hold(HOLD);
      const purge = async (policy) => bare.hold(HOLD).then(() => bare.purge(policy));
      await eraseWithReceipt(decorateStore(bare, { purge }), PURGE, { ledger });
      await recording().releaseHold({ ...ANN, holdId: "h" });
      const imported = adminStore();
      await importMemories(imported, fileWith(await exported(bare, { tenantId: "acme" })), { ledger });
      restore();
      await replayLedger(bare, ledger);
      for (const store of [bare, imported])
        expect(await texts(store)).toEqual(["Born in Graz", "old", "Quill called"]);
    },
  );

  test("are replayed in order, and until then nothing is written or erased", async () => {
    const { bare, ledger, backUp, recording } = await setUp();
    await recording().hold(HOLD);
    const restore = backUp();
    await recording().releaseHold({ ...ANN, holdId: "h" });
    await recording().eraseEntity("ann", "acme");
    await recording().hold({ ...HOLD, reference: "Matter 2" });
    await recording().hold({ ...HOLD, entityId: "stranger", restrict: true });
    const holds = await bare.listHolds({ tenantId: "acme" });
    expect(readFileSync(ledger.path, "utf8")).not.toMatch(/"ann"|stranger|"acme"|Matter/);
    restore();
    await expect(recording().store(memory("stranger", "x"))).rejects.toMatchObject(REFUSAL);
    await expect(eraseWithReceipt(bare, PURGE, { ledger })).rejects.toMatchObject(REFUSAL);
    const safeguards = [
      { kind: "release", reference: "Matter 1" },
      { kind: "hold", reference: "Matter 2" },
      { entityId: "stranger" },
    ];
    expect(await verifyLedger(bare, ledger)).toMatchObject({ ok: false, safeguards });
    expect(await replayLedger(bare, ledger)).toMatchObject({ safeguards, held: [] });
    expect([await texts(bare), await bare.listHolds({ tenantId: "acme" })]).toEqual([
      ["Quill called"],
      holds,
    ]);
  });

  test("that a restore has lost stop an import and a listing, but no import into a new store", async () => {
    const { bare, ledger, backUp, recording } = await setUp();
    const restore = backUp();
    await recording().hold(HOLD);
    restore();
    const file = fileWith(JSON.stringify(memory("ann", "Born in Linz", { memoryId: "a" })));
    await expect(importMemories(bare, file, { ledger })).rejects.toMatchObject(REFUSAL);
    expect(await texts(bare)).toEqual(["Born in Graz", "Quill called"]);
    await expect(recording().listHolds({ tenantId: "acme" })).rejects.toMatchObject(REFUSAL);
    const rebuilt = createStorageStore(new MemoryTable("table", "new:", { id: "new" }), { principal: ADMIN });
    expect(await importMemories(rebuilt, file, { ledger })).toMatchObject({ imported: 1 });
  });

  test("a later one keeps what a failed erasure left, but not the words that had been redacted", async () => {
    const { bare, ledger, backUp, recording } = await setUp();
    const restore = backUp();
    const eraseEntity = () => Promise.reject(new MemoryError("UNAVAILABLE", "Down."));
    await expect(JOBS.erasure(decorateStore(bare, { eraseEntity }), ledger)).rejects.toThrow("Down.");
    await JOBS.redaction(bare, ledger);
    await recording().hold(HOLD);
    restore();
    await replayLedger(bare, ledger);
    expect(await texts(bare)).toEqual(["Born in [redacted]", "Quill called"]);
  });

  test("one that was released without the ledger is not placed again", async () => {
    const { bare, ledger, recording } = await setUp();
    await recording().hold(HOLD);
    await bare.releaseHold({ ...ANN, holdId: "h" });
    expect((await replayLedger(bare, ledger)).safeguards).toEqual([]);
  });

  test("one whose release was not recorded gives way to a later one with its id", async () => {
    const { bare, ledger, backUp, recording } = await setUp();
    await recording().hold(HOLD);
    const restore = backUp();
    await bare.releaseHold({ ...ANN, holdId: "h" });
    await recording().hold({ ...HOLD, reference: "Matter 2", restrict: true });
    restore();
    await expect(ask(recording(), "ann")).rejects.toMatchObject(REFUSAL);
    await replayLedger(bare, ledger);
    expect(await bare.listHolds(ANN)).toMatchObject([{ reference: "Matter 2", restrict: true }]);
  });

  test("one that was placed by hand after a restore does not give way to an earlier one with its id", async () => {
    const { bare, ledger, backUp, recording } = await setUp();
    const restore = backUp();
    await recording().hold({ ...HOLD, domain: "chat" });
    restore();
    await sleep(5);
    await bare.hold({ ...HOLD, reference: "Matter 2" });
    await replayLedger(bare, ledger);
    expect(await bare.listHolds(ANN)).toMatchObject([{ reference: "Matter 2" }]);
  });

  test("one is not ended by an earlier release of its id, whose job died before it moved the mark", async () => {
    const { bare, ledger, recording } = await setUp();
    await recording().hold(HOLD);
    vi.spyOn(storeRecordOf(bare), "change").mockRejectedValueOnce(new Error("killed"));
    await recordErasures(bare, { ledger }).releaseHold({ ...ANN, holdId: "h" });
    await sleep(5);
    await bare.hold({ ...HOLD, reference: "Matter 2" });
    expect(await ask(recording())).toHaveLength(1);
    await replayLedger(bare, ledger);
    expect(await bare.listHolds(ANN)).toMatchObject([{ reference: "Matter 2" }]);
  });

  test("the release of one whose job died before it moved the mark is no restore", async () => {
    const { bare, ledger, recording } = await setUp();
    await ask(recording());
    vi.spyOn(storeRecordOf(bare), "change").mockRejectedValueOnce(new Error("killed"));
    await recordErasures(bare, { ledger }).hold(HOLD);
    const store = recording();
    await store.releaseHold({ ...ANN, holdId: "h" });
    expect(await ask(store)).toHaveLength(1);
  });

  test("of another store that shares the ledger stop nobody", async () => {
    const { ledger, recording } = await setUp();
    await recording().eraseEntity("cy", "acme");
    const other = recordErasures(adminStore(), { ledger });
    await other.hold({ ...HOLD, tenantId: "globex" });
    expect(await ask(recording())).toHaveLength(1);
  });
});

test("a copy stands where its source did, and its proofs name the source", async () => {
  const { bare, ledger, backUp, recording } = await setUp();
  const restore = backUp();
  await recording().hold({ ...ANN, entityId: "bob", reference: "Matter 1" });
  restore();
  const target = adminStore();
  await copyStore(durable(bare), target, {
    ledger,
  });
  await expect(ask(recordErasures(target, { ledger }))).rejects.toMatchObject(REFUSAL);
  await replayLedger(target, ledger);
  await eraseWithReceipt(target, WIPE, { ledger });
  expect((await proveErasure(target, ledger, ANN)).beyondReach[0]).toMatch(
    /^table:, which this store was copied from/,
  );
});

describe("after a copy", () => {
  async function copied(tenantIds?) {
    const { bare, ledger, open } = await setUp();
    const source = durable(bare);
    const table = new MemoryTable("table", "other:", { id: "the target" });
    const openTarget = () => createStorageStore(table, { principal: ADMIN });
    await copyStore(source, openTarget(), { ledger, tenantIds });
    await sleep(2);
    return { ledger, open, openTarget };
  }

  test.each([[["acme"]], [undefined]])(
    "of %j, deleting the tenant in the source takes nothing from the target",
    async (tenantIds) => {
      const { ledger, open, openTarget } = await copied(tenantIds);
      await revokeBeforeErasing(recordErasures(open(), { ledger }), "acme");
      await eraseWithReceipt(open(), { kind: "eraseTenant", tenantId: "acme" }, { ledger });
      const target = openTarget();
      expect(await ask(recordErasures(target, { ledger }))).toHaveLength(1);
      expect(await replayLedger(target, ledger)).toMatchObject({ survivors: [], safeguards: [] });
      expect(await texts(target)).toEqual(["Born in Graz", "Quill called"]);
    },
  );

  test.each(["source", "target"])(
    "of one tenant, an erasure in the %s does not stop the other store, though doctor finds the memory there",
    async (side) => {
      const { ledger, open, openTarget } = await copied(["acme"]);
      const [here, there] = side === "source" ? [open(), openTarget()] : [openTarget(), open()];
      await eraseWithReceipt(here, WIPE, { ledger });
      expect(await ask(recordErasures(there, { ledger }))).toHaveLength(1);
      expect(await errorsOf(there, ledger)).toHaveLength(1);
    },
  );

  test("of everything, going back to the source is a restore", async () => {
    const { ledger, open, openTarget } = await copied();
    await eraseWithReceipt(openTarget(), WIPE, { ledger });
    await expect(ask(recordErasures(open(), { ledger }))).rejects.toMatchObject(REFUSAL);
  });
});

test("an erasure is recorded once if its job is given both a recording store and that store's ledger", async () => {
  const { bare, ledger, recording } = await setUp();
  const { ledgerHead } = await eraseWithReceipt(recording(), WIPE, { ledger, reference: "DSR-1" });
  expect(ledgerHead).toBe(ledger.head);
  expect((await proveErasure(bare, ledger, ANN)).entries).toMatchObject([{ reference: "DSR-1" }]);
});

test("a copy that is resumed skips the rest of an entity that was erased in the target meanwhile", async () => {
  const { bare, ledger } = await setUp();
  const target = adminStore();
  await copyStore(bare, target, { ledger });
  await bare.store(memory("ann", "not yet copied"));
  await eraseWithReceipt(target, WIPE, { ledger });
  expect(await copyStore(bare, target, { ledger })).toMatchObject({ ok: true, skipped: 2 });
});

test("a ledger that was copied refuses every use, also where it is open, and says where it went", async () => {
  const { bare, ledger, open } = await setUp();
  const [running, to] = [await openLedger({ path: ledger.path, key: KEY }), { path: tempPath(), key: KEY }];
  const { ledgerHead: head } = await eraseWithReceipt(bare, WIPE, { ledger });
  for (const copied of [4, 0]) expect(await copyLedger(ledger, to)).toMatchObject({ copied, moved: true });
  const moved = failure("BAD_CONFIG", new RegExp(`has moved to ${to.path}`));
  await expect(
    eraseWithReceipt(bare, { ...WIPE, entityId: "bob" }, { ledger: running }),
  ).rejects.toMatchObject(moved);
  await expect(proveErasure(bare, running, ANN)).rejects.toMatchObject(moved);
  await expect(copyLedger(ledger, { path: tempPath(), key: KEY })).rejects.toMatchObject(moved);
  const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  await ask(recordErasures(open(), { ledger: running }));
  expect(warn).toHaveBeenCalledWith(expect.stringContaining("has moved"), "CasememWarning");
  const arrived = await openLedger(to);
  await copyLedger(arrived, to);
  await eraseWithReceipt(bare, { ...WIPE, entityId: "bob" }, { ledger: arrived });
  expect(await verifyLedger(bare, [ledger, arrived], { head })).toMatchObject({ ok: true, erasures: 2 });
});

describe("a job that is given a recording store and no ledger", () => {
  test.each(["rectification", "redaction"])("records its %s there", async (name) => {
    const { backUp, recording } = await setUp();
    const restore = backUp();
    await JOBS[name](decorateStore(recording(), {}));
    restore();
    await expect(ask(recording())).rejects.toMatchObject(REFUSAL);
    expect((await checkHealth(recording())).findings).toContainEqual(
      expect.objectContaining({ severity: "error", remedy: expect.stringContaining("replay") }),
    );
  });

  test("records an erasure once, with its reference, and has the head in its receipt", async () => {
    const { bare, ledger, recording } = await setUp();
    const { ledgerHead } = await eraseWithReceipt(recording(), WIPE, { reference: "DSR-1" });
    expect(ledgerHead).toBe(ledger.head);
    expect((await proveErasure(bare, ledger, ANN)).entries).toMatchObject([{ reference: "DSR-1" }]);
  });

  test("does not bring an erased person back from an export or another store", async () => {
    const { bare, recording } = await setUp();
    const [file, old] = [fileWith(await exported(bare, { tenantId: "acme" })), adminStore()];
    await importMemories(old, file);
    await recording().eraseEntity("ann", "acme");
    expect(await importMemories(recording(), file)).toEqual({ imported: 1, skipped: 1 });
    expect(await importMemories(async () => recording(), file)).toEqual({ imported: 1, skipped: 1 });
    expect(await copyStore(old, recording())).toMatchObject({ copied: 1, skipped: 1 });
    expect(await texts(bare)).toEqual(["Quill called"]);
  });
});

test("a copy knows its own source under another address, and a backup of it for another store", async () => {
  const { bare, open } = await setUp();
  await expect(copyStore(bare, open())).rejects.toMatchObject(failure("INVALID_INPUT", /are one store/));
  const clone = createStorageStore(new MemoryTable("table", "clone:", { id: "the store" }), {
    principal: ADMIN,
  });
  expect(await copyStore(bare, clone)).toMatchObject({ ok: true, copied: 2 });
});

test("a copy carries the recorded holds of a tenant that has no memories, if its source cannot list those", async () => {
  const ledger = await openLedger({ path: tempPath(), key: KEY });
  const table = Object.assign(new MemoryTable("table", "table:"), { listHeldTenants: undefined });
  const source = createStorageStore(table, { principal: ADMIN });
  await recordErasures(source, { ledger }).hold({ ...ANN, tenantId: "globex", reference: "Matter 1" });
  expect(await copyStore(source, adminStore(), { ledger })).toMatchObject({ ok: true, holds: 1 });
});

test.each(["put back", "copied to a new store"])(
  "a backup from before a copy, when it is %s, gets the holds and revocations that were made in the target",
  async (route) => {
    const { ledger, open, recording } = await setUp();
    await recording().eraseEntity("cy", "acme");
    const target = adminStore();
    await copyStore(durable(open()), target, { ledger });
    await recordErasures(target, { ledger }).hold({ ...ANN, reference: "Objection 1", restrict: true });
    await revoke(recordErasures(target, { ledger }), keysOf({ tenantId: "acme" }));

    const restored = route === "put back" ? open() : adminStore();
    if (route !== "put back") await copyStore(durable(open()), restored, { ledger });
    await expect(ask(recordErasures(restored, { ledger }))).rejects.toMatchObject(REFUSAL);
    const { safeguards } = await replayLedger(restored, ledger);
    expect(safeguards.map(({ kind }) => kind)).toEqual(["hold", "revoke"]);
    expect(await ask(recordErasures(restored, { ledger }), "ann")).toEqual([]);
  },
);

test.each([true, false])(
  "a tenant that was moved by an export, and is erased in its source, stays if the move came first: %s",
  async (movedFirst) => {
    const { bare, ledger, recording } = await setUp();
    const file = fileWith(await exported(bare, { tenantId: "acme" }));
    const target = adminStore();
    if (movedFirst) await importMemories(target, file);
    await sleep(2);
    await revokeBeforeErasing(recording(), "acme");
    await eraseWithReceipt(bare, { kind: "eraseTenant", tenantId: "acme" }, { ledger });
    if (!movedFirst) await importMemories(target, file);
    const { receipt, safeguards } = await replayLedger(target, ledger);
    expect([receipt.erased, safeguards.length > 0]).toEqual(movedFirst ? [0, false] : [2, true]);
  },
);

test("a moved tenant stays in a copy of its target, even in one that has taken other memories since", async () => {
  const { bare, ledger } = await setUp();
  const [target, next] = [adminStore(), adminStore()];
  await target.storeAll(await everything(bare));
  await sleep(2);
  await eraseWithReceipt(bare, { kind: "eraseTenant", tenantId: "acme" }, { ledger });
  await next.store(memory("cy", "imported", { tenantId: "beta", storedAt: new Date(1) }));
  expect(await copyStore(target, next, { ledger })).toMatchObject({ ok: true, copied: 2 });
  expect((await replayLedger(next, ledger)).receipt.erased).toBe(0);
});

test("a tenant that leaves after a move by export is erased in a backup of the old store too", async () => {
  const { bare, ledger, recording } = await setUp();
  await ask(recording());
  const target = adminStore();
  await importMemories(target, fileWith(await exported(bare, { tenantId: "acme" })));
  await eraseWithReceipt(target, { kind: "eraseTenant", tenantId: "acme" }, { ledger });
  expect((await replayLedger(bare, ledger)).receipt.erased).toBe(2);
});

test("a store that has one tenant of another goes on when that other's successor erases", async () => {
  const { bare, ledger } = await setUp();
  const [part, whole] = [adminStore(), adminStore()];
  await copyStore(durable(bare), part, { ledger, tenantIds: ["acme"] });
  await copyStore(durable(bare), whole, { ledger });
  await sleep(2);
  await eraseWithReceipt(whole, { kind: "eraseTenant", tenantId: "acme" }, { ledger });
  expect(await ask(recordErasures(part, { ledger }))).toHaveLength(1);
  expect((await replayLedger(part, ledger)).receipt.erased).toBe(0);
});

test("a new store that records to the source's ledger takes a copy, though the ledger has holds", async () => {
  const { bare, ledger, recording } = await setUp();
  await recording().hold({ ...ANN, reference: "Matter 1" });
  const target = recordErasures(adminStore(), { ledger });
  expect(await copyStore(durable(bare), target)).toMatchObject({ ok: true, copied: 2, holds: 1 });
});

describe.each(["was killed", "timed out"])("a rectification that %s after its update", (fate) => {
  const REF = { ...ANN, memoryId: "a" };
  function cutOff(bare, ledger) {
    return new Promise((ended) => {
      async function update(ref, patch) {
        await bare.update(ref, patch);
        if (fate === "timed out") throw new MemoryError("UNAVAILABLE", "Down.");
        return new Promise(() => ended(0));
      }
      JOBS.rectification(decorateStore(bare, { update }), ledger).catch(ended);
    });
  }

  test("counts as done once a later one has found its text", async () => {
    const { bare, ledger, backUp, recording } = await setUp();
    const restore = backUp();
    await cutOff(bare, ledger);
    await rectifyMemory(bare, { ...REF, text: "Born in Wels", ledger });
    await recording().hold({ ...ANN, reference: "Matter 1", holdId: "h" });
    restore();
    await sleep(2);
    await bare.update(REF, { importance: 1 });
    await replayLedger(bare, ledger);
    expect(await texts(bare)).toEqual(["Quill called"]);

    await recording().releaseHold({ ...ANN, holdId: "h" });
    await bare.store(memory("ann", "Born in Graz", REF));
    expect((await verifyLedger(bare, ledger)).ok).toBe(true);
  });

  test("does not shield its text from a later one", async () => {
    const { bare, ledger, backUp } = await setUp();
    await cutOff(bare, ledger);
    const restore = backUp();
    await rectifyMemory(bare, { ...REF, text: "Born in Wels", ledger });
    restore();
    await replayLedger(bare, ledger);
    expect(await texts(bare)).toEqual(["Quill called"]);
  });
});

test("a purge that was killed does not hide what a later one that timed out had removed", async () => {
  const { bare, ledger, backUp, open } = await setUp();
  const purging = (end) =>
    eraseWithReceipt(decorateStore(open(), { purge: (policy) => bare.purge(policy).then(end) }), PURGE, {
      ledger,
    });
  await new Promise((killed) => purging(() => new Promise(() => killed(0))));
  await sleep(2);
  await bare.store(memory("ann", "Moved to Linz", { memoryId: "a", importance: 0.1 }));
  const restore = backUp();
  await expect(purging(() => Promise.reject(new MemoryError("UNAVAILABLE", "Down.")))).rejects.toThrow();
  restore();
  await replayLedger(bare, ledger);
  expect(await texts(bare)).toEqual(["Quill called"]);
});
