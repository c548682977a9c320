import { runAs } from "@casemem/core";
import { openAt } from "./backends.js";
import { Caller, newTally, readTexts } from "./caller.js";
import { childSettings } from "./child.js";
import type { LoadSettings, ProcessReport } from "./load.js";
import { seeded } from "./random.js";

const { url, seed, index, processes, tenants, steps } = childSettings<LoadSettings>();
// No principal of its own: each caller's tenant must survive the interleaving.
const store = await openAt(url, { timeoutMs: 60_000 });
const tally = newTally();

const callers = Array.from({ length: tenants }, (_, t) => {
  const tenantId = `t${t}`;
  const random = seeded(seed, index, t);
  // Every tenant has the same entity ids, so that a missing tenant condition would show.
  const caller = new Caller(store, { tenantId, entityId: `p${index}` }, random, tally);
  const neighbour = { tenantId, entityId: `p${(index + 1) % processes}` };
  let newestGeneration = 0;

  /** Another process writes this entity. Its texts name their owner and how often it was erased before. */
  async function watchNeighbour(): Promise<void> {
    tally.calls++;
    const batches = (await readTexts(store, neighbour, true)).map((text) => text.split(/[ /]/));
    newestGeneration = Math.max(newestGeneration, ...batches.map(([, , , generation]) => Number(generation)));
    const expected = `${tenantId},${neighbour.entityId},${newestGeneration}`;
    if (batches.some((parts) => `${parts.slice(1, 4)}` !== expected)) tally.violations.push("unexpected");
  }

  return (count: number) =>
    runAs({ tenantId }, async () => {
      for (let i = 0; i < count; i++) await (random(5) === 0 ? watchNeighbour() : caller.step());
      await caller.verify(true);
    });
});

const heapMb: number[] = [];
for (let third = 0; third < 3; third++) {
  await Promise.all(callers.map((run) => run(steps / 3)));
  globalThis.gc?.();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  heapMb.push((heapUsed + arrayBuffers) / 2 ** 20);
}
await store.close();
process.send?.({ ...tally, heapMb } satisfies ProcessReport);
