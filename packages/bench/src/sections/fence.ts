import { agentMemory } from "@casemem/agents";
import { type CaseMemoryStore, decorateStore } from "@casemem/core";
import { TENANT } from "../corpus.js";
import { cost, note, printTable } from "../report.js";
import { fill, onEach } from "../rigs.js";
import { questionAt, type Settings, tunedBackends } from "../settings.js";
import { interleave } from "../timing.js";

const TARGET = 1.5;
const HISTORY = 1_000;

export async function fence(settings: Settings): Promise<void> {
  const rows = await onEach(tunedBackends(settings), async ({ name, store }) => {
    note(`fence: ${name}`);
    const capabilities = new Set([...store.capabilities].filter((capability) => capability !== "fence"));

    async function turnsOf(on: CaseMemoryStore, userId: string, threadOf: (round: number) => string) {
      await fill(store, settings.corpus.memories(userId, HISTORY));
      const memory = agentMemory(on);
      return async (round: number): Promise<void> => {
        const [scope, user] = [
          { tenantId: TENANT, userId, threadId: threadOf(round) },
          questionAt(settings, round),
        ];
        await memory.recall(scope, user);
        await memory.save(scope, { user, assistant: "Noted." });
      };
    }

    const cells: string[] = [];
    for (const [i, threadOf] of [(round: number) => `thread${round}`, () => "thread"].entries()) {
      const { fenced, open } = await interleave(
        {
          fenced: await turnsOf(store, `fenced${i}`, threadOf),
          open: await turnsOf(decorateStore(store, { capabilities }), `open${i}`, threadOf),
        },
        { rounds: 400, block: 10, warmUp: 100 },
      );
      cells.push(cost(fenced, open, TARGET));
    }
    return [name, ...cells];
  });
  printTable(
    `A turn's recall and save: times the same without the fence, target ${TARGET}× (with / without, ms)`,
    ["Backend", "First turn of a thread", "Later turns"],
    rows,
  );
}
