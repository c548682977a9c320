import { sqliteStore } from "@casemem/memory-sqlite";
import { recoverKeys, rotateKeys } from "@casemem/seal";
import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { backUp, newMaster, note, sealedFiles, sql, temporaryFile, textsOf } from "./support.js";

const ADA = { tenantId: "acme", entityId: "ada" };
const asking = { tenantId: "acme", entityIds: ["ada"], domain: "chat", question: "tea" };

/** Through SQLite, so that open connections see it, as they would a failover. */
async function restoreLive(backup, path) {
  const source = new Database(backup.path);
  await source.backup(path).finally(() => source.close());
}

const recover = ({ keys, master, path }, more = {}) =>
  recoverKeys({
    keys,
    master,
    open: (sealing) => sqliteStore({ path, sealing }),
    wasErased: () => false,
    ...more,
  });

test.each([
  ["a query", (store) => store.query(asking)],
  ["a query of two", (store) => store.query({ ...asking, entityIds: ["ada", "bo"] })],
  ["a scan", (store) => store.scan(ADA)],
  ["a list of holds", (store) => store.listHolds(ADA)],
  ["a write", (store) => store.store(note("ada", "more"))],
  ["a batch", (store) => store.storeAll([note("ada", "more"), note("bo", "more")])],
  ["a hold", (store) => store.hold({ ...ADA, reference: "S" })],
  [
    "a ticket",
    (store) => store.takeTickets({ tenantId: "acme", places: [{ entityId: "ada", domain: "chat" }] }),
  ],
  ["an erasure by id", (store) => store.eraseById("new", "ada", "acme")],
])("%s fails if a rollback has brought back a key that another process destroyed", async (_name, call) => {
  const { open, keyPath } = sealedFiles();
  const [idle, other] = [await open(), await open()];
  await idle.storeAll([note("ada", "green tea"), note("bo", "black tea")]);
  const backup = backUp(keyPath);
  await other.eraseEntity("ada", "acme");
  await other.store(note("ada", "white tea", { memoryId: "new" }));
  await other.hold({ ...ADA, domain: "billing", reference: "R" });
  await restoreLive(backup, keyPath);
  await expect(call(idle)).rejects.toThrow(/older than the store/);
});

test("a write after a restore of the data makes the store depend on its key again", async () => {
  const { open, path, keyPath } = sealedFiles();
  const store = await open();
  const [data, keys] = [backUp(path), backUp(keyPath)];
  await store.store(note("ada", "green tea"));
  await restoreLive(data, path);
  await store.store(note("ada", "white tea"));
  await restoreLive(keys, keyPath);
  await expect(open().then(textsOf)).rejects.toThrow(/older than the store/);
});

test("a listing has the entities that came after a rotation was undone", async () => {
  const { keys, keyPath, master, open } = sealedFiles();
  const next = newMaster();
  const store = await open({ master: [master, next] });
  await store.store(note("ada", "green tea"));
  const backup = backUp(keyPath);
  await rotateKeys({ keys, master, newMaster: next });
  await textsOf(store);
  await restoreLive(backup, keyPath);
  await store.store(note("bo", "black tea"));
  expect(await textsOf(store)).toEqual(["green tea", "black tea"]);
});

test("a key store whose table of keys is empty fails in a process that has not used them yet", async () => {
  const { open, keyPath } = sealedFiles();
  const store = await open();
  await (await open()).store(note("ada", "green tea"));
  sql(keyPath, "DELETE FROM casemem_keys");
  for (const call of [
    () => store.query(asking),
    () => textsOf(store),
    () => store.eraseEntity("ada", "acme"),
    () => store.store(note("ada", "more")),
  ])
    await expect(call(), `${call}`).rejects.toThrow(/lacks keys/);
});

test("recovery refuses a key store that was made for a copy of the empty store", async () => {
  const files = sealedFiles();
  await (await sqliteStore({ path: files.path })).close();
  const keys = `sqlite:${temporaryFile("staging-keys.db")}`;
  await files.open({ path: backUp(files.path).path, keys });
  const store = await files.open();
  await store.store(note("ada", "green tea"));
  await expect(recover(files, { keys, discardLost: true })).rejects.toThrow(/another store/);
  expect(await textsOf(store)).toEqual(["green tea"]);
});

test("recovery counts a lost hold in a tenant that has no memories", async () => {
  const files = sealedFiles();
  const store = await files.open();
  const backup = backUp(files.keyPath);
  await store.hold({ ...ADA, reference: "R", restrict: true });
  backup.restore();
  expect((await recover(files)).lost).toEqual([{ tenantId: "acme", entities: 1 }]);
  expect((await (await files.open()).diagnose()).findings).toMatchObject([
    { problem: expect.stringMatching(/no key for 1/) },
  ]);
});

/** The backup of the keys is taken while Ada has only a ticket, as at the start of her first chat turn. */
async function withTicketOnly() {
  const files = sealedFiles();
  const store = await files.open();
  await store.takeTickets({ tenantId: "acme", places: [{ entityId: "ada", domain: "chat" }] });
  return { files, store, backup: backUp(files.keyPath) };
}

test("recovery destroys an erased person's key that the backup has without their id", async () => {
  const { files, store, backup } = await withTicketOnly();
  await store.store(note("ada", "green tea"));
  const data = backUp(files.path);
  await store.eraseEntity("ada", "acme");
  backup.restore();
  await recover(files, { wasErased: () => true });
  await recover({ ...files, path: data.path });
  expect(await textsOf(await files.open({ path: data.path }), "ada")).toEqual([]);
});

test("after recovery, memories are listed whose key the backup has without their entity's id", async () => {
  const { files, store, backup } = await withTicketOnly();
  await store.store(note("ada", "green tea"));
  backup.restore();
  expect(await recover(files)).toEqual({ lost: [], destroyed: 0 });
  expect(await textsOf(await files.open())).toEqual(["green tea"]);
});

test("after recovery, a hold under such a key outlives an erasure", async () => {
  const { files, store, backup } = await withTicketOnly();
  await store.hold({ ...ADA, reference: "R", restrict: true });
  backup.restore();
  await recover(files);
  const recovered = await files.open();
  await recovered.eraseEntity("ada", "acme");
  expect(await recovered.listHolds({ tenantId: "acme" })).toMatchObject([{ ...ADA, reference: "R" }]);
});
