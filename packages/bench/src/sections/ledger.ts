import { execFileSync } from "node:child_process";
import { join } from "node:path";
import {
  copyLedger,
  eraseEntities,
  eraseWithReceipt,
  type Ledger,
  openLedger,
  replayLedger,
} from "@casemem/admin";
import type { MemoryStore } from "@casemem/core";
import { TENANT } from "../corpus.js";
import { cost, figure, note, printTable, sizeName } from "../report.js";
import { fill, onEach, open, withDatabase } from "../rigs.js";
import { type Settings, tunedBackends } from "../settings.js";
import { interleave, only, timed } from "../timing.js";

const key = "a key that only the benchmark uses";
const PURGES = 500;
const PER_ENTITY = 10;
const DAY_MS = 86_400_000;

/** Every hundredth entity of the store is among the erased, so that verify has survivors to find. */
async function writeLedger(
  empty: MemoryStore,
  ledger: Ledger,
  lines: number,
): Promise<{ erasures: number; survivors: number }> {
  const purges = Math.min(PURGES, lines >> 2);
  for (let night = 0; night < purges; night++) {
    const createdBefore = new Date((night - purges) * DAY_MS);
    await eraseWithReceipt(empty, { kind: "purge", tenantId: TENANT, createdBefore }, { ledger });
  }
  const survivors = Math.ceil(lines / PER_ENTITY / 100);
  const people = Array.from({ length: (lines >> 1) - purges }, (_, i) => ({
    tenantId: TENANT,
    entityId: i < survivors ? `e${i * 100}` : `gone${i}`,
  }));
  await eraseEntities(empty, people, { ledger });
  return { erasures: lines >> 1, survivors };
}

async function verifyRows({ corpus, backends }: Settings, size: number): Promise<string[][]> {
  note(`ledger: ${sizeName(size)}`);
  return withDatabase("sqlite", async (url, folder) => {
    await using store = await open(url);
    for (let from = 0; from < size; from += 5_000) {
      const entities = Array.from(
        { length: Math.min(5_000, size - from) / PER_ENTITY },
        (_, i) => from / PER_ENTITY + i,
      );
      await store.storeAll(entities.flatMap((i) => corpus.memories(`e${i}`, PER_ENTITY, i * PER_ENTITY)));
    }
    const file = await openLedger({ path: join(folder, "ledger"), key });
    await using upToDate = await open("inmem:");
    const expected = await writeLedger(upToDate, file, size);

    async function measure(name: string, settings: Parameters<typeof openLedger>[0]): Promise<string[]> {
      const job = [join(import.meta.dirname, "../ledger-job.js"), url, JSON.stringify(settings)];
      const result = JSON.parse(
        execFileSync(process.execPath, ["--max-old-space-size=256", ...job], { encoding: "utf8" }),
      );
      if (result.erasures !== expected.erasures || result.survivors !== expected.survivors)
        throw new Error(`Verify found ${JSON.stringify(result)}, and not ${JSON.stringify(expected)}.`);
      const erasure = { kind: "eraseEntity", tenantId: TENANT, entityId: "nobody" } as const;
      const append = await timed(async () =>
        eraseWithReceipt(upToDate, erasure, { ledger: await openLedger(settings) }),
      );
      expected.erasures++;
      const { seconds, cpuMicros, megabytes } = result;
      return [sizeName(size), name, ...[seconds, cpuMicros / (2 * size), megabytes, append].map(figure)];
    }

    // First, since the copy closes the file.
    const ofFile = await measure("file", { path: file.path, key });
    const rows = !backends.includes("postgres")
      ? []
      : await withDatabase("postgres", async (address) => {
          await copyLedger(file, { url: address, key });
          return [await measure("postgres", { url: address, key })];
        });
    return [ofFile, ...rows];
  });
}

async function replayCost({ corpus }: Settings, store: MemoryStore, folder: string): Promise<string[]> {
  const past = { storedAt: new Date(0), expiresAt: new Date(1) };
  const expired = Array.from({ length: 250 }, (_, i) => corpus.memories(`e${i}`, 20, i * 20))
    .flat()
    .map((memory, i) => ({ ...memory, ...past, memoryId: `m${i}` }));
  const ledger = await openLedger({ path: join(folder, "ledger"), key });
  const removing = (remove: () => Promise<{ erased: number }>) => async () => {
    await fill(store, expired);
    return only(async () => {
      const { erased } = await remove();
      if (erased !== expired.length) throw new Error(`${erased} memories were removed.`);
    });
  };
  const { bare, purge, replay } = await interleave(
    {
      bare: removing(async () => ({ erased: await store.purge({ tenantId: TENANT, expired: true }) })),
      purge: removing(() =>
        eraseWithReceipt(store, { kind: "purge", tenantId: TENANT, expired: true }, { ledger }),
      ),
      replay: removing(async () => (await replayLedger(store, ledger)).receipt),
    },
    { rounds: 5 },
  );
  return [cost(replay, purge, 2), cost(replay, bare)];
}

export async function ledger(settings: Settings): Promise<void> {
  const rows: string[][] = [];
  for (const size of settings.sizes) rows.push(...(await verifyRows(settings, Math.ceil(size / 100) * 100)));
  printTable(
    `Verify in a 256 MB heap, over as many memories on SQLite as ledger lines, with up to ${PURGES} purges`,
    ["Size", "Ledger", "Verify, s", "CPU µs a memory or line", "Peak resident MB", "Open and erase one, ms"],
    rows,
  );
  printTable(
    "Replaying a purge of 5,000 expired memories: times the purge, target 2× (replay / purge, ms)",
    ["Backend", "Purge with a ledger", "Purge without"],
    await onEach(tunedBackends(settings), async ({ name, store, folder }) => [
      name,
      ...(await replayCost(settings, store, folder)),
    ]),
  );
}
