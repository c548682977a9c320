import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { optionalServer, startLocalPostgres } from "@casemem/testkit/servers";
import pg from "pg";
import { afterAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { newRole, open, QUERY, SCOPE, session, sql, texts, uniqueName } from "./support.js";

const server = await optionalServer(() =>
  startLocalPostgres({ settings: { autovacuum: "off", fsync: "off" } }),
);
const url = server?.url;
afterAll(() => server?.stop());

/** A store whose memories are too many bytes to rewrite in place, and in which `canary` has been erased. */
async function largeStore(canary, options = {}) {
  const schema = uniqueName();
  const store = await open({ url, schema, ...options });
  const bulk = () => ({
    ...SCOPE,
    entityId: "bulk",
    text: "bulk",
    attributes: { noise: randomBytes(60_000).toString("base64") },
  });
  await store.storeAll([
    ...Array.from({ length: 60 }, bulk),
    ...["kept", "edited", "erased"].map((text) => ({ ...SCOPE, memoryId: text, text })),
    { ...SCOPE, entityId: canary, text: `${canary} ${randomBytes(3000).toString("base64")}` },
  ]);
  await store.eraseEntity(canary, "acme");
  return { store, schema };
}

async function isOnDisk(canary) {
  await sql(url, "CHECKPOINT");
  const [{ oid }] = await sql(url, "SELECT oid FROM pg_database WHERE datname = current_database()");
  const folder = join(server.dataDir, "base", `${oid}`);
  return readdirSync(folder).some((file) => readFileSync(join(folder, file)).includes(canary));
}

/** Runs `meanwhile` after each pass that copies memories without the lock. */
function afterTheCopy(meanwhile) {
  const { query } = pg.Client.prototype;
  const spy = vi.spyOn(pg.Client.prototype, "query").mockImplementation(function (config, ...rest) {
    const result = query.call(this, config, ...rest);
    if (!/INSERT INTO \S+_memories_copy/.test(config.text) || config.text.includes("NO FORCE")) return result;
    return result.then((rows) => meanwhile().then(() => rows));
  });
  onTestFinished(() => spy.mockRestore());
}

const definitionOf = (schema) =>
  sql(
    url,
    `SELECT relname, relowner, ARRAY(SELECT unnest(relacl)::text ORDER BY 1) acl, reloptions, relrowsecurity, relforcerowsecurity,
       obj_description(oid), pg_get_indexdef(oid),
       ARRAY(SELECT concat_ws(' ', attname, atttypid, attcollation, attnotnull, attgenerated, attstattarget) FROM pg_attribute
         WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped ORDER BY attnum) columns,
       ARRAY(SELECT p::text FROM pg_policies p WHERE schemaname = $1 AND tablename = relname ORDER BY 1) policies,
       ARRAY(SELECT pg_get_triggerdef(oid) FROM pg_trigger WHERE tgrelid = c.oid ORDER BY 1) triggers
     FROM pg_class c WHERE relnamespace = $1::text::regnamespace ORDER BY relname`,
    [schema],
  );

describe.skipIf(!server)("a scrub of a large table", () => {
  it("lets reads and writes go on, loses none of them, and leaves no erased byte", async () => {
    const { store } = await largeStore("canaryone");
    expect(await isOnDisk("canaryone")).toBe(true);
    const meanwhile = vi.fn(async () => {
      const pass = meanwhile.mock.calls.length;
      await store.store({ ...SCOPE, memoryId: `added${pass}`, text: `added${pass}` });
      await store.update({ ...SCOPE, memoryId: "edited" }, { text: `changed${pass}` });
      await store.eraseById(pass === 1 ? "erased" : "added1", SCOPE.entityId, "acme");
      expect(texts(await store.query({ ...QUERY, question: "kept" }))).toEqual(["kept"]);
    });
    afterTheCopy(meanwhile);
    expect((await store.scrub()).status).toBe("done");
    expect(meanwhile).toHaveBeenCalledTimes(2);
    expect(await isOnDisk("canaryone")).toBe(false);
    await store.store({ ...SCOPE, text: "later" });
    expect(texts((await store.scan(SCOPE)).memories)).toEqual(["kept", "changed2", "added2", "later"]);
    expect(await store.count({ tenantId: "acme", entityIds: ["bulk"], domains: "all" })).toBe(60);
  });

  it("keeps its owner, grants, policies, triggers, indexes and settings", async () => {
    const { store, schema } = await largeStore("canarytwo", { search: "native", rowLevelSecurity: true });
    const [owner, reader, stranger] = [await newRole(url), await newRole(url), await newRole(url)];
    const table = `${schema}.casemem_memories`;
    await sql(
      url,
      `ALTER TABLE ${table} OWNER TO ${owner.role}, SET (fillfactor = 80); GRANT SELECT ON ${table} TO ${reader.role};
       ALTER DEFAULT PRIVILEGES IN SCHEMA ${schema} GRANT ALL ON TABLES TO ${stranger.role};
       COMMENT ON TABLE ${table} IS 'Ours'; CREATE INDEX own ON ${table} (lower(domain));
       ALTER INDEX ${schema}.own ALTER 1 SET STATISTICS 0;
       CREATE TRIGGER own BEFORE UPDATE ON ${table} FOR EACH ROW EXECUTE FUNCTION suppress_redundant_updates_trigger()`,
    );
    const [before, meanwhile] = [await definitionOf(schema), vi.fn(async () => {})];
    afterTheCopy(meanwhile);
    for (const _again of [1, 2]) expect((await store.scrub()).status).toBe("done");
    expect(meanwhile).toHaveBeenCalledTimes(4);
    expect(await definitionOf(schema)).toEqual(before);
    expect(texts(await store.query({ ...QUERY, question: "kept" }))).toEqual(["kept"]);
  });

  it("does not swap under a transaction that would find the copy empty, and says what is left", async () => {
    const { store, schema } = await largeStore("canarythree", { timeoutMs: 2000 });
    const backup = await session(url);
    await backup.query("SET application_name = pg_dump");
    afterTheCopy(() => backup.query("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1"));
    expect(await store.scrub()).toMatchObject({
      status: "blocked",
      reason: expect.stringContaining("may remain in casemem_memories, casemem_holds"),
    });
    expect((await backup.query(`SELECT FROM ${schema}.casemem_memories`)).rowCount).toBe(63);
    await backup.query("COMMIT");
    expect(await sql(url, "SELECT FROM pg_class WHERE relname LIKE 'casemem%copy%'")).toEqual([]);
  });

  it("is copied by an owner whom row-level security binds, with every tenant's rows and its views", async () => {
    const owner = await newRole(url);
    await sql(url, `GRANT CREATE ON DATABASE ${new URL(url).pathname.slice(1)} TO ${owner.role}`);
    const { store, schema } = await largeStore("canaryfive", { url: owner.url, rowLevelSecurity: true });
    await store.storeAll(["other", "hidden"].map((tenantId) => ({ ...SCOPE, tenantId, text: tenantId })));
    await sql(
      owner.url,
      `SET search_path = ${schema};
       GRANT SELECT ON casemem_memories TO PUBLIC;
       CREATE VIEW notes WITH (security_barrier) AS SELECT text FROM casemem_memories WHERE entity_id = 'ann';
       CREATE POLICY hiding ON casemem_memories AS RESTRICTIVE USING (tenant_id <> 'hidden')`,
    );
    const before = await definitionOf(schema);
    const meanwhile = vi.fn(() =>
      sql(url, `UPDATE ${schema}.casemem_memories SET text = 'changed' WHERE text = 'edited'`),
    );
    afterTheCopy(meanwhile);
    expect((await store.scrub()).status).toBe("done");
    expect(meanwhile).toHaveBeenCalled();
    expect(await isOnDisk("canaryfive")).toBe(false);
    expect(await definitionOf(schema)).toEqual(before);
    expect(
      texts(await sql(url, `SELECT text FROM ${schema}.casemem_memories WHERE entity_id = 'ann' ORDER BY 1`)),
    ).toEqual(["changed", "erased", "hidden", "kept", "other"]);
    expect(await sql(owner.url, `SET casemem.tenant_id = other; TABLE ${schema}.notes`)).toEqual([
      { text: "other" },
    ]);
  });

  it("rewrites in place a table that a materialized view needs, and gives up rather than keep it locked", async () => {
    const { store, schema } = await largeStore("canaryfour");
    await sql(url, `CREATE MATERIALIZED VIEW ${schema}.notes AS SELECT text FROM ${schema}.casemem_memories`);
    expect((await store.scrub()).status).toBe("done");
    expect(await isOnDisk("canaryfour")).toBe(false);
    await sql(
      url,
      `SET search_path = ${schema};
       CREATE FUNCTION slow(text) RETURNS text IMMUTABLE LANGUAGE plpgsql AS 'BEGIN RETURN $1; END';
       CREATE INDEX ON casemem_memories (slow(memory_id));
       CREATE OR REPLACE FUNCTION slow(text) RETURNS text IMMUTABLE LANGUAGE plpgsql
         AS 'BEGIN PERFORM pg_sleep(1); RETURN $1; END'`,
    );
    expect(await store.scrub()).toMatchObject({
      status: "blocked",
      reason: expect.stringContaining("too long"),
    });
  });
});
