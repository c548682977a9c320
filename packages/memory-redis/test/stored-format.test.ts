import { readFileSync } from "node:fs";
import { expectContent, expectFormat2Sample, HOLDS } from "@casemem/test-support/format-2";
import { optionalServer, startLocalRedis, startLocalRedisCluster } from "@casemem/testkit/servers";
import { expect, it, onTestFinished, vi } from "vitest";
import { Server } from "../src/server.js";
import { connect, dump, keysOf, open, QUERY, SCOPE, texts } from "./support.js";

// Each was written on a single server, by the first release that had its format. Never regenerate them.
const fixture = (name) => JSON.parse(readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8"));
const plain = (value) =>
  JSON.parse(JSON.stringify(value, (key, part) => (key === "vector" ? [...part] : part)));

const markerOf = async (client) => JSON.parse(await client.get("casemem:store"));

const SERVERS = [
  ["one server", startLocalRedis],
  ["a cluster", startLocalRedisCluster],
];

/** A server of the test's own that holds the sample's keys, and a client of it. */
async function restore(sample, start, skip) {
  const server = await optionalServer(start);
  skip(!server);
  onTestFinished(() => server.stop());
  const client = await connect(server.url);
  onTestFinished(() => client.disconnect());
  await load(client, sample);
  return { server, client };
}

async function load(client, sample) {
  for (const [key, content] of Object.entries(fixture(sample))) {
    await (Array.isArray(content)
      ? client.zadd(
          key,
          content.flatMap((member) => [0, member]),
        )
      : client.hset(key, content));
  }
}

it.for(SERVERS)(
  "reads, searches, changes and erases a store of format 1 on %s",
  async ([, start], { skip }) => {
    const { server, client } = await restore("format-1.keys.json", start, skip);
    const whole = await dump(client);
    const reader = await open({ url: server.url, readOnly: true });
    expect(texts(await reader.query({ ...QUERY, factId: "city" }))).toEqual(["Ann lives in Kyoto 京都"]);
    expect(await reader.listTenants()).toHaveLength(2);
    expect((await reader.diagnose()).schemaVersion).toBe(1);
    expect(await dump(client)).toBe(whole);

    const store = await open({ url: server.url, create: false });
    expect(await markerOf(client)).toEqual({ format: 3, compatibleFrom: 3, id: expect.any(String) });
    expect((await reader.diagnose()).schemaVersion).toBe(3);
    const scans = (await store.listTenants()).map((tenantId) =>
      store.scan({ tenantId, includeEmbeddings: true }),
    );
    expect(plain((await Promise.all(scans)).flatMap(({ memories }) => memories))).toEqual(
      fixture("format-1.memories.json"),
    );

    await store.storeAll([
      { ...SCOPE, memoryId: "city", text: "Ann left Kyoto" },
      { ...SCOPE, text: "More tea" },
    ]);
    expect(texts(await store.query(QUERY))).toEqual(["More tea", "Ann left Kyoto", "Ann drinks green tea"]);
    expect(texts(await store.query({ ...QUERY, question: "drinking" }))).toEqual(["Ann drinks green tea"]);
    expect(await store.erase({ ...SCOPE, caseId: "t1" })).toBe(1);
    expect(await store.eraseTenant("acme")).toBe(3);
    expect(await store.listTenants()).toEqual(["glo:bex"]);
    expect(await dump(client)).not.toContain("acme");
  },
);

it.for(SERVERS)("reads and changes the sample of format 2 on %s", async ([, start], { skip }) => {
  const { server, client } = await restore("format-2.keys.json", start, skip);
  await expectFormat2Sample({
    open: (options) => open({ ...options, url: server.url }),
    ticket: "Z4B5InL9CnKLfOTT",
    editLog: () => client.hget("casemem:{acme:ada}:records", "edits"),
  });
});

it.for(SERVERS)("keeps no ticket that names anyone after migrating on %s", async ([, start], { skip }) => {
  const { server, client } = await restore("format-2.keys.json", start, skip);
  await client.pexpire("casemem:{acme:ada}:tickets", 600_000);
  await open({ url: server.url });
  const [key, ...others] = (await keysOf(client)).filter((name) => name.includes("tickets"));
  expect(others).toEqual([]);
  expect(await dump(client, key)).not.toMatch(/:ada|support|ticket-7/);
  expect(await client.pttl(key)).toBeGreaterThan(500_000);
});

it.for(SERVERS)("obeys the holds of format 2 restored under it on %s", async ([, start], { skip }) => {
  const { server, client } = await restore("format-1.keys.json", start, skip);
  const store = await open({ url: server.url });
  for (const key of await keysOf(client)) await client.del(key);
  await load(client, "format-2.keys.json");

  const ada = { tenantId: "acme", entityId: "ada" };
  expect(await store.listHolds({ tenantId: "acme" })).toEqual(HOLDS);
  await expect(store.eraseEntity("ada", "acme")).rejects.toMatchObject({ code: "CONFLICT" });
  await store.store({ ...ada, entityId: "new", domain: "support", text: "tea" });
  expect((await store.listEntities({ tenantId: "acme" })).entityIds).toEqual(["ada", "new"]);
  expect(await store.releaseHold({ ...ada, holdId: "h1" })).toBe(true);
  expect(await store.eraseTenant("acme")).toBe(6);
});

it.for(SERVERS)("erases the tickets of format 2 restored under it on %s", async ([, start], { skip }) => {
  const { server, client } = await restore("format-1.keys.json", start, skip);
  const store = await open({ url: server.url });
  const former = (entityId) => `casemem:{acme:${entityId}}:tickets`;
  for (const entityId of ["ann", "bob"]) await client.hset(former(entityId), "chat\0", `old\0${2 ** 45}`);
  const left = async () => (await keysOf(client)).filter((key) => key.endsWith(":tickets"));
  await store.eraseEntity("ann", "acme");
  expect(await left()).toEqual([former("bob")]);
  await store.eraseTenant("acme");
  expect(await left()).toEqual([]);
});

it.for(SERVERS)("finishes a migration that stopped at any key on %s", async ([, start], { skip }) => {
  const { server, client } = await restore("format-2.keys.json", start, skip);
  const content = async () => (await dump(client)).replace(/"id":"[^"]+"/, "");
  await open({ url: server.url });
  const migrated = await content();
  const { mutate } = Server.prototype;
  for (let allowed = 0, stopped = true; stopped; allowed++) {
    for (const key of await keysOf(client)) await client.del(key);
    await load(client, "format-2.keys.json");
    let left = allowed;
    const spy = vi.spyOn(Server.prototype, "mutate").mockImplementation(function (...args) {
      return left-- > 0 ? mutate.apply(this, args) : Promise.reject(new Error("died"));
    });
    stopped = await open({ url: server.url }).then(() => false, Boolean);
    spy.mockRestore();
    await expectContent(await open({ url: server.url, readOnly: true }));
    await open({ url: server.url });
    expect(await content()).toBe(migrated);
    if (!stopped) expect(allowed).toBeGreaterThan(10);
  }
});

it("shows an entity whose hash was evicted before the migration as damaged", async ({ skip }) => {
  const { server, client } = await restore("format-1.keys.json", startLocalRedis, skip);
  await client.del("casemem:{acme:ann}:memories");
  const store = await open({ url: server.url });
  await expect(store.query(QUERY)).rejects.toThrow("eviction");
  await store.eraseTenant("acme");
  expect(await dump(client)).not.toContain("acme");
});
