import type { CaseMemoryStore, Embedder, MemoryInput } from "@casemem/core";
import { DOMAIN, TENANT } from "../corpus.js";
import { seededRandom } from "../dataset.js";
import { TOP } from "../peers/peer.js";
import { sqliteVecPeer } from "../peers/sqlite-vec.js";
import { note, printTable, sizeName, speedUp, verdict } from "../report.js";
import { ask, fill, IN_PROCESS, onEach, open, type Rig } from "../rigs.js";
import { questionAt, type Settings } from "../settings.js";
import { interleave, median } from "../timing.js";
import { heldBytes } from "./memory.js";

const DIMENSIONS = 384;
const QUESTIONS = 100;
const TARGETS_FROM = 10_000;

/** Evenly spread directions. Their cosines lie closer together than a model's, so rounding reorders them more. */
function randomVectors(count: number, seed: number): Float32Array[] {
  const random = seededRandom(seed);
  const normal = (): number => Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());
  return Array.from({ length: count }, () => {
    const vector = new Float32Array(DIMENSIONS).map(normal);
    const length = Math.hypot(...vector);
    return vector.map((value) => value / length);
  });
}

/** Gives every question the vector that it was last handed. */
class ReadyEmbedder implements Embedder {
  readonly id = "random";
  /** About one random vector in six reaches it. */
  readonly minSimilarity = 0.05;
  vector: Float32Array = new Float32Array(DIMENSIONS).fill(1);
  embed = async (): Promise<Float32Array[]> => [this.vector];
}

async function indexBytes(url: string, embedder?: Embedder): Promise<number> {
  const store = await open(url, { ...IN_PROCESS, embedder });
  await ask(store, "texts", "anything");
  const held = await heldBytes();
  await store.close();
  return held - (await heldBytes());
}

async function measure({ url }: Rig, settings: Settings, size: number): Promise<string[]> {
  note(`vectors: ${sizeName(size)}`);
  const [vectors, probes] = [randomVectors(size, 3), randomVectors(QUESTIONS, 123_456_789)];
  const embedder = new ReadyEmbedder();
  await using store: CaseMemoryStore = await open(url, { ...IN_PROCESS, embedder });
  const withVector = (memory: MemoryInput, i: number): MemoryInput => ({
    ...memory,
    embedding: { id: embedder.id, vector: vectors[i] as Float32Array },
  });
  await fill(store, settings.corpus.memories("texts", size).map(withVector));
  // These are all alike but for their vectors, so nothing else orders them.
  const blank = { tenantId: TENANT, entityId: "blanks", domain: DOMAIN, text: "blank" };
  await fill(
    store,
    vectors.map((_, i) => withVector({ ...blank, attributes: { i } }, i)),
  );
  using peer = sqliteVecPeer(vectors);
  const probeAt = (round: number): Float32Array => probes[round % QUESTIONS] as Float32Array;

  const { ours, theirs } = await interleave(
    {
      ours(round) {
        embedder.vector = probeAt(round);
        return ask(store, "texts", questionAt(settings, round), "loose");
      },
      theirs: (round) => peer.nearest(probeAt(round)),
    },
    { rounds: size > 50_000 ? 100 : 400, block: 20, warmUp: 20 },
  );
  let same = 0;
  for (embedder.vector of probes) {
    const exact = peer.nearest(embedder.vector);
    const hits = await ask(store, "blanks", "anything");
    same += hits.filter(({ attributes }) => exact.includes(Number(attributes?.i))).length;
  }
  const agreement = (100 * same) / (QUESTIONS * TOP);
  const extras: number[] = [];
  for (let i = 0; i < 3; i++) extras.push((await indexBytes(url, embedder)) - (await indexBytes(url)));
  const bytes = median(extras) / (size * DIMENSIONS);
  const hasTargets = size >= TARGETS_FROM;
  return [
    speedUp(ours, theirs, hasTargets ? 2 : 0),
    verdict(`${agreement.toFixed(1)}%`, !hasTargets || agreement >= 99),
    verdict(bytes.toFixed(2), !hasTargets || bytes < 1.3),
  ];
}

export async function vectors(settings: Settings): Promise<void> {
  const columns: string[][] = [];
  for (const size of settings.sizes)
    columns.push(...(await onEach(["sqlite"], (rig) => measure(rig, settings, size))));
  const measures = [
    ["A warm question, times faster than sqlite-vec", "2×"],
    ["Of the exact top ten, found", "99%"],
    ["Bytes of index for each dimension", "1.3"],
  ];
  printTable(
    `Vectors of ${DIMENSIONS} dimensions, on SQLite`,
    ["Measure", "Target", ...settings.sizes.map(sizeName)],
    measures.map((measure, row) => [...measure, ...columns.map((column) => column[row] as string)]),
  );
}
