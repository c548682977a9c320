// Copies of the frozen samples of formats 1 and 2, padded so that a migration takes long enough to be interrupted.
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "@casemem/test-support/files";
import { postgresProgram, startLocalPostgres, startLocalRedis } from "@casemem/testkit/servers";
import Database from "better-sqlite3";
import { onTestFinished } from "vitest";

const PADDING = 10_000;
/** By format: the memories in a sample. */
const SAMPLED = { 1: 4, 2: 6 };
const sample = (backend, name) => join(import.meta.dirname, `../../../memory-${backend}/test/fixtures`, name);

async function started(start) {
  const server = await start();
  onTestFinished(() => server.stop());
  return server;
}

async function json(format) {
  const file = JSON.parse(readFileSync(sample("json", `v${format}.json`), "utf8"));
  const last = file.entities.at(-1);
  const [model] = last.memories;
  for (let n = 0; n < PADDING; n++)
    last.memories.push({ ...model, memoryId: `pad${n}`, seq: ++last.lastSeq });
  return {
    memories: SAMPLED[format] + PADDING,
    async copy() {
      const path = join(temporaryFolder(), "store.json");
      writeFileSync(path, JSON.stringify(file));
      return `json:${path}`;
    },
  };
}

async function sqlite(format) {
  const original = join(temporaryFolder(), "store.db");
  copyFileSync(sample("sqlite", `v${format}.db`), original);
  new Database(original)
    .exec(
      `WITH RECURSIVE pad(n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM pad WHERE n <= ${PADDING})
       INSERT INTO casemem_memories (position, entity_key, domain, memory_id, stamp, created_at, stored_at, text, attributes)
       SELECT key << 32 | n, key, 'support', 'pad' || n, stamp, n, n, hex(zeroblob(500)), '{}'
       FROM casemem_entities, pad WHERE tenant_id <> 'acme';
       UPDATE casemem_entities SET last_seq = ${PADDING + 1} WHERE tenant_id <> 'acme'`,
    )
    .close();
  return {
    memories: SAMPLED[format] + PADDING,
    async copy() {
      const path = join(temporaryFolder(), "store.db");
      copyFileSync(original, path);
      return `sqlite:${path}`;
    },
  };
}

async function postgres(format) {
  const server = await started(startLocalPostgres);
  const at = (database) => Object.assign(new URL(server.url), { pathname: database }).href;
  const psql = (database, input) =>
    execFileSync(postgresProgram("psql"), ["-X", "-v", "ON_ERROR_STOP=1", at(database)], { input });
  psql("postgres", "CREATE DATABASE original");
  psql(
    "original",
    `${readFileSync(sample("postgres", `version-${format}.sql`), "utf8")}
     INSERT INTO casemem.casemem_memories (seq, stamp, created_at, stored_at, tenant_id, entity_id, domain, memory_id, text, attributes)
     SELECT n, stamp, n, n, tenant_id, entity_id, 'chat', 'pad' || n, 'padding', '{}'
     FROM casemem.casemem_entities, generate_series(2, ${PADDING + 1}) n WHERE tenant_id = 'glo:bex';
     UPDATE casemem.casemem_entities SET last_seq = ${PADDING + 1} WHERE tenant_id = 'glo:bex'`,
  );
  let copies = 0;
  return {
    memories: SAMPLED[format] + PADDING,
    async copy() {
      psql("postgres", `CREATE DATABASE copy${++copies} TEMPLATE original`);
      return at(`copy${copies}`);
    },
  };
}

const PADDED_ENTITIES = 500;
const PAD_KEYS = `
  for n = 1, ${PADDED_ENTITIES} do
    for _, part in ipairs({ ':memories', ':index' }) do
      redis.call('COPY', ARGV[1] .. part, 'casemem:{padding:' .. n .. '}' .. part)
    end
    redis.call('ZADD', 'casemem:{padding}:entities', 0, n .. '\\0' .. redis.call('HGET', ARGV[1] .. ':memories', 'token'))
  end`;

const LOAD_KEYS = `
  for key, content in pairs(cjson.decode(ARGV[1])) do
    for field, value in pairs(content) do
      if type(field) == 'number' then redis.call('ZADD', key, 0, value) else redis.call('HSET', key, field, value) end
    end
  end`;

/** Its migration takes a step for each entity, so the padding is entities: copies of the last. */
async function redis(format) {
  const server = await started(startLocalRedis);
  const keys = readFileSync(sample("redis", `format-${format}.keys.json`), "utf8");
  const model = Object.keys(JSON.parse(keys))
    .findLast((key) => key.endsWith(":memories"))
    .replace(/:memories$/, "");
  return {
    memories: SAMPLED[format] + PADDED_ENTITIES,
    async copy() {
      await server.command("FLUSHALL");
      await server.command("EVAL", LOAD_KEYS, "0", keys);
      await server.command("EVAL", PAD_KEYS, "0", model);
      return server.url;
    },
  };
}

export const SAMPLES = { json, sqlite, postgres, redis };
