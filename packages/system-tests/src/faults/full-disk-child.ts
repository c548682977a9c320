import { rmSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { CaseMemoryStore, MemoryError } from "@casemem/core";
import { startLocalPostgres, startLocalRedis, type TestServer } from "@casemem/testkit/servers";
import { ADMIN, using, withStore } from "./backends.js";
import { storeBatch } from "./caller.js";
import { Expectation } from "./expectation.js";
import type { DiskBackend, FullDiskReport } from "./full-disk.js";
import { until } from "./outages.js";

const [backend, disk] = process.argv.slice(2) as [DiskBackend, string];
const ROOM_BYTES = 100_000;
const entity = { tenantId: "acme", entityId: "ann" };
const expectation = new Expectation();
const report: FullDiskReport = { acknowledged: 0, code: "", message: "", violations: [] };
let batches = 0;

async function start(): Promise<TestServer> {
  if (backend === "postgres") return startLocalPostgres({ parentDir: disk });
  if (backend === "redis") return startLocalRedis({ parentDir: disk, settings: { appendonly: "yes" } });
  return { url: `${backend}:${join(disk, "store")}`, stop: async () => {} };
}

/** Resolves to the error, if there is one. */
async function write(store: CaseMemoryStore): Promise<MemoryError | undefined> {
  const batch = `${batches++}`;
  expectation.note({ kind: "storing", batch });
  try {
    await storeBatch(store, entity, batch);
  } catch (error) {
    return error as MemoryError;
  }
  expectation.note({ kind: "stored", batch });
  report.acknowledged++;
  return undefined;
}

async function verify(store: CaseMemoryStore): Promise<void> {
  const texts: string[] = [];
  let cursor: string | undefined;
  do {
    const page = await store.scan({ ...entity, limit: 1000, cursor });
    texts.push(...page.memories.map(({ text }) => text));
    cursor = page.cursor;
  } while (cursor);
  report.violations.push(...expectation.check(texts));
}

await using(start(), async ({ url }) => {
  await withStore(url, { principal: ADMIN }, async (store) => {
    await write(store);
    const ballast = join(disk, "ballast");
    const { bavail, bsize } = statfsSync(disk);
    writeFileSync(ballast, Buffer.alloc(bavail * bsize - ROOM_BYTES));
    let error: MemoryError | undefined;
    while (!error && batches < 10_000) error = await write(store);
    Object.assign(report, { code: error?.code, message: error?.message });
    await verify(store);
    rmSync(ballast);
    await until("writes to work again", async () => (await write(store)) === undefined);
  });
  await withStore(url, { principal: ADMIN }, verify);
});
process.stdout.write(JSON.stringify(report));
