import { startLocalPostgres } from "@casemem/testkit/servers";
import { afterAll, expect, it, vi } from "vitest";
import { open, SCOPE, sql, texts } from "./support.js";

// CI sets this, with a Postgres that has pgvector first on PATH.
const isRequired = process.env.CASEMEM_TEST_PGVECTOR === "true";
const server = isRequired ? await startLocalPostgres({ settings: { fsync: "off" } }) : undefined;
afterAll(() => server?.stop());

/** Texts that end in the same number are close, whatever their words. */
function vectorOf(text) {
  let state = Number(/\d+$/.exec(text)[0]) + 1;
  return Array.from({ length: 64 }, () => {
    state = (Math.imul(state, 1_103_515_245) + 12_345) | 0;
    return Math.sin(state);
  });
}

const embedder = { id: "e", minSimilarity: 0.9, embed: async (all) => all.map(vectorOf), batchSize: 1_000 };

it.runIf(isRequired)("finds memories by meaning alone, through an index that it builds", async () => {
  const { url } = server;
  const warnings = [];
  const store = await open({
    url,
    embedder,
    indexCache: { maxBytes: 1 },
    onWarning: (message) => warnings.push(message),
  });
  const notes = (tenantId, count) =>
    Array.from({ length: count }, (_, i) => ({
      ...SCOPE,
      tenantId,
      entityId: `e${i % 10}`,
      text: `${tenantId}x${i}`,
    }));
  await store.storeAll([...notes("acme", 5_100), ...notes("globex", 500)]);
  const ask = async (question, more = {}) =>
    texts(
      (await store.search({ tenantId: "acme", entityIds: "all", domains: "all", question, ...more }))
        .memories,
    );

  expect(await ask("acmex5")).toEqual(["acmex5"]);
  const built = "SELECT FROM pg_attribute WHERE attrelid = to_regclass($1) AND attstattarget = 0";
  const index = "casemem.casemem_memories_signs_64";
  await vi.waitUntil(async () => (await sql(url, built, [index])).length > 0, {
    timeout: 50_000,
    interval: 200,
  });
  expect(await ask("likewise7")).toEqual(["acmex7"]);

  // The server finishes a build whose store has closed, and then nobody has turned its statistics off.
  await sql(url, `ALTER INDEX ${index} ALTER 1 SET STATISTICS -1`);
  const next = await open({ url, embedder, indexCache: { maxBytes: 1 } });
  await next.search({ tenantId: "acme", entityIds: "all", domains: "all", question: "acmex5" });
  await vi.waitUntil(async () => (await sql(url, built, [index])).length > 0, { timeout: 10_000 });
  await next.close();

  expect(await ask("likewise17", { entityIds: ["e7"] })).toEqual(["acmex17"]);
  expect(await ask("likewise17", { entityIds: ["e8"] })).toEqual([]);

  await store.eraseEntity("e7", "acme");
  expect((await store.scrub()).status).toBe("done");
  expect([await ask("likewise7"), await ask("likewise8"), warnings]).toEqual([[], ["acmex8"], []]);
  await store.close();
  const scans = "SELECT FROM pg_stat_user_indexes WHERE indexrelid = $1::regclass AND idx_scan > 0";
  await vi.waitUntil(async () => (await sql(url, scans, [index])).length > 0, { timeout: 10_000 });
});
