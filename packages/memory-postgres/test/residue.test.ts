import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ticketKey } from "@casemem/core";
import { optionalServer, startLocalPostgres } from "@casemem/testkit/servers";
import { afterAll, describe, expect, it, vi } from "vitest";
import { newRole, open, SCOPE, session, sql, uniqueName } from "./support.js";

const server = await optionalServer(() => startLocalPostgres({ settings: { autovacuum: "off" } }));
const url = server?.url;
afterAll(() => server?.stop());

const PARTS = ["id", "case", "memory", "text", "toast", "attribute", "fact", "hold", "ticket"];
const canaries = (n) => PARTS.map((part) => `canary${part}${n}x`);

/** The canaries in every file of the database: heaps, TOAST, indexes and catalogs. */
async function canariesOnDisk() {
  await sql(url, "CHECKPOINT");
  const [{ oid }] = await sql(url, "SELECT oid FROM pg_database WHERE datname = current_database()");
  const folder = join(server.dataDir, "base", `${oid}`);
  return new Set(
    readdirSync(folder).flatMap(
      (file) => readFileSync(join(folder, file), "latin1").match(/canary[a-z]+\d+x/g) ?? [],
    ),
  );
}

describe.skipIf(!server)("what an erasure leaves", () => {
  it("is gone from the files and from pg_stats after a scrub, while the other entities are whole", async () => {
    const schema = uniqueName();
    const store = await open({ url, schema, search: "native" });
    const people = Array.from({ length: 300 }, (_, n) => n);
    for (let round = 0; round < 4; round++) {
      await store.storeAll(
        people.map((n) => {
          const [entityId, caseId, memoryId, text, toast, note, factId] = canaries(n);
          // Random text does not compress, so it goes to TOAST as it is.
          const long = round === 0 ? `${toast} ${randomBytes(3000).toString("base64")}` : text;
          return {
            ...SCOPE,
            entityId,
            caseId,
            memoryId: `${memoryId}${round}`,
            factId,
            text: long,
            attributes: { note },
          };
        }),
      );
    }
    const tickets = people.map(
      (n) =>
        `('acme', '${ticketKey("acme", { entityId: canaries(n)[0], domain: "d" })}', 'canaryticket${n}x', ${n})`,
    );
    await sql(
      url,
      `SET search_path = ${schema};
       INSERT INTO casemem_holds SELECT 'acme', 'canaryid' || n || 'x', 'h', NULL, NULL, 'canaryhold' || n || 'x', n
         FROM generate_series(0, 299) n;
       INSERT INTO casemem_tickets VALUES ${tickets};
       ANALYZE casemem_memories, casemem_entities, casemem_holds, casemem_tickets`,
    );
    expect(await canariesOnDisk()).toEqual(new Set(people.flatMap(canaries)));

    const [erased, kept] = [people.filter((n) => n % 2 === 0), people.filter((n) => n % 2 === 1)];
    for (const n of erased) {
      await store.releaseHold({ tenantId: "acme", entityId: canaries(n)[0], holdId: "h" });
      expect(await store.eraseEntity(canaries(n)[0], "acme")).toBe(4);
    }
    const statistics = await sql(url, "SELECT s::text FROM pg_stats s WHERE schemaname = $1", [schema]);
    expect(statistics.length).toBeGreaterThan(0);
    expect(JSON.stringify(statistics)).not.toMatch(/canary|acme/);
    const beforeScrub = await canariesOnDisk();
    expect(erased.some((n) => beforeScrub.has(canaries(n)[3]))).toBe(true);

    expect(await store.scrub()).toMatchObject({
      status: "done",
      locks: expect.stringContaining("ACCESS EXCLUSIVE"),
      beyondReach: expect.arrayContaining(["replicas", "backups"]),
    });
    expect(await canariesOnDisk()).toEqual(new Set(kept.flatMap(canaries)));
    expect((await store.scan({ tenantId: "acme", limit: 1000 })).memories).toHaveLength(4 * kept.length);
  });

  it("does not come back with a later ticket, or with the write that the fence refuses", async () => {
    const store = await open({ url, schema: uniqueName() });
    const place = { entityId: "canarylate1x", domain: "chat" };
    const take = () => store.takeTickets({ tenantId: "acme", places: [place] });
    const [ticket] = await take();
    await store.store({ tenantId: "acme", ...place, text: "brief", ticket });
    await store.eraseEntity(place.entityId, "acme");
    expect((await store.scrub()).status).toBe("done");
    await take();
    await expect(store.store({ tenantId: "acme", ...place, text: "late", ticket })).rejects.toMatchObject({
      code: "ERASED",
    });
    expect(await canariesOnDisk()).not.toContain(place.entityId);
  });

  it.for([
    [
      "an older snapshot",
      () => "BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1",
      /can still see erased rows/,
    ],
    ["a lock", (schema) => `BEGIN; LOCK ${schema}.casemem_memories IN ACCESS SHARE MODE`, /holds a lock/],
  ])("is reported as blocked by %s, until that ends", async ([, hold, reason]) => {
    const schema = uniqueName();
    const store = await open({ url, schema, timeoutMs: 2000 });
    await store.store({ ...SCOPE, text: "brief" });
    const reader = await session(url);
    await reader.query(hold(schema));
    await store.eraseEntity("ann", "acme");
    expect(await store.scrub()).toMatchObject({ status: "blocked", reason: expect.stringMatching(reason) });
    await reader.query("ROLLBACK");
    expect((await store.scrub()).status).toBe("done");
  });

  it("is not held up by a vacuum of another table", async () => {
    const [schema, table] = [uniqueName(), uniqueName()];
    const store = await open({ url, schema, timeoutMs: 2000 });
    await sql(url, `CREATE TABLE ${table} AS SELECT generate_series(1, 200000)`);
    const other = await session(url);
    await other.query("SET vacuum_cost_delay = 100; SET vacuum_cost_limit = 1");
    const vacuum = expect(other.query(`VACUUM ${table}`)).rejects.toThrow("canceling");
    await vi.waitFor(
      async () => expect(await sql(url, "SELECT FROM pg_stat_progress_vacuum")).toHaveLength(1),
      10_000,
    );
    await store.store({ ...SCOPE, text: "brief" });
    await store.eraseEntity("ann", "acme");
    const { status } = await store.scrub();
    await sql(url, "SELECT pg_cancel_backend($1)", [other.processID]);
    await vacuum;
    expect(status).toBe("done");
  });

  it("is reported as blocked for a role that does not own the tables", async () => {
    const [schema, app] = [uniqueName(), await newRole(url)];
    await open({ url, schema });
    await sql(
      url,
      `GRANT USAGE ON SCHEMA ${schema} TO ${app.role}; GRANT ALL ON ALL TABLES IN SCHEMA ${schema} TO ${app.role}`,
    );
    expect(await (await open({ url: app.url, schema })).scrub()).toMatchObject({
      status: "blocked",
      reason: expect.stringContaining("owner"),
    });
  });

  it("is reported as blocked for a partitioned table", async () => {
    const schema = uniqueName();
    const store = await open({ url, schema });
    await sql(
      url,
      `SET search_path = ${schema};
       CREATE TABLE parted (LIKE casemem_memories) PARTITION BY HASH (tenant_id);
       DROP TABLE casemem_memories;
       ALTER TABLE parted RENAME TO casemem_memories;
       ALTER TABLE casemem_memories ADD PRIMARY KEY (tenant_id, memory_id, entity_id)`,
    );
    expect(await store.scrub()).toMatchObject({
      status: "blocked",
      reason: expect.stringContaining("partition"),
    });
  });

  it.for([
    "log_min_duration_sample=0",
    "log_transaction_sample_rate=0.1",
    "log_parameter_max_length_on_error=-1",
  ])("is a finding where %s lets text reach the log", async (setting) => {
    const store = await open({
      url: `${url}?options=${encodeURIComponent(`-c ${setting}`)}`,
      schema: uniqueName(),
    });
    expect((await store.diagnose()).findings).toMatchObject([
      { problem: expect.stringContaining("its log") },
    ]);
  });

  it("is a finding where settings would keep or lose data", async () => {
    const schema = uniqueName();
    const store = await open({
      url: `${url}?options=${encodeURIComponent("-c synchronous_commit=off -c log_statement=mod")}`,
      schema,
    });
    await sql(url, `ALTER TABLE ${schema}.casemem_memories ALTER text SET STATISTICS 100, DROP importance`);
    expect((await store.diagnose()).findings.map(({ problem }) => problem)).toEqual([
      expect.stringContaining("synchronous_commit"),
      expect.stringContaining("logs statements"),
      expect.stringContaining("no double precision column importance"),
      expect.stringContaining("pg_stats"),
    ]);
  });
});
