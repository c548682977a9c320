import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "node:util";
import { optionalServer, startLocalRedis } from "@casemem/testkit/servers";
import { createClient } from "redis";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { fromNodeRedis, redisStore } from "../src/index.js";
import { connect, dump, keysOf, open, QUERY, SCOPE, texts } from "./support.js";

const available = await optionalServer(startLocalRedis);
await available?.stop();

async function start(settings = {}, clientOptions = {}) {
  const server = await startLocalRedis({ settings });
  const client = await connect(server.url, clientOptions);
  // The client hears of the restarts that tests cause.
  client.on("error", () => {});
  onTestFinished(async () => {
    client.disconnect();
    await server.stop();
  });
  return { server, client, url: server.url };
}

describe.skipIf(!available)("opening", () => {
  it.for([{ create: false }, { readOnly: true }])(
    "leaves an empty server untouched with %o",
    async (options) => {
      const { url, client } = await start();
      await expect(redisStore({ url, ...options })).rejects.toMatchObject({ code: "BAD_CONFIG" });
      expect(await keysOf(client)).toEqual([]);
      await (await open({ url })).store({ ...SCOPE, text: "kept" });
      await client.del("casemem:store");
      expect(texts(await (await open({ url, ...options })).query(QUERY))).toEqual(["kept"]);
    },
  );

  it("refuses a newer format", async () => {
    const { url, client } = await start();
    await client.hset("casemem:store", "format", "2");
    await expect(redisStore({ url })).rejects.toMatchObject({ code: "INCOMPATIBLE_STORE" });
  });

  it("names a wrong password, database or scheme and a stopped server, without the password", async () => {
    const { server, client } = await start();
    await client.call("ACL", "SETUSER", "app", "on", ">hunter2", "~*", "+@all");
    const { host } = new URL(server.url);
    const expectFailure = async (url, code, cause) => {
      const error = await redisStore({ url }).catch((caught) => caught);
      expect(error).toMatchObject({ code, message: expect.stringContaining(cause) });
      expect(inspect(error, { depth: 9 })).not.toContain("hunter");
    };
    expect((await open({ url: `redis://app:hunter2@${host}/3` })).location).toBe(`redis://${host}/3`);
    await expectFailure(`redis://app:hunter3@${host}`, "BAD_CONFIG", "password");
    await expectFailure(`redis://app:hunter2@${host}/99`, "BAD_CONFIG", "DB index");
    await expectFailure(`redis+cluster://app:hunter2@${host}`, "BAD_CONFIG", "cluster support disabled");
    await server.crash();
    await expectFailure(`redis://app:hunter2@${host}`, "UNAVAILABLE", "ECONNREFUSED");
  });
});

describe.skipIf(!available)("the application's client", () => {
  it("lends its keyPrefix and database, and stays open", async () => {
    const { client, server } = await start({}, { keyPrefix: "[app]*:" });
    await client.select(2);
    const store = await open({ client });
    await store.storeAll(["ann", "bob"].map((entityId) => ({ ...SCOPE, entityId, text: "hello" })));
    expect(await server.command("DBSIZE")).toBe("0");
    expect(await keysOf(client)).toContain("[app]*:casemem:{acme:ann}:memories");
    expect(await store.listTenants()).toEqual(["acme"]);
    expect(await store.eraseTenant("acme")).toBe(2);
    await store.close();
    expect(await keysOf(client)).toEqual(["[app]*:casemem:store"]);
  });

  it.for(["ioredis", "node-redis"])("queues no write while %s is offline", async (library) => {
    const { server, client } = await start();
    const other = await createClient({ url: server.url })
      .on("error", () => {})
      .connect();
    onTestFinished(() => other.destroy());
    const store = await open({ client: library === "ioredis" ? client : fromNodeRedis(other) });
    await store.store({ ...SCOPE, text: "before" });
    await server.crash();
    await expect(store.store({ ...SCOPE, text: "offline" })).rejects.toMatchObject({ code: "UNAVAILABLE" });
    await server.start();
    await Promise.all([client.ping(), other.ping()]);
    await store.store({ ...SCOPE, text: "after" });
    expect(texts(await store.query(QUERY))).toEqual(["after"]);
  });

  it("must be wrapped if it is node-redis", async () => {
    const { url } = await start();
    await expect(redisStore({ client: createClient({ url }) })).rejects.toThrow("fromNodeRedis");
  });
});

describe.skipIf(!available)("a server", () => {
  it("may flush its scripts, and grant only the documented rights", async () => {
    const { url, client } = await start();
    const rights =
      "~casemem:* +@read +@write +@scripting +@connection -@dangerous +info +time +cluster|slots";
    await client.call("ACL", "SETUSER", "app", "on", ">secret", ...rights.split(" "));
    const store = await open({ url: url.replace("//", "//app:secret@") });
    for (const call of [
      () => store.store({ ...SCOPE, text: "tea" }),
      async () => expect(await store.query({ ...QUERY, question: "tea" })).toHaveLength(1),
      async () => expect(await store.listTenants()).toEqual(["acme"]),
      async () => expect((await store.scan({ tenantId: "acme" })).memories).toHaveLength(1),
      async () => expect((await store.diagnose()).schemaVersion).toBe(1),
      async () => expect(await store.eraseTenant("acme")).toBe(1),
    ]) {
      await client.script("FLUSH");
      await call();
    }
  });

  it.for(["memories", "index"])(
    "that evicted an entity's %s gives errors until it is erased",
    async (part) => {
      const { url, client } = await start();
      const store = await open({ url });
      await store.storeAll(["tea", "more tea"].map((text) => ({ ...SCOPE, text })));
      await store.query({ ...QUERY, question: "tea" });
      await client.del(`casemem:{acme:ann}:${part}`);
      for (const call of [
        () => store.query({ ...QUERY, question: "tea" }),
        () => store.query(QUERY),
        () => store.scan({ tenantId: "acme" }),
        () => store.store({ ...SCOPE, text: "again" }),
        () => store.erase(SCOPE),
      ]) {
        await expect(call()).rejects.toMatchObject({
          code: "INCOMPATIBLE_STORE",
          message: expect.stringContaining("eviction"),
        });
      }
      expect(await store.eraseEntity("ann", "acme")).toBe(2);
      expect(await keysOf(client)).toEqual(["casemem:store"]);
    },
  );

  it("that lost a directory, or part of one, still lists and erases every entity", async () => {
    const { url, client, server } = await start({ appendonly: "yes", appendfsync: "always" });
    const [store, reader] = [await open({ url }), await open({ url, readOnly: true })];
    await store.storeAll(["ann", "bob", "cy"].map((entityId) => ({ ...SCOPE, entityId, text: "hello" })));
    const loseBob = () => client.zremrangebylex("casemem:{acme}:entities", "[b", "(c");
    const expectAll = async () => {
      for (const each of [reader, store])
        expect((await each.listEntities({ tenantId: "acme" })).entityIds).toEqual(["ann", "bob", "cy"]);
    };
    await expectAll();
    await loseBob();
    await server.crash();
    await server.start();
    await expectAll();
    await client.del("casemem:{acme}:entities");
    await expectAll();
    await loseBob();
    expect(await store.eraseTenant("acme")).toBe(3);
  });

  it("that is out of memory refuses a whole write, and still reads and erases", async () => {
    const { url, client } = await start();
    const store = await open({ url });
    await store.store({ ...SCOPE, text: "early" });
    await client.config("SET", "maxmemory", "1");
    const error = await store.store({ ...SCOPE, text: "secret" }).catch((caught) => caught);
    expect(error).toMatchObject({ code: "UNAVAILABLE", message: expect.stringContaining("out of memory") });
    expect(inspect(error, { depth: 9 })).not.toContain("secret");
    expect(texts((await store.scan({ tenantId: "acme" })).memories)).toEqual(["early"]);
    expect(await store.eraseEntity("ann", "acme")).toBe(1);
  });

  it("with minReplicas resolves an erasure only once the replica has it", async () => {
    const [primary, replica] = [await start(), await start()];
    const follow = async () => {
      await replica.client.replicaof("127.0.0.1", new URL(primary.url).port);
      await vi.waitFor(
        async () => expect(await primary.client.info("replication")).toContain("state=online"),
        30_000,
      );
    };
    await follow();
    const store = await open({ url: `${primary.url}?minReplicas=1` });
    await store.storeAll(["ann", "bob"].map((entityId) => ({ ...SCOPE, entityId, text: "hello" })));
    expect(await store.eraseEntity("bob", "acme")).toBe(1);
    expect(await dump(replica.client)).toMatch(/^(?!.*bob).*ann/s);

    await replica.client.replicaof("NO", "ONE");
    const hasty = await open({ url: primary.url, minReplicas: 1, timeoutMs: 1000 });
    // The later calls find nothing to erase, and must still not report success.
    for (const erase of [
      () => hasty.eraseEntity("ann", "acme"),
      () => hasty.eraseEntity("ann", "acme"),
      () => hasty.eraseTenant("acme"),
    ]) {
      await expect(erase()).rejects.toMatchObject({
        code: "UNAVAILABLE",
        message: expect.stringContaining("0 of the 1"),
      });
    }
    await follow();
    expect(await store.eraseTenant("acme")).toBe(0);
    await vi.waitFor(async () => expect(await keysOf(replica.client)).toEqual(["casemem:store"]), 30_000);
  });

  it.for([
    [{ appendonly: "yes", appendfsync: "always" }, []],
    [{ appendonly: "yes" }, ["appendfsync is everysec"]],
    [{ save: "60 1" }, ["append-only file is off"]],
    [{ maxmemory: "1gb", "maxmemory-policy": "allkeys-lru" }, ["eviction", "no persistence"]],
  ])("with %o is diagnosed", async ([settings, problems]) => {
    const { findings } = await (await open({ url: (await start(settings)).url })).diagnose();
    expect(findings.map(({ problem }) => problem)).toEqual(
      problems.map((part) => expect.stringContaining(part)),
    );
  });
});

describe.skipIf(!available)("scrub", () => {
  const canaries = (n) => ["id", "case", "memory", "text", "attribute"].map((part) => `canary${part}${n}x`);
  const found = (text) => new Set(text.match(/canary[a-z]+\d+x/g));
  const aof = ({ dataDir }) => {
    const folder = join(dataDir, "appendonlydir");
    return found(
      readdirSync(folder)
        .map((file) => readFileSync(join(folder, file), "latin1"))
        .join(),
    );
  };
  const rdb = ({ dataDir }) => found(readFileSync(join(dataDir, "dump.rdb"), "latin1"));

  it("clears erased entities from the AOF, the RDB and the slow log, even during a rewrite", async () => {
    // Compression would hide the canaries from the search.
    const { url, client, server } = await start({
      appendonly: "yes",
      rdbcompression: "no",
      "slowlog-log-slower-than": "0",
      "slowlog-max-len": "100000",
    });
    const store = await open({ url });
    const people = Array.from({ length: 300 }, (_, n) => n);
    for (let round = 0; round < 3; round++) {
      await store.storeAll(
        people.map((n) => {
          const [entityId, caseId, memoryId, text, note] = canaries(n);
          return { ...SCOPE, entityId, caseId, memoryId: `${memoryId}${round}`, text, attributes: { note } };
        }),
      );
    }
    await client.save();
    for (const file of [aof, rdb]) expect(file(server)).toEqual(new Set(people.flatMap(canaries)));

    await client.config("SET", "rdb-key-save-delay", "2000");
    await client.bgrewriteaof();
    await client.config("SET", "rdb-key-save-delay", "0");
    for (const n of people.filter((n) => n % 2 === 0)) await store.eraseEntity(canaries(n)[0], "acme");
    expect(await server.command("SLOWLOG", "GET", "-1")).toContain(canaries(0)[0]);

    expect(await store.scrub()).toMatchObject({
      status: "done",
      beyondReach: expect.arrayContaining(["backups"]),
    });
    for (const file of [aof, rdb])
      expect(file(server)).toEqual(new Set(people.filter((n) => n % 2 === 1).flatMap(canaries)));
    expect(await server.command("SLOWLOG", "GET", "-1")).not.toContain("canary");
    expect((await store.scan({ tenantId: "acme", limit: 1000 })).memories).toHaveLength(450);
  });

  it("writes no snapshot on a server that keeps none", async () => {
    const { url, server } = await start();
    expect((await (await open({ url })).scrub()).status).toBe("done");
    expect(readdirSync(server.dataDir)).not.toContain("dump.rdb");
  });

  it("is blocked without the rights", async () => {
    const { url, client } = await start({ appendonly: "yes" });
    await client.call("ACL", "SETUSER", "default", "-bgrewriteaof");
    expect(await (await open({ url })).scrub()).toMatchObject({
      status: "blocked",
      reason: expect.stringContaining("BGREWRITEAOF"),
    });
  });
});
