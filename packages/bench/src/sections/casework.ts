import { setImmediate as nextTurn } from "node:timers/promises";
import type { CaseMemoryStore, Filter, MemoryInput, MemoryStore } from "@casemem/core";
import { withBaseline } from "../baseline.js";
import { DOMAIN, TENANT } from "../corpus.js";
import { TOP } from "../peers/peer.js";
import { cost, figure, note, printTable, sizeName, speedUp } from "../report.js";
import { ask, fill, IN_PROCESS, onEach, open, type Rig } from "../rigs.js";
import { databases, questionAt, type Settings } from "../settings.js";
import { interleave, longestStall, median, only, timed } from "../timing.js";

const ENTITIES = 5_000;
const MEMORIES_EACH = 20;
const RARITY = 1_000;

type Rows = [measure: string, cell: string][];

const largest = ({ sizes }: Settings): number => Math.max(...sizes);
const scopeOf = (size: number): string => `scope${size}`;

/** Every memory has other attributes, which is the hardest case for a filter. */
async function fillScope(store: MemoryStore, size: number, { corpus }: Settings): Promise<void> {
  const numbered = corpus
    .memories(scopeOf(size), size)
    .map((memory, n) => ({ ...memory, memoryId: `m${n}`, attributes: { n, queue: `q${n % RARITY}` } }));
  await fill(store, numbered);
}

async function afterEdits({ url, store }: Rig, size: number, settings: Settings): Promise<Rows> {
  const entityId = scopeOf(size);
  await using other = await open(url, IN_PROCESS);
  const query = (round: number): Promise<unknown> => ask(store, entityId, questionAt(settings, round));
  for (let round = 0; round < 500; round++) await query(round);
  let edited = 0;
  const ref = () => ({ tenantId: TENANT, entityId, memoryId: `m${edited++}` });
  const replace = (): Promise<unknown> => {
    const [{ text }] = settings.corpus.memories(entityId, 1, size + edited) as [MemoryInput];
    return other.update(ref(), { text });
  };
  const erase = (): Promise<unknown> => other.eraseById(ref().memoryId, entityId, TENANT);
  const after = (edit: () => Promise<unknown>, isAlone: boolean) => async (round: number) => {
    if (isAlone) await query(round + 1);
    await edit();
    return only(() => query(round));
  };
  const tasks = {
    "every question follows a replacement": after(replace, false),
    "every question follows an erasure": after(erase, false),
    "one replacement after a quiet spell": after(replace, true),
    "one erasure after a quiet spell": after(erase, true),
  };
  const { warm, ...times } = await interleave(
    { warm: query, ...tasks },
    { rounds: 120, block: 20, warmUp: 60 },
  );
  return Object.entries(times).map(([kind, time]) => [
    `Times a warm question at ${sizeName(size)}, when another store edits: ${kind}`,
    cost(time, warm, 3),
  ]);
}

async function filtered({ store }: Rig, settings: Settings): Promise<Rows> {
  const size = largest(settings);
  const scope = { tenantId: TENANT, entityIds: [scopeOf(size)], domains: [DOMAIN], limit: TOP };
  const asking = (where: (round: number) => Filter | undefined) => (round: number) =>
    store.search({ ...scope, question: questionAt(settings, round), where: where(round) });
  const width = size / RARITY;
  const times = await interleave(
    {
      equal: asking((round) => ({ queue: `q${round}` })),
      range: asking((round) => ({ n: { $gte: round * width, $lt: (round + 1) * width } })),
      plain: asking(() => undefined),
    },
    { rounds: 100, block: 20, warmUp: 40 },
  );
  const rare = { tenantId: TENANT, entityIds: scope.entityIds, domain: DOMAIN, attributes: { n: 0 } };
  return [
    [
      `A question with an equality that 1 in 1,000 meet, at ${sizeName(size)}: times one without`,
      cost(times.equal, times.plain, 5),
    ],
    ["The same with a range", cost(times.range, times.plain, 5)],
    [
      "The longest stall while listing by a rare attribute, ms",
      figure(await longestStall(() => store.query(rare))),
    ],
  ];
}

function tenantMemories({ corpus }: Settings, tenantId: string): MemoryInput[] {
  return Array.from({ length: ENTITIES }, (_, i) =>
    corpus.memories(`customer${i}`, MEMORIES_EACH, i * MEMORIES_EACH),
  )
    .flat()
    .map((memory) => ({ ...memory, tenantId }));
}

async function tenantWide({ name, store, peer }: Rig, settings: Settings): Promise<Rows> {
  const memories = tenantMemories(settings, "wide");
  await fill(store, memories);
  const searcher = name === "redis" ? undefined : await peer.searcher(memories);
  const search = (round: number): Promise<unknown> =>
    store.search({
      tenantId: "wide",
      entityIds: "all",
      domains: "all",
      question: questionAt(settings, round),
      limit: TOP,
    });
  const first = await timed(() => search(0));
  const { ours, other } = await interleave(
    {
      ours: search,
      other: (round) =>
        searcher?.search(questionAt(settings, round)) ??
        ask(store, scopeOf(largest(settings)), questionAt(settings, round)),
    },
    { rounds: 200, block: 20, warmUp: 40 },
  );
  return [
    [
      "A warm question over 5,000 entities of 20: times faster than the engine's own search, or on Redis times one large scope",
      searcher ? speedUp(ours, other, 2) : cost(ours, other, 3),
    ],
    ["The first such question, ms", figure(first)],
  ];
}

const purgeOf = (store: CaseMemoryStore) => () => store.purge({ tenantId: "wide", expired: true });

async function duringPurge({ store }: Rig, { corpus }: Settings): Promise<Rows> {
  let written = 0;
  async function write(): Promise<number> {
    await nextTurn();
    const [memory] = corpus.memories("customer1", 1, written++) as [MemoryInput];
    return timed(() => store.store({ ...memory, tenantId: "wide" }));
  }
  const [usual, during]: [number[], number[]] = [[], []];
  for (let round = 0; round < 20; round++) {
    for (let i = 0; i < 10; i++) usual.push(await write());
    let isPurging = true;
    const purging = purgeOf(store)().finally(() => {
      isPurging = false;
    });
    const [memory] = corpus.memories("customer2", 1, written++) as [MemoryInput];
    during.push(await timed(() => store.store({ ...memory, tenantId: "wide" })));
    while (isPurging) during.push(await write());
    await purging;
  }
  return [
    ["A write during a purge of that tenant: times its usual time", cost(median(during), median(usual), 5)],
    ["The longest stall during the purge, ms", figure(await longestStall(purgeOf(store)))],
  ];
}

/** Against the build in `--baseline`, on a database of its own. */
async function againstBaseline({ name, store }: Rig, settings: Settings): Promise<Rows> {
  if (settings.baseline === undefined) return [];
  return withBaseline(settings.baseline, name, async (baseline) => {
    await fill(baseline, tenantMemories(settings, "wide"));
    const purges = await interleave(
      { ours: purgeOf(store), baseline: purgeOf(baseline) },
      { rounds: 5, warmUp: 1 },
    );
    const writing = (to: CaseMemoryStore) => (round: number) => {
      const [memory] = settings.corpus.memories("writer", 1, round) as [MemoryInput];
      return only(() => to.store(memory));
    };
    const writes = await interleave(
      { ours: writing(store), baseline: writing(baseline) },
      { rounds: 1_000, block: 20, warmUp: 600 },
    );
    return [
      ["A purge with nothing due: times faster than the baseline", speedUp(purges.ours, purges.baseline, 10)],
      ["A single write: times the baseline's", cost(writes.ours, writes.baseline, 1.2)],
    ];
  });
}

export async function casework(settings: Settings): Promise<void> {
  const backends = databases(settings);
  const columns = await onEach(backends, async (rig) => {
    note(`casework: ${rig.name}`);
    const rows: Rows = [];
    for (const size of settings.sizes.filter((size) => size >= Math.min(10_000, largest(settings)))) {
      await fillScope(rig.store, size, settings);
      rows.push(...(await afterEdits(rig, size, settings)));
    }
    for (const measure of [filtered, tenantWide, duringPurge, againstBaseline])
      rows.push(...(await measure(rig, settings)));
    return rows;
  });
  printTable(
    "Casework (both times, ms)",
    ["Measure", ...backends],
    (columns[0] ?? []).map(([measure], i) => [measure, ...columns.map((rows) => rows[i]?.[1] ?? "")]),
  );
}
