import type { CaseMemoryStore } from "@casemem/core";
import { cost, note, printTable } from "../report.js";
import { ask, onEach, open } from "../rigs.js";
import { questionAt, type Settings, tunedBackends } from "../settings.js";
import { interleave, type Task } from "../timing.js";

const MEMORIES_EACH = 200;
const FEW = 50;
const MANY = 5_000;
const TARGET = 1.5;

export async function smallScopes(settings: Settings): Promise<void> {
  // Large enough for every scope, so that "warm" is warm. The default holds fewer.
  const roomy = { indexCache: { maxBytes: 2 * 1024 ** 3, idleMs: 3_600_000 } };
  const populate = async (
    url: string,
    entities: number,
  ): Promise<{ warm: Task; cold: Task; close(): Promise<unknown> }> => {
    const warm = await open(url, roomy);
    const cold = await open(url, { indexCache: { maxBytes: 0 } });
    for (let i = 0; i < entities; i++) {
      // Both databases hold the same 50 texts of scopes, so only their number differs.
      const memories = settings.corpus.memories(`e${i}`, MEMORIES_EACH, (i % FEW) * MEMORIES_EACH);
      for (const store of warm.capabilities.has("durable") ? [warm] : [warm, cold])
        await store.storeAll(memories);
      await ask(warm, `e${i}`, "build");
    }
    const visit =
      (store: CaseMemoryStore): Task =>
      (round) =>
        ask(store, `e${(round * 7_919) % entities}`, questionAt(settings, round));
    return { warm: visit(warm), cold: visit(cold), close: () => Promise.all([warm.close(), cold.close()]) };
  };

  const rows = await onEach(tunedBackends(settings), async ({ name, url }) => {
    note(`small scopes: ${name}`);
    const [row] = await onEach([name], async (other) => {
      const few = await populate(other.url, FEW);
      const many = await populate(url, MANY);
      const warm = await interleave(
        { few: few.warm, many: many.warm },
        { rounds: 3_000, block: 100, warmUp: 1_000 },
      );
      const cold = await interleave(
        { few: few.cold, many: many.cold },
        { rounds: 400, block: 50, warmUp: 50 },
      );
      await Promise.all([few.close(), many.close()]);
      return [name, cost(warm.many, warm.few, TARGET), cost(cold.many, cold.few, TARGET)];
    });
    return row as string[];
  });
  printTable(
    `Small scopes: 5,000 entities against 50, target ${TARGET}× (many / few, ms)`,
    ["Backend", "Warm", "Cold"],
    rows,
  );
}
