import { mapConcurrently } from "@casemem/core/internal";
import { startLocalPostgres, startLocalRedisCluster } from "@casemem/testkit/servers";
import { DOMAIN, TENANT } from "../corpus.js";
import { type ProbedServer, percentile, startProbed, userKey } from "../probed-server.js";
import { figure, note, printTable, sizeName, verdict } from "../report.js";
import { open } from "../rigs.js";
import type { Settings } from "../settings.js";
import { median, timed } from "../timing.js";

const REPLICAS = 3;
const MEMORIES_EACH = 10;
const CONNECTIONS = 12;
const READINGS = 5;
/** Memory is flat if the last reading is no more than this much above the middle one. */
const FLAT = 1.1;

const DATABASES = [
  { backend: "postgres", name: "Postgres", start: startLocalPostgres },
  { backend: "redis", name: "Redis Cluster", start: startLocalRedisCluster },
] as const;

const memoriesOf = ({ corpus }: Settings, user: number) =>
  corpus.memories(`user${user}`, MEMORIES_EACH, user * MEMORIES_EACH);

function range(from: number, to: number): number[] {
  return Array.from({ length: to - from }, (_, i) => from + i);
}

async function seed(url: string, settings: Settings): Promise<void> {
  await using store = await open(url);
  for (let from = 0; from < settings.users; from += 200)
    await store.storeAll(
      range(from, Math.min(from + 200, settings.users)).flatMap((user) => memoriesOf(settings, user)),
    );
}

/** With a key of the user's own, as an application would make one. */
async function askOnce(server: ProbedServer, settings: Settings, user: number): Promise<number> {
  const key = await userKey(TENANT, `user${user}`);
  const question = memoriesOf(settings, user)[0]?.text;
  const body = JSON.stringify({ tenantId: TENANT, entityIds: [`user${user}`], domain: DOMAIN, question });
  return timed(async () => {
    const { status, bytes } = await server.post("/casemem/v1/query", key, body);
    if (status !== 200 || bytes < 100) throw new Error(`A user got ${status}, or found nothing.`);
  });
}

async function measure(url: string, settings: Settings): Promise<string[]> {
  const servers: ProbedServer[] = [];
  try {
    for (let i = 0; i < REPLICAS; i++) servers.push(await startProbed(url));
    const [live, resident, times]: [number[], number[], number[][]] = [[], [], []];
    for (let part = 0; part < READINGS; part++) {
      const [from, to] = [part, part + 1].map((each) => Math.round((settings.users * each) / READINGS));
      const ask = (user: number) => askOnce(servers[user % REPLICAS] as ProbedServer, settings, user);
      times.push(await mapConcurrently(range(from as number, to as number), ask, CONNECTIONS));
      const readings = await Promise.all(servers.map((server) => server.read()));
      live.push(Math.max(...readings.map(({ liveMb }) => liveMb)));
      resident.push(Math.max(...readings.map(({ residentMb }) => residentMb)));
      note(
        `${to} users: ${figure(live.at(-1) as number)} MB live, ${figure(resident.at(-1) as number)} MB resident`,
      );
    }
    const trend = (sizes: number[]): string =>
      verdict(
        sizes.map(figure).join(", "),
        (sizes.at(-1) as number) <= FLAT * (sizes[READINGS >> 1] as number),
      );
    return [
      trend(live),
      trend(resident),
      figure(median(times.flat())),
      figure(percentile(times.flat(), 0.99)),
    ];
  } finally {
    await Promise.all(servers.map((server) => server.stop()));
  }
}

export async function replicas(settings: Settings): Promise<void> {
  const rows: string[][] = [];
  for (const { name, start } of DATABASES.filter(({ backend }) => settings.backends.includes(backend))) {
    const database = await start();
    try {
      await seed(database.url, settings);
      rows.push([name, ...(await measure(database.url, settings))]);
    } finally {
      await database.stop();
    }
  }
  printTable(
    `Three replicas, and ${sizeName(settings.users)} users who each ask once: the largest replica after each fifth of them, target flat`,
    ["Database", "Live MB", "Resident MB", "Median ms", "Slowest 1%, ms"],
    rows,
  );
}
