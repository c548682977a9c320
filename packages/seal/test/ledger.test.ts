import { readFileSync } from "node:fs";
import {
  copyStore,
  openLedger,
  proveErasure,
  recordErasures,
  rectifyMemory,
  replayLedger,
} from "@casemem/admin";
import { isRevoked, revoke } from "@casemem/admin/internal";
import { sqliteStore } from "@casemem/memory-sqlite";
import { recoverKeys } from "@casemem/seal";
import { expect, test } from "vitest";
import { ADMIN, backUp, note, sealedFiles, temporaryFile, textsOf } from "./support.js";

const ADA = { tenantId: "acme", entityId: "zz-ada" };
const BO = { tenantId: "acme", entityId: "zz-bo" };

async function recorded() {
  const files = sealedFiles();
  const ledger = await openLedger({ path: temporaryFile("ledger"), key: "a key that is only for tests" });
  const opened = await files.open();
  await opened.storeAll([
    note(ADA.entityId, "green tea"),
    note(BO.entityId, "wrong", { memoryId: "zz-memory" }),
  ]);
  return { ...files, ledger, opened, store: recordErasures(opened, { ledger }) };
}

test("a restore that brings back only a destroyed key's rows needs no replay", async () => {
  const { store, ledger, open, path } = await recorded();
  const backup = backUp(path);
  await store.eraseEntity(ADA.entityId, "acme");
  const restored = recordErasures(await open({ path: backup.path }), { ledger });
  expect(await textsOf(restored)).toEqual(["wrong"]);
  expect(await proveErasure(restored, ledger, ADA)).toMatchObject({ verdict: "erased", key: "destroyed" });
});

test("the report on a misspelt id claims no destroyed key", async () => {
  const { store, ledger } = await recorded();
  await store.eraseEntity("zz-adda", "acme");
  const proof = await proveErasure(store, ledger, { ...ADA, entityId: "zz-adda" });
  expect([proof.verdict, proof.key]).toEqual(["nothing-found", undefined]);
});

test("a restore that undoes a rectification and a revocation is noticed and replayed", async () => {
  const { store, ledger, open, path } = await recorded();
  const backup = backUp(path);
  await rectifyMemory(store, { ...BO, memoryId: "zz-memory", text: "right", reference: "R", ledger });
  await revoke(store, "zz-key");
  await store.hold({ ...ADA, domain: "zz-domain", holdId: "zz-hold", reference: "R" });
  expect(readFileSync(ledger.path, "utf8")).not.toMatch(/zz-(ada|bo|memory|key|domain|hold)|"acme"/);

  const opened = await open({ path: backup.path });
  const restored = recordErasures(opened, { ledger });
  await expect(textsOf(restored)).rejects.toThrow(/ledger replay/);
  await replayLedger(opened, ledger);
  expect(await textsOf(restored)).toEqual(["green tea"]);
  expect(await isRevoked(restored, { id: "zz-key", tenantId: "acme", isAdmin: false })).toBe(true);
});

test("a restriction that a backup has under a destroyed key is missed, and placed again", async () => {
  const { store, ledger, open, path } = await recorded();
  await store.hold({ ...ADA, domain: "billing", reference: "R", restrict: true });
  const backup = backUp(path);
  await store.eraseEntity(ADA.entityId, "acme");
  expect(await proveErasure(store, ledger, ADA)).toMatchObject({ verdict: "erased", key: "replaced" });

  const opened = await open({ path: backup.path });
  await expect(textsOf(recordErasures(opened, { ledger }))).rejects.toThrow(/ledger replay/);
  await replayLedger(opened, ledger);
  expect(await opened.listHolds(ADA)).toMatchObject([{ domain: "billing", restrict: true }]);
});

test("a restriction whose key a restored key store lacks is placed again, and a released one is not", async () => {
  const { store, ledger, open, path, keyPath, keys, master } = await recorded();
  const backup = backUp(keyPath);
  const restriction = { tenantId: "acme", reference: "R", restrict: true };
  await store.hold({ ...restriction, entityId: "cy" });
  const holdId = await store.hold({ ...restriction, entityId: "di" });
  await store.releaseHold({ tenantId: "acme", entityId: "di", holdId });
  backup.restore();
  await recoverKeys({
    keys,
    master,
    open: (sealing) => sqliteStore({ path, sealing }),
    wasErased: () => false,
  });

  const recovered = await open();
  await replayLedger(recovered, ledger, { keysRecovered: true });
  expect(await recovered.listHolds({ tenantId: "acme" })).toMatchObject([{ ...restriction, entityId: "cy" }]);
});

test("an erasure that deleted the rows and left the key is not proved", async () => {
  const { store, ledger, open } = await recorded();
  const around = { remove: (call) => call().then(() => Promise.reject(new Error("down"))) };
  const failing = recordErasures(await open({ around }), { ledger });
  await expect(failing.eraseEntity(ADA.entityId, "acme")).rejects.toMatchObject({ code: "UNAVAILABLE" });
  expect(await proveErasure(store, ledger, ADA)).toMatchObject({ verdict: "not-proved", key: "kept" });
  await store.eraseEntity(ADA.entityId, "acme");
  expect(await proveErasure(store, ledger, ADA)).toMatchObject({ verdict: "erased", key: "destroyed" });
});

test("a proof claims no key for an erasure that was made in the plain source of a copy", async () => {
  const ledger = await openLedger({ path: temporaryFile("ledger"), key: "a key that is only for tests" });
  await using plain = await sqliteStore({ path: temporaryFile("plain.db"), principal: ADMIN });
  await plain.storeAll([note(ADA.entityId, "green tea"), note(BO.entityId, "black tea")]);
  await recordErasures(plain, { ledger }).eraseEntity(ADA.entityId, "acme");
  const sealed = await sealedFiles().open();
  await copyStore(plain, sealed, { ledger });
  const { verdict, key, beyondReach } = await proveErasure(sealed, ledger, ADA);
  expect([verdict, key, beyondReach.join()]).toEqual([
    "erased",
    undefined,
    expect.stringMatching(/Backups and replicas/),
  ]);
});

test("a copy from a sealed store brings the holds of a tenant that has no memories", async () => {
  const sealed = await sealedFiles().open();
  await sealed.hold({ ...ADA, reference: "Matter 1" });
  await using plain = await sqliteStore({ path: temporaryFile("plain.db"), principal: ADMIN });
  await copyStore(sealed, plain);
  expect(await plain.listHolds(ADA)).toMatchObject([{ reference: "Matter 1" }]);
});
