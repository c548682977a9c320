import { setTimeout as sleep } from "node:timers/promises";
import { figure, note, printTable, verdict } from "../report.js";
import { ask, fill, onEach, open } from "../rigs.js";
import { questionAt, type Settings } from "../settings.js";
import { longestStall } from "../timing.js";

const SIZE = 100_000;
const BOUND = 32 * 1024 ** 2;
const SCOPES = 2_000;

export async function heldBytes(): Promise<number> {
  if (!globalThis.gc) throw new Error("Measuring memory needs node --expose-gc.");
  // Buffers are given back some time after the collection that finds them dead.
  for (let i = 0; i < 3; i++) {
    await sleep(50);
    globalThis.gc();
  }
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

export async function memory(settings: Settings): Promise<void> {
  note("memory");
  await onEach(["sqlite"], async ({ url, store }) => {
    await fill(store, settings.corpus.memories("large", SIZE));
    for (let i = 0; i < SCOPES; i++) await store.storeAll(settings.corpus.memories(`e${i}`, 200, i * 200));
    for (let i = 0; i < 20; i++) await ask(store, `e${i}`, questionAt(settings, i));

    const empty = await heldBytes();
    const stall = await longestStall(() => ask(store, "large", questionAt(settings, 0)));
    const built = await heldBytes();
    const perMemory = (built - empty) / SIZE;

    await using bounded = await open(url, { indexCache: { maxBytes: BOUND } });
    let growth = 0;
    for (let i = 1; i <= SCOPES; i++) {
      await ask(bounded, `e${i - 1}`, questionAt(settings, i));
      if (i % 500 === 0) growth = Math.max(growth, (await heldBytes()) - built);
    }
    printTable(
      "The index in memory",
      ["Measure", "Target", "Result"],
      [
        [
          "Heap and buffers per memory, at 100k",
          "600 bytes",
          verdict(`${figure(perMemory)} bytes`, perMemory <= 600),
        ],
        [
          "Longest stall of the event loop while building it",
          "50 ms",
          verdict(`${figure(stall)} ms`, stall <= 50),
        ],
        [
          "Growth over 2,000 scopes of 200, with `maxBytes` at 32 MiB",
          "32 MiB",
          verdict(`${figure(growth / 1024 ** 2)} MiB`, growth <= BOUND),
        ],
      ],
    );
  });
}
