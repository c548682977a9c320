import type { MemoryStore } from "@casemem/core";
import { optionalServer, startPostgres } from "@casemem/testkit/servers";
import pg from "pg";
import { afterAll, beforeAll, describe, expect, it, vi } from "vitest";
import { postgresStore } from "../src/index.js";
import { ADMIN, open, QUERY, SCOPE, texts, uniqueName } from "./support.js";

const server = await optionalServer(startPostgres);
afterAll(() => server?.stop());

/** What `call` gives, and the number of rows in the answer to each statement that it sends. */
async function watch(call) {
  const query = vi.spyOn(pg.Client.prototype, "query");
  try {
    const result = await call();
    return { result, answers: query.mock.settledResults.map(({ value }) => value.rows?.length) };
  } finally {
    query.mockRestore();
  }
}

describe.skipIf(!server)("a tenant of 5,000 entities", () => {
  const EVERYTHING = { tenantId: "acme", entityIds: "all", domains: "all" } as const;
  const HUNDRED = { ...QUERY, entityIds: Array.from({ length: 100 }, (_, i) => `e${i}`), limit: 100 };
  let store: MemoryStore;

  beforeAll(async () => {
    store = await postgresStore({ url: server.url, schema: uniqueName(), principal: ADMIN });
    for (const drink of ["tea", "milk", "juice", "water", "cocoa"]) {
      await store.storeAll(
        Array.from({ length: 5000 }, (_, i) => ({
          ...SCOPE,
          entityId: `e${i}`,
          caseId: i === 999 ? "rare" : drink,
          text: `${drink} ${i}`,
          attributes: { drink },
        })),
      );
    }
    return () => store.close();
  }, 60_000);

  it.for([
    ["a cold question, which is counted first", 2, 100, () => store.query({ ...HUNDRED, question: "tea" })],
    ["a warm question", 1, 100, () => store.query({ ...HUNDRED, question: "tea" })],
    [
      "a first filtered question",
      1,
      1,
      () => store.query({ ...HUNDRED, question: "tea 7", attributes: { drink: "milk" }, limit: 1 }),
    ],
    ["the newest of 100 entities", 1, 100, () => store.query(HUNDRED)],
    ["a purge with nothing due", 5, 0, () => store.purge({ tenantId: "acme", expired: true })],
    [
      "a scan of a rare case",
      2,
      5,
      async () => (await store.scan({ tenantId: "acme", caseId: "rare" })).memories,
    ],
    ["a count", 13, 25_000, () => store.count(EVERYTHING)],
  ])("takes few statements for %s", async ([, statements, found, call]) => {
    const { result, answers } = await watch(call);
    expect(result.length ?? result).toBe(found);
    expect(answers).toHaveLength(statements);
  });

  it("fetches the hits of a tenant-wide search together", async () => {
    const search = () => store.search({ ...EVERYTHING, question: "tea", limit: 200 });
    await search();
    const { result, answers } = await watch(search);
    expect(new Set(result.memories.map(({ entityId }) => entityId)).size).toBe(200);
    // Once a second, two more list the versions.
    expect(answers.at(-1)).toBe(201);
    expect(answers.length).toBeLessThanOrEqual(4);
  });

  it("keeps apart the tenants of calls that are made together", async () => {
    await store.store({ ...SCOPE, tenantId: "globex", entityId: "e1", text: "tea at globex" });
    for (const question of [undefined, "tea", "tea"]) {
      const ask = (tenantId) => store.query({ ...QUERY, tenantId, entityIds: ["e1"], question });
      const [acme, globex] = await Promise.all([ask("acme"), ask("globex")]);
      expect(texts(acme)).toContain("tea 1");
      expect(texts(globex)).toEqual(["tea at globex"]);
    }
  });
});

describe.skipIf(!server)("memories of 1 MB", () => {
  it("leave the server about 2 MB at a time", async () => {
    const store = await open({ url: server.url, schema: uniqueName() });
    const entityIds = Array.from({ length: 20 }, (_, i) => `e${i}`);
    await store.storeAll(entityIds.map((entityId) => ({ ...SCOPE, entityId, text: "x".repeat(1e6) })));

    const newest = await watch(() => store.query({ ...QUERY, entityIds, limit: 20 }));
    expect([newest.result.length, Math.max(...newest.answers.filter(Boolean))]).toEqual([20, 2]);
    expect((await watch(() => store.scan({ tenantId: "acme" }))).answers).toEqual([2, 2, 2, 2, 2]);
    const counted = await watch(() => store.count({ tenantId: "acme", entityIds, domains: "all" }));
    expect(counted).toEqual({ result: 20, answers: [20] });
  });
});
