import { readFileSync, writeFileSync } from "node:fs";
import {
  eraseWithReceipt,
  findMentions,
  openLedger,
  proofReport,
  proveErasure,
  redactMentions,
  replayLedger,
} from "@casemem/admin";
import { decorateStore, MemoryError } from "@casemem/core";
import { inMemoryStore } from "@casemem/memory-inmem";
import { describe, expect, test } from "vitest";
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
    verdict: "erased",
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

test.each(["alicia", "Alice", " alice\u200b"])(
  "nothing is found under %j, and a near id is named",
  async (entityId) => {
    const { store, ledger, prove } = await setUp();
    await eraseWithReceipt(store, { ...WIPE, entityId }, { ledger });
    const proof = await prove({ entityId });
    const similarIds = entityId === "alicia" ? [] : ["alice"];
    expect(proof).toMatchObject({ verdict: "nothing-found", ok: false, similarIds });
    expect(proofReport(proof)).toContain("NOTHING FOUND");
    expect(proofReport(proof)).not.toMatch(/PROVED|Proof of erasure/);
    expect(proofReport(proof).includes('"alice" differs')).toBe(similarIds.length > 0);
  },
);

test("the report says when no redaction is recorded for the entity", async () => {
  const { store, ledger, prove } = await setUp();
  await eraseWithReceipt(store, WIPE, { ledger });
  expect(proofReport(await prove())).toContain("No redaction is recorded");
  await store.store(memory("bob", "Alice called"));
  await redactMentions(store, { tenantId: "acme", terms: ["Alice"], except: "alice", ledger });
  expect(proofReport(await prove())).not.toContain("No redaction is recorded");
});

test("a reference cannot add a line to the report", async () => {
  const { store, ledger, prove } = await setUp();
  await eraseWithReceipt(store, WIPE, { ledger, reference: "DSR\nforged\u001b[2J" });
  expect(proofReport(await prove())).toContain("DSR\\u000aforged\\u001b[2J");
});

describe("a redaction that is not finished", () => {
  const REDACTION = { tenantId: "acme", terms: ["Alice"], except: "alice" };

  async function withMentions(count) {
    const world = await setUp();
    await world.store.storeAll(Array(count - 1).fill(memory("bob", "Alice again")));
    await eraseWithReceipt(world.store, WIPE, { ledger: world.ledger });
    return world;
  }

  test("because it was killed is not proved, and a replay finishes it", async () => {
    const { store, ledger, prove } = await withMentions(1200);
    await new Promise((killed) => {
      let left = 100;
      const update = (ref, patch) => (left-- > 0 ? store.update(ref, patch) : new Promise(() => killed(0)));
      redactMentions(decorateStore(store, { update }), { ...REDACTION, ledger });
    });
    expect(await prove()).toMatchObject({ verdict: "not-proved", present: { unredacted: 1100 } });
    await replayLedger(store, ledger);
    expect((await prove()).verdict).toBe("erased");
    expect(await findMentions(store, REDACTION)).toEqual([]);
  });

  test("because it was stopped is not proved until it is run again", async () => {
    const { store, ledger, prove } = await withMentions(600);
    const stop = new AbortController();
    const onProgress = ({ phase }) => phase === "redacting" && stop.abort();
    await expect(
      redactMentions(store, { ...REDACTION, ledger, onProgress, signal: stop.signal }),
    ).rejects.toThrow();
    await replayLedger(store, ledger);
    expect((await prove()).problems).toEqual([expect.stringMatching(/not finished.*599/)]);
    await redactMentions(store, { ...REDACTION, ledger });
    expect((await prove()).verdict).toBe("erased");
  });

  test("because of a hold is not proved, before or after the release", async () => {
    const { store, ledger, prove } = await withMentions(1);
    const hold = { tenantId: "acme", entityId: "bob", holdId: "h" };
    await store.hold({ ...hold, reference: "Matter 1" });
    await redactMentions(store, { ...REDACTION, ledger });
    expect(await prove()).toMatchObject({ verdict: "not-proved", present: { unredactedHeld: 1 } });
    await store.releaseHold(hold);
    expect(await prove()).toMatchObject({ verdict: "not-proved", present: { unredacted: 1 } });
    await redactMentions(store, { ...REDACTION, ledger });
    expect((await prove()).verdict).toBe("erased");
  });
});
