import { join } from "node:path";
import { openLedger, recordErasures } from "@casemem/admin";
import type { MemoryStore } from "@casemem/core";
import { TENANT } from "../corpus.js";
import { cost, printTable } from "../report.js";
import { ask, fill, onEach, open, type Rig } from "../rigs.js";
import { questionAt, type Settings, tunedBackends } from "../settings.js";
import { interleave, timed } from "../timing.js";

const [BLOCK, BLOCKS, WARM_BLOCKS] = [20, 200, 50];
const TARGET = 1.1;

/** Blocks of questions are timed whole, so that the look at the ledger, once a second, counts too. */
async function measure(settings: Settings, { name, url, store, folder }: Rig): Promise<string[]> {
  await using audited = await open(url, { onAccess() {} });
  for (const each of name === "inmem" ? [store, audited] : [store])
    await fill(each, settings.corpus.memories("asker", 1000));
  const ledger = await openLedger({
    path: join(folder, "ledger"),
    key: "a key that only the benchmark uses",
  });
  const recording = recordErasures(store, { ledger });
  await recording.eraseEntity("nobody", TENANT);

  const means = { bare: 0, recording: 0, audited: 0 };
  const asking = (kind: keyof typeof means, asked: MemoryStore) => async (round: number) => {
    const ms = await timed(async () => {
      for (let i = round * BLOCK; i < (round + 1) * BLOCK; i++)
        await ask(asked, "asker", questionAt(settings, i));
    });
    if (round >= WARM_BLOCKS) means[kind] += ms / BLOCK / BLOCKS;
  };
  await interleave(
    {
      bare: asking("bare", store),
      recording: asking("recording", recording),
      audited: asking("audited", audited),
    },
    { rounds: WARM_BLOCKS + BLOCKS },
  );
  return [name, cost(means.recording, means.bare, TARGET), cost(means.audited, means.bare, TARGET)];
}

/** What a ledger and access events add to a question. */
export async function oversight(settings: Settings): Promise<void> {
  printTable(
    `A warm question over 1,000 memories: times a bare one, target ${TARGET}× (mean ms)`,
    ["Backend", "With a file ledger", "With access events"],
    await onEach(tunedBackends(settings), (rig) => measure(settings, rig)),
  );
}
