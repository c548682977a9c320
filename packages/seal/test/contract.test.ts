import { readFileSync } from "node:fs";
import { jsonStore } from "@casemem/memory-json";
import { postgresStore } from "@casemem/memory-postgres";
import { redisStore } from "@casemem/memory-redis";
import { sqliteStore } from "@casemem/memory-sqlite";
import { sealing } from "@casemem/seal";
import { runCaseMemoryStoreContract } from "@casemem/testkit";
import { optionalServer, startPostgres, startRedis } from "@casemem/testkit/servers";
import { Redis } from "ioredis";
import pg from "pg";
import { afterAll, describe } from "vitest";
import { dumpOf, newMaster, temporaryFile, uniqueName } from "./support.js";

const [postgres, redis] = await Promise.all([optionalServer(startPostgres), optionalServer(startRedis)]);
const pool = postgres && new pg.Pool({ connectionString: postgres.url });
const client = redis && new Redis(redis.url);
afterAll(async () => {
  client?.disconnect();
  await pool?.end();
  await Promise.all([postgres?.stop(), redis?.stop()]);
});

/** `place` gives a new store's factory and dump, and perhaps its key store. */
function runSealed(label, place) {
  async function factory(options) {
    const { open, dump, keys = `sqlite:${temporaryFile("keys.db")}` } = place();
    const master = newMaster();
    const reopen = (given) => open({ ...given, sealing: sealing({ keys, master }) });
    return { store: await reopen(options), reopen, dump };
  }
  runCaseMemoryStoreContract(`sealed ${label}`, factory, { lacks: [] });
}

runSealed("sqlite", () => {
  const path = temporaryFile("store.db");
  return { open: (options) => sqliteStore({ ...options, path }), dump: () => dumpOf(path) };
});

runSealed("json", () => {
  const path = temporaryFile("store.json");
  return { open: (options) => jsonStore({ ...options, path }), dump: () => readFileSync(path, "utf8") };
});

describe.skipIf(!postgres)("with keys in Postgres", () => {
  runSealed("postgres", () => {
    const schema = uniqueName();
    const tables = ["memories", "entities", "holds", "tickets"];
    const all = tables.map((table) => `SELECT m::text FROM ${schema}.casemem_${table} m`).join(" UNION ALL ");
    return {
      open: (options) => postgresStore({ ...options, url: postgres.url, schema }),
      dump: async () => JSON.stringify((await pool.query(all)).rows),
      keys: `${postgres.url}?schema=${schema}_keys`,
    };
  });
});

describe.skipIf(!redis)("one server", () => {
  runSealed("redis", () => {
    const keyPrefix = `${uniqueName()}:`;
    const readers = {
      hash: (key) => client.hgetall(key),
      zset: (key) => client.zrange(key, 0, -1),
      set: (key) => client.smembers(key),
      string: (key) => client.get(key),
    };
    const read = async (key) => [key, await readers[await client.type(key)](key)];
    return {
      open: (options) => redisStore({ ...options, url: redis.url, keyPrefix }),
      dump: async () => JSON.stringify(await Promise.all((await client.keys(`${keyPrefix}*`)).map(read))),
    };
  });
});
