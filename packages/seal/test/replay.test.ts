import { openLedger, proveErasure, recordErasures, replayLedger } from "@casemem/admin";
import { expect, test } from "vitest";
import { backUp, note, sealedFiles, temporaryFile, textsOf } from "./support.js";

test("a replay destroys the key that a failed erasure left, unless the person has come back", async () => {
  const { open, path } = sealedFiles();
  const ledger = await openLedger({ path: temporaryFile("ledger"), key: "a key that is only for tests" });
  const store = await open();
  await store.storeAll([note("ada", "green tea"), note("bo", "black tea")]);
  const backup = backUp(path);
  const failing = await open({ around: { remove: () => Promise.reject(new Error("down")) } });
  for (const entityId of ["ada", "bo"])
    await expect(recordErasures(failing, { ledger }).eraseEntity(entityId, "acme")).rejects.toThrow();
  await store.store(note("bo", "back again"));

  await replayLedger(store, ledger);
  const proof = await proveErasure(store, ledger, { tenantId: "acme", entityId: "ada" });
  expect(proof).toMatchObject({ verdict: "erased", key: "destroyed" });
  expect(await textsOf(await open({ path: backup.path }), "ada")).toEqual([]);
  expect(await textsOf(store)).toEqual(["back again"]);
});

test("a proof tells a new key from the old one, whatever the erasing job's clock says", async () => {
  const ledger = await openLedger({ path: temporaryFile("ledger"), key: "a key that is only for tests" });
  const store = await sealedFiles().open();
  const ada = { tenantId: "acme", entityId: "ada" };
  await store.store(note("ada", "green tea"));
  await recordErasures(store, { ledger, clock: () => new Date(Date.now() + 60_000) }).eraseEntity(
    "ada",
    "acme",
  );
  await store.hold({ ...ada, reference: "R", restrict: true });
  expect(await proveErasure(store, ledger, ada)).toMatchObject({ verdict: "erased", key: "replaced" });
});

test("a replay destroys the key that came back with a restore of both stores", async () => {
  const { open, path, keyPath } = sealedFiles();
  const ledger = await openLedger({ path: temporaryFile("ledger"), key: "a key that is only for tests" });
  const store = await open();
  await store.store(note("ada", "green tea"));
  const [data, keys] = [backUp(path), backUp(keyPath)];
  await recordErasures(store, { ledger }).eraseEntity("ada", "acme");

  const restored = await open({ path: data.path, keys: `sqlite:${keys.path}` });
  await replayLedger(restored, ledger);
  const proof = await proveErasure(restored, ledger, { tenantId: "acme", entityId: "ada" });
  expect(proof).toMatchObject({ verdict: "erased", key: "destroyed" });
});

test("a replay on an old backup spares the new key of a person who has come back", async () => {
  const { open, path } = sealedFiles();
  const ledger = await openLedger({ path: temporaryFile("ledger"), key: "a key that is only for tests" });
  const store = await open();
  await store.store(note("ada", "green tea"));
  const backup = backUp(path);
  const failing = await open({ around: { remove: () => Promise.reject(new Error("down")) } });
  await expect(recordErasures(failing, { ledger }).eraseEntity("ada", "acme")).rejects.toThrow();
  await recordErasures(store, { ledger }).eraseEntity("ada", "acme");
  await store.store(note("ada", "back again"));

  await replayLedger(await open({ path: backup.path }), ledger);
  expect(await textsOf(store)).toEqual(["back again"]);
});
