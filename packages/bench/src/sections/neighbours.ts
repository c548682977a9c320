import { setTimeout as sleep } from "node:timers/promises";
import { LIMITS, type MemoryStore } from "@casemem/core";
import { DOMAIN, TENANT } from "../corpus.js";
import { type ProbedServer, percentile, startProbed, userKey } from "../probed-server.js";
import { figure, note, printTable, verdict } from "../report.js";
import { type BackendName, fill, open, withDatabase } from "../rigs.js";
import { databases, questionAt, type Settings } from "../settings.js";
import { timed } from "../timing.js";

const NOISY = { tenantId: "noisy", entityId: "u1" };
const QUESTION_EVERY_MS = 10;
const SHORTEST_RUN_MS = 3_000;
const TARGET_MS = 100;

/** What the noisy tenant sends, again and again, on several connections. */
interface Load {
  name: string;
  path: string;
  body(): object | string;
  atOnce: number;
  status: number;
}

const repeated = <T>(count: number, make: (i: number) => T): T[] =>
  Array.from({ length: count }, (_, i) => make(i));

function textOf({ corpus }: Settings, bytes: number): string {
  const texts = corpus.memories("any", 20_000).map(({ text }) => text);
  return Buffer.from(texts.join(" ").padEnd(bytes, "more ")).toString("utf8", 0, bytes);
}

function loadsOf(settings: Settings): Load[] {
  const { tenantId, entityId } = NOISY;
  const megabyte = textOf(settings, 1e6);
  const native = (method: string) => `/casemem/v1/${method}`;
  const large = { tenantId, entityIds: [entityId], domain: "large" };
  const question = megabyte.slice(0, 200);
  const messages = (count: number, content: (i: number) => string) => ({
    user_id: entityId,
    messages: repeated(count, (i) => ({ role: "user", content: content(i) })),
  });
  const where = { $or: repeated(LIMITS.filterConditions, (i) => ({ [`field${i}.n`]: { $gt: i } })) };
  const many = { tenantId, entityIds: [entityId], domains: ["many"] };
  const batch = (count: number, text: (i: number) => string) => ({
    inputs: repeated(count, (i) => ({ ...NOISY, domain: "batch", text: text(i) })),
  });
  const rows: [string, string, Load["body"], atOnce: number, status: number][] = [
    [
      "Question, `limit: 1000`, over 300 of 1 MB",
      native("query"),
      () => ({ ...large, question, limit: 1000 }),
      8,
      400,
    ],
    ["The same with no question", native("query"), () => ({ ...large, limit: 1000 }), 8, 400],
    ["A reply of 45 MB", native("query"), () => ({ ...large, question, limit: 45 }), 8, 200],
    ["An export of 300 MB", native("exportMemories"), () => ({ ...NOISY, domain: "large" }), 2, 200],
    ["200 conditions, over 10,000", native("search"), () => ({ ...many, question, where }), 16, 200],
    ["The same, counted", native("count"), () => ({ ...many, where }), 16, 200],
    [
      "A question of 64 KiB",
      native("search"),
      () => ({ ...many, question: textOf(settings, 65_000) }),
      8,
      200,
    ],
    ["30 MB of `{},`", native("storeAll"), () => `{"inputs":[${"{},".repeat(1e7)}{}]}`, 2, 413],
    [
      "Mem0: 1,000 messages, 900 KB of metadata",
      "/memories",
      () => ({ ...messages(1000, (i) => `Note ${i}`), metadata: { a: megabyte.slice(0, 9e5) } }),
      8,
      400,
    ],
    ["Mem0: 7 messages of 1 MB", "/memories", () => messages(7, (i) => `${i} ${megabyte}`), 2, 200],
    [
      "Batches of 10,000 short memories",
      native("storeAll"),
      () => batch(10_000, (i) => megabyte.slice(i * 90, i * 90 + 200)),
      2,
      200,
    ],
    ["Ten batches of 60 MB", native("storeAll"), () => batch(60, () => megabyte), 10, 200],
  ];
  return rows.map(([name, path, body, atOnce, status]) => ({ name, path, body, atOnce, status }));
}

async function seed(store: MemoryStore, settings: Settings): Promise<void> {
  await fill(store, settings.corpus.memories("quiet", 200));
  const many = settings.corpus.memories(NOISY.entityId, 10_000);
  await fill(
    store,
    many.map((memory, n) => ({ ...memory, ...NOISY, domain: "many", attributes: { n } })),
  );
  const text = textOf(settings, 1e6);
  for (let i = 0; i < 30; i++)
    await store.storeAll(repeated(10, () => ({ ...NOISY, domain: "large", text })));
}

/** The times of questions that are sent by the clock, so that a stall delays every one that falls into it. */
async function askDuring(
  server: ProbedServer,
  settings: Settings,
  work: Promise<unknown>,
): Promise<number[]> {
  const key = await userKey(TENANT, "quiet");
  const scope = { tenantId: TENANT, entityIds: ["quiet"], domain: DOMAIN };
  const times: Promise<number>[] = [];
  async function askOne(): Promise<void> {
    const body = JSON.stringify({ ...scope, question: questionAt(settings, times.length) });
    const { status } = await server.post("/casemem/v1/query", key, body);
    if (status !== 200) throw new Error(`The quiet tenant got ${status}.`);
  }
  const timer = setInterval(() => times.push(timed(askOne)), QUESTION_EVERY_MS);
  await work.finally(() => clearInterval(timer));
  return Promise.all(times);
}

function send(server: ProbedServer, key: string, load: Load): Promise<unknown> {
  const given = load.body();
  const body = Buffer.from(typeof given === "string" ? given : JSON.stringify(given));
  const end = performance.now() + SHORTEST_RUN_MS;
  async function keepSending(): Promise<void> {
    do {
      const { status } = await server.post(load.path, key, body);
      if (status !== load.status) throw new Error(`"${load.name}" got ${status}, not ${load.status}.`);
    } while (performance.now() < end);
  }
  return Promise.all(repeated(load.atOnce, keepSending));
}

function measure(name: BackendName, settings: Settings, loads: Load[]): Promise<string[]> {
  return withDatabase(name, async (url) => {
    await using store = await open(url);
    await seed(store, settings);
    await using server = await startProbed(url);
    const key = await userKey(NOISY.tenantId, NOISY.entityId);
    await askDuring(server, settings, sleep(SHORTEST_RUN_MS));
    const alone = percentile(await askDuring(server, settings, sleep(SHORTEST_RUN_MS)), 0.99);
    const cells: string[] = [];
    for (const load of loads) {
      await server.read();
      const added = percentile(await askDuring(server, settings, send(server, key, load)), 0.99) - alone;
      const { stallMs } = await server.read();
      cells.push(`${verdict(figure(Math.max(0, added)), added <= TARGET_MS)} (${figure(stallMs)})`);
      note(`${name}, ${load.name}: ${cells.at(-1)}`);
    }
    return cells;
  });
}

export async function neighbours(settings: Settings): Promise<void> {
  const loads = loadsOf(settings);
  const columns: string[][] = [];
  for (const name of databases(settings)) columns.push(await measure(name, settings, loads));
  printTable(
    `A noisy neighbour: ms added to a quiet tenant's slowest 1% of questions, target ${TARGET_MS} (the server's longest stall, in ms of CPU)`,
    ["The other tenant sends", ...databases(settings)],
    loads.map(({ name }, row) => [name, ...columns.map((cells) => cells[row] as string)]),
  );
}
