import type { MemoryInput } from "@casemem/core";
import { TENANT } from "../corpus.js";
import type { BareWriter } from "../peers/peer.js";
import { cost, note, printTable, sizeName } from "../report.js";
import { fill, onEach, type Rig } from "../rigs.js";
import { databases, type Settings } from "../settings.js";
import { interleave, only } from "../timing.js";

const TARGET = 2;
const BATCH = 1_000;

async function measure({ name, store, peer }: Rig, size: number, { corpus }: Settings): Promise<string[]> {
  note(`writes: ${name}, ${sizeName(size)}`);
  const bare = peer.bare as BareWriter;
  const entityId = `scope${size}`;
  const bareFill = async (memories: MemoryInput[]): Promise<void> => {
    for (let from = 0; from < memories.length; from += 5_000)
      await bare.write(memories.slice(from, from + 5_000));
  };
  const writing = (count: number, write: (memories: MemoryInput[]) => unknown) => (round: number) => {
    const memories = corpus.memories(entityId, count, size + round * count);
    return only(() => write(memories));
  };
  const erasing =
    (load: (memories: MemoryInput[]) => Promise<void>, erase: (id: string) => unknown) => async () => {
      await load(corpus.memories("doomed", size));
      return only(() => erase("doomed"));
    };

  await fill(store, corpus.memories(entityId, size));
  await bareFill(corpus.memories(entityId, size));
  const pairs = [
    await interleave(
      { ours: writing(1, ([memory]) => store.store(memory as MemoryInput)), bare: writing(1, bare.write) },
      { rounds: 600, block: 20, warmUp: 400 },
    ),
    await interleave(
      { ours: writing(BATCH, (memories) => store.storeAll(memories)), bare: writing(BATCH, bare.write) },
      { rounds: 15, warmUp: 3 },
    ),
    await interleave(
      {
        ours: erasing(
          (memories) => fill(store, memories),
          (id) => store.eraseEntity(id, TENANT),
        ),
        bare: erasing(bareFill, bare.erase),
      },
      { rounds: size > 50_000 ? 5 : 15 },
    ),
  ];
  return pairs.map(({ ours, bare }) => cost(ours, bare, size >= 10_000 ? TARGET : Infinity));
}

export async function writes(settings: Settings): Promise<void> {
  const rows = await onEach(databases(settings), async (rig) => {
    const bySize: string[][] = [];
    for (const size of settings.sizes) bySize.push(await measure(rig, size, settings));
    return ["store", "storeAll of 1,000", "eraseEntity"].map((call, i) => [
      rig.name,
      call,
      ...bySize.map((cells) => cells[i] as string),
    ]);
  });
  printTable(
    `Writes: times the bare driver, target ${TARGET}× (ours / bare, ms)`,
    ["Backend", "Call", ...settings.sizes.map(sizeName)],
    rows.flat(),
  );
}
