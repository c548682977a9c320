import { execFileSync } from "node:child_process";
import { inspect } from "node:util";
import {
  optionalServer,
  postgresProgram,
  startLocalPostgres,
  startPgBouncer,
} from "@casemem/testkit/servers";
import { DataSource, EntitySchema } from "typeorm";
import { afterAll, describe, expect, it, onTestFinished } from "vitest";
import backend, { postgresStore } from "../src/index.js";
import { newRole, open, QUERY, SCOPE, sql, texts, uniqueName } from "./support.js";

const server = await optionalServer(startLocalPostgres);
const url = server?.url;
const pooler = server && (await optionalServer(() => startPgBouncer(url)));
afterAll(async () => {
  await pooler?.stop();
  await server?.stop();
});

const hasSchema = async (schema) =>
  (await sql(url, "SELECT FROM pg_namespace WHERE nspname = $1", [schema])).length > 0;

describe.skipIf(!server)("migrations", () => {
  it.for(["direct", "behind PgBouncer"])("runs once when five replicas race, %s", async (route, { skip }) => {
    const address = route === "direct" ? url : pooler?.url;
    if (!address) skip();
    const schema = uniqueName();
    const stores = await Promise.all(Array.from({ length: 5 }, () => open({ url: address, schema })));
    await Promise.all(stores.map((store, i) => store.store({ ...SCOPE, text: `replica ${i}` })));
    expect(await stores[0].query(QUERY)).toHaveLength(5);
    expect(await sql(url, `SELECT name FROM ${schema}.casemem_migrations ORDER BY id`)).toEqual([
      { name: "memories_0000000000001" },
      { name: "facts_and_holds_0000000000002" },
      { name: "store_record_0000000000003" },
    ]);
  });

  it.skipIf(!pooler)("leaks no lock and applies nothing when it fails behind PgBouncer", async () => {
    const schema = uniqueName();
    await sql(url, `CREATE SCHEMA ${schema}; CREATE TABLE ${schema}.casemem_memories (id int)`);
    await expect(postgresStore({ url: pooler.url, schema })).rejects.toMatchObject({
      code: "BAD_CONFIG",
      message: expect.stringContaining("already exists"),
    });
    expect(await sql(url, "SELECT FROM pg_locks WHERE locktype = 'advisory'")).toEqual([]);
    expect(await sql(url, "SELECT tablename FROM pg_tables WHERE schemaname = $1", [schema])).toHaveLength(1);
    await sql(url, `DROP TABLE ${schema}.casemem_memories`);
    expect(await (await open({ url: pooler.url, schema })).query(QUERY)).toEqual([]);
  });

  it.for([{ migrate: false }, { create: false }, { readOnly: true }])(
    "creates nothing with %o",
    async (options) => {
      const schema = uniqueName();
      await expect(postgresStore({ url, schema, ...options })).rejects.toMatchObject({
        code: "BAD_CONFIG",
        message: expect.stringContaining("casemem migrate"),
      });
      expect(await hasSchema(schema)).toBe(false);
    },
  );

  it("prints a script after which a role with no DDL rights can work", async () => {
    const schema = uniqueName();
    const parameters = `?schema=${schema}&migrate=false&search=native&rowLevelSecurity=true`;
    const script = await backend.migrationSql(url + parameters, {});
    expect(await hasSchema(schema)).toBe(false);
    execFileSync(postgresProgram("psql"), ["-X", "-v", "ON_ERROR_STOP=1", url], { input: script });
    const app = await newRole(url);
    await sql(
      url,
      `GRANT USAGE ON SCHEMA ${schema} TO ${app.role};
       GRANT SELECT ON ${schema}.casemem_migrations TO ${app.role};
       GRANT SELECT, INSERT, UPDATE, DELETE ON ${schema}.casemem_entities, ${schema}.casemem_memories,
         ${schema}.casemem_holds, ${schema}.casemem_tickets, ${schema}.casemem_store TO ${app.role}`,
    );
    const store = await open({ url: app.url + parameters });
    await store.store({ ...SCOPE, text: "likes tea" });
    expect(texts(await store.query({ ...QUERY, question: "tea" }))).toEqual(["likes tea"]);
    expect(await store.eraseEntity("ann", "acme")).toBe(1);
  });

  it("migrates a schema that the role owns in a database that it does not", async () => {
    const [schema, app] = [uniqueName(), await newRole(url)];
    await expect(postgresStore({ url: app.url, schema })).rejects.toMatchObject({
      code: "BAD_CONFIG",
      message: expect.stringContaining("permission denied"),
    });
    await sql(url, `CREATE SCHEMA ${schema} AUTHORIZATION ${app.role}`);
    expect(await (await open({ url: app.url, schema })).diagnose()).toEqual({
      schemaVersion: 3,
      findings: [],
    });
  });

  it("refuses a newer schema, and one that lacks an optional migration", async () => {
    const schema = uniqueName();
    await open({ url, schema });
    await expect(
      postgresStore({ url, schema, migrate: false, rowLevelSecurity: true }),
    ).rejects.toMatchObject({
      code: "INCOMPATIBLE_STORE",
      message: expect.stringContaining("row_level_security"),
    });
    await sql(
      url,
      `INSERT INTO ${schema}.casemem_migrations ("timestamp", name) VALUES (99, 'future_0000000000099')`,
    );
    await expect(postgresStore({ url, schema })).rejects.toMatchObject({
      code: "INCOMPATIBLE_STORE",
      message: expect.stringContaining("version 99"),
    });
  });

  it("uses a newer schema until one of its migrations says that older releases cannot", async () => {
    const schema = uniqueName();
    await open({ url, schema });
    const record = (values) =>
      sql(
        url,
        `INSERT INTO ${schema}.casemem_migrations ("timestamp", name, older_can_use) VALUES ${values}`,
      );
    await record("(99, 'mild', true), (9000000000098, 'mild_option', true)");
    await (await open({ url, schema })).store({ ...SCOPE, text: "kept" });
    expect(texts(await (await open({ url, schema, readOnly: true })).query(QUERY))).toEqual(["kept"]);
    await record("(9000000000099, 'breaking_option', false)");
    await expect(postgresStore({ url, schema, readOnly: true })).rejects.toMatchObject({
      code: "INCOMPATIBLE_STORE",
      message: expect.stringContaining("migration breaking_option of"),
    });
  });

  it("names a missing database, a wrong encoding and a stopped server, without the password", async () => {
    const at = (database) => Object.assign(new URL(url), { password: "hunter2", pathname: database }).href;
    await sql(url, "CREATE DATABASE latin ENCODING 'LATIN1' TEMPLATE template0");
    const stopped = await startLocalPostgres();
    await stopped.stop();
    for (const [address, code, cause] of [
      [at("absent"), "BAD_CONFIG", "does not exist"],
      [at("latin"), "BAD_CONFIG", "LATIN1"],
      [Object.assign(new URL(stopped.url), { password: "hunter2" }).href, "UNAVAILABLE", "ECONNREFUSED"],
    ]) {
      const error = await postgresStore({ url: address }).catch((caught) => caught);
      expect(error).toMatchObject({ code, message: expect.stringContaining(cause) });
      expect(inspect(error, { depth: 9 })).not.toContain("hunter2");
    }
  });
});

describe.skipIf(!server)("the application's DataSource", () => {
  it("is left as it was found, and its logger sees no memory", async () => {
    const [own, schema] = [uniqueName(), uniqueName()];
    await sql(url, `CREATE SCHEMA ${own}`);
    const logged = [];
    const log = (...parts) => logged.push(JSON.stringify(parts.slice(0, 2)));
    const order = new EntitySchema({
      name: "order",
      columns: {
        id: { type: "int", primary: true },
        next: { type: "int", generatedType: "STORED", asExpression: "id + 1" },
      },
    });
    const dataSource = await new DataSource({
      type: "postgres",
      url,
      schema: own,
      poolSize: 1,
      entities: [order],
      migrations: [
        class Orders1700000000000 {
          async up() {}
          async down() {}
        },
      ],
      logger: {
        logQuery: log,
        logQueryError: log,
        logQuerySlow: log,
        logSchemaBuild: log,
        logMigration: log,
        log,
      },
    }).initialize();
    onTestFinished(() => dataSource.destroy());
    const state = async () => ({
      settings: await dataSource.query(
        "SELECT name, setting FROM pg_settings WHERE name NOT LIKE 'plpgsql.%'",
      ),
      locks: await dataSource.query("SELECT objid FROM pg_locks WHERE locktype = 'advisory'"),
      tables: await dataSource.query("SELECT tablename FROM pg_tables WHERE schemaname IN ($1, 'public')", [
        own,
      ]),
      migrations: dataSource.migrations.map(({ constructor: { name } }) => name),
      options: { ...dataSource.options },
    });
    const before = await state();

    const store = await open({ dataSource, schema, rowLevelSecurity: true });
    await store.store({ ...SCOPE, memoryId: "m", text: "secret canary" });
    await expect(store.store({ ...SCOPE, domain: "mail", memoryId: "m", text: "x" })).rejects.toMatchObject({
      code: "CONFLICT",
    });
    expect(texts(await store.query({ ...QUERY, question: "canary" }))).toEqual(["secret canary"]);
    expect((await store.scrub()).status).toBe("done");
    await store.close();

    expect(await state()).toEqual(before);
    expect(await dataSource.query("SELECT current_setting('casemem.tenant_id', true) AS tenant")).toEqual([
      { tenant: "" },
    ]);
    expect(logged.join()).toContain("current_setting");
    expect(logged.join()).not.toContain("canary");
    expect((await dataSource.runMigrations()).map(({ name }) => name)).toEqual(["Orders1700000000000"]);
  });

  it("may default to serializable transactions", async () => {
    const extra = { options: "-c default_transaction_isolation=serializable" };
    const dataSource = await new DataSource({ type: "postgres", url, extra }).initialize();
    onTestFinished(() => dataSource.destroy());
    const schema = uniqueName();
    const stores = await Promise.all([1, 2, 3, 4].map(() => open({ dataSource, schema })));
    for (let i = 0; i < 10; i++)
      await Promise.all(stores.map((store) => store.store({ ...SCOPE, text: "tea" })));
    expect(await stores[0].query({ ...QUERY, question: "tea", limit: 100 })).toHaveLength(40);
  });

  it("must be initialised", async () => {
    await expect(
      postgresStore({ dataSource: new DataSource({ type: "postgres", url }) }),
    ).rejects.toMatchObject({
      code: "BAD_CONFIG",
      message: expect.stringContaining("initialize()"),
    });
  });
});
