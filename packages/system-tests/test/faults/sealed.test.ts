import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { postgresStore } from "@casemem/memory-postgres";
import { sealing } from "@casemem/seal";
import { postgresProgram, startLocalPostgres, startLocalRedis } from "@casemem/testkit/servers";
import pg from "pg";
import { expect, it, onTestFinished, vi } from "vitest";
import { ADMIN, DURABLE_REDIS, openAt, startBackend } from "../../src/faults/backends.js";
import { BACKUPS } from "../../src/faults/backups.js";
import { restoredHistories } from "../../src/faults/restores.js";
import { sealedRaces } from "../../src/faults/sealed.js";
import { installed } from "./installed.js";

const tenantId = "acme";
const PEOPLE = ["zzentity-ada", "zzentity-bo", "zzentity-cy"];
const CANARY = /zz(text|name|value|entity|domain|case|memory|fact|hold|reference)/g;
const embedder = { id: "model", embed: async (texts) => texts.map((text) => [1, text.length]) };

async function started(starting) {
  const server = await starting;
  onTestFinished(() => server.stop());
  return server;
}

async function opened(url, options) {
  const store = await openAt(url, { principal: ADMIN, ...options });
  onTestFinished(() => store.close());
  return store;
}

const sealWith = ({ url }) => sealing({ keys: url, master: randomBytes(32).toString("base64") });

async function sql(url, text) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}

async function fill(store) {
  for (const entityId of PEOPLE) {
    const place = { entityId, domain: "zzdomain", caseId: "zzcase" };
    const [ticket] = await store.takeTickets({ tenantId, places: [place] });
    await store.storeAll(
      [0, 1, 2].map((i) => ({
        ...{ tenantId, ...place, ticket, memoryId: `zzmemory${i}`, factId: `zzfact${i}` },
        ...{ text: `zztext tea ${i}`, attributes: { zzname: "zzvalue" } },
      })),
    );
  }
  await store.hold({ tenantId, entityId: PEOPLE[2], holdId: "zzhold", reference: "zzreference" });
}

function filesIn(folder) {
  const paths = readdirSync(folder, { recursive: true }).map((file) => join(folder, file));
  return paths.flatMap((path) => (statSync(path).isFile() ? readFileSync(path, "latin1") : [])).join();
}

const canariesIn = (bytes) => new Set(bytes.match(CANARY)).size;
const ask = (store, entityId) =>
  store.query({ tenantId, entityIds: [entityId], domain: "zzdomain", question: "tea" });
const everything = async (store) => (await store.scan({ tenantId })).memories;

/** Erases the first person, and expects a copy of the store that still has their rows to give all but them. */
async function expectErasureToReach(copy, store, afterwards = () => {}) {
  const others = (await everything(store)).filter(({ entityId }) => entityId !== PEOPLE[0]);
  expect([(await ask(copy, PEOPLE[0])).length, others.length]).toEqual([3, 6]);
  expect(await store.eraseEntity(PEOPLE[0], tenantId)).toBe(3);
  await afterwards();
  expect(await ask(copy, PEOPLE[0])).toEqual([]);
  expect(await everything(copy)).toEqual(others);
  expect(await copy.count({ tenantId, entityIds: "all", domains: "all" })).toBe(6);
  expect((await copy.listEntities({ tenantId })).entityIds).toEqual(PEOPLE.slice(1));
}

it("Postgres keeps no text or id in its dump or WAL, and a restored dump lacks only the erased", async ({
  skip,
}) => {
  skip(!installed("postgres"));
  const [data, keys] = [await started(startLocalPostgres()), await started(startLocalPostgres())];
  const options = { sealing: sealWith(keys), embedder };
  const store = await opened(data.url, options);
  await fill(store);
  const traces = ({ url, dataDir }) => [
    canariesIn(execFileSync(postgresProgram("pg_dump"), [url], { encoding: "latin1" })),
    canariesIn(filesIn(join(dataDir, "pg_wal"))),
  ];
  expect([traces(data), traces(keys)].flat()).toEqual([0, 0, 0, 0]);
  const counts =
    "count(embedding)::int AS vectors, (count(terms) + count(signs) + count(rounded))::int AS derived";
  expect(await sql(data.url, `SELECT ${counts} FROM casemem.casemem_memories`)).toEqual([
    { vectors: 9, derived: 0 },
  ]);
  expect((await store.diagnose()).findings.filter(({ severity }) => severity === "error")).toEqual([]);
  await expect(postgresStore({ ...options, url: data.url, search: "native" })).rejects.toMatchObject({
    code: "BAD_CONFIG",
    message: expect.stringMatching(/cannot search sealed text/),
  });

  await expectErasureToReach(await opened(data.url, options), store, await BACKUPS.postgres(data));
  expect(await sql(data.url, "SELECT count(*)::int FROM casemem.casemem_memories")).toEqual([{ count: 9 }]);

  // The same search finds every kind of canary in a plain store.
  await fill(await opened(`${data.url}?schema=plain`));
  expect(traces(data)).toEqual([10, 10]);
  const together = await opened(`${keys.url}?schema=data`, {
    sealing: sealWith({ url: `${keys.url}?schema=own` }),
  });
  expect(JSON.stringify(await together.diagnose())).toMatch(/kept with the data/);
});

it("a paused Postgres standby gives nothing of the erased", async ({ skip }) => {
  skip(!installed("postgres"));
  const [primary, standby] = [await started(startLocalPostgres()), await started(startLocalPostgres())];
  const options = { sealing: sealWith(await started(startBackend("sqlite"))) };
  const store = await opened(primary.url, options);
  await fill(store);
  await standby.crash();
  const { uid, gid } = statSync(standby.dataDir);
  rmSync(standby.dataDir, { recursive: true });
  execFileSync(
    postgresProgram("pg_basebackup"),
    ["-d", primary.url, "-D", standby.dataDir, "-R", "--checkpoint=fast", "--no-sync"],
    { uid, gid, cwd: dirname(standby.dataDir) },
  );
  await standby.start();
  await sql(standby.url, "SELECT pg_wal_replay_pause()");

  await expectErasureToReach(await opened(standby.url, { ...options, readOnly: true }), store);
  expect(await sql(standby.url, "SELECT count(*)::int FROM casemem.casemem_memories")).toEqual([
    { count: 9 },
  ]);
});

it("Redis keeps no text or id in its append-only file, and a detached replica lacks only the erased", async ({
  skip,
}) => {
  skip(!installed("redis"));
  const [primary, replica] = [
    await started(startLocalRedis({ settings: DURABLE_REDIS })),
    await started(startLocalRedis()),
  ];
  const options = { sealing: sealWith(await started(startBackend("sqlite"))) };
  const store = await opened(primary.url, options);
  await fill(store);
  const traces = () => canariesIn(filesIn(join(primary.dataDir, "appendonlydir")));
  expect(traces()).toBe(0);
  await replica.command("REPLICAOF", "127.0.0.1", new URL(primary.url).port);
  await vi.waitFor(
    async () => expect(await replica.command("INFO")).toContain("master_link_status:up"),
    30_000,
  );
  await replica.command("REPLICAOF", "NO", "ONE");
  await expectErasureToReach(await opened(replica.url, options), store);

  await fill(await opened(`${primary.url}/1`));
  expect(traces()).toBe(10);
});

it.for(["sqlite", "postgres"])(
  "on sealed %s, kills and races lose no acknowledged write and no hold",
  async (backend, { skip }) => {
    skip(!installed(backend));
    const report = await sealedRaces(backend, 3, 1);
    expect(report.violations).toEqual([]);
    expect(Math.min(report.owed, report.erasures, report.interrupted)).toBeGreaterThan(0);
  },
);

it("on a sealed store, one replay puts a restored history right", { timeout: 180_000 }, async () => {
  expect(await restoredHistories("sqlite", 6, 1, true)).toMatchObject({ histories: 6, violations: [] });
});
