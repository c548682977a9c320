import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { optionalServer, startLocalPostgres } from "@casemem/testkit/servers";
import pg from "pg";
import { DataSource } from "typeorm";
import { afterAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { postgresStore } from "../src/index.js";
import { newRole, open, QUERY, SCOPE, sql, texts, uniqueName } from "./support.js";

const server = await optionalServer(startLocalPostgres);
const url = server?.url;
afterAll(() => server?.stop());

async function borrowed(options) {
  const dataSource = await new DataSource({ type: "postgres", url, ...options }).initialize();
  onTestFinished(() => dataSource.destroy());
  return dataSource;
}

describe.skipIf(!server)("settings that are not the default", () => {
  it.for([
    "extra_float_digits=0",
    "quote_all_identifiers=on",
    "standard_conforming_strings=off",
    "search_path=Odd-Name",
    "bytea_output=escape",
    "TimeZone=Asia/Tokyo",
    "default_transaction_isolation=serializable",
  ])("change no answer: %s", async (setting) => {
    const [schema, app] = ["Odd-Name", await newRole(url)];
    await sql(url, `CREATE SCHEMA "${schema}" AUTHORIZATION ${app.role}`);
    onTestFinished(() => sql(url, `DROP SCHEMA "${schema}" CASCADE`));
    const [name, value] = setting.split("=");
    await sql(url, `ALTER ROLE ${app.role} SET ${name} = '${value}'`);
    const options = { url: app.url, schema, rowLevelSecurity: true };
    const [store, native] = [await open(options), await open({ ...options, search: "native" })];
    const input = {
      ...SCOPE,
      memoryId: "m",
      text: "tea \\ 'n' \"cake\"",
      importance: 0.1 + 0.2,
      createdAt: new Date("0001-01-01T00:00:00Z"),
    };
    const embedding = { id: "e", vector: [0.5, -1] };
    await store.store({ ...input, embedding, storedAt: new Date(1) });
    await store.store(input);
    const stored = { ...input, storedAt: new Date(1) };
    expect(await store.query(QUERY)).toMatchObject([stored]);
    for (const each of [store, native])
      expect(await each.query({ ...QUERY, question: "tea" })).toMatchObject([stored]);
    expect((await store.scan({ ...SCOPE, includeEmbeddings: true })).memories).toMatchObject([{ embedding }]);
    expect((await store.diagnose()).findings).toEqual([]);
    expect(await store.purge({ ...SCOPE, importanceBelow: input.importance })).toBe(0);
    expect(await store.eraseEntity("ann", "acme")).toBe(1);
    expect((await store.scrub()).status).toBe("done");
  });

  it("keeps ids in byte order in a database that sorts by language", async () => {
    await sql(url, "CREATE DATABASE turkish LOCALE_PROVIDER icu ICU_LOCALE 'tr' TEMPLATE template0");
    const store = await open({ url: Object.assign(new URL(url), { pathname: "turkish" }).href });
    const entityIds = ["B", "I", "a", "i", "é", "ı"];
    await store.storeAll(entityIds.map((entityId) => ({ ...SCOPE, entityId, text: entityId })));
    expect(texts((await store.scan({ tenantId: "acme" })).memories)).toEqual(entityIds);
    expect(await store.eraseTenant("acme")).toBe(6);
  });

  it("ignores the application's type parsers", async () => {
    const types = { getTypeParser: (oid) => (oid === 20 ? BigInt : pg.types.getTypeParser(oid)) };
    const store = await open({ dataSource: await borrowed({ extra: { types } }), schema: uniqueName() });
    await store.store({ ...SCOPE, text: "tea", createdAt: new Date(5) });
    expect(await store.query({ ...QUERY, question: "tea" })).toMatchObject([{ createdAt: new Date(5) }]);
  });

  it("refuses a DataSource whose results it would misread", async () => {
    const dataSource = await borrowed({ extra: { binary: true } });
    await expect(postgresStore({ dataSource, schema: uniqueName() })).rejects.toMatchObject({
      code: "BAD_CONFIG",
      message: expect.stringContaining("pg-native"),
    });
  });

  it.runIf(existsSync("/usr/share/i18n/locales/de_DE") || process.env.CI === "true")(
    "keeps its connection after an error in another language",
    async ({ skip }) => {
      const locales = mkdtempSync(join(tmpdir(), "casemem-locales-"));
      onTestFinished(() => rmSync(locales, { recursive: true }));
      chmodSync(locales, 0o755);
      execFileSync("localedef", ["-i", "de_DE", "-f", "UTF-8", join(locales, "de_DE.UTF-8")]);
      vi.stubEnv("LOCPATH", locales);
      const german = await startLocalPostgres({ settings: { lc_messages: "de_DE.UTF-8" } }).finally(
        vi.unstubAllEnvs,
      );
      onTestFinished(() => german.stop());
      const { severity } = await sql(german.url, "SELECT 1 / 0").catch((error) => error);
      skip(severity === "ERROR" && process.env.CI !== "true", "This Postgres has no translations.");
      expect(severity).toBe("FEHLER");

      const dataSource = await borrowed({ url: german.url, poolSize: 1 });
      const store = await open({ dataSource });
      await store.store({ ...SCOPE, text: "tea" });
      await dataSource.query("ALTER TABLE casemem.casemem_memories ADD CHECK (text = 'tea')");
      const before = await dataSource.query("SELECT pg_backend_pid()");
      await expect(store.store({ ...SCOPE, text: "coffee" })).rejects.toThrow("23514");
      expect(await dataSource.query("SELECT pg_backend_pid()")).toEqual(before);
    },
  );

  it("migrates past a DataSource that caches every query", async () => {
    const [own, schema] = [uniqueName(), uniqueName()];
    await sql(url, `CREATE SCHEMA ${own}`);
    const cache = { alwaysEnabled: true, duration: 60_000 };
    const dataSource = await borrowed({ schema: own, synchronize: true, cache });
    await Promise.all([1, 2, 3].map(() => open({ dataSource, schema })));
    expect(await sql(url, `SELECT query FROM ${own}."query-result-cache"`)).toEqual([]);
  });

  it.for([
    ["sslmode=verify-full", "does not support SSL"],
    ["sslrootcert=/nowhere/root.crt", "root.crt"],
  ])("calls %s a fault of the configuration where it cannot work", async ([parameter, cause]) => {
    await expect(postgresStore({ url: `${url}?${parameter}` })).rejects.toMatchObject({
      code: "BAD_CONFIG",
      message: expect.stringContaining(cause),
    });
  });
});
