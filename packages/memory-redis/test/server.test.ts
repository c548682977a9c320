import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "node:util";
import { openStore } from "@casemem/core/container";
import { createClient, createClientPool, RESP_TYPES } from "redis";
import { describe, expect, it, onTestFinished } from "vitest";
import backend, { fromNodeRedis, redisStore } from "../src/index.js";
import { hasLocalRedis, keysOf, open, QUERY, SCOPE, start, texts } from "./support.js";

const available = await hasLocalRedis();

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

  it.for(['{"format":4,"compatibleFrom":4}', '{"format":"other"}', "not JSON"])(
    "refuses a store marked %s",
    async (marker) => {
      const { url, client } = await start();
      await client.set("casemem:store", marker);
      for (const readOnly of [false, true])
        await expect(redisStore({ url, readOnly })).rejects.toMatchObject({ code: "INCOMPATIBLE_STORE" });
      expect(await client.get("casemem:store")).toBe(marker);
    },
  );

  it.for([{ format: 4, compatibleFrom: 3, later: [] }, { format: 4 }])(
    "uses a store marked %o",
    async (marker) => {
      const { url, client } = await start();
      await client.set("casemem:store", JSON.stringify(marker));
      const store = await open({ url });
      await store.store({ ...SCOPE, text: "tea" });
      expect((await store.listEntities({ tenantId: "acme" })).entityIds).toEqual(["ann"]);
      expect((await store.diagnose()).schemaVersion).toBe(4);
      expect(JSON.parse(await client.get("casemem:store"))).toEqual({
        ...marker,
        checked: expect.any(String),
        values: { seal: "none" },
      });
    },
  );

  it.for(["ssl", "tls"])("never passes over the option %s in silence", async (name) => {
    const { url, client } = await start();
    const warnings = [];
    const options = { [name]: { ca: "private" }, onWarning: (message) => warnings.push(message) };
    for (const place of [{ url }, { client }]) {
      await expect(redisStore({ ...place, ...options })).rejects.toMatchObject({
        code: "BAD_CONFIG",
        message: expect.stringContaining(`option ${name}, and would connect in plain text`),
      });
    }
    expect(await keysOf(client)).toEqual([]);
    // This server speaks no TLS, so the connection that follows the warning fails.
    await expect(
      redisStore({ url: url.replace("redis:", "rediss:"), timeoutMs: 200, ...options }),
    ).rejects.toMatchObject({ code: "UNAVAILABLE" });
    expect(warnings).toEqual([expect.stringContaining(`does not apply the option ${name}`)]);
  });

  it("gets its options through openStore, which warns of others", async () => {
    const warnings = [];
    const options = {
      url: (await start()).url,
      backends: [backend],
      env: {},
      onWarning: (message) => warnings.push(message),
    };
    await expect(openStore({ ...options, ssl: true })).rejects.toThrow("plain text");
    const store = await openStore({ ...options, keyPrefix: "app", tls: {} });
    await store.close();
    expect(store.location).toContain("keyPrefix=app");
    expect(warnings).toEqual([expect.stringContaining('"tls"')]);
  });

  it("refuses a keyPrefix that Redis would store as other text", async () => {
    const { url } = await start();
    await expect(redisStore({ url, keyPrefix: "app\ud800" })).rejects.toMatchObject({
      code: "BAD_CONFIG",
      message: expect.stringContaining("keyPrefix"),
    });
  });

  it("takes a server with too many clients for unavailable, not misconfigured", async () => {
    const { url, client } = await start();
    await client.config("SET", "maxclients", "1");
    const codes = new Set();
    // The server's reason only sometimes arrives before its reset.
    for (let i = 0; i < 200; i++)
      codes.add((await redisStore({ url: `${url}/2` }).catch((error) => error)).code);
    expect([...codes]).toEqual(["UNAVAILABLE"]);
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

  it("may speak RESP3, with replies mapped its own way", async () => {
    const { client, url } = await start({}, { protocol: 3, replyMapping: "resp3", stringNumbers: true });
    const other = await createClient({ url, RESP: 3 }).connect();
    onTestFinished(() => other.destroy());
    for (const each of [client, fromNodeRedis(other.withTypeMapping({ [RESP_TYPES.BLOB_STRING]: Buffer }))]) {
      const store = await open({ client: each });
      await store.store({ ...SCOPE, text: "tea" });
      expect(texts(await store.query({ ...QUERY, question: "tea" }))).toEqual(["tea"]);
      expect(await store.eraseTenant("acme")).toBe(1);
    }
  });

  // A copy tells by the location whether its source is its target, and receipts name it.
  it("has the location that a URL of the same database has", async () => {
    const { url } = await start();
    const { hostname: host, port } = new URL(url);
    for (const [options, location] of [
      [{ url, database: 2 }, `${url}/2`],
      [{ url: url.replace("//", "//default:any@") }, url],
      [{ socket: { host, port: Number(port) } }, url],
    ]) {
      const client = await createClient(options).connect();
      onTestFinished(() => client.destroy());
      expect((await open({ client: fromNodeRedis(client) })).location).toBe(location);
    }
  });

  it("is refused by fromNodeRedis if it is a pool, or ioredis", async () => {
    const { url, client } = await start();
    for (const wrong of [createClientPool({ url }), client]) {
      await expect(redisStore({ client: fromNodeRedis(wrong) })).rejects.toMatchObject({
        code: "BAD_CONFIG",
        message: expect.stringContaining("createClient()"),
      });
    }
  });

  it("must be wrapped if it is node-redis", async () => {
    const { url } = await start();
    await expect(redisStore({ client: createClient({ url }) })).rejects.toThrow("fromNodeRedis");
  });
});

describe.skipIf(!available)("a server", () => {
  it.for(["records", "memories"])(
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
          message: expect.stringMatching(/entity "ann" of tenant "acme".*eviction/),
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
    const loseBob = () => client.zremrangebylex("casemem:{acme}:directory", "[b", "(c");
    const expectAll = async () => {
      for (const each of [reader, store])
        expect((await each.listEntities({ tenantId: "acme" })).entityIds).toEqual(["ann", "bob", "cy"]);
    };
    await expectAll();
    await loseBob();
    await server.crash();
    await server.start();
    await expectAll();
    await client.del("casemem:{acme}:directory");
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

  it("that keeps refusing a call is not taken for a silent one", async () => {
    const { url, client, server } = await start({ "busy-reply-threshold": "10" });
    const store = await open({ url, timeoutMs: 1000 });
    const endless = client.eval("while true do end", 0).catch((error) => error);
    await expect.poll(() => server.command("PING").catch(() => "refused")).toBe("refused");
    const error = await store.query(QUERY).catch((caught) => caught);
    await server.command("SCRIPT", "KILL");
    await endless;
    expect(error).toMatchObject({ code: "UNAVAILABLE", message: expect.stringContaining("BUSY") });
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

  it("clears the slow log under a keyPrefix longer than the log keeps of a key", async () => {
    const { url, server } = await start({ "slowlog-log-slower-than": "0" });
    const store = await open({ url, keyPrefix: "é".repeat(70) });
    await store.store({ ...SCOPE, entityId: "canary", text: "hello" });
    await store.eraseEntity("canary", "acme");
    expect(await server.command("SLOWLOG", "GET", "-1")).toContain("canary");
    expect((await store.scrub()).status).toBe("done");
    expect(await server.command("SLOWLOG", "GET", "-1")).not.toContain("canary");
  });

  it.for(["large-request", "large-reply"])("clears Valkey's %s log", async (log, { skip }) => {
    const { url, server, client } = await start();
    const [command] = await client.call("COMMAND", "INFO", "COMMANDLOG");
    skip(command === null && process.env.CASEMEM_TEST_VALKEY !== "true", "needs Valkey 8.1 or later");
    const store = await open({ url });
    await store.store({ ...SCOPE, entityId: "canary", text: "x".repeat(2 ** 20) });
    await store.scan({ tenantId: "acme" });
    await store.eraseEntity("canary", "acme");
    expect(await server.command("COMMANDLOG", "GET", "-1", log)).toContain("canary");
    expect((await store.scrub()).status).toBe("done");
    expect(await server.command("COMMANDLOG", "GET", "-1", log)).not.toContain("canary");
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
