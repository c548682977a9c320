import { appendFileSync, mkdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  copyStore,
  eraseWithReceipt,
  importMemories,
  openLedger,
  proveErasure,
  recordErasures,
  replayLedger,
  verifyLedger,
} from "@casemem/admin";
import { decorateStore, MemoryError, runAs } from "@casemem/core";
import { inMemoryStore } from "@casemem/memory-inmem";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { adminStore, everything, failure, fileWith, KEY, memory, tempPath, texts } from "./support.js";

async function setUp(options = {}) {
  const path = tempPath("ledger.jsonl");
  const ledger = await openLedger({ path, key: KEY });
  const bare = adminStore(options);
  return { path, ledger, bare, store: recordErasures(bare, { ledger, ...options }) };
}
const fixture = (name) => join(import.meta.dirname, "fixtures", name);
const lines = (path) => readFileSync(path, "utf8").trimEnd().split("\n");
const wipe = (entityId) => ({ kind: "eraseEntity", tenantId: "acme", entityId }) as const;

describe("recording", () => {
  test("a receipt has the facts, and neither it nor the ledger has an id or text", async () => {
    const { path, ledger, bare } = await setUp();
    await bare.store(memory("alice", "secret words", { caseId: "case-x", memoryId: "memo-y" }));
    const erasure = {
      kind: "erase",
      tenantId: "acme",
      entityId: "alice",
      domain: "chat",
      caseId: "case-x",
    } as const;
    const receipt = await eraseWithReceipt(bare, erasure, { ledger, reference: "DSR-7" });
    expect(receipt).toEqual({
      at: expect.any(Date),
      actor: "dana",
      reference: "DSR-7",
      backend: "inmem",
      location: bare.location,
      kind: "erase",
      erased: 1,
      residue: false,
      ledgerHead: `2:${JSON.parse(lines(path)[2]).mac}`,
    });
    await runAs({ tenantId: "acme", actorId: "alice" }, () =>
      recordErasures(bare, { ledger }).eraseById("memo-y", "alice", "acme"),
    );
    expect(readFileSync(path, "utf8")).not.toMatch(/alice|"acme"|"chat"|case-x|memo-y|secret/);
    expect(readFileSync(path, "utf8")).toContain("DSR-7");
  });

  test("the intent is in the file when the delete starts", async () => {
    const { path, bare, store } = await setUp();
    const seen = [];
    bare.onErase(() => seen.push(lines(path).map((line) => JSON.parse(line).type)));
    await store.eraseEntity("alice", "acme");
    expect(seen).toEqual([[undefined, "intent"]]);
  });

  test("a denied or invalid request leaves no entry", async () => {
    const { path, ledger } = await setUp();
    const store = recordErasures(inMemoryStore({ principal: { tenantId: "acme" } }), { ledger });
    await expect(store.eraseEntity("bob", "other")).rejects.toMatchObject({ code: "PERMISSION_DENIED" });
    await expect(store.eraseTenant("acme")).rejects.toMatchObject({ code: "PERMISSION_DENIED" });
    await expect(
      store.erase({ tenantId: "acme", entityId: "bob", domain: "chat", caseId: undefined }),
    ).rejects.toMatchObject({ code: "INVALID_INPUT" });
    expect(lines(path)).toHaveLength(1);
  });

  test.each([
    ["UNAVAILABLE", []],
    ["UNSUPPORTED", ["kept"]],
  ])("after the backend fails with %s, a replay leaves %j", async (code, left) => {
    const { ledger, bare } = await setUp();
    await bare.store(memory("alice", "kept"));
    const broken = decorateStore(bare, { eraseEntity: () => Promise.reject(new MemoryError(code, "No.")) });
    await expect(eraseWithReceipt(broken, wipe("alice"), { ledger })).rejects.toMatchObject({ code });
    await replayLedger(bare, ledger);
    expect(await texts(bare)).toEqual(left);
  });

  test("nothing is erased when the ledger is gone, cut short or swapped", async () => {
    const { path, bare, store } = await setUp();
    await store.eraseEntity("bob", "acme");
    await bare.store(memory("alice", "kept"));
    const other = await setUp();
    for (const id of ["x", "y"]) await other.store.eraseEntity(id, "acme");
    for (const content of [`${lines(path)[0]}\n`, readFileSync(other.path)]) {
      writeFileSync(path, content);
      await expect(store.eraseEntity("alice", "acme")).rejects.toMatchObject(
        failure("INCOMPATIBLE_STORE", /truncated or replaced/),
      );
    }
    rmSync(path);
    await expect(store.eraseEntity("alice", "acme")).rejects.toMatchObject(
      failure("BAD_CONFIG", /does not exist/),
    );
    expect(await texts(bare)).toEqual(["kept"]);
  });

  test("onReceipt passes erasures on, and its failure fails the call", async () => {
    const passed = [];
    const store = recordErasures(adminStore(), {
      reference: (erasure) => `for ${erasure.kind}`,
      onReceipt: async (receipt, erasure) => {
        if (passed.push([receipt.erased, receipt.reference, erasure]) > 1) throw new Error("the CRM is down");
      },
    });
    await store.store(memory("alice", "one"));
    expect(await store.eraseEntity("alice", "acme")).toBe(1);
    expect(passed).toEqual([[1, "for eraseEntity", wipe("alice")]]);
    await expect(store.eraseEntity("bob", "acme")).rejects.toMatchObject(
      failure("UNAVAILABLE", /onReceipt failed/),
    );
  });

  test("two writers that start at once keep one chain", async () => {
    const path = tempPath();
    const ledgers = await Promise.all([1, 2].map(() => openLedger({ path, key: KEY })));
    const store = adminStore();
    await Promise.all(
      Array.from({ length: 60 }, (_, i) =>
        eraseWithReceipt(store, wipe(`u${i}`), { ledger: ledgers[i % 2] }),
      ),
    );
    expect(await verifyLedger(store, ledgers[0])).toMatchObject({ ok: true, erasures: 60 });
  });

  test.each([
    ["half entry", '{"seq":3,"type":"inte'],
    ["zero-filled tail", "\0".repeat(200)],
  ])("a crash's %s and lock are recovered", async (_name, tail) => {
    const { path, ledger, bare, store } = await setUp();
    await store.eraseEntity("alice", "acme");
    appendFileSync(path, tail);
    mkdirSync(`${path}.lock`);
    utimesSync(`${path}.lock`, 1, 1);
    const notices = [];
    await verifyLedger(bare, ledger, { onNotice: (message) => notices.push(message) });
    expect(notices).toEqual([expect.stringMatching(/half an entry/)]);
    await eraseWithReceipt(bare, wipe("bob"), { ledger: await openLedger({ path, key: KEY }) });
    expect(lines(path).map((line) => JSON.parse(line).seq)).toEqual([undefined, 1, 2, 3, 4]);
  });

  test("a ledger that an editor saved with CRLF and no last line end still grows", async () => {
    const { path, bare, store } = await setUp();
    await store.eraseEntity("alice", "acme");
    writeFileSync(path, lines(path).join("\r\n"));
    const ledgers = [await openLedger({ path, key: KEY }), await openLedger({ path, key: KEY })];
    for (const ledger of ledgers) await eraseWithReceipt(bare, wipe("bob"), { ledger });
    expect((await verifyLedger(bare, ledgers[0])).erasures).toBe(3);
  });
});

describe("tampering", () => {
  test("any changed byte is found", async () => {
    const { path, ledger, bare, store } = await setUp();
    await store.eraseEntity("alice", "acme");
    const original = readFileSync(path);
    for (let i = 0; i < original.length; i++) {
      writeFileSync(path, Buffer.from(original.with(i, original[i] ^ 1)));
      await expect(verifyLedger(bare, ledger, { head: ledger.head }), `byte ${i}`).rejects.toMatchObject({
        name: "MemoryError",
      });
    }
  });

  test.each([
    ["a removed entry", (all) => all.toSpliced(1, 1), /breaks at line 2/],
    ["swapped entries", (all) => [all[0], all[3], all[4], all[1], all[2]], /breaks at line 2/],
    ["an added line", (all) => [...all, "{}"], /breaks at line 6/],
    ["a removed header", (all) => all.slice(1), /no casemem ledger header/],
    ["a newer format", (all) => all.with(0, all[0].replace('"version":1', '"version":2')), /Upgrade/],
  ])("%s stops verify, replay and further entries", async (_name, edit, message) => {
    const { path, ledger, bare, store } = await setUp();
    for (const id of ["alice", "bob"]) await store.eraseEntity(id, "acme");
    writeFileSync(path, `${edit(lines(path)).join("\n")}\n`);
    for (const job of [
      () => verifyLedger(bare, ledger),
      () => replayLedger(bare, ledger),
      () => openLedger({ path, key: KEY }),
    ]) {
      await expect(job()).rejects.toMatchObject(failure("INCOMPATIBLE_STORE", message));
    }
  });

  test("truncation shows against a receipt's head", async () => {
    const { path, ledger, bare } = await setUp();
    const first = await eraseWithReceipt(bare, wipe("alice"), { ledger });
    const last = await eraseWithReceipt(bare, wipe("bob"), { ledger });
    writeFileSync(path, `${lines(path).slice(0, 3).join("\n")}\n`);
    expect((await verifyLedger(bare, ledger, { head: first.ledgerHead })).head).toBe(first.ledgerHead);
    await expect(verifyLedger(bare, ledger, { head: last.ledgerHead })).rejects.toThrow(/truncated/);
  });

  test("a wrong key, a missing file and an emptied file are told apart", async () => {
    const { path } = await setUp();
    await expect(openLedger({ path, key: "another" })).rejects.toMatchObject(
      failure("BAD_CONFIG", /Wrong key/),
    );
    await expect(openLedger({ path: tempPath(), key: KEY, create: false })).rejects.toThrow(/does not exist/);
    await expect(openLedger({ path: fileWith(""), key: KEY, create: false })).rejects.toThrow(/is empty/);
  });
});

describe("replay", () => {
  test("takes the restored memories and spares the one stored right after the erasure", async () => {
    const { ledger, bare, store } = await setUp();
    await store.storeAll([memory("alice", "old 1"), memory("alice", "old 2"), memory("bob", "bob's")]);
    const backup = await everything(store);
    await store.eraseEntity("alice", "acme");
    await store.store(memory("alice", "new", { createdAt: new Date(0) }));
    await store.storeAll(backup);
    const survivors = [{ tenantId: "acme", entityId: "alice", memories: 2 }];
    expect(await verifyLedger(bare, ledger)).toMatchObject({ ok: false, survivors });
    expect(await replayLedger(bare, ledger)).toMatchObject({
      survivors,
      receipt: { kind: "replay", erased: 2 },
    });
    expect(await texts(bare)).toEqual(["new", "bob's"]);
    expect((await verifyLedger(bare, ledger)).ok).toBe(true);
  });

  test("names a chosen tenant in which nothing was ever erased", async () => {
    const { ledger, bare, store } = await setUp();
    await store.eraseEntity("alice", "acme");
    const notices = [];
    await verifyLedger(bare, ledger, {
      tenantIds: ["acme", "acne"],
      onNotice: (message) => notices.push(message),
    });
    expect(notices).toEqual([expect.stringContaining('"acne"')]);
  });

  test("erases by id on a backend that has no purge", async () => {
    const { ledger, bare, store } = await setUp();
    await store.store(memory("alice", "old"));
    const backup = await everything(store);
    await store.eraseEntity("alice", "acme");
    await store.storeAll([...backup, memory("alice", "new")]);
    const capabilities = new Set([...bare.capabilities].filter((name) => name !== "purge"));
    await replayLedger(decorateStore(bare, { capabilities, purge: undefined }), ledger);
    expect(await texts(bare)).toEqual(["new"]);
  });

  test("after any history, restoring everything and replaying gives the live store, and so does a copy", async () => {
    const [tenantId, entityId, domain, caseId] = [
      ["t1", "t2"],
      ["a", "b"],
      ["chat", "crm"],
      ["c1", "c2"],
    ].map((ids) => fc.constantFrom(...ids));
    const step = fc.oneof(
      {
        weight: 8,
        arbitrary: fc.record({
          kind: fc.constant("store"),
          tenantId,
          entityId,
          domain,
          caseId,
          importance: fc.constantFrom(0.1, 0.9, undefined),
          ttl: fc.constantFrom(3, 9, undefined),
        }),
      },
      fc.record(
        { kind: fc.constant("erase"), tenantId, entityId, domain, caseId },
        { requiredKeys: ["kind", "tenantId", "entityId", "domain"] },
      ),
      fc.record({ kind: fc.constant("eraseEntity"), tenantId, entityId }),
      fc.record({
        kind: fc.constant("eraseById"),
        tenantId,
        entityId,
        memoryId: fc.constantFrom("m1", "m2", "m3"),
      }),
      fc.record({
        kind: fc.constant("eraseEntityAcrossTenants"),
        tenantIds: fc.constant(["t1", "t2"]),
        entityId,
      }),
      fc.record({ kind: fc.constant("eraseTenant"), tenantId }),
      fc
        .tuple(
          tenantId,
          fc.constantFrom(
            { expired: true },
            { importanceBelow: 0.5 },
            { createdBefore: new Date(5) },
            { storedBefore: new Date(4), caseId: "c1" },
          ),
        )
        .map(([id, policy]) => ({ kind: "purge", tenantId: id, ...policy })),
    );
    const history = fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 25 }), async (steps) => {
      let time = 0;
      const clock = () => new Date(time);
      const { ledger, bare } = await setUp({ clock });
      const restored = adminStore({ clock });
      for (const { kind, ttl, ...fields } of steps) {
        time++;
        if (kind !== "store") await eraseWithReceipt(bare, { kind, ...fields }, { ledger, clock });
        else
          for (const each of [bare, restored])
            await each.store({
              ...fields,
              text: `at ${time}`,
              memoryId: `m${time}`,
              expiresAt: ttl && new Date(time + ttl),
            });
      }
      time += 100;
      const copy = adminStore({ clock });
      await copyStore(restored, copy, { ledger });
      await replayLedger(restored, ledger);
      expect(await everything(restored)).toEqual(await everything(bare));
      expect(await everything(copy)).toEqual(await everything(bare));
    });
    await fc.assert(history, { numRuns: 40, seed: 1 });
  });

  test.each(["createdBefore", "storedBefore"])(
    "a purge by %s covers old records, not undated ones",
    async (condition) => {
      const { ledger, bare, store } = await setUp();
      await store.purge({ tenantId: "acme", [condition]: new Date(1000) });
      const records = [
        memory("alice", "undated"),
        memory("alice", "old", { createdAt: new Date(1) }),
        memory("alice", "recent", { createdAt: new Date(2000) }),
      ];
      await importMemories(bare, fileWith(JSON.stringify(records)), { ledger });
      expect(await texts(bare)).toEqual(["undated", "recent"]);
    },
  );

  test("import skips what was erased, counts a record with no storedAt as older, and cannot be sidestepped", async () => {
    const { ledger, bare, store } = await setUp();
    await store.eraseEntity("alice", "acme");
    const records = [
      memory("alice", "undated"),
      memory("alice", "old", { storedAt: new Date(1) }),
      memory("alice", "new", { storedAt: new Date() }),
      memory("bob", "bob's"),
    ];
    const file = fileWith(JSON.stringify(records));
    expect(await importMemories(bare, file, { ledger })).toEqual({ imported: 2, skipped: 2 });
    expect(await texts(bare)).toEqual(["new", "bob's"]);
    expect(await importMemories(adminStore(), file, { ledger, tenantId: "other", override: true })).toEqual({
      imported: 2,
      skipped: 2,
    });
  });
});

test("a version 1 ledger opens, replays and grows", async () => {
  const ledger = await openLedger({
    path: fileWith(readFileSync(fixture("ledger-v1.jsonl"))),
    key: KEY,
    create: false,
  });
  const store = adminStore();
  await importMemories(store, fixture("ledger-v1-backup.jsonl"));
  expect((await replayLedger(store, ledger)).receipt.erased).toBe(8);
  expect(await texts(store)).toEqual(["spared: another domain", "spared: stored later"]);
  await eraseWithReceipt(store, wipe("x"), { ledger });
  expect(await verifyLedger(store, ledger)).toMatchObject({ ok: true, erasures: 9 });
});

test("a ledger with facts, holds, redactions and memories ahead of its clock opens, replays and grows", async () => {
  const ledger = await openLedger({
    path: fileWith(readFileSync(fixture("ledger-v1-facts.jsonl"))),
    key: KEY,
    create: false,
  });
  const store = adminStore();
  await importMemories(store, fixture("ledger-v1-facts-backup.jsonl"));
  await replayLedger(store, ledger);
  expect(await texts(store)).toEqual([
    "spared: expired later",
    "spared: another fact",
    "spared: a hold refused its erasure",
    "redacted: [redacted] rang",
    "spared: Marta Quill, since its redaction was refused",
  ]);
  const { entries } = await proveErasure(store, ledger, { tenantId: "acme", entityId: "held" });
  expect(entries).toMatchObject([{ kind: "eraseEntity", outcome: "held", reference: "DSR-3" }]);
  await eraseWithReceipt(store, wipe("x"), { ledger });
  expect(await verifyLedger(store, ledger)).toMatchObject({ ok: true, erasures: 7 });
});
