import { dirname } from "node:path";
import Database from "better-sqlite3";
import { expect, it, onTestFinished } from "vitest";
import { filesIn, open, scope, temporaryPath, textsIn } from "./support.js";

const BULK = { ...scope, entityId: "bulk" };
const notes = (count) => Array.from({ length: count }, (_, i) => ({ ...BULK, text: `canary ${i}` }));
const bulkIn = (store) => store.count({ tenantId: "acme", entityIds: ["bulk"], domains: "all" });

/** A second connection, which gives up at once on a lock. */
function watcherOf(path) {
  const database = new Database(path, { timeout: 0 });
  onTestFinished(() => void database.close());
  return database;
}

/** Resolves once the write lock is held in a turn of this event loop, which only another thread can do. */
async function whenLocked(database, work) {
  let hasEnded = false;
  void Promise.allSettled([work]).then(() => {
    hasEnded = true;
  });
  while (!hasEnded) {
    await new Promise(setImmediate);
    try {
      database.exec("BEGIN IMMEDIATE; COMMIT");
    } catch (error) {
      return expect(error.code).toBe("SQLITE_BUSY");
    }
  }
  throw new Error("The change never let the event loop turn.");
}

it.for([
  ["a large batch", (store) => store.storeAll(notes(2_000)), 4_000],
  ["a large erasure", (store) => store.eraseEntity("bulk", "acme"), 0],
  ["a scrub", (store) => store.scrub(), 2_000],
])("answers during %s, and keeps a write that came meanwhile", async ([, change, left]) => {
  const path = temporaryPath();
  const store = await open({ path, principal: { tenantId: "acme", crossTenantAdmin: true } });
  await store.storeAll([{ ...scope, text: "earlier" }, ...notes(2_000)]);
  const changing = change(store);
  await whenLocked(watcherOf(path), changing);
  expect(await textsIn(store)).toEqual(["earlier"]);
  await Promise.all([changing, store.store({ ...scope, text: "meanwhile" })]);
  expect([(await textsIn(store)).sort(), await bulkIn(store)]).toEqual([["earlier", "meanwhile"], left]);
});

it("rolls back all of a large batch that fails in the thread, and goes on", async () => {
  const path = temporaryPath();
  const store = await open({ path });
  const other = watcherOf(path).exec(`CREATE TRIGGER refusing BEFORE INSERT ON casemem_memories
    WHEN new.text = 'canary 700' BEGIN SELECT raise(ABORT, 'refused'); END`);
  await expect(store.storeAll(notes(2_000))).rejects.toMatchObject({ name: "MemoryError" });
  expect((await store.listEntities({ tenantId: "acme" })).entityIds).toEqual([]);
  other.exec("DROP TRIGGER refusing");
  await store.storeAll(notes(2_000));
  expect(await bulkIn(store)).toBe(2_000);
});

it("waits in the thread for another writer, and leaves one clean file on closing", async () => {
  const path = temporaryPath();
  const store = await open({ path, principal: { tenantId: "acme", crossTenantAdmin: true } });
  await store.storeAll(notes(2_000));
  const other = new Database(path).exec("BEGIN IMMEDIATE");
  setTimeout(() => other.exec("COMMIT").close(), 50);
  expect(await store.eraseTenant("acme")).toBe(2_000);
  expect((await store.scrub()).status).toBe("done");
  await store.close();
  const files = Object.values(filesIn(dirname(path)));
  expect(files.map((content) => content.includes("canary"))).toEqual([false]);
});
