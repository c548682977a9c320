import { describe, expect, it } from "vitest";
import { dump, hasLocalRedis, open, QUERY, SCOPE, start, texts } from "./support.js";

const DOCUMENTED =
  "~casemem:* +@read +@write +@scripting +@connection -@dangerous +info +time +cluster|slots";
const DOCUMENTED_READER = "%R~casemem:* +@read +@scripting +@connection -@dangerous +info +cluster|slots";

async function startWithUser(settings) {
  const { url, client } = await start(settings);
  const as = async (rights, options) => {
    await client.call("ACL", "SETUSER", "app", "reset", "on", ">secret", ...rights.split(" "));
    return open({ url: url.replace("//", "//app:secret@"), ...options });
  };
  return { url, client, as };
}

describe.skipIf(!(await hasLocalRedis()))("a user", () => {
  it("with the documented rights can make every call, even as scripts are flushed", async () => {
    const { client, as } = await startWithUser();
    const store = await as(DOCUMENTED);
    for (const call of [
      () => store.store({ ...SCOPE, text: "tea" }),
      async () => expect(await store.query({ ...QUERY, question: "tea" })).toHaveLength(1),
      async () => expect(await store.listTenants()).toEqual(["acme"]),
      async () => expect((await store.scan({ tenantId: "acme" })).memories).toHaveLength(1),
      async () => expect((await store.diagnose()).schemaVersion).toBe(3),
      async () => expect(await store.eraseTenant("acme")).toBe(1),
    ]) {
      await client.script("FLUSH");
      await call();
    }
  });

  it("without INFO can open and list, and is told what went unchecked", async () => {
    const { url, client, as } = await startWithUser();
    await (await open({ url })).storeAll(
      ["ann", "bob"].map((entityId) => ({ ...SCOPE, entityId, text: "tea" })),
    );
    await client.zremrangebyrank("casemem:{acme}:directory", 0, 0);
    const store = await as(DOCUMENTED.replace(" +info", ""));
    expect((await store.listEntities({ tenantId: "acme" })).entityIds).toEqual(["ann", "bob"]);
    expect((await store.diagnose()).findings).toMatchObject([
      { problem: expect.stringMatching(/INFO.*eviction/) },
    ]);
  });

  it("who may only read the keys can use a read-only store", async () => {
    const { url, as } = await startWithUser();
    await (await open({ url })).store({ ...SCOPE, text: "tea" });
    const reader = await as(DOCUMENTED_READER, { readOnly: true });
    expect(texts(await reader.query({ ...QUERY, question: "tea" }))).toEqual(["tea"]);
    expect(texts((await reader.scan({ tenantId: "acme" })).memories)).toEqual(["tea"]);
    expect(await reader.listTenants()).toEqual(["acme"]);
  });

  it("who may only read can still open a store of format 1, which stays as it is", async () => {
    const { client, as } = await startWithUser();
    await client.hset("casemem:store", "format", "1");
    expect((await (await as(DOCUMENTED_READER)).diagnose()).schemaVersion).toBe(1);
  });

  const CHANGES = {
    "a first write": (store) => store.store({ ...SCOPE, entityId: "bob", text: "new" }),
    "a later write": (store) => store.store({ ...SCOPE, text: "new" }),
    "a replacement": (store) => store.store({ ...SCOPE, memoryId: "a", text: "new" }),
    eraseById: (store) => store.eraseById("a", "ann", "acme"),
    eraseEntity: (store) => store.eraseEntity("ann", "acme"),
  };

  it.for([
    ["hset", "a first write"],
    ["set", "a first write"],
    ["zadd", "a later write"],
    ["hset", "a replacement"],
    ["zadd", "a replacement"],
    ["zrem", "a replacement"],
    ["hset", "eraseById"],
    ["zrem", "eraseById"],
    ["zremrangebylex", "eraseEntity"],
    ["hmget", "eraseEntity"],
  ])("without %s is told so, and %s changes nothing", async ([command, change]) => {
    const { url, client, as } = await startWithUser();
    await (await open({ url })).storeAll(["a", "b"].map((memoryId) => ({ ...SCOPE, memoryId, text: "old" })));
    const store = await as(DOCUMENTED);
    await client.call("ACL", "SETUSER", "app", `-${command}`);
    const before = await dump(client);
    const error = await CHANGES[change](store).catch((caught) => caught);
    expect(await dump(client)).toBe(before);
    expect(error).toMatchObject({
      code: "BAD_CONFIG",
      message: expect.stringContaining("lacks a permission"),
    });
  });

  it("who may not read the settings is told that appendfsync went unchecked", async () => {
    const { as } = await startWithUser({ appendonly: "yes", appendfsync: "no" });
    expect((await (await as(DOCUMENTED)).diagnose()).findings).toMatchObject([
      { severity: "warning", problem: expect.stringContaining("appendfsync") },
    ]);
  });
});
