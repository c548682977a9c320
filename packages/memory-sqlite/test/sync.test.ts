import { sqliteStore } from "@casemem/memory-sqlite";
import Database from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { temporaryPath } from "./support.js";

const SCOPE = { tenantId: "t", entityId: "e", domain: "d" };
const [NORMAL, EXTRA] = [1, 3];

test.each([
  ["eraseEntity", (store) => store.eraseEntity("e", "t")],
  ["eraseFact", (store) => store.eraseFact({ ...SCOPE, factId: "f" })],
  ["eraseTenant", (store) => store.eraseTenant("t")],
  ["purge", (store) => store.purge({ tenantId: "t", importanceBelow: 1 })],
  ["hold", (store) => store.hold({ ...SCOPE, reference: "R" })],
])("%s commits with a sync, and leaves the connection's setting as it was", async (_name, call) => {
  const database = new Database(temporaryPath());
  onTestFinished(() => database.close());
  const store = await sqliteStore({ database, principal: { tenantId: "t", crossTenantAdmin: true } });
  database.pragma("synchronous = NORMAL");
  database.exec(`CREATE TEMP TABLE levels (level)`);
  for (const [i, event] of ["DELETE ON casemem_memories", "INSERT ON casemem_holds"].entries()) {
    database.exec(`CREATE TEMP TRIGGER watch${i} AFTER ${event} BEGIN
      INSERT INTO levels SELECT synchronous FROM pragma_synchronous; END`);
  }
  await store.store({ ...SCOPE, text: "note", factId: "f", importance: 0 });
  await call(store);
  expect(database.prepare("SELECT level FROM levels").pluck().all()).toEqual([EXTRA]);
  expect(database.pragma("synchronous", { simple: true })).toBe(NORMAL);
});
