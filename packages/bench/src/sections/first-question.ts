import { agentMemory } from "@casemem/agents";
import type { CaseMemoryStore, Embedder, MemoryInput } from "@casemem/core";
import { type Version, versionAt } from "../baseline.js";
import { TENANT } from "../corpus.js";
import { seededRandom } from "../dataset.js";
import { userRowsPeer } from "../peers/user-rows.js";
import { cost, note, printTable, sizeName } from "../report.js";
import { ask, fill, open, withDatabase } from "../rigs.js";
import { questionAt, type Settings } from "../settings.js";
import { interleave, type Task } from "../timing.js";

const MEMORIES_IN_ALL = 20_000;
/** An index outlasts one recall, and has gone before its user asks again. */
const IDLE_MS = 40;
const DIMENSIONS = 384;
const BASELINE_TARGET = 0.5;

/** `sql` has the targets against plain SQL. The others have one against the baseline. */
const CASES: { size: number; withVectors: boolean; sql?: Record<Call, number> }[] = [
  { size: 200, withVectors: false, sql: { query: 3, recall: 10 } },
  { size: 2_000, withVectors: false },
  { size: 200, withVectors: true },
  { size: 2_000, withVectors: true },
];

type Call = "query" | "recall";

/** Takes no time, so that what is measured is the store's work. */
function randomEmbedder(): Embedder {
  const random = seededRandom(5);
  const vector = (): Float32Array => new Float32Array(DIMENSIONS).map(() => random() - 0.5);
  return { id: "random", minSimilarity: 0.1, embed: async (texts) => texts.map(vector) };
}

/** Each user has a stretch of the corpus as their chat with an assistant. */
function chatsOf({ corpus }: Settings, size: number): MemoryInput[] {
  return Array.from({ length: MEMORIES_IN_ALL / size }, (_, user) =>
    corpus.memories(`user${user}`, size, user * size).map((memory, i) => ({
      ...memory,
      attributes: { kind: "message", role: i % 2 ? "assistant" : "user" },
    })),
  ).flat();
}

async function measure(
  settings: Settings,
  { size, withVectors, sql }: (typeof CASES)[number],
): Promise<string[][]> {
  note(`first question: ${sizeName(size)}${withVectors ? ", with vectors" : ""}`);
  const chats = chatsOf(settings, size);
  const userAt = (round: number): string => `user${round % (MEMORIES_IN_ALL / size)}`;
  const options = { indexCache: { idleMs: IDLE_MS }, ...(withVectors && { embedder: randomEmbedder() }) };
  const versions: Version[] = [{ open, agentMemory }];
  if (settings.baseline !== undefined) versions.push(await versionAt(settings.baseline));

  return withDatabase("postgres", async (url) => {
    const tasks: Record<string, Task> = {};
    const stores: CaseMemoryStore[] = [];
    for (const [at, version] of versions.entries()) {
      // Each kind of call has a store of its own, so that neither finds the other's index.
      const opening = () => version.open(`${url}?schema=version${at}`, options);
      const [forQueries, forAgent] = [await opening(), await opening()];
      stores.push(forQueries, forAgent);
      await fill(forQueries, chats);
      const agent = version.agentMemory(forAgent, { profile: true });
      tasks[`query${at}`] = (round) => ask(forQueries, userAt(round), questionAt(settings, round));
      tasks[`recall${at}`] = (round) =>
        agent.recall(
          { tenantId: TENANT, userId: userAt(round), threadId: `new${round}` },
          questionAt(settings, round),
        );
    }
    await using peer = await userRowsPeer(url);
    await peer.add(chats);
    tasks.stored = (round) => peer.byStoredTerms(userAt(round), questionAt(settings, round));
    tasks.parsed = (round) => peer.byText(userAt(round), questionAt(settings, round));
    // The first case also warms the compiler up.
    const [rounds, warmUp] = sql ? [200, 400] : [size > 1_000 ? 30 : 100, 10];
    const times = await interleave(tasks, { rounds, block: 10, warmUp }).finally(() =>
      Promise.all(stores.map((store) => store.close())),
    );

    return (["query", "recall"] as const).map((call) => {
      const [ours, baseline] = [times[`${call}0`] as number, times[`${call}1`]];
      return [
        call === "query" ? "A query" : "An agent's recall, with its profile",
        `${sizeName(size)}${withVectors ? ", with vectors" : ""}`,
        cost(ours, times.stored as number, sql?.[call]),
        cost(ours, times.parsed as number),
        baseline === undefined ? "" : cost(ours, baseline, sql ? Infinity : BASELINE_TARGET),
      ];
    });
  });
}

/** How long a user's first call takes on Postgres, in a process that has no index of their memories. */
export async function firstQuestion(settings: Settings): Promise<void> {
  const rows: string[][] = [];
  for (const each of CASES) {
    for (const row of await measure(settings, each)) {
      note(row.join("  "));
      rows.push(row);
    }
  }
  printTable(
    "A user's first question on Postgres: times as long (ours / other, ms)",
    ["Call", "Memories", "Against ts_rank", "The same without stored terms", "Against the baseline"],
    rows,
  );
}
