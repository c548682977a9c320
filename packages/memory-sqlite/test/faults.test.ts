import { renameSync } from "node:fs";
import { inspect } from "node:util";
import Database from "better-sqlite3";
import { expect, it } from "vitest";
import { everything, open, scope, temporaryPath, textsIn } from "./support.js";

it("rolls back a whole batch, across entities, on a conflict", async () => {
  const store = await open({ path: temporaryPath() });
  await store.store({ ...scope, entityId: "bob", memoryId: "m", text: "first" });
  const clash = { ...scope, entityId: "bob", domain: "billing", memoryId: "m", text: "clash" };
  await expect(store.storeAll([{ ...scope, text: "lost with it" }, clash])).rejects.toMatchObject({
    code: "CONFLICT",
  });
  expect((await store.listEntities({ tenantId: "acme" })).entityIds).toEqual(["bob"]);
});

it("says that the disk is full, keeps earlier data, and works once there is room", async () => {
  const database = new Database(temporaryPath());
  const store = await open({ database });
  await store.store({ ...scope, text: "earlier" });
  database.pragma("max_page_count = 20");
  const inputs = ["small", "private ".repeat(50_000)].map((text) => ({ ...scope, text }));
  const error = await store.storeAll(inputs).catch((reason) => reason);
  expect(error).toMatchObject({ code: "UNAVAILABLE", message: expect.stringContaining("disk is full") });
  expect(inspect(error)).not.toContain("private ");
  expect(await textsIn(store)).toEqual(["earlier"]);
  database.pragma("max_page_count = 1000");
  await store.storeAll(inputs);
  database.close();
});

it("names a broken view of the application's, which SQLite checks in a migration", async () => {
  const database = new Database(":memory:");
  database.exec("CREATE TABLE old (a); CREATE VIEW recent AS SELECT a FROM old; DROP TABLE old");
  await expect(open({ database })).rejects.toThrow(/has the broken view recent\b/);
  database.exec("DROP VIEW recent");
  expect(await textsIn(await open({ database }))).toEqual([]);
});

it("waits for another writer without stopping the event loop, up to timeoutMs", async () => {
  const path = temporaryPath();
  const [patient, hasty] = [await open({ path }), await open({ path, timeoutMs: 50 })];
  const other = new Database(path).exec("BEGIN IMMEDIATE");
  const writing = patient.store({ ...scope, text: "waited" });
  await expect(hasty.store({ ...scope, text: "gave up" })).rejects.toMatchObject({
    code: "UNAVAILABLE",
    message: expect.stringContaining("locked"),
  });
  expect(await textsIn(hasty)).toEqual([]);
  other.exec("COMMIT").close();
  await writing;
  expect(await textsIn(hasty)).toEqual(["waited"]);
});

it("notices a backup restored into the open database", async () => {
  const [path, backup] = [temporaryPath(), temporaryPath()];
  const store = await open({ path });
  const copy = async (from, to) => {
    const source = new Database(from);
    await source.backup(to);
    source.close();
  };
  const search = async () =>
    (await store.query({ ...everything, question: "apple" })).map(({ text }) => text);
  await store.store({ ...scope, text: "plum" });
  await copy(path, backup);
  await store.store({ ...scope, text: "apple" });
  expect(await search()).toEqual(["apple"]);
  await copy(backup, path);
  await (await open({ path })).store({ ...scope, text: "pear" });
  expect(await search()).toEqual([]);
});

it("reports no erasure from a file that was moved away while open", async () => {
  const path = temporaryPath();
  const store = await open({ path });
  renameSync(path, `${path}.old`);
  await expect(store.eraseEntity("ada", "acme")).rejects.toMatchObject({ code: "UNAVAILABLE" });
});

it("addresses rows exactly at the largest keys", async () => {
  const database = new Database(":memory:");
  const store = await open({ database });
  database.exec("INSERT INTO casemem_entities VALUES ('acme', 'ada', 2147483647, 1, 1, 4294967292)");
  const ids = await store.storeAll(["one", "two", "three"].map((text) => ({ ...scope, text })));
  await store.eraseById(ids[0], "ada", "acme");
  expect(await textsIn(store)).toEqual(["three", "two"]);
  expect((await store.scan({ tenantId: "acme" })).memories).toHaveLength(2);
  database.close();
});

it("reads and erases through indexes, with no table scan and no sort", async () => {
  const statements = new Set<string>();
  const database = new Database(":memory:");
  const store = await open({ database });
  const prepare = database.prepare.bind(database);
  database.prepare = (sql) => {
    statements.add(sql);
    return prepare(sql);
  };
  const inputs = Array.from({ length: 1200 }, (_, i) => ({
    ...scope,
    text: "parcel",
    memoryId: `${i}`,
    caseId: "c",
  }));
  await store.storeAll(inputs);
  await store.store({ ...inputs[0], text: "replaced" });
  for (const filter of [
    { question: "parcel" },
    { attributes: { none: 1 } },
    { caseId: "c", since: new Date(0) },
  ]) {
    await store.query({ ...everything, ...filter });
  }
  for (const filter of [{}, { domain: "support" }, { memoryId: "7" }])
    await store.scan({ tenantId: "acme", ...filter });
  await store.eraseById("7", "ada", "acme");
  await store.erase({ ...scope, caseId: "other" });
  await store.erase(scope);
  await store.eraseTenant("acme");
  // A large erasure counts the file's memories, to choose how to take their terms out.
  statements.delete("SELECT count(*) FROM casemem_memories");
  const plans = [...statements].flatMap((sql) =>
    prepare(`EXPLAIN QUERY PLAN ${sql}`)
      .all(...Array(sql.split("?").length - 1).fill(1))
      .map(({ detail }) => `${detail} in ${sql}`),
  );
  expect(plans.filter((plan) => plan.startsWith("SEARCH")).length).toBeGreaterThan(20);
  expect(plans.filter((plan) => /^(SCAN (m|e|casemem\w+) |USE TEMP B-TREE)/.test(plan))).toEqual([]);
  database.close();
});
