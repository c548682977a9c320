import { setTimeout as sleep } from "node:timers/promises";
import { startProxy } from "@casemem/test-support/proxy";
import { optionalServer, startLocalPostgres, startPgBouncer } from "@casemem/testkit/servers";
import { afterAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { open, QUERY, SCOPE, session, sql, texts, uniqueName } from "./support.js";

const server = await optionalServer(() => startLocalPostgres({ settings: { autovacuum: "off" } }));
const url = server?.url;
const pooler = server && (await optionalServer(() => startPgBouncer(url)));
afterAll(async () => {
  await pooler?.stop();
  await server?.stop();
});

const UNAVAILABLE = { code: "UNAVAILABLE" };
const eventually = (check) => vi.waitFor(check, 10_000);
const waiting = (count) =>
  eventually(async () =>
    expect(await sql(url, "SELECT query FROM pg_stat_activity WHERE wait_event_type = 'Lock'")).toHaveLength(
      count,
    ),
  );

async function holding(statement) {
  const holder = await session(url);
  await holder.query(`BEGIN; ${statement}`);
  return () => holder.query("ROLLBACK");
}

async function proxied() {
  const proxy = await startProxy(url);
  onTestFinished(() => proxy.stop());
  return proxy;
}

describe.skipIf(!server)("a call that gives up", () => {
  it.for(["direct", "behind PgBouncer"])("leaves no server process waiting, %s", async (route, { skip }) => {
    const address = route === "direct" ? url : pooler?.url;
    if (!address) skip();
    const schema = uniqueName();
    const store = await open({ url: address, schema, timeoutMs: 1000 });
    await store.store({ ...SCOPE, text: "tea" });
    const release = await holding(`LOCK ${schema}.casemem_memories, ${schema}.casemem_entities`);
    await Promise.all(
      [
        store.query(QUERY),
        store.query({ ...QUERY, question: "tea" }),
        store.store({ ...SCOPE, text: "late" }),
        store.listTenants(),
      ].map((call) => expect(call).rejects.toMatchObject(UNAVAILABLE)),
    );
    await store.close();
    await waiting(0);
    await release();
  });

  it("does not let a repeated erasure succeed before the standby has the first", async () => {
    const schema = uniqueName();
    const store = await open({ url, schema, timeoutMs: 1000 });
    await store.store({ ...SCOPE, text: "tea" });
    const standby = async (name) => {
      await sql(url, `ALTER SYSTEM SET synchronous_standby_names = '${name}'`);
      await sql(url, "SELECT pg_reload_conf(), pg_sleep(0.5)");
    };
    await standby("absent");
    onTestFinished(() => standby(""));
    for (const _attempt of [1, 2])
      await expect(store.eraseEntity("ann", "acme")).rejects.toMatchObject(UNAVAILABLE);
  });

  it("does not store a new entity's memory after a later eraseTenant", async () => {
    const [schema, proxy] = [uniqueName(), await proxied()];
    const writer = await open({ url: proxy.url, schema, timeoutMs: 5000 });
    const eraser = await open({ url, schema });
    // A store's first write has a commit of its own before it, which marks the store as not sealed.
    await writer.store({ ...SCOPE, tenantId: "other", text: "first" });
    const stalled = proxy.stallAt("COMMIT\0", "request");
    const write = writer.storeAll(["one", "two"].map((text) => ({ ...SCOPE, text })));
    await stalled;
    proxy.cutClients();
    await expect(write).rejects.toMatchObject(UNAVAILABLE);
    const erased = eraser.eraseTenant("acme");
    await Promise.race([erased, sleep(500)]);
    await proxy.resume();
    expect(await erased).toBe(2);
    expect(await eraser.query(QUERY)).toEqual([]);
  });

  it("names a pool with no free connection", async () => {
    const schema = uniqueName();
    const store = await open({ url, schema, poolSize: 1, timeoutMs: 1000 });
    await sql(
      url,
      `CREATE FUNCTION ${schema}.slow() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(0.4); RETURN NULL; END';
       CREATE TRIGGER slow AFTER INSERT ON ${schema}.casemem_memories EXECUTE FUNCTION ${schema}.slow()`,
    );
    const writes = ["a", "b", "c", "d", "e"].map((entityId) =>
      store.storeAll(["one", "two"].map((text) => ({ ...SCOPE, entityId, text }))),
    );
    expect((await Promise.allSettled(writes)).at(-1)).toMatchObject({
      reason: { ...UNAVAILABLE, message: expect.stringContaining("poolSize") },
    });
  });
});

describe.skipIf(!server)("a connection that falls silent", () => {
  it.for([
    ["a scrub", "relfrozenxid", (store) => store.scrub()],
    ["a listing", "COMMIT\0", (store) => store.listTenants()],
    ["a migration", "COMMIT\0", (_store, options) => open({ ...options, rowLevelSecurity: true })],
  ])("in %s does not keep its locks", async ([, word, call]) => {
    const [schema, proxy] = [uniqueName(), await proxied()];
    const options = { url: proxy.url, schema, timeoutMs: 1000 };
    const store = await open(options);
    const stalled = proxy.stallAt(word, "request");
    const failure = expect(call(store, options)).rejects.toMatchObject(UNAVAILABLE);
    await stalled;
    try {
      await sql(
        url,
        `BEGIN; SET lock_timeout = '5s'; LOCK ${schema}.casemem_entities, ${schema}.casemem_memories`,
      );
    } finally {
      proxy.cut();
      await failure;
    }
  });
});

describe.skipIf(!server)("adding row-level security to a store in use", () => {
  const two = ["one", "two"].map((text) => ({ ...SCOPE, text }));

  // Either order of the migration's locks would cross that of one of these calls.
  describe.for(["casemem_entities", "casemem_memories"])("while %s is busy", (table) => {
    it.for([
      ["store", (store) => store.store(two[0])],
      ["storeAll", (store) => store.storeAll(two)],
      ["a cold question", (store) => store.query({ ...QUERY, domain: "mail", question: "tea" })],
      ["a warm question", (store) => store.query({ ...QUERY, question: "tea" })],
      ["erase", (store) => store.erase(SCOPE)],
      ["eraseEntity", (store) => store.eraseEntity("ann", "acme")],
    ])("does not deadlock with %s", async ([, call]) => {
      const schema = uniqueName();
      const store = await open({ url, schema });
      await store.store({ ...SCOPE, text: "tea" });
      expect(texts(await store.query({ ...QUERY, question: "tea" }))).toEqual(["tea"]);
      const release = await holding(`LOCK ${schema}.${table} IN ACCESS SHARE MODE`);
      const migrated = open({ url, schema, rowLevelSecurity: true });
      await waiting(1);
      const outcomes = Promise.allSettled([migrated, call(store)]);
      await waiting(2);
      await release();
      expect((await outcomes).map(({ reason }) => reason)).toEqual([undefined, undefined]);
    });

    it("does not deadlock with reembed", async () => {
      const schema = uniqueName();
      await (await open({ url, schema })).store({ ...SCOPE, text: "tea" });
      const proxy = await proxied();
      const embedder = { id: "e", embed: async (all) => all.map(() => [1]) };
      const store = await open({ url: proxy.url, schema, embedder });
      const stalled = proxy.stallAt("FOR UPDATE", "request");
      const reembedded = store.reembed({ tenantId: "acme" });
      await stalled;
      const release = await holding(`LOCK ${schema}.${table} IN ACCESS SHARE MODE`);
      const outcomes = Promise.allSettled([open({ url, schema, rowLevelSecurity: true }), reembedded]);
      await waiting(1);
      await proxy.resume();
      await waiting(2);
      await release();
      expect((await outcomes).map(({ reason }) => reason)).toEqual([undefined, undefined]);
    });
  });
});

describe.skipIf(!server)("rewriting a table of a store in use", () => {
  it("hides no memory from a read that waits for it, where snapshots outlast a statement", async () => {
    const schema = uniqueName();
    const options = encodeURIComponent("-c default_transaction_isolation=serializable");
    const store = await open({ url: `${url}?options=${options}`, schema });
    const warm = { ...QUERY, domain: "mail", question: "tea" };
    await store.storeAll(["chat", "mail"].map((domain) => ({ ...SCOPE, domain, text: "tea" })));
    await store.query(warm);
    const release = await holding(`LOCK ${schema}.casemem_memories IN ACCESS SHARE MODE`);
    const rewritten = sql(url, `ALTER TABLE ${schema}.casemem_memories ADD own float DEFAULT random()`);
    await waiting(1);
    const reads = [QUERY, { ...QUERY, question: "tea" }, warm].map((query) => store.query(query));
    await waiting(4);
    await release();
    await rewritten;
    expect((await Promise.all(reads)).map(texts)).toEqual([["tea"], ["tea"], ["tea"]]);
  });
});
