import { readFileSync } from "node:fs";
import { expectFormat2Sample } from "@casemem/test-support/format-2";
import { optionalServer, startLocalPostgres } from "@casemem/testkit/servers";
import { afterAll, expect, it } from "vitest";
import { open, QUERY, SCOPE, sql, texts, uniqueName } from "./support.js";

const server = await optionalServer(startLocalPostgres);
afterAll(() => server?.stop());

const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8");
const plain = (value) =>
  JSON.parse(JSON.stringify(value, (key, part) => (key === "vector" ? [...part] : part)));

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
    const name = uniqueName();
    await sql(server.url, `CREATE DATABASE ${name}`);
    const url = Object.assign(new URL(server.url), { pathname: name }).href;
    await sql(url, fixture("version-2.sql"));
    await expectFormat2Sample({
      // Native search does not rank by meaning.
      open: (options) => open({ ...options, ...(!options.embedder && settings), url }),
      ticket: "VJzx8WlUlcVVdnaB",
      editLog: async () =>
        (await sql(url, "SELECT edits FROM casemem.casemem_entities WHERE entity_id = 'ada'"))[0].edits,
    });
  },
);
