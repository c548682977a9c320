import { execFileSync } from "node:child_process";
import { join } from "node:path";
import type { CaseMemoryStore, MemoryInput, MemoryQuery } from "@casemem/core";
import { answersOf, clock, recallOf, type System } from "../answers.js";
import { DOMAIN, TENANT } from "../corpus.js";
import { type BareTable, TOP } from "../peers/peer.js";
import { withHanPairs } from "../peers/words.js";
import { figure, note, printTable, sizeName, speedUp, verdict } from "../report.js";
import { type BackendName, fill, onEach, open } from "../rigs.js";
import type { Settings } from "../settings.js";
import { median } from "../timing.js";

const SIZES = [100_000, 1_000_000];
const ENTITY_SIZE = 200;
const BATCH = 5_000;
const QUESTIONS = 100;
const HEAP_MB = 256;
/** So small a cache sends every search to the engine. */
const THROUGH_THE_ENGINE = { indexCache: { maxBytes: 1 } };
const POINTS_ALLOWED = 3;

const engines = ({ backends }: Settings): BackendName[] =>
  backends.filter((name) => name === "sqlite" || name === "postgres");

const slowest = (times: number[]): number =>
  times.toSorted((a, b) => b - a)[Math.floor(times.length / 20)] as number;

/** A new process's searches of a whole tenant. `--sizes` counts here if it names only large ones. */
export async function largeTenants(settings: Settings): Promise<void> {
  const { corpus } = settings;
  const sizes = settings.sizes.every((size) => size >= 100_000) ? settings.sizes : SIZES;
  const rows = await onEach(engines(settings), async ({ name, url, folder, store, peer }) => {
    const bare = peer.bare as BareTable;
    const bySize: string[][] = [];
    let stored = 0;
    for (const size of sizes.toSorted((a, b) => a - b)) {
      note(`large: ${name}, ${sizeName(size)}`);
      for (; stored < size; stored += BATCH) {
        const memories = corpus
          .memories("", BATCH, stored)
          .map((memory, i) => ({ ...memory, entityId: `e${Math.floor((stored + i) / ENTITY_SIZE)}` }));
        await Promise.all([store.storeAll(memories), bare.write(memories)]);
      }
      await bare.settle();
      const job = [
        `--max-old-space-size=${HEAP_MB}`,
        join(import.meta.dirname, "../large-job.js"),
        name,
        url,
        folder,
      ];
      const input = JSON.stringify(corpus.questions.slice(0, QUESTIONS));
      const { ours, engine, megabytes } = JSON.parse(
        execFileSync(process.execPath, job, { input, encoding: "utf8" }),
      );
      bySize.push([
        ...[name, sizeName(size), speedUp(median(ours), median(engine), 1)],
        ...[speedUp(slowest(ours), slowest(engine)), speedUp(ours[0], engine[0]), `${figure(megabytes)} MB`],
      ]);
    }
    return bySize;
  });
  printTable(
    `A new process searches a tenant, in a heap of ${HEAP_MB} MB: times faster than the engine's own search, target 1× (ours / engine, ms)`,
    ["Backend", "Memories", "Median", "95th percentile", "The first", "Peak resident memory"],
    rows.flat(),
  );
}

type Find = (question: string, until: Date | undefined) => Promise<{ entityId: string; memoryId: string }[]>;

const searchOf =
  (store: CaseMemoryStore, match: MemoryQuery["match"]): Find =>
  async (question, until) =>
    (
      await store.search({
        tenantId: TENANT,
        entityIds: "all",
        domains: [DOMAIN],
        question,
        match,
        until,
        limit: TOP,
      })
    ).memories;

/** Every scope of every set is an entity of one tenant, and each question is asked of the whole tenant. */
export async function mixedTenant(settings: Settings): Promise<void> {
  const { dataSets, model: embedder } = settings;
  if (dataSets.length === 0) return note("mixed: skipped, since it needs data sets");
  const scopes = new Map<string, MemoryInput[]>();
  for (const set of dataSets) {
    for (const { name, memories } of set.scopes) {
      const place = { tenantId: TENANT, entityId: `${set.name}/${name}`, domain: DOMAIN };
      scopes.set(
        place.entityId,
        memories.map((memory, i) => ({ ...memory, ...place, memoryId: `${i}` })),
      );
    }
  }
  const all = [...scopes.values()].flat();

  async function recalls(find: Find): Promise<number[]> {
    const system: System = async (known, entityId) => async (question) => {
      const until = known.length < (scopes.get(entityId) as MemoryInput[]).length ? clock() : undefined;
      return (await find(question, until)).map((hit) =>
        hit.entityId === entityId ? Number(hit.memoryId) : -1,
      );
    };
    const bySet: number[] = [];
    for (const set of dataSets) bySet.push(recallOf(await answersOf(set, system)));
    return [...bySet, bySet.reduce((sum, each) => sum + each) / bySet.length];
  }

  const rows = await onEach(engines(settings), async ({ name, url, peer }) => {
    note(`mixed: ${name}`);
    const bare = peer.bare as BareTable;
    await using inProcess = await open(url, { clock, embedder });
    await using throughEngine = await open(url, { clock, embedder, ...THROUGH_THE_ENGINE });
    await fill(inProcess, all);
    await bare.write(all.map((memory) => ({ ...memory, text: withHanPairs(memory.text) })));
    await bare.settle();
    const own = await recalls(async (question, until) => bare.search(withHanPairs(question), until));
    const lines = [[name, peer.name, ...own.map((each) => each.toFixed(1))]];
    for (const match of ["terms", "loose"] as const) {
      const held = await recalls(searchOf(inProcess, match));
      const found = await recalls(searchOf(throughEngine, match));
      const meets = (i: number): boolean =>
        (found[i] as number) >= Math.max(own[i] as number, (held[i] as number) - POINTS_ALLOWED);
      lines.push(
        [name, `In the process, ${match}`, ...held.map((each) => each.toFixed(1))],
        [
          name,
          `From the engine's index, ${match}`,
          ...found.map((each, i) => verdict(each.toFixed(1), meets(i))),
        ],
      );
    }
    return lines;
  });
  printTable(
    `Evidence found in one tenant of all ${all.length} memories, %: no less than the engine's own, and within ${POINTS_ALLOWED} points of the process`,
    ["Backend", "Search", ...dataSets.map(({ name }) => name), "Mean"],
    rows.flat(),
  );
}
