import type { CaseMemoryStore, MemoryInput } from "@casemem/core";
import { withBaseline } from "../baseline.js";
import { TENANT } from "../corpus.js";
import type { BareWriter } from "../peers/peer.js";
import { cost, figure, note, printTable, sizeName } from "../report.js";
import { onEach, type Rig } from "../rigs.js";
import { databases, type Settings } from "../settings.js";
import { interleave, only, type Task } from "../timing.js";

const TARGET = 2;
const BATCH = 1_000;
const SMALL_ENTITY = 200;

function writerOn(store: CaseMemoryStore): BareWriter {
  return {
    write: (memories) =>
      memories.length === 1 ? store.store(memories[0] as MemoryInput) : store.storeAll(memories),
    erase: (entityId) => store.eraseEntity(entityId, TENANT),
  };
}

/** A cell for each call. `writers` are ours, the bare driver, and perhaps the baseline. */
async function measure(writers: BareWriter[], size: number, { corpus }: Settings): Promise<string[]> {
  const entityId = `scope${size}`;
  async function load({ write }: BareWriter, memories: MemoryInput[]): Promise<void> {
    for (let from = 0; from < memories.length; from += 5_000) await write(memories.slice(from, from + 5_000));
  }
  const writing = (count: number) => (writer: BareWriter) => (round: number) => {
    const memories = corpus.memories(entityId, count, size + round * count);
    return only(() => writer.write(memories));
  };
  const erasing = (count: number) => (writer: BareWriter) => async () => {
    await load(writer, corpus.memories("doomed", count));
    return only(() => writer.erase("doomed"));
  };
  async function compare(
    taskOf: (writer: BareWriter) => Task,
    turns: Parameters<typeof interleave>[1],
    target = Infinity,
  ): Promise<string> {
    const times = await interleave(Object.fromEntries(writers.map(taskOf).entries()), turns);
    const [ours, bare, baseline] = Object.values(times) as [number, number, number?];
    const against = baseline === undefined ? "" : `; ${figure(ours / baseline)}× the baseline`;
    return cost(ours, bare, size >= 10_000 ? target : Infinity) + against;
  }

  for (const writer of writers) await load(writer, corpus.memories(entityId, size));
  return [
    await compare(writing(1), { rounds: 600, block: 20, warmUp: 400 }, TARGET),
    await compare(writing(BATCH), { rounds: 15, warmUp: 3 }, TARGET),
    await compare(erasing(SMALL_ENTITY), { rounds: 15 }),
    await compare(erasing(size), { rounds: 5 }),
  ];
}

async function rowsOf(
  { name, store, peer }: Rig,
  settings: Settings,
  baseline?: CaseMemoryStore,
): Promise<string[][]> {
  const writers = [writerOn(store), peer.bare as BareWriter, ...(baseline ? [writerOn(baseline)] : [])];
  const bySize: string[][] = [];
  for (const size of settings.sizes) {
    note(`writes: ${name}, ${sizeName(size)}`);
    bySize.push(await measure(writers, size, settings));
  }
  const calls = ["store", "storeAll of 1,000", `eraseEntity of ${SMALL_ENTITY}`, "eraseEntity of that size"];
  return calls.map((call, i) => [name, call, ...bySize.map((cells) => cells[i] as string)]);
}

export async function writes(settings: Settings): Promise<void> {
  const { baseline: checkout } = settings;
  const rows = await onEach(databases(settings), (rig) =>
    checkout
      ? withBaseline(checkout, rig.name, (baseline) => rowsOf(rig, settings, baseline))
      : rowsOf(rig, settings),
  );
  printTable(
    `Writes: times the bare driver with the engine's text index, target ${TARGET}× (ours / bare, ms)`,
    ["Backend", "Call", ...settings.sizes.map(sizeName)],
    rows.flat(),
  );
}
