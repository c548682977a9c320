import { sqliteStore } from "@casemem/memory-sqlite";
import Database from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";

const ALL = { tenantId: "t", entityIds: "all", domains: "all" };

async function counted() {
  const statements = [];
  const database = new Database(":memory:", { verbose: (sql) => statements.push(sql) });
  onTestFinished(() => database.close());
  return { statements, store: await sqliteStore({ database, principal: { tenantId: "t" } }) };
}

test("work over a whole tenant takes statements by the page, and misses no row at a page's end", async () => {
  const { store, statements } = await counted();
  // One call looks at 20,001 rows, so these lie on both sides of where it stops.
  const rare = [0, 19_999, 20_000, 20_001, 20_002, 24_999];
  for (let from = 0; from < 25_000; from += 5_000) {
    await store.storeAll(
      Array.from({ length: 5_000 }, (_, i) => ({
        tenantId: "t",
        entityId: `e${String(Math.floor((from + i) / 20)).padStart(4, "0")}`,
        domain: "d",
        text: `${from + i}`,
        ...(rare.includes(from + i) && { caseId: "rare", importance: 0 }),
      })),
    );
  }
  const cost = async (work) => {
    statements.length = 0;
    return [await work(), statements.length];
  };
  const scanned = async () =>
    (await store.scan({ tenantId: "t", caseId: "rare" })).memories.map(({ text }) => Number(text));
  expect(await cost(scanned)).toEqual([rare, 4]);
  expect(await cost(() => store.purge({ tenantId: "t", expired: true }))).toEqual([0, 5]);
  expect(await cost(() => store.count(ALL))).toEqual([25_000, 13]);
  expect(await store.purge({ tenantId: "t", importanceBelow: 0.5 })).toBe(rare.length);
});
