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
