import { randomBytes } from "node:crypto";
import { join } from "node:path";
import type { MemoryInput, StorageOptions } from "@casemem/core";
import { sealing } from "@casemem/seal";
import { TENANT } from "../corpus.js";
import { cost, note, printTable, sizeName } from "../report.js";
import { ask, type BackendName, fill, open, withDatabase } from "../rigs.js";
import { databases, questionAt, type Settings } from "../settings.js";
import { interleave, only, type Task } from "../timing.js";

const TARGETS = { warm: 1.6, first: 2.5, write: 2 };
const SIZE = 10_000;
const SMALL_ENTITIES = 2_000;

interface Side {
  url: string;
  options: StorageOptions;
}

async function measure(settings: Settings, plainSide: Side, sealedSide: Side): Promise<string[]> {
  const { corpus } = settings;
  await using plain = await open(plainSide.url, plainSide.options);
  await using sealed = await open(sealedSide.url, sealedSide.options);
  const sides = [
    { ...plainSide, store: plain },
    { ...sealedSide, store: sealed },
  ] as const;
  async function compare(
    task: (side: (typeof sides)[number], round: number) => ReturnType<Task>,
    plan: Parameters<typeof interleave>[1],
    target?: number,
  ): Promise<string> {
    const times = await interleave(
      { plain: (round) => task(sides[0], round), sealed: (round) => task(sides[1], round) },
      plan,
    );
    return cost(times.sealed, times.plain, target);
  }
  const one = (entityId: string, round: number) => corpus.memories(entityId, 1, round)[0] as MemoryInput;
  const many = { rounds: 600, block: 10, warmUp: 300 };

  const small = Array.from({ length: SMALL_ENTITIES }, (_, i) =>
    corpus.memories(`user${i}`, 5, 5 * i),
  ).flat();
  for (const { store } of sides) await fill(store, [...corpus.memories("reader", SIZE), ...small]);
  return [
    await compare(
      ({ store }, round) => ask(store, "reader", questionAt(settings, round)),
      many,
      TARGETS.warm,
    ),
    await compare(
      async ({ url, options }, round) => {
        await using cold = await open(url, options);
        return await only(() => ask(cold, "reader", questionAt(settings, round)));
      },
      { rounds: 7, warmUp: 1 },
      TARGETS.first,
    ),
    await compare(({ store }, round) => store.store(one("writer", round)), many, TARGETS.write),
    await compare(({ store }, round) => store.store(one(`new${round}`, round)), { rounds: 100, block: 10 }),
    await compare(({ store }) => store.count({ tenantId: TENANT, entityIds: "all", domains: "all" }), {
      rounds: 3,
      warmUp: 1,
    }),
  ];
}

/** The keys are on a second server for Postgres, and otherwise in a SQLite file. */
function measureOn(name: BackendName, settings: Settings): Promise<string[]> {
  return withDatabase(name, (plainUrl) =>
    withDatabase(name, (url) =>
      withDatabase(name === "postgres" ? name : "sqlite", (keysUrl, folder) => {
        const keys = name === "postgres" ? keysUrl : `sqlite:${join(folder, "keys.db")}`;
        const options = { sealing: sealing({ keys, master: randomBytes(32).toString("base64") }) };
        return measure(settings, { url: plainUrl, options: {} }, { url, options });
      }),
    ),
  );
}

export async function sealedStores(settings: Settings): Promise<void> {
  const rows: string[][] = [];
  for (const name of databases(settings)) {
    note(`sealing: ${name}`);
    rows.push([name, ...(await measureOn(name, settings))]);
  }
  printTable(
    `A sealed store: times a plain one, with ${sizeName(SIZE)} memories in the scope (sealed / plain, ms)`,
    [
      "Backend",
      `Warm question, target ${TARGETS.warm}×`,
      `First question, target ${TARGETS.first}×`,
      `Single write, target ${TARGETS.write}×`,
      "An entity's first write",
      `Counting a tenant of ${sizeName(SMALL_ENTITIES)} entities`,
    ],
    rows,
  );
}
