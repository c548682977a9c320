import type { MemoryStore, StoragePort } from "@casemem/core";
import { optionalServer, startLocalPostgres } from "@casemem/testkit/servers";
import { DataSource } from "typeorm";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { postgresStore } from "../src/index.js";
import { ADMIN, portOn, QUERY, SCOPE } from "./support.js";

const server = await optionalServer(() =>
  startLocalPostgres({ settings: { autovacuum: "off", fsync: "off" } }),
);
afterAll(() => server?.stop());

const ROWS = 20_000;
const LATE = { after: { entityId: "ann", seq: 19_000 }, limit: 5, includeEmbeddings: false };

// The planner has no statistics for ids, so only the shape of each query keeps it on the right index.
describe.skipIf(!server).each(["never analysed", "analysed"])("work in a large entity, %s", (state) => {
  let dataSource: DataSource;
  let store: MemoryStore;
  let native: MemoryStore;
  let port: StoragePort;

  beforeAll(async () => {
    dataSource = await new DataSource({ type: "postgres", url: server.url, poolSize: 1 }).initialize();
    const options = { dataSource, schema: state.replace(" ", "_"), principal: ADMIN };
    [store, native] = [await postgresStore(options), await postgresStore({ ...options, search: "native" })];
    port = portOn(dataSource, options.schema);
    // The functions' plans are made now, for tables that are nearly empty.
    for (const text of ["first", "second"]) await store.store({ ...SCOPE, text });
    await store.query({ ...QUERY, question: "first" });
    for (let start = 0; start < ROWS; start += 10_000) {
      const numbers = Array.from({ length: 10_000 }, (_, i) => start + i);
      await store.storeAll(
        numbers.map((n) => ({
          ...SCOPE,
          memoryId: `m${n}`,
          caseId: `c${Math.floor(n / 10)}`,
          text: `note w${n}`,
          ...(n % 2 === 1 && n > 100 && { factId: `f${n}`, sourceId: `m${n - 1}` }),
        })),
      );
    }
    const others = Array.from({ length: 5000 }, (_, i) => ({ ...SCOPE, entityId: `e${i}`, text: "other" }));
    await store.storeAll(others);
    if (state === "analysed") await dataSource.query("ANALYZE");
    for (const each of [store, native]) await each.query({ ...QUERY, question: "w1" });
    await dataSource.query(`SELECT gin_clean_pending_list('${options.schema}.casemem_memories_by_terms')`);
    return async () => {
      await Promise.all([store.close(), native.close()]);
      await dataSource.destroy();
    };
  });

  /** Pages of the tables and indexes that the one connection has touched so far. */
  async function pagesTouched() {
    await dataSource.query("SELECT pg_stat_force_next_flush()");
    const [{ pages }] = await dataSource.query(
      "SELECT sum(pg_stat_get_blocks_fetched(oid)) AS pages FROM pg_class WHERE relname LIKE 'casemem%'",
    );
    return Number(pages);
  }

  it.for<[string, () => Promise<unknown>]>([
    ["a warm question", () => store.query({ ...QUERY, question: "w7 w19000" })],
    ["a native question", () => native.query({ ...QUERY, question: "w19000", limit: 1 })],
    ["the newest", () => store.query({ ...QUERY, limit: 5 })],
    [
      "the newest of an old case",
      () => store.query({ ...QUERY, caseId: "c3", since: new Date(0), limit: 5 }),
    ],
    ["a page", () => store.scan({ tenantId: "acme", limit: 5 })],
    ["the newest of two entities", () => store.query({ ...QUERY, entityIds: ["ann", "e1"], limit: 5 })],
    [
      "a case of two entities",
      () => store.query({ ...QUERY, entityIds: ["ann", "e1"], caseId: "c3", limit: 5 }),
    ],
    [
      "the changes of two entities",
      () =>
        Promise.all(
          ["ann", "e1"].map((entityId) =>
            port.readChanges({ ...SCOPE, entityId }, { fromSeq: 9000, limit: 5, includeEmbeddings: false }),
          ),
        ),
    ],
    ["a late page", () => port.walk({ ...LATE, tenantId: "acme" })],
    [
      "a late page of some entities",
      () => port.walk({ ...LATE, tenantId: "acme", entityIds: ["ann", "e1"] }),
    ],
    ["a tenant's scan by id", () => store.scan({ tenantId: "acme", memoryId: "m19000" })],
    ["some versions", () => port.listVersions("acme", { entityIds: ["e1", "e4000"], limit: 5000 })],
    ["a page of versions", () => port.listVersions("acme", { after: "e3", limit: 5 })],
    ["a scan by id", () => store.scan({ ...SCOPE, memoryId: "m19000" })],
    ["a new memory", () => store.store({ ...SCOPE, text: "new" })],
    ["a replacement", () => store.store({ ...SCOPE, memoryId: "m19001", text: "changed" })],
    ["erasing by id", () => store.eraseById("m19002", "ann", "acme")],
    ["reading facts", () => port.readFacts(SCOPE, ["f18001", "m18002"])],
    ["erasing a fact", () => store.eraseFact({ ...SCOPE, factId: "f17001" })],
    ["erasing a case", () => store.erase({ ...SCOPE, caseId: "c1800" })],
    ["erasing another entity", () => store.eraseEntity("bob", "acme")],
  ])("does not grow with it for %s", async ([name, call]) => {
    const before = await pagesTouched();
    await call();
    const pages = (await pagesTouched()) - before;
    expect(pages).toBeGreaterThan(0);
    // The smallest index alone has more than 100 pages. A native question takes four statements.
    expect(pages).toBeLessThan(name === "a native question" ? 150 : 70);
  });
});
