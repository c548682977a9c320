import { optionalServer, startPostgres } from "@casemem/testkit/servers";
import { afterAll, expect, test, vi } from "vitest";
import { postgresStore } from "../src/index.js";
import { PooledDatabase } from "../src/pooled-database.js";
import { sql } from "./support.js";

const postgres = await optionalServer(startPostgres);
afterAll(() => postgres?.stop());

const DIMENSIONS = 384;
const vectorOf = (text) => Array.from({ length: DIMENSIONS }, (_, i) => Math.sin(i * text.length) + 1);
const embedder = { id: "waves", embed: async (texts) => texts.map(vectorOf) };
const scope = { tenantId: "acme", entityId: "ann", domain: "chat" };

test.skipIf(!postgres)("an index reads rounded vectors, which score as whole ones do", async () => {
  const options = { url: postgres.url, principal: { tenantId: "acme" }, indexCache: { maxBytes: 0 } };
  await using plain = await postgresStore(options);
  await using store = await postgresStore({ ...options, embedder });
  // Each way by which a row gets its vector.
  await plain.store({ ...scope, text: "later" });
  await store.reembed({ tenantId: "acme" });
  await store.store({ ...scope, text: "on its own" });
  await store.storeAll(["one of two", "the other of two"].map((text) => ({ ...scope, text })));

  async function ask() {
    const reads = vi.spyOn(PooledDatabase.prototype, "read");
    const hits = await store.query({
      tenantId: "acme",
      entityIds: ["ann"],
      domain: "chat",
      question: "zebra",
    });
    const rows = await Promise.all(reads.mock.results.map(({ value }) => value));
    reads.mockRestore();
    return { hits, characters: JSON.stringify(rows).length };
  }
  const rounded = await ask();
  await sql(postgres.url, "UPDATE casemem.casemem_memories SET rounded = NULL");
  const whole = await ask();
  expect(rounded.hits).toHaveLength(4);
  expect(rounded.hits).toEqual(whole.hits);
  expect(rounded.characters).toBeLessThan(whole.characters / 2);
});

test.skipIf(!postgres)(
  "an earlier release's memory keeps a vector that it gets while it is being indexed",
  async () => {
    const options = { url: postgres.url, principal: { tenantId: "moved" }, onWarning() {} };
    const tenant = { tenantId: "moved", entityIds: ["ann"], domains: ["chat"] };
    const pointing = (id, vector) => ({ id, embed: async (texts) => texts.map(() => vector) });
    await using former = await postgresStore({
      ...options,
      embedder: pointing("east", [1, 0]),
      indexCache: { maxBytes: 1 },
    });
    await using latter = await postgresStore({ ...options, embedder: pointing("north", [0, 1]) });
    await former.store({ ...scope, tenantId: "moved", text: "compass" });
    const rows = "casemem.casemem_memories";
    await sql(postgres.url, `UPDATE ${rows} SET terms = NULL, signs = NULL, rounded = NULL`);

    const { transaction } = PooledDatabase.prototype;
    // The first transaction of the question is the one that adds the terms.
    const adding = vi.spyOn(PooledDatabase.prototype, "transaction").mockImplementationOnce(async function (
      ...call
    ) {
      await latter.reembed({ tenantId: "moved" });
      return transaction.apply(this, call);
    });
    await vi.waitUntil(async () => {
      await former.search({ ...tenant, question: "compass" });
      return (
        (await sql(postgres.url, `SELECT FROM ${rows} WHERE tenant_id = 'moved' AND terms IS NOT NULL`))
          .length > 0
      );
    });
    adding.mockRestore();
    await using fresh = await postgresStore({ ...options, embedder: pointing("north", [0, 1]) });
    expect((await fresh.search({ ...tenant, question: "zebra" })).memories).toHaveLength(1);
  },
);
