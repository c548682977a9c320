import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { ticketKey } from "@casemem/core";
import { expectContent, expectFormat2Sample } from "@casemem/test-support/format-2";
import { optionalServer, postgresProgram, startLocalPostgres } from "@casemem/testkit/servers";
import { afterAll, expect, it } from "vitest";
import { newRole, open, QUERY, SCOPE, sql, texts, uniqueName } from "./support.js";

const server = await optionalServer(startLocalPostgres);
afterAll(() => server?.stop());

const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8");
const plain = (value) =>
  JSON.parse(JSON.stringify(value, (key, part) => (key === "vector" ? [...part] : part)));

async function versionTwo() {
  const name = uniqueName();
  await sql(server.url, `CREATE DATABASE ${name}`);
  const url = Object.assign(new URL(server.url), { pathname: name }).href;
  await sql(url, fixture("version-2.sql"));
  return url;
}

it.skipIf(!server)("reads, searches, changes and erases a store of version 1", async () => {
  await sql(server.url, fixture("version-1.sql"));
  const store = await open({ url: server.url });
  const scans = (await store.listTenants()).map((tenantId) =>
    store.scan({ tenantId, includeEmbeddings: true }),
  );
  expect(plain((await Promise.all(scans)).flatMap(({ memories }) => memories))).toEqual(
    JSON.parse(fixture("version-1.memories.json")),
  );

  await store.storeAll([
    { ...SCOPE, memoryId: "city", text: "Ann left Kyoto" },
    { ...SCOPE, text: "More tea" },
  ]);
  expect(texts(await store.query(QUERY))).toEqual(["More tea", "Ann left Kyoto", "Ann drinks green tea"]);
  for (const each of [store, await open({ url: server.url, search: "native", rowLevelSecurity: true })]) {
    expect(texts(await each.query({ ...QUERY, question: "drinking" }))).toEqual(["Ann drinks green tea"]);
  }
  expect(await store.erase({ ...SCOPE, caseId: "t1" })).toBe(1);
  expect(await store.eraseTenant("acme")).toBe(3);
  expect(await store.listTenants()).toEqual(["glo:bex"]);
});

it.skipIf(!server).each([{}, { search: "native", rowLevelSecurity: true }])(
  "reads and changes the sample of version 2, opened with %j",
  async (settings) => {
    const url = await versionTwo();
    await expectFormat2Sample({
      open: (options) => open({ ...options, ...settings, url }),
      ticket: "VJzx8WlUlcVVdnaB",
      editLog: async () =>
        (await sql(url, "SELECT edits FROM casemem.casemem_entities WHERE entity_id = 'ada'"))[0].edits,
    });
  },
);

it.skipIf(!server)("migrates every tenant's tickets as an owner whom row-level security binds", async () => {
  const url = await versionTwo();
  const owner = await newRole(url);
  const place = { entityId: "{zoë}*", domain: "支援", caseId: "it's" };
  await sql(
    url,
    "INSERT INTO casemem.casemem_tickets VALUES ('glo:bex', $1, $2, $3, 't', 1)",
    Object.values(place),
  );
  const objects = await sql(
    url,
    `SELECT 'TABLE casemem.' || tablename AS name FROM pg_tables WHERE schemaname = 'casemem' UNION ALL
     SELECT 'FUNCTION ' || oid::regproc FROM pg_proc WHERE pronamespace = 'casemem'::regnamespace`,
  );
  for (const { name } of [...objects, { name: "SCHEMA casemem" }])
    await sql(url, `ALTER ${name} OWNER TO ${owner.role}`);
  await open({ url: owner.url, rowLevelSecurity: true });

  const keys = (await sql(url, "SELECT key FROM casemem.casemem_tickets")).map(({ key }) => key);
  expect(keys).toHaveLength(3);
  expect(keys).toContain(ticketKey("glo:bex", place));
  expect(await sql(url, "TABLE casemem.casemem_store")).toEqual([{ name: "id", value: expect.any(String) }]);
});

it.skipIf(!server)(
  "migrates again when a backup of version 2 is restored over the migrated store",
  async () => {
    const url = await versionTwo();
    const input = execFileSync(postgresProgram("pg_dump"), ["--clean", "--if-exists", url]);
    const running = await open({ url });
    execFileSync(postgresProgram("psql"), ["-X", url], { input, stdio: "pipe" });
    await expect(running.eraseTenant("glo:bex")).rejects.toMatchObject({ code: "INCOMPATIBLE_STORE" });
    await open({ url });
    await expectContent(running);
  },
);
