import { readFileSync } from "node:fs";
import { expectFormat2Sample } from "@casemem/test-support/format-2";
import { optionalServer, startLocalRedis, startLocalRedisCluster } from "@casemem/testkit/servers";
import { expect, it, onTestFinished } from "vitest";
import { connect, dump, open, QUERY, SCOPE, texts } from "./support.js";

// Each was written on a single server, by the first release that had its format. Never regenerate them.
const fixture = (name) => JSON.parse(readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8"));
const plain = (value) =>
  JSON.parse(JSON.stringify(value, (key, part) => (key === "vector" ? [...part] : part)));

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
  for (const [key, content] of Object.entries(fixture(sample))) {
    await (Array.isArray(content)
      ? client.zadd(
          key,
          content.flatMap((member) => [0, member]),
        )
      : client.hset(key, content));
  }
  return { server, client };
}

it.for(SERVERS)(
  "reads, searches, changes and erases a store of format 1 on %s",
  async ([, start], { skip }) => {
    const { server, client } = await restore("format-1.keys.json", start, skip);
    const content = async () =>
      (await dump(client)).split("\n").filter((key) => !key.startsWith("casemem:store"));
    const [whole, entities] = [await dump(client), await content()];
    const reader = await open({ url: server.url, readOnly: true });
    expect(texts(await reader.query({ ...QUERY, factId: "city" }))).toEqual(["Ann lives in Kyoto 京都"]);
    expect(await reader.listTenants()).toHaveLength(2);
    expect((await reader.diagnose()).schemaVersion).toBe(1);
    expect(await dump(client)).toBe(whole);

    const store = await open({ url: server.url, create: false });
    expect(await client.hgetall("casemem:store")).toMatchObject({ format: "2", compatibleFrom: "2" });
    expect((await reader.diagnose()).schemaVersion).toBe(2);
    expect(await content()).toEqual(entities);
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
    editLog: () => client.hget("casemem:{acme:ada}:memories", "edits"),
  });
});
