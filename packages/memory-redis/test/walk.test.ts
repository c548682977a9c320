import { isTargeted } from "@casemem/core";
import { openStorageStore } from "@casemem/core/internal";
import { optionalServer, startLocalRedis, startLocalRedisCluster } from "@casemem/testkit/servers";
import fc from "fast-check";
import { afterAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { Keys } from "../src/keys.js";
import { ROWS_OF_ENTITIES } from "../src/scripts/entities.js";
import { Server } from "../src/server.js";
import { connect, open, SCOPE, uniquePrefix } from "./support.js";

vi.mock("@casemem/core/internal", async (original) => {
  const core = await original();
  return { ...core, openStorageStore: vi.fn(core.openStorageStore) };
});

const servers = await Promise.all([optionalServer(startLocalRedis), optionalServer(startLocalRedisCluster)]);
const clients = await Promise.all(servers.map((server) => server && connect(server.url)));
afterAll(async () => {
  for (const client of clients) client?.disconnect();
  await Promise.all(servers.map((server) => server?.stop()));
});

const NOW = Date.UTC(2030, 0);
const EVERYTHING = { tenantId: "acme", entityIds: "all", domains: "all" };
const ENTITIES = [..."abcdefghijk", "é", "{😀}"];
const TIMES = [-8.64e15, -5, 0, NOW - 1, NOW, NOW + 1, 8.64e15];
const maybe = (...values) => fc.option(fc.constantFrom(...values), { nil: undefined, freq: 2 });
const written = fc.record({
  entityId: fc.constantFrom(...ENTITIES),
  memoryId: fc.constantFrom(..."123456"),
  caseId: maybe("x", "y"),
  factId: maybe("fact"),
  createdAt: fc.constantFrom(...TIMES),
  storedAt: fc.constantFrom(...TIMES),
  expiresAt: maybe(...TIMES),
  importance: maybe(0, 1e-7, 0.3, 1),
  embedding: maybe({ id: "model", vector: Float32Array.of(1) }),
});
const asked = fc.record({
  entityIds: maybe(["b"], ["a", "c", "d", "nobody", "é"]),
  domain: maybe("chat", "mail"),
  caseId: maybe("x"),
  memoryId: maybe("1", "2"),
  limit: fc.constantFrom(1, 2, 7, 500),
  includeEmbeddings: fc.boolean(),
  withoutText: fc.boolean(),
  due: fc.oneof(
    fc.constant(undefined),
    ...["expiredAt", "createdBefore", "storedBefore"].map((name) =>
      fc.record({ [name]: fc.constantFrom(...TIMES) }),
    ),
    fc.record({ importanceBelow: fc.constantFrom(1e-7, 0.3, 1), expiredAt: maybe(NOW) }),
  ),
});

async function walked(port, request) {
  const rows = [];
  let after: unknown;
  do {
    const { records, next } = await port.walk({ ...request, tenantId: "acme", after });
    expect(records.length).toBeLessThanOrEqual(request.limit);
    rows.push(...records);
    after = next;
  } while (after);
  return rows;
}

async function paged(port, { entityIds = ENTITIES, withoutText, due = {}, ...request }) {
  const { expiredAt, ...conditions } = due;
  const target = { tenantId: "acme", expired: expiredAt === undefined ? undefined : true, ...conditions };
  const pages = ENTITIES.filter((id) => entityIds.includes(id))
    .sort((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b)))
    .map((entityId) => port.page({ ...request, tenantId: "acme", entityId, afterSeq: 0, limit: 99 }));
  return (await Promise.all(pages))
    .flat()
    .filter((row) => isTargeted(target, row, expiredAt))
    .map((row) => (withoutText ? { ...row, text: "" } : row));
}

describe.for([
  ["one server", 0],
  ["a cluster", 1],
])("on %s", ([, which]) => {
  const client = clients[which];
  const itIf = it.skipIf(!client);
  async function openStore() {
    const keyPrefix = uniquePrefix();
    const store = await open({ url: servers[which].url, keyPrefix });
    return { store, keys: new Keys(keyPrefix), port: openStorageStore.mock.lastCall[0] };
  }
  const people = (count, more = {}) =>
    Array.from({ length: count }, (_, i) => ({ ...SCOPE, entityId: `p${i}`, text: "hello", ...more }));
  function spyOnReads() {
    const spy = vi.spyOn(Server.prototype, "read");
    onTestFinished(() => spy.mockRestore());
    return spy.mock;
  }

  itIf("a walk gives what the entities' own pages do, after replacements and removals", async () => {
    const { port } = await openStore();
    let stamp = 1;
    const agree = async (steps, requests) => {
      for (const [fields, then] of steps) {
        const domain = fields.memoryId < "3" ? "mail" : "chat";
        const entity = { tenantId: "acme", entityId: fields.entityId };
        const write = { ...entity, ...fields, domain, text: "tea", attributes: "{}" };
        const writes = [{ ...write, idGiven: true, createdAtGiven: true }];
        const [{ outcomes }] = await port.write([{ ...entity, writes }], ++stamp);
        if (then === "rows")
          await port.remove(entity, { by: "rows", rows: [{ ...outcomes[0], stamp }] }, ++stamp);
        if (then === "id") await port.remove(entity, { by: "id", memoryId: "1" }, ++stamp);
      }
      for (const request of requests) expect(await walked(port, request)).toEqual(await paged(port, request));
    };
    const steps = fc.array(fc.tuple(written, fc.constantFrom("", "", "", "rows", "id")), { minLength: 8 });
    await fc.assert(fc.asyncProperty(steps, fc.array(asked, { minLength: 8 }), agree), {
      seed: 1,
      numRuns: 25,
      endOnFailure: true,
    });
  });

  itIf("a purge reads no memory where none is due, also after one that removed some", async () => {
    const { store } = await openStore();
    await store.storeAll([...people(1200), ...people(5, { importance: 0.1 })]);
    expect(await store.purge({ tenantId: "acme", importanceBelow: 0.5 })).toBe(5);
    await store.storeAll(people(5, { memoryId: "brief" }));
    await store.eraseById("brief", "p0", "acme");
    const reads = spyOnReads();
    expect(await store.purge({ tenantId: "acme", importanceBelow: 0.5 })).toBe(0);
    expect(reads.calls.map(([script]) => script)).not.toContain(ROWS_OF_ENTITIES);
    expect(reads.calls.length).toBeLessThan(30);
  });

  itIf("versions come by the page, past members that have no memories", async () => {
    const { store, port, keys } = await openStore();
    await store.storeAll(people(1200));
    await client.zadd(keys.directory("acme")[0], 0, "p1 dead\0token");
    const ids = people(1200)
      .map(({ entityId }) => entityId)
      .sort();
    const { version } = await port.fetch({ ...SCOPE, entityId: "p0" }, []);
    const versions = (request) => port.listVersions("acme", request);
    expect(await versions({ limit: 1100 })).toEqual(
      ids.slice(0, 1100).map((entityId) => ({ entityId, version })),
    );
    expect(await versions({ entityIds: ["p9", "nobody", "p2", "p3"], after: "p2", limit: 9 })).toEqual(
      ["p3", "p9"].map((entityId) => ({ entityId, version })),
    );
  });

  itIf.for([0, 1])(
    "a walk names an entity that lost key %i, and finds a directory that was lost",
    async (lost) => {
      const { store, keys } = await openStore();
      await store.storeAll(people(30));
      await client.del(keys.directory("acme")[0]);
      expect(await store.count(EVERYTHING)).toBe(30);
      await client.del(keys.entity({ tenantId: "acme", entityId: "p7" })[lost]);
      for (const call of [() => store.count(EVERYTHING), () => store.search(EVERYTHING)])
        await expect(call()).rejects.toThrow('entity "p7"');
    },
  );

  itIf("a page of long memories is short", async () => {
    const { store, port } = await openStore();
    await store.storeAll(people(40, { entityId: "ann", text: "x".repeat(600_000) }));
    const { records, next } = await port.walk({ tenantId: "acme", limit: 500 });
    expect([records.length, next]).toEqual([8, { entityId: "ann", seq: 8 }]);
  });
});
