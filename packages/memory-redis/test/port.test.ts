// The port against core's table in memory, which is the reference for what the store cannot show.
import { MemoryTable, ticketKey } from "@casemem/core";
import { EDIT_LOG_LENGTH, openStorageStore } from "@casemem/core/internal";
import { optionalServer, startRedis, startRedisCluster } from "@casemem/testkit/servers";
import fc from "fast-check";
import { afterAll, describe, expect, it, vi } from "vitest";
import { mapPipelined } from "../src/concurrency.js";
import { Keys } from "../src/keys.js";
import { connect, dump, open, SCOPE, uniquePrefix } from "./support.js";

vi.mock("@casemem/core/internal", async (original) => {
  const core = await original();
  return { ...core, openStorageStore: vi.fn(core.openStorageStore) };
});

const servers = await Promise.all([optionalServer(startRedis), optionalServer(startRedisCluster)]);
const clients = await Promise.all(servers.map((server) => server && connect(server.url)));
afterAll(async () => {
  for (const client of clients) client?.disconnect();
  await Promise.all(servers.map((server) => server?.stop()));
});

const IDS = ["id-a", "id-b", "id-c", "id-d", "id-e"];
const DOMAINS = ["chat", "mail"];
const id = fc.constantFrom(...IDS);
const domain = fc.constantFrom(...DOMAINS);
const maybe = (value) => fc.option(value, { nil: undefined, freq: 2 });
const embedding = { id: "model", vector: Float32Array.of(1, 2) };
const memory = (fields) => ({
  ...SCOPE,
  text: "tea",
  attributes: "{}",
  createdAt: 1,
  storedAt: 1,
  idGiven: true,
  ...fields,
});
const write = (writes) => (port, stamp) => port.write([{ ...SCOPE, writes: writes.map(memory) }], stamp);
const everyRow = (port) =>
  port.page({ ...SCOPE, domain: undefined, afterSeq: 0, limit: 5000, includeEmbeddings: true });

const written = fc
  .record({
    memoryId: id,
    caseId: maybe(fc.constant("case")),
    factId: maybe(id),
    sourceId: maybe(id),
    embedding: maybe(fc.constant(embedding)),
    requiresSource: fc.nat(4).map((n) => n === 0),
  })
  .map((fields) => ({
    ...fields,
    domain: fields.memoryId === "id-e" ? "mail" : "chat",
    requiresSource: fields.requiresSource && fields.sourceId !== undefined,
  }));
const step = fc.oneof(
  {
    weight: 4,
    arbitrary: fc.record({ writes: fc.uniqueArray(written, { selector: (w) => w.memoryId, minLength: 1 }) }),
  },
  fc.record({ removal: fc.record({ by: fc.constant("id"), memoryId: id }) }),
  fc.record({
    removal: fc.record({ by: fc.constantFrom("case", "domain"), domain, caseId: fc.constant("case") }),
  }),
  fc.record({ factId: id, domain }),
  fc.record({ vectors: fc.constant(true) }),
);

async function take({ writes, removal, factId, domain }, port, stamp) {
  if (writes) return write(writes)(port, stamp).catch(({ code, message }) => ({ code, message }));
  if (removal) return (await port.remove(SCOPE, removal, stamp)).count;
  if (factId) return (await port.removeFact({ ...SCOPE, domain }, factId, stamp)).count;
  return port.setEmbeddings(
    SCOPE,
    (await everyRow(port)).slice(1).map((row) => ({ ...row, embedding })),
    stamp,
  );
}

async function stateOf(port) {
  const { version, edits } = await port.readChanges(SCOPE, { fromSeq: 1, limit: 1, knownEpoch: 1 });
  const facts = DOMAINS.flatMap((domain) =>
    [IDS, ["id-a"], ["id-e"]].map((ids) => port.readFacts({ ...SCOPE, domain }, ids)),
  );
  return {
    version,
    // The order of the rows within an entry is free.
    edits: edits?.split(";").map((entry) => [entry.split(",", 2), entry.split(",").slice(2).sort()]),
    rows: await everyRow(port),
    facts: (await Promise.all(facts)).map((rows) => rows.sort((a, b) => a.seq - b.seq)),
  };
}

describe.for([
  ["one server", 0],
  ["a cluster", 1],
])("on %s, the port", ([, which]) => {
  const client = clients[which];
  const itIf = it.skipIf(!client);
  async function openPort() {
    const keyPrefix = uniquePrefix();
    const store = await open({ url: servers[which].url, keyPrefix });
    return { store, keyPrefix, port: openStorageStore.mock.lastCall[0] };
  }

  itIf("keeps facts, sources and edits as the reference does, and no id that no row has", async () => {
    const { port, keyPrefix } = await openPort();
    const agree = async (steps) => {
      await port.remove(SCOPE, { by: "entity" }, 1);
      const reference = new MemoryTable("reference", "");
      for (const [i, each] of steps.entries()) {
        const stamp = 2 ** 46 - 1 - i;
        expect(await take(each, port, stamp)).toEqual(await take(each, reference, stamp));
        const expected = await stateOf(reference);
        expect(await stateOf(port)).toEqual(expected);
        const idsIn = (text) => new Set(text.match(/id-[a-e]/g));
        expect(idsIn(await dump(client, keyPrefix))).toEqual(idsIn(JSON.stringify(expected.rows)));
      }
    };
    await fc.assert(fc.asyncProperty(fc.array(step, { minLength: 8 }), agree), { seed: 1, numRuns: 40 });
  });

  itIf("gives the end of a long log, and only to a caller whose epoch is over", async () => {
    const { port } = await openPort();
    const reference = new MemoryTable("reference", "");
    for (const each of [port, reference]) {
      for (const stamp of [5, 6])
        await write(Array.from({ length: 1500 }, (_, i) => ({ memoryId: `m${i}`, text: `${stamp}` })))(
          each,
          stamp,
        );
    }
    const edits = async (from, knownEpoch) =>
      (await from.readChanges(SCOPE, { fromSeq: 1, limit: 1, knownEpoch })).edits;
    expect(await edits(port, 5)).toHaveLength(EDIT_LOG_LENGTH);
    expect(await edits(port, 5)).toBe(await edits(reference, 5));
    expect([await edits(port, 6), await edits(port)]).toEqual([undefined, undefined]);
  });

  itIf("reads more versions of a fact than one reply holds", async () => {
    const { port } = await openPort();
    const text = "x".repeat(600_000);
    await write(Array.from({ length: 20 }, (_, i) => ({ memoryId: `m${i}`, factId: "fact", text })))(port, 5);
    expect(await port.readFacts(SCOPE, ["fact"])).toHaveLength(20);
  });

  itIf("lets the key of tickets expire, and clears old ones out of a key that is in use", async () => {
    const { port, keyPrefix } = await openPort();
    const key = new Keys(keyPrefix, client.isCluster).tickets(SCOPE);
    const take = (caseId, day) =>
      port.takeTickets("acme", [{ ...SCOPE, caseId }], {
        ticket: caseId,
        keepUntil: day * 864e5,
        expiresAt: day * 864e5 + 1000,
      });
    await take("old", 1);
    await take("new", 3);
    expect(await client.hkeys(key)).toEqual([ticketKey("acme", { ...SCOPE, caseId: "new" })]);
    expect(await client.ttl(key)).toBeCloseTo(86_400, -2);
  });

  itIf("does not take the keys for holds and tickets for memories", async () => {
    const { store } = await openPort();
    await store.hold({ tenantId: "acme", entityId: "ann", domain: "mail", reference: "R" });
    await store.takeTickets({ tenantId: "acme", places: [{ entityId: "ann", domain: "chat" }] });
    expect(await store.listTenants()).toEqual([]);
    expect((await store.listEntities({ tenantId: "acme" })).entityIds).toEqual([]);
    await store.store({ ...SCOPE, text: "tea" });
    expect(await store.eraseTenant("acme")).toBe(1);
  });
});

it("ends the calls under way before a batch rejects, and starts no more", async () => {
  let [started, ended] = [0, 0];
  const batch = mapPipelined(
    Array.from({ length: 500 }, (_, i) => i),
    async (i) => {
      started++;
      await new Promise((resolve) => setTimeout(resolve, i === 50 ? 0 : 30));
      ended++;
      if (i === 50) throw new Error("refused");
    },
  );
  await expect(batch).rejects.toThrow("refused");
  expect([started, ended]).toEqual([100, 100]);
});
