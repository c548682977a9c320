import { copyFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expectFormat2Sample } from "@casemem/test-support/format-2";
import { expectToMatchMemoryTable } from "@casemem/test-support/port";
import Database from "better-sqlite3";
import { expect, it, onTestFinished } from "vitest";
import { betterSqlite3Driver } from "../src/driver.js";
import { sqlitePort } from "../src/port.js";
import { migrationSql } from "../src/schema.js";
import { everything, filesIn, open, scope, temporaryPath } from "./support.js";

function versionOne() {
  const path = temporaryPath();
  copyFileSync(join(import.meta.dirname, "fixtures/v1.db"), path);
  return path;
}

function connect(path = ":memory:", options = {}) {
  const database = new Database(path, options);
  onTestFinished(() => void database.close());
  return database;
}

const portOn = (driver, version = 3) =>
  sqlitePort({ driver, location: "test", durable: false }, { timeoutMs: 1000, version });
const ids = (memories) => memories.map(({ memoryId }) => memoryId);

const migrationsFrom = (version) => migrationSql().slice(migrationSql().indexOf(`-- Migration ${version}`));

function versionTwo() {
  const path = temporaryPath();
  copyFileSync(join(import.meta.dirname, "fixtures/v2.db"), path);
  return path;
}

it.for(["opening", "the printed SQL"])(
  "reads and changes the sample of format 2, migrated by %s",
  async (way) => {
    const path = versionTwo();
    if (way !== "opening") connect(path).exec(migrationsFrom(3));
    await expectFormat2Sample({
      open: (options) => open({ ...options, path }),
      ticket: "IbJxVP4S2LmoJM7x",
      editLog: () => connect(path).prepare("SELECT log FROM casemem_edits").pluck().get(),
    });
  },
);

it("gives a migrated store an id of its own, and no ticket that names anyone", async () => {
  const databases = [];
  for (const path of [versionTwo(), versionTwo()]) {
    await open({ path });
    databases.push(connect(path));
  }
  const [first, second] = databases.map((each) =>
    each.prepare("SELECT value FROM casemem_store").pluck().get(),
  );
  expect(first).not.toBe(second);
  const tables = databases[0]
    .prepare("SELECT name FROM sqlite_schema WHERE name LIKE '%tickets'")
    .pluck()
    .all();
  expect(tables).toEqual(["casemem_tickets"]);
  expect(JSON.stringify(databases[0].prepare("SELECT * FROM casemem_tickets").all())).not.toMatch(
    /"ada"|support/,
  );
});

it("keeps facts, sources and the edit log as the reference table does", () =>
  expectToMatchMemoryTable(portOn(betterSqlite3Driver(connect().exec(migrationSql())))));

it("finds facts and sources by index", async () => {
  const statements = [];
  const database = connect(":memory:", { verbose: (sql) => statements.push(sql) }).exec(migrationSql());
  const store = await open({ database });
  await store.store({ ...scope, text: "one" });
  const port = portOn(betterSqlite3Driver(database));
  statements.length = 0;
  await port.readFacts(scope, ["city"]);
  await port.removeFact(scope, "city", 1);
  await port.remove(scope, { by: "id", memoryId: "city" }, 2);
  const searches = statements
    .filter((sql) => sql.includes("casemem_memories"))
    .flatMap((sql) => database.prepare(`EXPLAIN QUERY PLAN ${sql}`).all())
    .map(({ detail }) => detail)
    .filter((detail) => /^\w+ (m|casemem_memories)\b/.test(detail));
  expect(searches).toHaveLength(12);
  for (const search of searches) expect(search).toMatch(/\(entity_key=\? AND (fact|source|memory)_id=\?\)/);
});

it("reads format 1 untouched, and sees new versions of facts once it is migrated", async () => {
  const path = versionOne();
  const before = filesIn(dirname(path));
  const first = await open({ path, readOnly: true });
  expect(ids(await first.query({ ...everything, factId: "full" }))).toEqual(["full"]);
  expect((await first.diagnose()).schemaVersion).toBe(1);
  await first.close();
  expect(filesIn(dirname(path))).toEqual(before);

  const reader = await open({ path, readOnly: true });
  expect(ids(await reader.query({ ...everything, question: "kettle" }))).toEqual(["full"]);
  await (await open({ path })).store({ ...scope, memoryId: "new", factId: "full", text: "A sound kettle" });
  for (const question of ["dented", undefined])
    expect(ids(await reader.query({ ...everything, question }))).toEqual(["new"]);
});

it("reads again when the migration lands in the middle of a read", async () => {
  const path = versionOne();
  const writer = connect(path);
  let pending = `${migrationsFrom(2)}
    UPDATE casemem_memories SET fact_id = 'kettle'`;
  const verbose = (sql) => {
    if (!sql.includes("casemem_memories")) return;
    writer.exec(pending);
    pending = "";
  };
  const port = portOn(betterSqlite3Driver(connect(path, { verbose })), 1);
  expect(await port.page({ ...scope, afterSeq: 0, limit: 1 })).toMatchObject([{ factId: "kettle" }]);
});

it("says what to do when a backup of format 1 is restored under it", async () => {
  const path = temporaryPath();
  const store = await open({ path });
  await connect(versionOne()).backup(path);
  await expect(store.store({ ...scope, text: "late" })).rejects.toMatchObject({
    code: "INCOMPATIBLE_STORE",
    message: expect.stringContaining("open it again"),
  });
});
