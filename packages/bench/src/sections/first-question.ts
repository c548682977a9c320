import { agentMemory } from "@casemem/agents";
import type { CaseMemoryStore, Embedder, MemoryInput } from "@casemem/core";
import { type Version, versionAt } from "../baseline.js";
import { TENANT } from "../corpus.js";
import { seededRandom } from "../dataset.js";
import { userRowsPeer } from "../peers/user-rows.js";
import { cost, note, printTable, sizeName } from "../report.js";
import { ask, fill, open, withDatabase } from "../rigs.js";
import { questionAt, type Settings } from "../settings.js";
import { interleave, only, type Task } from "../timing.js";

const MEMORIES_IN_ALL = 20_000;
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
    corpus
      .memories(`user${user}`, size, user * size)
      .map((memory, i) => ({
        ...memory,
        attributes: { kind: "message", role: i % 2 ? "assistant" : "user" },
      })),
  ).flat();
}

/** Asks as each user in turn. Once all have asked, a new store takes over, so that no question finds an index. */
function firstCalls(
  opening: () => Promise<CaseMemoryStore>,
  users: number,
  call: (store: CaseMemoryStore, userId: string, round: number) => Promise<unknown>,
): Task & AsyncDisposable {
  let store: CaseMemoryStore | undefined;
  const task: Task = async (round) => {
    if (!store || round % users === 0) {
      await store?.close();
      store = await opening();
      // A service has its connections open, and has answered others.
      await call(store, `user${users}`, round);
    }
    const ready = store;
    return only(() => call(ready, `user${round % users}`, round));
  };
  return Object.assign(task, { [Symbol.asyncDispose]: async () => store?.close() });
}

async function measure(
  settings: Settings,
  { size, withVectors, sql }: (typeof CASES)[number],
): Promise<string[][]> {
  note(`first question: ${sizeName(size)}${withVectors ? ", with vectors" : ""}`);
  const chats = chatsOf(settings, size);
  const users = MEMORIES_IN_ALL / size - 1;
  const options = withVectors ? { embedder: randomEmbedder() } : {};
  const versions: Version[] = [{ open, agentMemory }];
  if (settings.baseline !== undefined) versions.push(await versionAt(settings.baseline));

  return withDatabase("postgres", async (url) => {
    const tasks: Record<string, Task & AsyncDisposable> = {};
    for (const [at, version] of versions.entries()) {
      const opening = () => version.open(`${url}?schema=version${at}`, options);
      await using store = await opening();
      await fill(store, chats);
      tasks[`query${at}`] = firstCalls(opening, users, (fresh, userId, round) =>
        ask(fresh, userId, questionAt(settings, round)),
      );
      tasks[`recall${at}`] = firstCalls(opening, users, (fresh, userId, round) =>
        version
          .agentMemory(fresh, { profile: true })
          .recall({ tenantId: TENANT, userId, threadId: `new${round}` }, questionAt(settings, round)),
      );
    }
    await using peer = await userRowsPeer(url);
    await peer.add(chats);
    const plainSql: Task = (round) => peer.search(`user${round % users}`, questionAt(settings, round));
    const rounds = size > 1_000 ? 60 : 300;
    const times: Record<string, number> = await interleave(
      { ...tasks, plainSql },
      { rounds, block: 10, warmUp: rounds / 2 },
    ).finally(() => Promise.all(Object.values(tasks).map((task) => task[Symbol.asyncDispose]())));

    return (["query", "recall"] as const).map((call) => {
      const [ours, baseline] = [times[`${call}0`] as number, times[`${call}1`]];
      return [
        call === "query" ? "A query" : "An agent's recall, with its profile",
        `${sizeName(size)}${withVectors ? ", with vectors" : ""}`,
        cost(ours, times.plainSql as number, sql?.[call]),
        baseline === undefined ? "" : cost(ours, baseline, sql ? Infinity : BASELINE_TARGET),
      ];
    });
  });
}

/** How long a user's first call takes on Postgres, in a process that has no index of their memories. */
export async function firstQuestion(settings: Settings): Promise<void> {
  const rows: string[][] = [];
  for (const each of CASES) rows.push(...(await measure(settings, each)));
  printTable(
    "A user's first question on Postgres: times as long (ours / other, ms)",
    ["Call", "Memories", "Against ts_rank", "Against the baseline"],
    rows,
  );
}
