import { setTimeout as sleep } from "node:timers/promises";
import { optionalServer, startLocalPostgres } from "@casemem/testkit/servers";
import pg from "pg";
import { afterAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { newRole, open, QUERY, SCOPE, session, sql, texts, uniqueName } from "./support.js";

const server = await optionalServer(() => startLocalPostgres({ settings: { fsync: "off" } }));
const url = server?.url;
afterAll(() => server?.stop());

const TEA = { ...QUERY, question: "tea" };
const SEARCH = { tenantId: "acme", entityIds: "all", domains: "all", question: "tea" } as const;
/** Until a store's first change, a write begins with a look at whether it has been sealed. */
const markAsPlain = (store) => store.hold({ tenantId: "acme", entityId: "other", reference: "R" });
const ENDED = { code: "INVALID_INPUT", message: expect.stringContaining("has ended, or had not begun") };

/** A store bound by row-level security, and a transaction of the same role beside a table of tickets. */
async function begun(options = {}) {
  const [schema, app] = [uniqueName(), await newRole(url)];
  await sql(url, `CREATE SCHEMA ${schema} AUTHORIZATION ${app.role}`);
  const store = await open({ url: app.url, schema, rowLevelSecurity: true, ...options });
  const client = await session(app.url);
  await client.query(`CREATE TABLE ${schema}.tickets (id int); BEGIN`);
  return {
    store,
    client,
    url: app.url,
    joined: store.within(client),
    addTicket: () => client.query(`INSERT INTO ${schema}.tickets VALUES (1)`),
    tickets: async () => (await sql(url, `TABLE ${schema}.tickets`)).length,
  };
}

describe.skipIf(!server)("a store within a transaction", () => {
  it.for([
    ["COMMIT", ["tea, black", "tea, new"]],
    ["ROLLBACK", ["tea, green", "tea, old"]],
  ])("shows its changes to itself, and to others as %s decides", async ([end, expected]) => {
    const { store, client, joined } = await begun();
    await store.storeAll([
      { ...SCOPE, memoryId: "edited", text: "tea, green" },
      { ...SCOPE, memoryId: "erased", text: "tea, old" },
    ]);
    async function expectToShow(reader, wanted) {
      for (const query of [TEA, QUERY]) expect(texts(await reader.query(query)).sort()).toEqual(wanted);
      expect(texts((await reader.scan({ tenantId: "acme" })).memories).sort()).toEqual(wanted);
      expect(texts((await reader.search(SEARCH)).memories).sort()).toEqual(wanted);
    }
    await Promise.all([
      joined.store({ ...SCOPE, text: "tea, new" }),
      joined.update({ tenantId: "acme", entityId: "ann", memoryId: "edited" }, { text: "tea, black" }),
      joined.eraseById("erased", "ann", "acme"),
    ]);
    await expectToShow(joined, ["tea, black", "tea, new"]);
    await expectToShow(store, ["tea, green", "tea, old"]);
    await client.query(end);
    await expectToShow(store, expected);
  });

  it("keeps a tenant's erasure waiting for a write, when a later one is taken back", async () => {
    // The erasure could pick either lock, so each of the two entities is the one that stays once.
    for (const [kept, undone] of [
      ["ann", "bob"],
      ["bob", "ann"],
    ]) {
      const { store, client, joined } = await begun();
      await joined.store({ ...SCOPE, entityId: kept, text: "tea" });
      await client.query("SAVEPOINT attempt");
      await joined.store({ ...SCOPE, entityId: undone, text: "tea" });
      const erased = store.eraseTenant("acme");
      const waiting = "SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND NOT granted";
      await vi.waitFor(async () => expect(await sql(url, waiting)).toHaveLength(1), 10_000);
      await client.query("ROLLBACK TO attempt");
      await Promise.race([erased, sleep(300)]);
      await client.query("COMMIT");
      expect(await erased).toBe(1);
    }
  });

  it("holds few locks however many entities it writes to", async () => {
    const { client, joined } = await begun();
    for (let batch = 0; batch < 6; batch++)
      await joined.storeAll(
        Array.from({ length: 50 }, (_, i) => ({ ...SCOPE, entityId: `${batch}-${i}`, text: "tea" })),
      );
    const held = "SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()";
    expect((await client.query(held)).rowCount).toBeLessThanOrEqual(65);
  });

  it("forgets what a savepoint of the caller's takes back", async () => {
    const { client, joined } = await begun();
    await client.query("SAVEPOINT attempt");
    await joined.store({ ...SCOPE, text: "tea" });
    expect((await joined.search(SEARCH)).memories).toHaveLength(1);
    await client.query("ROLLBACK TO attempt");
    expect((await joined.search(SEARCH)).memories).toEqual([]);
    await joined.store({ ...SCOPE, text: "tea" });
    expect(await joined.eraseTenant("acme")).toBe(1);
  });

  it("keeps the transaction, and a statement made meanwhile, through a refusal", async () => {
    const { store, client, joined, addTicket, tickets } = await begun();
    await joined.store({ ...SCOPE, memoryId: "taken", text: "tea" });
    const refused = joined.storeAll([
      { ...SCOPE, entityId: "al", text: "tea" },
      { ...SCOPE, domain: "mail", memoryId: "taken", text: "tea" },
    ]);
    await Promise.all([
      expect(refused).rejects.toMatchObject({ code: "CONFLICT" }),
      sleep(0).then(addTicket),
    ]);
    await client.query("COMMIT");
    expect(await tickets()).toBe(1);
    expect(await store.listEntities({ tenantId: "acme" })).toEqual({ entityIds: ["ann"] });
  });

  it("keeps the transaction, and a statement made meanwhile, through a timeout", async () => {
    const { store, client, joined, addTicket, tickets } = await begun({ timeoutMs: 1000 });
    const other = await session(url);
    await other.query("BEGIN");
    await store.within(other).store({ ...SCOPE, text: "tea" });
    await addTicket();
    await Promise.all([
      expect(joined.store({ ...SCOPE, text: "late" })).rejects.toMatchObject({ code: "UNAVAILABLE" }),
      sleep(300).then(addTicket),
    ]);
    await client.query("COMMIT");
    expect(await tickets()).toBe(2);
  });

  it("changes no property of the client, and keeps a write whole under a COMMIT in its middle", async () => {
    const { store, client, joined } = await begun();
    await markAsPlain(store);
    Object.defineProperty(client, "query", { value: client.query, writable: false, configurable: false });
    await joined.query(QUERY);
    const write = joined.storeAll(["one", "two"].map((text) => ({ ...SCOPE, text })));
    await new Promise((resolve) => client.connection.once("commandComplete", resolve));
    await Promise.all([client.query("COMMIT"), write]);
    expect(texts(await store.query(QUERY))).toEqual(["two", "one"]);
  });

  it.for([{ query_timeout: 200 }, { binary: true }])("works on a client with %o", async (settings) => {
    const { store, client: other, joined, url } = await begun();
    const client = new pg.Client({ connectionString: url, ...settings });
    await client.connect();
    onTestFinished(() => client.end());
    await client.query("BEGIN");
    await joined.store({ ...SCOPE, text: "first" });
    const waiting = store.within(client).store({ ...SCOPE, text: "second" });
    await sleep(500);
    await other.query("COMMIT");
    await waiting;
    await client.query("COMMIT");
    expect(texts(await store.query(QUERY))).toEqual(["second", "first"]);
  });

  it("rejects when the client's connection is lost, in a call and after it", async () => {
    const { store, client, joined } = await begun();
    client.on("error", () => {});
    const other = await session(url);
    await other.query("BEGIN");
    await store.within(other).store({ ...SCOPE, text: "tea" });
    const write = () =>
      expect(joined.store({ ...SCOPE, text: "late" })).rejects.toMatchObject({ code: "UNAVAILABLE" });
    await Promise.all([
      write(),
      sleep(300).then(() => sql(url, "SELECT pg_terminate_backend($1)", [client.processID])),
    ]);
    await write();
  });

  it("leaves the caller's settings as they were", async () => {
    const { client, joined } = await begun();
    await client.query("SET LOCAL statement_timeout = '77s'; SET LOCAL casemem.tenant_id = 'it''s mine'");
    const settings = async () =>
      (
        await client.query(
          `SELECT name, setting FROM pg_settings UNION ALL
           SELECT name, coalesce(current_setting(name, true), '') FROM unnest('{casemem.tenant_id,casemem.list_tenants,casemem.format}'::text[]) name`,
        )
      ).rows;
    const before = await settings();
    await joined.store({ ...SCOPE, text: "tea" });
    expect(await joined.query(TEA)).toHaveLength(1);
    expect(await joined.listTenants()).toEqual(["acme"]);
    expect(await settings()).toEqual(expect.arrayContaining(before));
  });

  it("commits nothing alone when the caller rolls back in the middle of a write", async () => {
    const { store, client, joined } = await begun();
    await markAsPlain(store);
    await joined.query(QUERY);
    const write = joined.store({ ...SCOPE, text: "tea" });
    await new Promise((resolve) => client.connection.once("commandComplete", resolve));
    await Promise.all([client.query("ROLLBACK"), write]);
    expect(await store.listTenants()).toEqual([]);
  });

  it("does not write into a later transaction after waiting for its embedder", async () => {
    const embed = vi.fn(async (all) => {
      await client.query("ROLLBACK; BEGIN");
      return all.map(() => [1]);
    });
    const { store, client, joined } = await begun({ embedder: { id: "e", embed } });
    await joined.query(QUERY);
    await expect(joined.store({ ...SCOPE, text: "tea" })).rejects.toMatchObject(ENDED);
    await client.query("COMMIT");
    expect(embed).toHaveBeenCalledOnce();
    expect(await store.listTenants()).toEqual([]);
  });

  it("keeps the principal and the hooks", async () => {
    const hooks = [{ beforeWrite: (input) => ({ ...input, text: input.text.toUpperCase() }) }];
    const { joined } = await begun({ principal: { tenantId: "acme" }, hooks });
    await joined.store({ ...SCOPE, text: "tea" });
    expect(texts(await joined.query(TEA))).toEqual(["TEA"]);
    await expect(joined.eraseTenant("globex")).rejects.toMatchObject({ code: "PERMISSION_DENIED" });
  });

  it("shares erasures' listeners with its parent, and closes with it", async () => {
    const { store, client, joined } = await begun();
    const heard = [store, joined].map((each) => {
      const entityIds = [];
      each.onErase(({ entityId }) => entityIds.push(entityId));
      return entityIds;
    });
    await joined.eraseEntity("ann", "acme");
    await store.eraseEntity("bob", "acme");
    await joined.close();
    await store.eraseEntity("cy", "acme");
    expect(heard).toEqual([
      ["ann", "bob", "cy"],
      ["ann", "bob"],
    ]);

    const [second, order] = [store.within(client), []];
    await Promise.all([
      second.store({ ...SCOPE, text: "tea" }).then(() => order.push("stored")),
      store.close().then(() => order.push("closed")),
    ]);
    expect(order).toEqual(["stored", "closed"]);
    await expect(second.query(QUERY)).rejects.toMatchObject({ code: "CLOSED" });
    expect((await client.query("COMMIT")).command).toBe("COMMIT");
  });

  it("is refused where it could not be right", async () => {
    const { store, client, joined } = await begun();
    const write = (target) => target.store({ ...SCOPE, text: "tea" });
    await client.query("SELECT 1 / 0").catch(() => {});
    await expect(write(joined)).rejects.toThrow("Roll it back");
    await client.query("ROLLBACK");
    await expect(write(store.within(client))).rejects.toMatchObject(ENDED);
    await client.query("BEGIN ISOLATION LEVEL REPEATABLE READ");
    await expect(write(store.within(client))).rejects.toMatchObject({
      code: "UNSUPPORTED",
      message: expect.stringContaining("repeatable read"),
    });
    expect((await client.query("COMMIT")).command).toBe("COMMIT");

    const elsewhere = await session(Object.assign(new URL(url), { pathname: "template1" }).href);
    await elsewhere.query("BEGIN");
    await expect(write(store.within(elsewhere))).rejects.toThrow('in the database "template1"');
    const pipelined = new pg.Client({ connectionString: url, pipeline: true });
    await expect(write(store.within(pipelined))).rejects.toThrow("pipeline mode");
    for (const given of [undefined, new pg.Pool()]) expect(() => store.within(given)).toThrow("after BEGIN");
  });
});

describe.skipIf(!server)("the application's pool", () => {
  it("serves as many transactions as it has connections, and stays open", async () => {
    const pool = new pg.Pool({ connectionString: url, max: 4 });
    onTestFinished(() => pool.end());
    const store = await open({ pool, schema: uniqueName() });
    const clients = await Promise.all([1, 2, 3, 4].map(() => pool.connect()));
    await Promise.all(
      clients.map(async (client, i) => {
        await client.query("BEGIN");
        const joined = store.within(client);
        await joined.store({ ...SCOPE, text: `tea ${i}` });
        expect(texts(await joined.query(TEA))).toContain(`tea ${i}`);
        await client.query("COMMIT");
      }),
    ).finally(() => clients.map((client) => client.release()));
    expect(await store.query(TEA)).toHaveLength(4);
    await store.close();
    expect((await pool.query("SELECT 1 AS one")).rows).toEqual([{ one: 1 }]);
  });
});
