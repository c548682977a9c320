import { PassThrough, Readable } from "node:stream";
import { text } from "node:stream/consumers";
import {
  copyStore,
  exportMemories,
  importMemories,
  openLedger,
  recordErasures,
  replayLedger,
} from "@casemem/admin";
import { createStorageStore, decorateStore, MemoryError, MemoryTable } from "@casemem/core";
import { describe, expect, it, vi } from "vitest";
import { ADMIN, adminStore, KEY, memory, tempPath } from "./support.js";

const ACME = { tenantId: "acme" };
const sorted = ({ memories }) => memories.map(({ text }) => text).sort();
const stored = async (store) => sorted(await store.scan(ACME));
const usable = async (store) => sorted(await store.search({ ...ACME, entityIds: "all", domains: "all" }));
const restrict = (store, entityId, more = {}) =>
  store.hold({ ...ACME, entityId, reference: `Objection of "${entityId}"`, restrict: true, ...more });

/** Ann has one case restricted, and Cy, who has no memories, is not to be remembered. */
async function source() {
  const store = adminStore();
  await store.storeAll([
    memory("ann", "disputed", { caseId: "c" }),
    memory("ann", "free"),
    memory("bob", "bob's"),
  ]);
  await restrict(store, "ann", { caseId: "c" });
  await restrict(store, "cy");
  return store;
}

async function exported(store, options = {}) {
  const output = new PassThrough();
  await exportMemories(store, output, { ...ACME, ...options });
  return text(output.end());
}

const importing = (store, file, options = {}) =>
  importMemories(store, Readable.from([Buffer.from(file)]), options);
const viaFile = (format) => async (from, to, options) =>
  importing(to, await exported(from, { format }), options);

describe.each([
  ["a copy", copyStore],
  ["an export as JSON Lines", viaFile("jsonl")],
  ["an export as CSV", viaFile("csv")],
])("%s", (_name, transfer) => {
  it("carries restrictions and what they cover, which is never of use on the way", async () => {
    const [from, to] = [await source(), adminStore()];
    const seen = [];
    const storeAll = async (inputs) => {
      const ids = await to.storeAll(inputs);
      seen.push(...(await usable(to)));
      return ids;
    };
    for (const _run of [1, 2]) await transfer(from, decorateStore(to, { storeAll }), {});
    expect(new Set(seen)).toEqual(new Set(["bob's", "free"]));
    expect(await stored(to)).toEqual(["bob's", "disputed", "free"]);
    expect(await to.listHolds(ACME)).toEqual(await from.listHolds(ACME));
  });

  it("writes nothing to a store that cannot restrict", async () => {
    const port = Object.assign(new MemoryTable("table", "table:"), { restricts: false });
    const to = createStorageStore(port, { principal: ADMIN });
    await expect(transfer(await source(), to, {})).rejects.toMatchObject({ code: "UNSUPPORTED" });
    expect(port.revision).toBe(0);
  });

  it("passes over a person whom the target restricts, and says so", async () => {
    const [to, onNotice] = [adminStore(), vi.fn()];
    await restrict(to, "bob");
    expect(await transfer(await source(), to, { onNotice })).toMatchObject({ skipped: 1 });
    expect(await stored(to)).toEqual(["disputed", "free"]);
    expect(onNotice).toHaveBeenCalledWith(expect.stringContaining("restricts the place of 1"));
  });
});

it("keeps one line of an export restricted, also when it is moved", async () => {
  const from = await source();
  await restrict(from, "bob", { domain: memory("bob", "").domain });
  const to = adminStore();
  const line = (await exported(from)).split("\n").find((each) => each.includes("bob's"));
  await importing(to, line, { entityId: "robert", domain: "moved", override: true });
  expect([await stored(to), await usable(to)]).toEqual([["bob's"], []]);
});

it("carries what is restricted for a caller who may not list holds, without the reference", async () => {
  const listHolds = () => Promise.reject(new MemoryError("PERMISSION_DENIED", "No."));
  const file = await exported(decorateStore(await source(), { listHolds }));
  expect(file).not.toContain("Objection");
  const to = adminStore();
  await importing(to, file);
  expect([await stored(to), await usable(to)]).toEqual([
    ["bob's", "disputed", "free"],
    ["bob's", "free"],
  ]);
});

it("places no restriction on a person who has been erased since the export", async () => {
  const [store, ledger] = [await source(), await openLedger({ path: tempPath(), key: KEY })];
  const file = await exported(store, { entityId: "ann" });
  const [{ holdId }] = await store.listHolds({ ...ACME, entityId: "ann" });
  await store.releaseHold({ ...ACME, entityId: "ann", holdId });
  await recordErasures(store, { ledger }).eraseEntity("ann", "acme");
  expect(await importing(store, file, { ledger })).toMatchObject({ imported: 0, skipped: 2 });
  expect(await store.listHolds({ ...ACME, entityId: "ann" })).toEqual([]);
});

it.each([["yes"], [[{ reference: "R" }]], [[{ holdId: "h", reference: "R", createdAt: "then" }]]])(
  "refuses a file whose restrictedBy is %j",
  async (restrictedBy) => {
    const to = adminStore();
    const file = [memory("bob", "first"), { ...memory("ann", "second"), restrictedBy }].map((each) =>
      JSON.stringify(each),
    );
    await expect(importing(to, file.join("\n"))).rejects.toThrow(/line 2: .*(restrictedBy|createdAt)/);
    expect(await stored(to)).toEqual([]);
  },
);

it("records the restrictions that an import places, so that no restore undoes them", async () => {
  const ledger = await openLedger({ path: tempPath(), key: KEY });
  await importing(adminStore(), await exported(await source()), { ledger });
  const restored = adminStore();
  await replayLedger(restored, ledger);
  expect(await restored.listHolds(ACME)).toMatchObject([{ entityId: "ann" }, { entityId: "cy" }]);
});

it("sends an embedder no restricted memory, in a write or a copy", async () => {
  const embedded = [];
  const embedder = { id: "test", embed: async (texts) => texts.map((each) => embedded.push(each) && [1, 0]) };
  const target = createStorageStore(new MemoryTable("test", "test:"), { principal: ADMIN, embedder });
  const from = await source();
  expect(await copyStore(from, target)).toMatchObject({ ok: true, copied: 3 });
  await from.store(memory("bob", "restricted between two runs"));
  await restrict(from, "bob");
  expect(await copyStore(from, target)).toMatchObject({ ok: true });
  await expect(target.store(memory("cy", "secret"))).rejects.toMatchObject({ code: "RESTRICTED" });
  expect(embedded).toEqual(["free", "bob's"]);
});
