// What a process of the release does when today's code migrates the store under it.
import { readFileSync } from "node:fs";
import { jsonStore } from "@casemem/memory-json";
import postgres, { postgresStore } from "@casemem/memory-postgres";
import { redisStore } from "@casemem/memory-redis";
import sqlite from "@casemem/memory-sqlite";
import { everything, opener, scope } from "@casemem/test-support/files";
import { temporaryPath } from "@casemem/test-support/json";
import { builtRelease } from "@casemem/test-support/release";
import {
  optionalServer,
  startLocalPostgres,
  startLocalRedis,
  startLocalRedisCluster,
} from "@casemem/testkit/servers";
import pg from "pg";
import { expect, it, onTestFinished } from "vitest";

const release = await builtRelease();

/** A store in a process of the release. Each call resolves to its result, or to its error's code. */
async function runningRelease(url) {
  const child = release.child(`
    import { createInterface } from "node:readline";
    const store = await openStore({ url: ${JSON.stringify(url)}, principal }).catch(({ code }) => code);
    say(typeof store === "string" ? store : "open");
    for await (const line of createInterface({ input: process.stdin })) {
      const [method, ...args] = JSON.parse(line);
      say(await store[method](...args).catch(({ code }) => code));
    }`);
  return {
    state: await child.next(),
    call(...call) {
      child.stdin.write(`${JSON.stringify(call)}\n`);
      return child.next();
    },
  };
}

/** All that the entity's two keys hold. */
async function dump(server) {
  const { command } = server.nodes?.[0] ?? server;
  const key = "casemem:{acme:ada}";
  return (
    (await command("-c", "HGETALL", `${key}:memories`)) +
    (await command("-c", "ZRANGE", `${key}:index`, "0", "-1"))
  );
}

it("on JSON, refuses from its next call and leaves the file untouched", async () => {
  const path = temporaryPath();
  const old = await runningRelease(`json:${path}`);
  expect(await old.call("store", { ...scope, memoryId: "m", text: "tea" })).toBe("m");
  const store = await opener(jsonStore)({ path });
  const migrated = readFileSync(path, "utf8");

  expect(await old.call("query", everything)).toBe("INCOMPATIBLE_STORE");
  expect(await old.call("store", { ...scope, text: "more" })).toBe("INCOMPATIBLE_STORE");
  expect(await old.call("eraseEntity", "ada", "acme")).toBe("INCOMPATIBLE_STORE");
  expect((await runningRelease(`json:${path}`)).state).toBe("INCOMPATIBLE_STORE");
  expect(readFileSync(path, "utf8")).toBe(migrated);
  expect(await store.query(everything)).toMatchObject([{ text: "tea" }]);
});

it.for([
  ["one Redis server", startLocalRedis],
  ["a Redis cluster", startLocalRedisCluster],
])("on %s, goes on reading and writing what it knows", async ([, start], { skip }) => {
  const server = await optionalServer(start);
  skip(!server);
  onTestFinished(() => server.stop());
  const old = await runningRelease(server.url);
  await old.call("store", { ...scope, memoryId: "said", text: "tea in Lyon" });
  const store = await opener(redisStore)({ url: server.url });
  expect((await runningRelease(server.url)).state).toBe("INCOMPATIBLE_STORE");

  const names = ["kept", "replaced", "erased"];
  await store.storeAll(
    names.map((name) => ({
      ...scope,
      memoryId: name,
      text: `tea ${name}`,
      factId: `fact-${name}`,
      sourceId: "said",
    })),
  );
  const tea = { ...everything, question: "tea" };
  const textsOf = (memories) => memories.map(({ text }) => text).sort();
  const before = ["tea erased", "tea in Lyon", "tea kept", "tea replaced"];
  expect(textsOf(await old.call("query", tea))).toEqual(before);
  expect(textsOf(await store.query(tea))).toEqual(before);

  await old.call("store", { ...scope, memoryId: "replaced", text: "tea anew" });
  await old.call("store", { ...scope, memoryId: "added", text: "tea added" });
  expect(await old.call("eraseById", "erased", "ada", "acme")).toBe(1);
  expect(await old.call("listEntities", { tenantId: "acme" })).toEqual({ entityIds: ["ada"] });
  expect((await store.diagnose()).schemaVersion).toBe(2);
  expect(textsOf(await store.query(tea))).toEqual(["tea added", "tea anew", "tea in Lyon", "tea kept"]);
  const { memories } = await store.scan({ tenantId: "acme" });
  expect(memories.map(({ memoryId, factId, sourceId }) => [memoryId, factId, sourceId])).toEqual([
    ["said", undefined, undefined],
    ["kept", "fact-kept", "said"],
    ["replaced", undefined, undefined],
    ["added", undefined, undefined],
  ]);

  // The ids that it left behind outlast today's other edits, and go with the next erasure.
  await store.store({ ...scope, memoryId: "added", text: "tea again" });
  const factsStored = async () => new Set((await dump(server)).match(/fact-[a-z]+/g));
  expect(await factsStored()).toEqual(new Set(names.map((name) => `fact-${name}`)));
  expect(await store.eraseFact({ ...scope, factId: "fact-replaced" })).toBe(0);
  expect(await factsStored()).toEqual(new Set(["fact-kept"]));
  expect(await store.eraseById("said", "ada", "acme")).toBe(2);
  expect(textsOf(await old.call("query", tea))).toEqual(["tea again", "tea anew"]);

  await store.store({ ...scope, text: "tea", factId: "fact-last" });
  expect(await old.call("eraseEntity", "ada", "acme")).toBe(3);
  expect(await dump(server)).toBe("");
});

async function postgresUrl(parameters = "") {
  const server = await optionalServer(startLocalPostgres);
  onTestFinished(() => server?.stop());
  return server && server.url + parameters;
}

it.for([
  ["SQLite", sqlite, async () => `sqlite:${temporaryPath()}`, undefined],
  ["Postgres", postgres, () => postgresUrl("?rowLevelSecurity=true"), "drink"],
])(
  "on %s, goes on reading and writing what it knows",
  async ([, backend, address, factOfReplaced], { skip }) => {
    const url = await address();
    skip(!url);
    const old = await runningRelease(url);
    const tea = { ...everything, question: "tea" };
    const textsOf = (memories) => memories.map(({ text }) => text).sort();
    await old.call("store", { ...scope, memoryId: "said", text: "tea in Lyon" });
    expect(textsOf(await old.call("query", tea))).toEqual(["tea in Lyon"]);

    // It writes all through the migration.
    let migrated = false;
    const opening = opener((options) => backend.open(url, options))({}).finally(() => {
      migrated = true;
    });
    const meanwhile = [];
    while (!migrated) meanwhile.push(await old.call("store", { ...scope, entityId: "bob", text: "busy" }));
    const store = await opening;
    const { memories: written } = await store.scan({ tenantId: "acme", entityId: "bob", limit: 1000 });
    expect(written.map(({ memoryId }) => memoryId)).toEqual(meanwhile);
    expect((await runningRelease(url)).state).toBe("INCOMPATIBLE_STORE");

    await store.storeAll([
      { ...scope, memoryId: "moved", text: "tea in Porto", factId: "said", sourceId: "said" },
      { ...scope, memoryId: "replaced", text: "tea, green", factId: "drink" },
      { ...scope, memoryId: "erased", text: "tea, cold" },
    ]);
    expect(textsOf(await old.call("query", tea))).toEqual([
      "tea in Lyon",
      "tea in Porto",
      "tea, cold",
      "tea, green",
    ]);
    expect(textsOf(await store.query(tea))).toEqual(["tea in Porto", "tea, cold", "tea, green"]);

    // Its edits leave a gap in the log, between those of another process, which today's index must notice.
    const other = await opener((options) => backend.open(url, options))({});
    await other.store({ ...scope, memoryId: "erased", text: "tea, iced" });
    await old.call("store", { ...scope, memoryId: "replaced", text: "coffee" });
    await old.call("store", { ...scope, memoryId: "added", text: "tea, added" });
    expect(await other.eraseById("erased", "ada", "acme")).toBe(1);
    expect(textsOf(await store.query({ ...tea, question: "coffee" }))).toEqual(["coffee"]);
    expect(textsOf(await store.query(tea))).toEqual(["tea in Porto", "tea, added"]);

    expect(await old.call("eraseById", "said", "ada", "acme")).toBe(1);
    const { memories } = await store.scan({ tenantId: "acme", entityId: "ada" });
    expect(memories.map(({ memoryId, factId, sourceId }) => [memoryId, factId, sourceId])).toEqual([
      ["moved", "said", "said"],
      ["replaced", factOfReplaced, undefined],
      ["added", undefined, undefined],
    ]);
    expect(await old.call("eraseEntity", "ada", "acme")).toBe(3);
    expect(await store.query(tea)).toEqual([]);
  },
);

it("on Postgres, waits to erase an entity that a transaction of today's is writing to", async ({ skip }) => {
  const url = await postgresUrl();
  skip(!url);
  const old = await runningRelease(url);
  const store = await opener(postgresStore)({ url });
  const client = new pg.Client(url);
  await client.connect();
  onTestFinished(() => client.end());
  await client.query("BEGIN");
  await store.within(client).store({ ...scope, text: "tea" });
  const erased = old.call("eraseEntity", "ada", "acme");
  const waiting = async () => (await client.query("SELECT FROM pg_locks WHERE NOT granted")).rowCount;
  await expect.poll(waiting, { timeout: 5000 }).toBe(1);
  await client.query("COMMIT");
  expect(await erased).toBe(1);
});
