// Not in the contract suite, which runs too often for 70 MB of memories.
import { inMemoryStore } from "@casemem/memory-inmem";
import { createKey, memoryServer } from "@casemem/server";
import { expect, it } from "vitest";
import { ADMIN } from "../src/faults/backends.js";
import { installed, newStore } from "./faults/installed.js";

// The bulk is in attributes, which take no time to index.
const attributes = { role: "user", filler: "x".repeat(1_000_000) };
const NEWEST_FIRST = Array.from({ length: 70 }, (_, i) => `m${69 - i}`);
const idsOf = (memories) => memories.map(({ memoryId }) => memoryId);
const TOO_LARGE = { code: "INVALID_INPUT", message: expect.stringContaining("64 MiB") };

async function open(backend) {
  if (backend === "inmem") return inMemoryStore({ principal: ADMIN });
  const { store } = await newStore(backend);
  return store;
}

it.for(["inmem", "sqlite", "postgres", "redis"])(
  "on %s, large memories are read in pages, and a reply over the limit is refused or cut to a page",
  async (backend, { skip }) => {
    skip(["postgres", "redis"].includes(backend) && !installed(backend));
    const store = await open(backend);
    const entityOf = (i) => (i < 55 ? "ann" : "bob");
    for (const [i, memoryId] of NEWEST_FIRST.toReversed().entries()) {
      const createdAt = new Date(i < 55 ? 0 : 1);
      await store.store({
        tenantId: "acme",
        entityId: entityOf(i),
        domain: "chat",
        memoryId,
        text: "note",
        attributes,
        createdAt,
      });
    }
    const selection = { tenantId: "acme", entityIds: ["bob", "ann"], order: "chronological" };
    for (const question of ["note", undefined]) {
      const query = { ...selection, domain: "chat", question };
      expect(idsOf(await store.query({ ...query, limit: 30 }))).toEqual(NEWEST_FIRST.slice(0, 30));
      await expect(store.query({ ...query, limit: 1000 })).rejects.toMatchObject(TOO_LARGE);
      const { memories, cursor } = await store.search({
        ...selection,
        domains: ["chat"],
        question,
        limit: 1000,
      });
      expect([idsOf(memories), typeof cursor]).toEqual([NEWEST_FIRST.slice(0, 20), "string"]);
    }
  },
);

it("a server refuses what it would have to gather from many pages, and still lists the newest", async () => {
  const store = await open("inmem");
  const ann = { tenantId: "acme", entityId: "ann" };
  for (const memoryId of NEWEST_FIRST) {
    await store.store({
      ...ann,
      domain: "chat",
      memoryId,
      text: "Ada",
      attributes: { filler: " ".repeat(1e6) },
    });
  }
  const secret = "a key that is only for tests";
  const { key } = await createKey({ ...ann, can: ["read"] }, { secret });
  const { fetch } = memoryServer(store, { secret });
  async function post(path, body) {
    const init = { method: "POST", headers: { "x-api-key": key }, body: JSON.stringify(body) };
    const response = await fetch(new Request(`http://localhost${path}`, init));
    return [response.status, (await response.text()).slice(0, 200)];
  }
  const filters = { user_id: "ann" };
  expect([
    await post("/casemem/v1/findMentions", { tenantId: "acme", terms: ["Ada"] }),
    await post("/v3/memories/", { filters }),
    await post("/v3/memories/?page_size=5", { filters }),
  ]).toEqual([
    [400, expect.stringContaining("too large for one reply")],
    [400, expect.stringContaining("64 MiB")],
    [200, expect.stringContaining('"count":70')],
  ]);
});
