import { optionalServer, startLocalRedisCluster } from "@casemem/testkit/servers";
import keySlot from "cluster-key-slot";
import { afterAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { redisStore } from "../src/index.js";
import { Keys } from "../src/keys.js";
import { WRITE } from "../src/scripts/changes.js";
import { ENTER, LEAVE } from "../src/scripts/directory.js";
import { Server } from "../src/server.js";
import { connect, dump, keysOf, open, QUERY, SCOPE, texts, uniquePrefix } from "./support.js";

const cluster = await optionalServer(startLocalRedisCluster);
const url = cluster?.url;
const client = cluster && (await connect(url));
afterAll(async () => {
  client?.disconnect();
  await cluster?.stop();
});

const people = (count) =>
  Array.from({ length: count }, (_, i) => ({ ...SCOPE, entityId: `p${i}`, text: "hello" }));
const EVERYTHING = { tenantId: "acme", entityIds: "all", domains: "all" };
const listed = async (store) => (await store.listEntities({ tenantId: "acme" })).entityIds;

/** Runs `step` in place of the next call of `script`, handing it the real call. */
function intercept(script, step) {
  const { mutate } = Server.prototype;
  const spy = vi.spyOn(Server.prototype, "mutate").mockImplementation(function (...args) {
    if (args[0] !== script) return mutate.apply(this, args);
    spy.mockRestore();
    return step(() => mutate.apply(this, args));
  });
  onTestFinished(() => spy.mockRestore());
}

describe.skipIf(!cluster)("a cluster", () => {
  it("spreads one tenant over every node, through an ioredis Cluster with a keyPrefix", async () => {
    const keyPrefix = uniquePrefix();
    const own = await connect(url, { keyPrefix });
    onTestFinished(() => own.disconnect());
    const store = await open({ client: own });
    await store.storeAll(people(60));
    for (const node of client.nodes("master"))
      expect((await keysOf(node, keyPrefix)).length).toBeGreaterThan(10);
    expect(await store.eraseTenant("acme")).toBe(60);
    expect(await keysOf(client, keyPrefix)).toEqual([`${keyPrefix}casemem:store`]);
  });

  it("is refused as a single server", async () => {
    await expect(redisStore({ url: cluster.nodes[0].url })).rejects.toThrow("redis+cluster://");
  });

  it("serves an entity at every step of its slot's migration", async () => {
    const keyPrefix = uniquePrefix();
    const store = await open({ url, keyPrefix });
    const keys = new Keys(keyPrefix).entity(SCOPE);
    const slot = `${keySlot(keys[0])}`;
    // Their scripts pass by the migrating slot, on both of its nodes.
    const others = people(30).map((memory, i) => ({ ...memory, entityId: `${i % 2 ? "a" : "z"}${i}` }));
    let stored = 0;
    const check = async () => {
      await store.store({ ...SCOPE, text: `tea ${stored++}` });
      expect(await store.query({ ...QUERY, question: "tea" })).toHaveLength(stored);
      expect(await listed(store)).toContain("ann");
      expect(await store.count(EVERYTHING)).toBe(others.length + stored);
    };
    await store.storeAll(others);
    await check();
    const counts = await Promise.all(
      cluster.nodes.map((node) => node.command("CLUSTER", "COUNTKEYSINSLOT", slot)),
    );
    const [from, to] = [counts.findIndex((count) => count !== "0"), counts.indexOf("0")].map(
      (i) => cluster.nodes[i],
    );
    const [fromId, toId] = await Promise.all([from, to].map((node) => node.command("CLUSTER", "MYID")));
    const move = (key) => from.command("MIGRATE", "127.0.0.1", new URL(to.url).port, key, "0", "5000");

    await to.command("CLUSTER", "SETSLOT", slot, "IMPORTING", fromId);
    await from.command("CLUSTER", "SETSLOT", slot, "MIGRATING", toId);
    await check();
    await move(keys[0]);
    // With its keys on two nodes the entity must wait, and not pass for a damaged one.
    const counting = store.count(EVERYTHING);
    const waiting = check();
    await vi.waitFor(
      async () =>
        expect(
          (await from.command("INFO", "errorstats")) + (await to.command("INFO", "errorstats")),
        ).toContain("TRYAGAIN"),
      5000,
    );
    await move(keys[1]);
    await waiting;
    expect(await counting).toBeGreaterThanOrEqual(others.length + 2);
    await to.command("SCRIPT", "FLUSH");
    await check();
    for (const key of (await from.command("CLUSTER", "GETKEYSINSLOT", slot, "99"))
      .split("\n")
      .filter(Boolean))
      await move(key);
    for (const node of new Set([to, from, ...cluster.nodes]))
      await node.command("CLUSTER", "SETSLOT", slot, "NODE", toId);
    await check();
    expect(await store.eraseEntity("ann", "acme")).toBe(stored);
  });

  // While a slot migrates, a script that empties a key may not touch it again.
  describe("while a key's slot is migrating", () => {
    async function startMigration(key) {
      const slot = `${keySlot(key)}`;
      const holders = await Promise.all(
        cluster.nodes.map(async (node) => (await node.command("KEYS", "*")).split("\n").includes(key)),
      );
      const [from, to] = [true, false].map((holds) => cluster.nodes[holders.indexOf(holds)]);
      await to.command("CLUSTER", "SETSLOT", slot, "IMPORTING", await from.command("CLUSTER", "MYID"));
      await from.command("CLUSTER", "SETSLOT", slot, "MIGRATING", await to.command("CLUSTER", "MYID"));
      onTestFinished(async () => {
        for (const node of [from, to]) await node.command("CLUSTER", "SETSLOT", slot, "STABLE");
      });
    }

    async function storeWithOneMemory() {
      const keyPrefix = uniquePrefix();
      const store = await open({ url, keyPrefix });
      await store.store({ ...SCOPE, memoryId: "only", text: "old" });
      return { store, keyPrefix, keys: new Keys(keyPrefix) };
    }

    it("replaces an entity's only memory", async () => {
      const { store, keys } = await storeWithOneMemory();
      await startMigration(keys.entity(SCOPE)[0]);
      await store.store({ ...SCOPE, memoryId: "only", text: "new" });
      expect(texts(await store.query(QUERY))).toEqual(["new"]);
    });

    it.for(["before", "after"])("never overlooks a hold placed %s the first memory", async (when) => {
      const keyPrefix = uniquePrefix();
      const store = await open({ url, keyPrefix, timeoutMs: 700 });
      const steps = [
        () => store.hold({ tenantId: "acme", entityId: "ann", reference: "M-7" }),
        () => store.store({ ...SCOPE, text: "evidence" }),
      ];
      for (const step of when === "before" ? steps : steps.reverse()) await step();
      await startMigration(new Keys(keyPrefix).entity(SCOPE)[0]);
      await expect(store.eraseEntity("ann", "acme")).rejects.toThrow(/slot is migrating/);
      expect(texts(await store.query(QUERY))).toEqual(["evidence"]);
    });

    it("names the migration though the last try reaches Redis too late", async () => {
      const keyPrefix = uniquePrefix();
      const store = await open({ url, keyPrefix, timeoutMs: 2000 });
      await store.store({ ...SCOPE, text: "evidence" });
      await store.hold({ tenantId: "acme", entityId: "ann", reference: "M-7" });
      await startMigration(new Keys(keyPrefix).entity(SCOPE)[0]);
      const now = performance.now.bind(performance);
      setTimeout(() => vi.spyOn(performance, "now").mockImplementation(() => now() + 3_600_000), 1000);
      await expect(store.eraseEntity("ann", "acme")).rejects.toThrow(/slot is migrating/);
    });

    it("erases a tenant's only entity", async () => {
      const { store, keys, keyPrefix } = await storeWithOneMemory();
      await startMigration(keys.directory("acme")[0]);
      expect(await store.eraseEntity("ann", "acme")).toBe(1);
      expect(await keysOf(client, keyPrefix)).toEqual([keys.marker]);
    });

    it("lets two writers enter a tenant's only entity", async () => {
      const keyPrefix = uniquePrefix();
      const [first, second] = [await open({ url, keyPrefix }), await open({ url, keyPrefix })];
      const directory = new Keys(keyPrefix).directory("acme")[0];
      intercept(ENTER, async (enter) => {
        await enter();
        await startMigration(directory);
        await second.store({ ...SCOPE, text: "second" });
      });
      await first.store({ ...SCOPE, text: "first" });
      expect(await first.query(QUERY)).toHaveLength(2);
      expect(await client.zcard(directory)).toBe(1);
    });
  });

  // `redis-cli --cluster del-node` leaves such a node running.
  it("passes over a node in the URL that has left the cluster", async () => {
    const former = await startLocalRedisCluster();
    onTestFinished(() => former.stop());
    const [left] = former.nodes;
    await left.command("CLUSTER", "RESET");
    const keyPrefix = uniquePrefix();
    // Makes the node that left the first to answer.
    await cluster.nodes[0].command("CLIENT", "PAUSE", "500");
    const { host } = new URL(cluster.nodes[0].url);
    const store = await open({
      url: `${left.url.replace("redis", "redis+cluster")}?node=${host}`,
      keyPrefix,
    });
    await store.storeAll(people(10));
    expect(await store.eraseTenant("acme")).toBe(10);
  });

  describe("keeps its directory right", () => {
    async function pair() {
      const keyPrefix = uniquePrefix();
      const [writer, eraser] = [await open({ url, keyPrefix }), await open({ url, keyPrefix })];
      // Another entity, so that listing has no cause to rebuild the directory.
      await writer.store({ ...SCOPE, entityId: "bob", text: "stays" });
      await listed(eraser);
      const expectErasable = async (count) => {
        expect(await listed(eraser)).toEqual(count > 0 ? ["ann", "bob"] : ["bob"]);
        expect(await eraser.eraseEntity("ann", "acme")).toBe(count);
        expect(await dump(client, keyPrefix)).not.toMatch(/\bann\b/);
      };
      return { writer, eraser, expectErasable };
    }

    it.for(["before", "after"])("when an erasure comes just %s a first write enters it", async (when) => {
      const { writer, eraser, expectErasable } = await pair();
      intercept(ENTER, async (enter) => {
        if (when === "after") await enter();
        await eraser.eraseEntity("ann", "acme");
        if (when === "before") await enter();
      });
      await writer.store({ ...SCOPE, text: "new" });
      await expectErasable(1);
    });

    it("when a write comes between an erasure's two steps", async () => {
      const { writer, eraser, expectErasable } = await pair();
      await writer.store({ ...SCOPE, text: "old" });
      intercept(LEAVE, (leave) => writer.store({ ...SCOPE, text: "new" }).then(leave));
      expect(await eraser.eraseEntity("ann", "acme")).toBe(1);
      expect(texts(await eraser.query(QUERY))).toEqual(["new"]);
      await expectErasable(1);
    });

    it("when an entity is erased between an update's read and its write", async () => {
      const { writer, eraser } = await pair();
      const memoryId = await writer.store({ ...SCOPE, entityId: "cyrus", text: "old" });
      intercept(WRITE, (write) => eraser.eraseEntity("cyrus", "acme").then(write));
      const ref = { tenantId: "acme", entityId: "cyrus", memoryId };
      expect(await writer.update(ref, { text: "new" })).toBeUndefined();
      expect(await dump(client)).not.toContain("cyrus");
    });

    it("when a writer dies after entering it", async () => {
      const { writer, expectErasable } = await pair();
      intercept(ENTER, (enter) => enter().then(() => Promise.reject(new Error("died"))));
      await expect(writer.store({ ...SCOPE, text: "lost" })).rejects.toMatchObject({ code: "UNAVAILABLE" });
      await expectErasable(0);
    });

    it("when an eraser dies before leaving it", async () => {
      const { writer, eraser, expectErasable } = await pair();
      await writer.store({ ...SCOPE, text: "old" });
      intercept(LEAVE, () => Promise.reject(new Error("died")));
      await expect(eraser.eraseEntity("ann", "acme")).rejects.toMatchObject({ code: "UNAVAILABLE" });
      await expectErasable(0);
    });
  });

  // Last, since the cluster does not get its node back.
  it("rejects tenant-wide calls while a primary is down", async () => {
    const store = await open({ url, keyPrefix: uniquePrefix() });
    await store.storeAll(people(30));
    client.on("error", () => {});
    await cluster.nodes[2].crash();
    for (const call of [
      () => store.listTenants(),
      () => store.scan({ tenantId: "acme" }),
      () => store.search(EVERYTHING),
      () => store.purge({ tenantId: "acme", expired: true }),
      () => store.eraseTenant("acme"),
      () => store.eraseTenant("nobody"),
      () => store.scrub(),
    ]) {
      await expect(call()).rejects.toMatchObject({ code: "UNAVAILABLE" });
    }
  });
});
