import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expectToMatchMemoryTable } from "@casemem/test-support/port";
import { optionalServer, postgresProgram, startLocalPostgres } from "@casemem/testkit/servers";
import { DataSource } from "typeorm";
import { afterAll, describe, expect, it, onTestFinished } from "vitest";
import { columnsOf } from "../src/columns.js";
import { CURRENT } from "../src/format.js";
import backend, { postgresStore } from "../src/index.js";
import { newRole, open, portOn, QUERY, SCOPE, sql, texts, uniqueName } from "./support.js";

const server = await optionalServer(startLocalPostgres);
afterAll(() => server?.stop());

/** A database with the frozen sample, which has row-level security, and a role granted what 0.1.0 asked for. */
async function versionOne() {
  const name = uniqueName();
  await sql(server.url, `CREATE DATABASE ${name}`);
  const url = Object.assign(new URL(server.url), { pathname: name }).href;
  await sql(url, readFileSync(new URL("fixtures/version-1.sql", import.meta.url), "utf8"));
  const app = await newRole(url);
  await sql(
    url,
    `SET search_path = casemem;
     GRANT USAGE ON SCHEMA casemem TO ${app.role};
     GRANT SELECT ON casemem_migrations TO ${app.role};
     GRANT SELECT, INSERT, UPDATE, DELETE ON casemem_entities, casemem_memories TO ${app.role};
     REVOKE EXECUTE ON ALL FUNCTIONS IN SCHEMA casemem FROM PUBLIC;
     GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA casemem TO ${app.role}`,
  );
  return { url, app };
}

async function connected() {
  const dataSource = await new DataSource({ type: "postgres", url: server.url }).initialize();
  onTestFinished(() => dataSource.destroy());
  return dataSource;
}

const history = (url) => sql(url, "SELECT * FROM casemem.casemem_migrations ORDER BY id");

describe.skipIf(!server)("a store of version 1", () => {
  it("is read untouched, and shows new versions of facts once it is migrated", async () => {
    const { url, app } = await versionOne();
    const before = await history(url);
    const options = { url: app.url, readOnly: true, rowLevelSecurity: true };
    const readers = [await open(options), await open({ ...options, search: "native" })];
    const ask = (reader, question?) => reader.query({ ...QUERY, question, factId: "city" });
    for (const reader of readers) {
      expect(await ask(reader)).toMatchObject([{ memoryId: "city" }]);
      expect(await ask(reader, "Kyoto")).toMatchObject([{ memoryId: "city" }]);
      expect(await reader.diagnose()).toEqual({ schemaVersion: 1, findings: [] });
    }
    expect(await history(url)).toEqual(before);

    await (await open({ url })).store({ ...SCOPE, factId: "city", text: "Ann moved to Porto" });
    for (const reader of readers) {
      for (const question of ["Kyoto", undefined])
        expect(texts(await ask(reader, question))).toEqual(["Ann moved to Porto"]);
    }
  });

  it("tells a writer that may not migrate it what to do", async () => {
    const { app } = await versionOne();
    await expect(postgresStore({ url: app.url, migrate: false })).rejects.toMatchObject({
      code: "INCOMPATIBLE_STORE",
      message: expect.stringMatching(/lacks the migration facts_and_holds.*"casemem migrate"/),
    });
    await expect(postgresStore({ url: app.url })).rejects.toMatchObject({
      code: "BAD_CONFIG",
      message: expect.stringContaining('"casemem migrate" as a role'),
    });
  });

  it.for(["opening", "the printed script, run twice"])(
    "keeps its grants and its row-level security when migrated by %s",
    async (way) => {
      const { url, app } = await versionOne();
      if (way === "opening") await open({ url });
      else {
        const input = (await backend.migrationSql(url, {})).repeat(2);
        execFileSync(postgresProgram("psql"), ["-X", "-v", "ON_ERROR_STOP=1", url], { input, stdio: "pipe" });
      }
      expect((await history(url)).slice(3)).toMatchObject([
        { timestamp: "2", older_can_use: false },
        { timestamp: "3", older_can_use: false },
        { timestamp: "9000000000003", older_can_use: true },
      ]);
      const store = await open({ url: app.url, migrate: false });
      expect(await store.diagnose()).toEqual({ schemaVersion: 3, findings: [] });
      await store.store({ ...SCOPE, sourceId: "city", text: "Ann knows the temples" });
      expect(texts(await store.query({ ...QUERY, question: "temples" }))).toEqual(["Ann knows the temples"]);

      for (const [table, rest] of Object.entries({
        holds: "'id', '', NULL, 'matter 7', 1",
        tickets: "'t', 1",
      })) {
        const insert = (tenant) =>
          sql(
            app.url,
            `SET casemem.tenant_id = 'acme';
             INSERT INTO casemem.casemem_${table} VALUES ('${tenant}', 'nobody', ${rest})`,
          );
        await insert("acme");
        await expect(insert("globex")).rejects.toThrow("row-level security");
      }
      const mayFetch =
        "SELECT has_function_privilege('public', 'casemem.casemem_fetch_3'::regproc, 'EXECUTE') AS may";
      expect(await sql(url, mayFetch)).toEqual([{ may: false }]);
    },
  );

  it("stays its owner's to scrub when a superuser migrates it", async () => {
    const { url, app } = await versionOne();
    for (const table of ["entities", "memories"])
      await sql(url, `ALTER TABLE casemem.casemem_${table} OWNER TO ${app.role}`);
    await open({ url });
    expect((await (await open({ url: app.url })).scrub()).status).toBe("done");
  });
});

describe.skipIf(!server)("format 3", () => {
  it("keeps facts, sources and the edit log as the reference table does", async () => {
    const [dataSource, schema] = [await connected(), uniqueName()];
    await open({ dataSource, schema });
    await expectToMatchMemoryTable(portOn(dataSource, schema));
  });

  it("has the columns that diagnose looks for, and no others", async () => {
    const schema = uniqueName();
    await open({ url: server.url, schema });
    const expected = CURRENT.tables.flatMap((table) =>
      Object.entries(columnsOf(table, CURRENT)).map((column) => [table, ...column].join()),
    );
    const actual = await sql(
      server.url,
      `SELECT table_name, column_name, udt_name::regtype::text FROM information_schema.columns
       WHERE table_schema = $1 AND table_name NOT IN ('casemem_migrations', 'casemem_store')`,
      [schema],
    );
    expect(expected.sort()).toEqual(actual.map((row) => Object.values(row).join()).sort());
  });

  it("is diagnosed in its tables of holds and tickets too", async () => {
    const { url, app } = await versionOne();
    await open({ url });
    await sql(
      url,
      `SET search_path = casemem;
       ALTER TABLE casemem_holds DISABLE ROW LEVEL SECURITY, ALTER reference SET STATISTICS 10;
       DROP POLICY casemem_tenant ON casemem_tickets;
       REVOKE DELETE ON casemem_tickets FROM ${app.role}`,
    );
    expect((await (await open({ url: app.url })).diagnose()).findings.map(({ problem }) => problem)).toEqual([
      expect.stringContaining("security is disabled"),
      expect.stringContaining("but not all"),
      expect.stringContaining("casemem_holds.reference"),
      expect.stringContaining("could hide memories"),
    ]);
  });
});
