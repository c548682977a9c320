import { copyFileSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import backend from "@casemem/memory-sqlite";
import Database from "better-sqlite3";
import sqlite3 from "sqlite3";
import { describe, expect, it } from "vitest";
import { child, filesIn, open, scope, temporaryFolder, temporaryPath, textsIn } from "./support.js";

function databaseWith(sql) {
  const path = temporaryPath();
  new Database(path).exec(sql).close();
  return path;
}

async function expectUntouched(path, options, code) {
  const before = filesIn(dirname(path));
  await expect(open({ path, ...options })).rejects.toMatchObject({
    code,
    message: expect.stringContaining(path),
  });
  expect(filesIn(dirname(path))).toMatchObject(before);
  expect(readdirSync(dirname(path)).filter((name) => !name.endsWith("-shm"))).toEqual(Object.keys(before));
}

describe("refuses, and leaves untouched,", () => {
  it.each([
    "CREATE TABLE invoices (id)",
    "PRAGMA journal_mode = WAL; CREATE TABLE t (id)",
    "PRAGMA application_id = 7",
  ])("another application's database: %s", (sql) =>
    expectUntouched(databaseWith(sql), {}, "INCOMPATIBLE_STORE"),
  );

  it("another application's database that a crash left with a WAL", async () => {
    const [live, crashed] = [temporaryPath(), temporaryPath()];
    const database = new Database(live).exec("PRAGMA journal_mode = WAL; CREATE TABLE t (id)");
    for (const part of ["", "-wal"]) copyFileSync(live + part, crashed + part);
    database.close();
    await expectUntouched(crashed, {}, "INCOMPATIBLE_STORE");
  });

  it("a file that is no database", async () => {
    const path = temporaryPath();
    writeFileSync(path, "shopping list\n".repeat(100));
    await expectUntouched(path, {}, "INCOMPATIBLE_STORE");
  });

  it.each([{}, { readOnly: true }])(
    "a newer store that older releases cannot use, with %j",
    async (options) => {
      const path = databaseWith(
        `${await backend.migrationSql()} INSERT INTO casemem_migrations VALUES (98, 'breaking', 0), (99, 'mild', 1)`,
      );
      await expectUntouched(path, options, "INCOMPATIBLE_STORE");
    },
  );

  it.each([{ create: false }, { readOnly: true }])("a place with no store, with %j", async (options) => {
    for (const path of [temporaryPath(), databaseWith(""), databaseWith("CREATE TABLE t (id)")]) {
      await expectUntouched(path, options, "BAD_CONFIG");
    }
  });

  it("bad options, before it creates anything", async () => {
    const folder = temporaryFolder();
    const path = join(folder, "store.db");
    for (const options of [
      { path, language: "klingon" },
      { path, synchronous: "off" },
      { path, Synchronous: "full" },
      { path, database: {} },
      { path: `${path} ` },
      { path: join(folder, "missing", "store.db") },
      { path: folder },
      {},
    ]) {
      await expect(open(options), JSON.stringify(options)).rejects.toMatchObject({ code: "BAD_CONFIG" });
    }
    expect(readdirSync(folder)).toEqual([]);
  });
});

it("migrates once when five processes open an empty file together", async () => {
  const path = temporaryPath();
  const racers = Array.from({ length: 5 }, () =>
    child(`
      say("ready");
      for await (const _ of process.stdin);
      const store = await sqliteStore({ path: ${JSON.stringify(path)}, principal });
      await store.store({ ...scope, text: "arrived" });
      await store.close();`),
  );
  await Promise.all(racers.map(({ next }) => next()));
  for (const { stdin } of racers) stdin.end();
  expect(await Promise.all(racers.map(({ exited }) => exited))).toEqual([0, 0, 0, 0, 0]);
  const store = await open({ path });
  expect(await textsIn(store)).toHaveLength(5);
  expect(await store.diagnose()).toEqual({ schemaVersion: 3, findings: [] });
});

it("opens a database made from its migration SQL", async () => {
  const store = await open({ path: databaseWith(await backend.migrationSql()), create: false });
  expect(await store.diagnose()).toEqual({ schemaVersion: 3, findings: [] });
});

it("uses a newer store whose migrations allow it", async () => {
  const path = databaseWith(
    `${await backend.migrationSql()} INSERT INTO casemem_migrations VALUES (99, 'mild', 1)`,
  );
  await (await open({ path })).store({ ...scope, text: "kept" });
  expect(await textsIn(await open({ path, readOnly: true }))).toEqual(["kept"]);
});

it("does not call a database in memory durable", async () => {
  expect((await open({ path: ":memory:" })).capabilities.has("durable")).toBe(false);
});

describe("the application's own handle", () => {
  it("keeps its tables and journal mode, stays open, and is diagnosed", async () => {
    const database = new Database(
      databaseWith("CREATE TABLE invoices (id); INSERT INTO invoices VALUES (1)"),
    );
    database.defaultSafeIntegers().pragma("synchronous = OFF");
    const store = await open({ database });
    await store.store({ ...scope, text: "beside the invoices" });
    expect(await textsIn(store)).toEqual(["beside the invoices"]);
    expect((await store.diagnose()).findings.map(({ problem }) => problem)).toEqual([
      expect.stringContaining("journal_mode is delete"),
      expect.stringContaining("synchronous is off"),
    ]);
    await store.close();
    expect(database.prepare("SELECT id FROM invoices").pluck().all()).toEqual([1n]);
    database.close();
  });

  it("is not written to, or rolled back, in the middle of the application's transaction", async () => {
    const database = new Database(":memory:");
    const store = await open({ database });
    database.exec("BEGIN");
    await expect(store.eraseEntity("ada", "acme")).rejects.toThrow(/transaction of the application/);
    expect(database.inTransaction).toBe(true);
    database.close();
  });

  it("takes turns when two stores share one sqlite3 connection", async () => {
    const database = new sqlite3.Database(":memory:");
    const stores = await Promise.all([open({ database }), open({ database })]);
    await Promise.all(
      Array.from({ length: 20 }, (_, i) => stores[i % 2].store({ ...scope, text: "shared" })),
    );
    expect(await textsIn(stores[0])).toHaveLength(20);
    await promisify(database.close).call(database);
  });
});
