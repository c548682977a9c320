import { sqliteStore } from "@casemem/memory-sqlite";
import { expect, test } from "vitest";
import { ADMIN, note, sealedFiles, sql, temporaryFile } from "./support.js";

const TENANT = { tenantId: "acme", entityIds: "all", domains: "all" };
const TIME = new Date("2024-05-01T00:00:00Z");

/** Mostly small entities, and a few that are longer than a page. */
const CROWD = Array.from({ length: 150 }, (_, i) =>
  Array.from({ length: i % 60 === 7 ? 230 : 1 + (i % 4) }, (_, n) =>
    note(`p${i}`, `note ${n}`, {
      ...{ memoryId: `m${n}`, domain: `d${n % 2}`, caseId: `c${n % 3}`, importance: (n % 5) / 5 },
      ...{ createdAt: new Date(+TIME + i + n), storedAt: TIME },
    }),
  ),
).flat();

async function scanned(store, request) {
  const memories = [];
  let cursor: string | undefined;
  do {
    const page = await store.scan({ tenantId: "acme", limit: 100, ...request, cursor });
    memories.push(...page.memories);
    ({ cursor } = page);
  } while (cursor);
  return memories;
}

test("a tenant is scanned, counted, listed and purged as a plain one, and not entity by entity", async () => {
  let reads = 0;
  const counting = (call) => {
    reads++;
    return call();
  };
  const sealed = await sealedFiles().open({ around: { walk: counting, page: counting } });
  await using plain = await sqliteStore({ path: temporaryFile("plain.db"), principal: ADMIN });
  for (const store of [sealed, plain]) await store.storeAll(CROWD);
  reads = 0;
  expect(await sealed.count(TENANT)).toBe(CROWD.length);
  expect(reads).toBeLessThan(15);

  for (const call of [
    ...[{}, { domain: "d1" }, { domain: "d0", caseId: "c2" }, { entityId: "p7" }].map(
      (request) => (store) => scanned(store, request),
    ),
    (store) => store.count({ ...TENANT, entityIds: ["p7", "p99", "nobody", "p3"], domains: ["d1"] }),
    async (store) => (await store.search({ ...TENANT, domains: ["d1"], limit: 30 })).memories,
    (store) => store.purge({ tenantId: "acme", importanceBelow: 0.3 }),
    (store) => scanned(store, {}),
    async (store) => (await store.listEntities({ tenantId: "acme" })).entityIds,
  ])
    expect(await call(sealed), `${call}`).toEqual(await call(plain));
});

test("a question about too many memories is refused unread, with a remedy that fits", async () => {
  const around = { countRows: async (call) => (await call()) * 200_000 };
  const store = await sealedFiles().open({ around });
  await store.storeAll([note("ada", "green tea"), note("bo", "black tea", { domain: "mail" })]);
  await expect(store.search({ ...TENANT, question: "tea" })).rejects.toMatchObject({
    code: "UNSUPPORTED",
    message: expect.stringMatching(/300,000.*no database can search sealed text/),
  });
  expect((await store.search({ ...TENANT, domains: ["mail"], question: "tea" })).memories).toHaveLength(1);
  expect((await store.search(TENANT)).memories).toHaveLength(2);
});

test("no terms are stored, and a vector that was moved to another memory is an error", async () => {
  const { open, path } = sealedFiles();
  const store = await open();
  await store.storeAll([1, 2].map((n) => note("ada", "tea", { embedding: { id: "model", vector: [n, 1] } })));
  expect(sql(path, "SELECT terms FROM casemem_memories")).toEqual([{ terms: null }, { terms: null }]);
  sql(path, "UPDATE casemem_memories SET embedding = (SELECT max(embedding) FROM casemem_memories)");
  await expect(store.scan({ tenantId: "acme", includeEmbeddings: true })).rejects.toMatchObject({
    code: "INCOMPATIBLE_STORE",
  });
});
