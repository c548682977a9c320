import { readFileSync, writeFileSync } from "node:fs";
import { eraseWithReceipt, openLedger, proveErasure, redactMentions, replayLedger } from "@casemem/admin";
import { decorateStore, MemoryError } from "@casemem/core";
import { inMemoryStore } from "@casemem/memory-inmem";
import { expect, test } from "vitest";
import { adminStore, everything, KEY, memory, tempPath } from "./support.js";

const ALICE = { tenantId: "acme", entityId: "alice" };
const WIPE = { kind: "eraseEntity", ...ALICE } as const;

async function setUp() {
  const [store, ledger] = [adminStore(), await openLedger({ path: tempPath(), key: KEY })];
  await store.storeAll([memory("alice", "my secret"), memory("bob", "Alice called")]);
  const backup = await everything(store);
  return { store, ledger, backup, prove: (more = {}) => proveErasure(store, ledger, { ...ALICE, ...more }) };
}

test("lists the entity's entries, and nobody else's", async () => {
  const { store, ledger, prove } = await setUp();
  await eraseWithReceipt(store, { ...WIPE, entityId: "cy" }, { ledger, reference: "DSR-1" });
  await eraseWithReceipt(store, { ...WIPE, tenantId: "other" }, { ledger, reference: "DSR-2" });
  await eraseWithReceipt(store, { kind: "purge", tenantId: "acme", expired: true }, { ledger });
  const { at } = await eraseWithReceipt(store, WIPE, { ledger, reference: "DSR-3" });
  await redactMentions(store, {
    tenantId: "acme",
    terms: ["Alice"],
    except: "alice",
    ledger,
    reference: "DSR-3",
  });
  const proof = await prove();
  expect(proof).toMatchObject({
    ok: true,
    problems: [],
    entries: [
      { seq: 7, at, kind: "eraseEntity", reference: "DSR-3", outcome: "done", memories: 1 },
      { seq: 9, kind: "redact", reference: "DSR-3", memories: 1 },
    ],
    ledgers: [{ path: ledger.path, erasures: 5, head: ledger.head }],
  });
  expect(JSON.stringify(proof)).not.toMatch(/secret|called/);
});

test.each([
  ["never erased", async () => {}, [/records no erasure/, /no entry covers \(1\)/]],
  ["erased without the ledger", ({ store }) => store.eraseEntity("alice", "acme"), [/records no erasure/]],
  [
    "erased in part",
    ({ store, ledger }) => eraseWithReceipt(store, { kind: "erase", ...ALICE, domain: "chat" }, { ledger }),
    [/records no erasure/],
  ],
  [
    "refused, then erased without the ledger",
    async ({ store, ledger }) => {
      const refusing = decorateStore(store, {
        eraseEntity: () => Promise.reject(new MemoryError("READ_ONLY", "No.")),
      });
      await expect(eraseWithReceipt(refusing, WIPE, { ledger })).rejects.toThrow("No.");
      await store.eraseEntity("alice", "acme");
    },
    [/records no erasure/],
  ],
  [
    "restored",
    async ({ store, ledger, backup }) => {
      await eraseWithReceipt(store, WIPE, { ledger });
      await store.storeAll(backup);
    },
    [/in the store again \(1\)/],
  ],
  [
    "stored anew",
    async ({ store, ledger }) => {
      await eraseWithReceipt(store, WIPE, { ledger });
      await store.store(memory("alice", "back", { expiresAt: new Date(1) }));
    },
    [/no entry covers \(1\)/],
  ],
  [
    "erased with the tenant",
    ({ store, ledger }) => eraseWithReceipt(store, { kind: "eraseTenant", tenantId: "acme" }, { ledger }),
    [],
  ],
])("an entity that was %s", async (_name, prepare, problems) => {
  const world = await setUp();
  await prepare(world);
  expect(await world.prove()).toMatchObject({
    ok: problems.length === 0,
    problems: problems.map((problem) => expect.stringMatching(problem)),
  });
});

test.each(["alice", undefined])("fails while redacted words (of %s) are back", async (except) => {
  const { store, ledger, backup, prove } = await setUp();
  await eraseWithReceipt(store, WIPE, { ledger });
  await redactMentions(store, { tenantId: "acme", terms: ["Alice"], except, ledger });
  await store.storeAll(backup.filter(({ entityId }) => entityId === "bob"));
  expect(await prove()).toMatchObject({ ok: false, present: { covered: 0, unredacted: 1 } });
  await replayLedger(store, ledger);
  expect((await prove()).ok).toBe(true);
});

test("rejects a foreign tenant, a missing id, and a chain that is cut or edited", async () => {
  const { store, ledger, prove } = await setUp();
  await eraseWithReceipt(store, WIPE, { ledger, reference: "DSR-1" });
  const foreign = inMemoryStore({ principal: { tenantId: "other" } });
  await expect(proveErasure(foreign, ledger, ALICE)).rejects.toMatchObject({ code: "PERMISSION_DENIED" });
  await expect(prove({ entityId: undefined })).rejects.toMatchObject({ code: "INVALID_INPUT" });
  await expect(prove({ head: ledger.head.replace("2:", "4:") })).rejects.toThrow(/truncated/);
  writeFileSync(ledger.path, readFileSync(ledger.path, "utf8").replace("DSR-1", "DSR-9"));
  await expect(prove()).rejects.toThrow(/has been edited/);
});
