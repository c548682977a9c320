import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { eraseEntities, openLedger } from "@casemem/admin";
import { TENANT } from "../corpus.js";
import { cost, figure, note, printTable, sizeName, verdict } from "../report.js";
import { fill, onEach } from "../rigs.js";
import { type Settings, tunedBackends } from "../settings.js";
import { interleave, only } from "../timing.js";

const PEOPLE = Array.from({ length: 5_000 }, (_, i) => ({ tenantId: TENANT, entityId: `person${i}` }));

export async function batchErasure(settings: Settings): Promise<void> {
  const rows = await onEach(tunedBackends(settings), async ({ name, store, folder }) => {
    note(`batch erasure: ${name}`);
    const erasing = (erase: (round: number) => Promise<number>) => async (round: number) => {
      await fill(
        store,
        PEOPLE.flatMap(({ entityId }, i) => settings.corpus.memories(entityId, 20, i * 20)),
      );
      return only(async () => {
        const erased = await erase(round);
        if (erased !== PEOPLE.length * 20) throw new Error(`The batch erased ${erased} memories.`);
      });
    };
    const { batch, loop } = await interleave(
      {
        batch: erasing(async (round) => {
          const ledger = await openLedger({
            path: join(folder, `ledger${round}`),
            key: "a key that only the benchmark uses",
          });
          return (await eraseEntities(store, PEOPLE, { ledger })).erased;
        }),
        loop: erasing(async () => {
          let erased = 0;
          for (const { entityId, tenantId } of PEOPLE) erased += await store.eraseEntity(entityId, tenantId);
          return erased;
        }),
      },
      { rounds: 3 },
    );
    return [name, cost(batch, loop, 3)];
  });
  printTable(
    "Erasing 5,000 entities of 20 memories with a ledger: times a bare loop, target 3× (batch / loop, ms)",
    ["Backend", "Result"],
    rows,
  );
}

const JOBS = ["export", "import", "copy"];
const TRANSFER_SIZES = [100_000, 1_000_000];

export async function transfer({ corpus }: Settings): Promise<void> {
  const bySize: { seconds: number; megabytes: number; count: number }[][] = [];
  for (const size of TRANSFER_SIZES) {
    note(`transfer: ${sizeName(size)}`);
    await onEach(["sqlite"], async ({ url, store, folder }) => {
      for (let from = 0; from < size; from += 200)
        await store.storeAll(corpus.memories(`e${from}`, 200, from));
      const script = join(import.meta.dirname, "../transfer-job.js");
      const results = JOBS.map((job) =>
        JSON.parse(execFileSync(process.execPath, [script, job, url, folder], { encoding: "utf8" })),
      );
      if (results.some(({ count }) => count !== size))
        throw new Error(`A job lost memories: ${JSON.stringify(results)}`);
      bySize.push(results);
    });
  }
  const rows = JOBS.map((job, i) => [
    job,
    ...bySize
      .flatMap((results) => results.slice(i, i + 1))
      .map(
        ({ seconds, megabytes }) =>
          `${figure(seconds)} s, ${verdict(`${figure(megabytes)} MB`, megabytes < 400)}`,
      ),
  ]);
  printTable(
    "Moving memories on SQLite: time and peak resident memory, target 400 MB",
    ["Job", ...TRANSFER_SIZES.map(sizeName)],
    rows,
  );
}
