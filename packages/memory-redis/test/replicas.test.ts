import { describe, expect, it, onTestFinished, vi } from "vitest";
import { leave } from "../src/directory.js";
import { urlEndpoint } from "../src/ioredis.js";
import { Server } from "../src/server.js";
import { readSettings } from "../src/settings.js";
import { dump, hasLocalRedis, keysOf, open, QUERY, SCOPE, start, texts } from "./support.js";

const TOO_FEW = { code: "UNAVAILABLE", message: expect.stringContaining("0 of the 1") };

async function startPair() {
  const [primary, replica] = [await start(), await start()];
  const follow = async () => {
    await replica.client.replicaof("127.0.0.1", new URL(primary.url).port);
    await vi.waitFor(
      async () => expect(await primary.client.info("replication")).toMatch(/state=online/),
      30_000,
    );
  };
  await follow();
  return { primary, replica, follow };
}

describe.skipIf(!(await hasLocalRedis()))("with minReplicas", () => {
  it("an erasure resolves only once the replica has it", async () => {
    const { primary, replica, follow } = await startPair();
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
      await expect(erase()).rejects.toMatchObject(TOO_FEW);
    }
    await follow();
    expect(await store.eraseTenant("acme")).toBe(0);
    await vi.waitFor(async () => expect(await keysOf(replica.client)).toEqual(["casemem:store"]), 30_000);
  });

  it("an erasure waits for a replica that is connected but behind", async () => {
    const { primary, replica } = await startPair();
    const store = await open({ url: primary.url, minReplicas: 1 });
    const hasty = await open({ url: primary.url, minReplicas: 1, timeoutMs: 1000 });
    await store.storeAll(["ann", "bob", "cy"].map((entityId) => ({ ...SCOPE, entityId, text: "hello" })));
    await store.eraseEntity("cy", "acme");

    await replica.client.call("CLIENT", "PAUSE", "60000", "WRITE");
    const erasing = store.eraseEntity("ann", "acme");
    await expect(hasty.eraseEntity("bob", "acme")).rejects.toMatchObject(TOO_FEW);
    expect(await Promise.race([erasing, "waiting"])).toBe("waiting");
    await replica.client.call("CLIENT", "UNPAUSE");
    expect(await erasing).toBe(1);
    expect(await dump(replica.client)).not.toContain("ann");
  });

  it("erasures that wait for a missing replica hold up no other call", async () => {
    const { url } = await start();
    const store = await open({ url, minReplicas: 1, timeoutMs: 2000 });
    await store.store({ ...SCOPE, text: "tea" });
    let waiting = true;
    const erasures = Promise.allSettled(
      Array.from({ length: 100 }, (_, i) => store.eraseEntity(`p${i}`, "acme")),
    ).finally(() => {
      waiting = false;
    });
    while (waiting) expect(texts(await store.query(QUERY))).toEqual(["tea"]);
    for (const { reason } of await erasures) expect(reason).toMatchObject(TOO_FEW);
  });

  it("eraseTenant succeeds under a timeout shorter than the replicas' one-second reports", async () => {
    const { primary } = await startPair();
    await (await open({ url: primary.url, minReplicas: 1 })).eraseEntity("ann", "acme");
    const store = await open({ url: primary.url, minReplicas: 1, timeoutMs: 700 });
    for (let round = 0; round < 4; round++) {
      await store.store({ ...SCOPE, text: "tea" });
      expect(await store.eraseTenant("acme")).toBe(1);
    }
  });

  // A cluster's last step of an erasure. Redis 7.0 passes regardless: its WAIT covers other sockets' changes too.
  it("leaving a directory again, on another socket, still waits for the replica", async () => {
    const { primary, replica } = await startPair();
    await (await open({ url: primary.url })).store({ ...SCOPE, text: "tea" });
    await primary.client.set("other", "");
    await primary.client.wait(1, 30_000);
    await replica.client.call("CLIENT", "PAUSE", "60000", "WRITE");
    await primary.client.del("casemem:{acme}:directory");

    const settings = readSettings({ url: primary.url, minReplicas: 1, timeoutMs: 1000 });
    const server = new Server(urlEndpoint(settings.url, 1000), settings);
    onTestFinished(() => server.close());
    const outcome = await leave(server, SCOPE, []).catch((caught) => caught);
    await replica.client.call("CLIENT", "UNPAUSE");
    expect(outcome).toMatchObject(TOO_FEW);
  });
});

it("names min-replicas-to-write when the server refuses for it", async ({ skip }) => {
  skip(!(await hasLocalRedis()));
  const { url, client } = await start();
  const store = await open({ url });
  await client.config("SET", "min-replicas-to-write", "1");
  await expect(store.eraseEntity("ann", "acme")).rejects.toMatchObject({
    code: "UNAVAILABLE",
    message: expect.stringContaining("min-replicas-to-write"),
  });
});
