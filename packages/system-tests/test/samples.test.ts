// Each sample is the backup of a store, with a ledger that went on after the backup. Never regenerate one.
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { importMemories, openLedger, replayLedger, verifyLedger } from "@casemem/admin";
import { isRevoked } from "@casemem/admin/internal";
import { inMemoryStore } from "@casemem/memory-inmem";
import { sealing } from "@casemem/seal";
import { temporaryPath } from "@casemem/test-support/json";
import { postgresProgram } from "@casemem/testkit/servers";
import { Redis } from "ioredis";
import { expect, it, onTestFinished } from "vitest";
import { ADMIN, openAt, startBackend } from "../src/faults/backends.js";
import { installed } from "./faults/installed.js";

const LEDGER_KEY = "the key of the sample ledgers";
const MASTER = Buffer.alloc(32, "a sample").toString("base64");
const REVOKED_KEY = "5f0c7c1e-8a43-4f6b-9d21-3b7e2a9c4d10";
const storedAt = new Date("2026-06-01T10:00:00.250Z");
/** Within the life of the samples' tickets. */
const clock = () => new Date(+storedAt + 60_000);

const tenantId = "acme";
const note = (entityId, memoryId, text, more = {}) => ({
  ...{ tenantId, entityId, domain: "chat", memoryId, text, attributes: {}, createdAt: storedAt, storedAt },
  ...more,
});
const MEMORIES = [
  note("bo", "tea", "請求書 🧾\nsecond line"),
  note("objector", "kettle", "My kettle leaks"),
  note("zoë", "said", "Send the kettles to Lyon", {
    caseId: "c1",
    attributes: { role: "user", tags: ["late", null] },
    importance: 0.75,
    embedding: { id: "sample-model", vector: [0.5, -1.25, 3] },
  }),
  note("zoë", "home", "Wohnt seit dem Frühling in den Bergen", { factId: "home", sourceId: "said" }),
  note("zoë", "boss", "Bo Lund is my boss"),
  note("zoë", "born", "Born in Graz"),
];
const RESTRICTION = {
  tenantId,
  entityId: "objector",
  holdId: "r1",
  reference: "Objection 7",
  restrict: true,
};

const sample = (name) => join(import.meta.dirname, "fixtures/0.3.0", name);
const ids = (memories) => memories.map(({ memoryId }) => memoryId);
const everything = async (store) => (await store.scan({ tenantId, includeEmbeddings: true })).memories;

async function loadRedis(url, file) {
  const client = new Redis(url);
  for (const [key, { hash, zset, set, string }] of Object.entries(JSON.parse(readFileSync(file, "utf8")))) {
    if (hash) await client.hset(key, hash);
    if (zset)
      await client.zadd(
        key,
        zset.flatMap((member) => [0, member]),
      );
    if (set) await client.sadd(key, set);
    if (string) await client.set(key, string);
  }
  await client.quit();
}

/** The address of a new file or server that holds a copy of the sample. */
async function restore(backend, name) {
  const { url, stop } = await startBackend(backend);
  onTestFinished(stop);
  if (backend === "redis") await loadRedis(url, sample(name));
  else if (backend === "postgres")
    execFileSync(postgresProgram("psql"), ["-X", "-v", "ON_ERROR_STOP=1", "-f", sample(name), url]);
  else copyFileSync(sample(name), new URL(url).pathname);
  return url;
}

async function open(url, options) {
  const store = await openAt(url, { principal: ADMIN, clock, ...options });
  onTestFinished(() => store.close());
  return store;
}

it.for([
  { name: "json", backend: "json", file: "json.json" },
  { name: "sqlite", backend: "sqlite", file: "sqlite.db" },
  { name: "postgres", backend: "postgres", file: "postgres.sql" },
  { name: "redis", backend: "redis", file: "redis.json" },
  { name: "sealed", backend: "sqlite", file: "sealed.db", keys: "sealed-keys.sql" },
])(
  "the $name sample opens whole, and its ledger replays",
  async ({ name, backend, file, keys }, { skip }) => {
    skip(!installed(keys ? "postgres" : backend));
    const url = await restore(backend, file);
    const sealed = keys && { sealing: sealing({ keys: await restore("postgres", keys), master: MASTER }) };
    const store = await open(url, sealed);
    // The key store is from after the erasure.
    const readable = MEMORIES.filter(({ entityId }) => !(keys && entityId === "bo"));
    expect(await everything(store)).toEqual(readable);
    expect(await store.listHolds({ tenantId })).toMatchObject([RESTRICTION]);

    // With so small a cache, a database answers from the terms that it has stored.
    const searcher = await open(url, {
      ...sealed,
      indexCache: { maxBytes: 1 },
      readOnly: true,
      onWarning() {},
    });
    const found = async (question) =>
      ids((await searcher.search({ tenantId, entityIds: "all", domains: "all", question })).memories);
    expect(await found("kettle")).toEqual(["said"]);
    expect(await found("Wo ist der Berg?")).toEqual(["home"]);

    const ticket = readFileSync(sample(`${name}.ticket`), "utf8");
    const place = { entityId: "zoë", domain: "chat" };
    expect(await store.takeTickets({ tenantId, places: [place] })).toEqual([ticket]);

    const path = temporaryPath();
    copyFileSync(sample(`${name}.ledger.jsonl`), path);
    const ledger = await openLedger({ path, key: LEDGER_KEY });
    expect(await verifyLedger(store, ledger)).toMatchObject({ ok: false });
    await replayLedger(store, ledger);
    expect(await verifyLedger(store, ledger)).toMatchObject({ ok: true });
    const left = await everything(store);
    expect(ids(left)).toEqual(["kettle", "said", "home", "boss"]);
    expect(left.at(-1).text).toBe("[redacted] is my boss");
    expect(await store.listHolds({ tenantId })).toMatchObject([{ holdId: "h1", reference: "Matter 12" }]);
    expect(await isRevoked(store, { id: REVOKED_KEY, tenantId, isAdmin: false })).toBe(true);
  },
);

it.for(["exchange.jsonl", "exchange.csv"])("the sample %s imports with its restriction", async (name) => {
  const store = inMemoryStore({ principal: ADMIN, clock: () => storedAt });
  await importMemories(store, sample(name));
  const expected = MEMORIES.map(({ embedding, ...rest }) =>
    name.endsWith(".csv") ? rest : { ...rest, embedding },
  );
  expect(await everything(store)).toEqual(expected);
  expect(await store.listHolds({ tenantId })).toMatchObject([RESTRICTION]);
});
