import { readFileSync } from "node:fs";
import { jsonStore } from "@casemem/memory-json";
import { postgresStore } from "@casemem/memory-postgres";
import { redisStore } from "@casemem/memory-redis";
import { optionalServer, startPostgres, startRedis } from "@casemem/testkit/servers";
import { Redis } from "ioredis";
import pg from "pg";
import { afterAll, describe } from "vitest";
import { runSealed } from "../contract.js";
import { temporaryFile, uniqueName } from "../support.js";

const [postgres, redis] = await Promise.all([optionalServer(startPostgres), optionalServer(startRedis)]);
const pool = postgres && new pg.Pool({ connectionString: postgres.url });
const client = redis && new Redis(redis.url);
afterAll(async () => {
  client?.disconnect();
  await pool?.end();
  await Promise.all([postgres?.stop(), redis?.stop()]);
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
