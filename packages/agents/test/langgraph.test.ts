import { traceStore } from "@casemem/admin/tracing";
import { runTurn } from "@casemem/agents";
import { langGraphStore } from "@casemem/agents/langgraph";
import { decorateStore, runAs } from "@casemem/core";
import { inMemoryStore } from "@casemem/memory-inmem";
import { Annotation, StateGraph } from "@langchain/langgraph";
import { InMemoryStore } from "@langchain/langgraph-checkpoint";
import fc from "fast-check";
import { expect, test } from "vitest";
import { adminStore, FACT, QUESTION } from "./support.js";

const entityOf = ([, userId]) => userId;
const bare = (item) => item && { namespace: item.namespace, key: item.key, value: item.value };
const graphOf = (store, node) =>
  new StateGraph(Annotation.Root({ out: Annotation() }))
    .addNode("node", node)
    .addEdge("__start__", "node")
    .compile({ store });

test.each([
  ["the second label", entityOf],
  ["the first label", ([first]) => `user-${first}`],
  ["the last label", (namespace) => namespace.at(-1)],
  ["a label or a constant", ([kind, id]) => (kind === "a" ? id : "shared")],
  ["the first label, unless a later one overrides it", ([id, kind]) => (kind === "b" ? "shared" : id)],
  ["a constant", () => "me"],
])("answers as InMemoryStore does, with the entity from %s", async (_name, owner) => {
  const label = fc.constantFrom("a", "ab", "b");
  const namespace = fc.array(label, { minLength: 2, maxLength: 3 });
  const key = fc.constantFrom("k1", "k2", "");
  const scalar = fc.constantFrom(1, 2, "1", "x", true, null);
  const value = fc.record({ n: scalar, nested: fc.constant({ list: [1] }) }, { requiredKeys: [] });
  const test = fc.oneof(
    scalar,
    fc.dictionary(fc.constantFrom("$eq", "$ne", "$gt", "$gte", "$lt", "$lte"), scalar),
    fc.dictionary(fc.constantFrom("$in", "$nin"), fc.array(scalar)),
  );
  const condition = fc.record({
    matchType: fc.constantFrom("prefix", "suffix"),
    path: fc.array(fc.oneof(label, fc.constant("*")), { maxLength: 2 }),
  });
  const operation = fc.oneof(
    { weight: 4, arbitrary: fc.record({ namespace, key, value }) },
    fc.record({ namespace, key, value: fc.constant(null) }),
    fc.record({ namespace, key }),
    fc.record({
      namespacePrefix: fc.array(label, { maxLength: 3 }),
      filter: fc.option(fc.record({ n: test }), { nil: undefined }),
      limit: fc.constant(100),
    }),
    fc.record({
      matchConditions: fc.array(condition, { maxLength: 2 }),
      maxDepth: fc.constantFrom(undefined, 1, 2),
      limit: fc.constantFrom(2, 100),
      offset: fc.nat(1),
    }),
  );
  const property = fc.asyncProperty(
    fc.array(fc.array(operation, { maxLength: 4 }), { minLength: 15, maxLength: 30 }),
    async (batches) => {
      const [ours, reference] = [langGraphStore(adminStore(), { entityOf: owner }), new InMemoryStore()];
      const comparable = (batch, results) =>
        results.map((result, i) =>
          "namespacePrefix" in batch[i]
            ? result.map((item) => JSON.stringify(bare(item))).sort()
            : "key" in batch[i]
              ? JSON.stringify(bare(result))
              : result,
        );
      for (const batch of batches) {
        // The reference hands out live items, so its reads are taken before its writes.
        const expected = comparable(
          batch,
          await reference.batch(
            batch.map((each) => ("value" in each ? { namespace: ["none"], key: "" } : each)),
          ),
        );
        await reference.batch(batch);
        // It also goes on listing a namespace after its last item is deleted, which an erasure must not.
        for (const [name, items] of reference.data) if (items.size === 0) reference.data.delete(name);
        expect(comparable(batch, await ours.batch(batch))).toEqual(expected);
      }
    },
  );
  await fc.assert(property, { numRuns: 60, seed: 1 });
});

test("pages in InMemoryStore's order, and a replacement keeps its place and createdAt", async () => {
  let time = 0;
  const stores = [
    langGraphStore(adminStore({ clock: () => new Date(++time) }), { entityOf }),
    new InMemoryStore(),
  ];
  for (const [user, key] of [
    ["z", "1"],
    ["a", "2"],
    ["z", "3"],
    ["a", "4"],
    ["z", "1"],
  ])
    for (const store of stores) await store.put(["m", user], key, { time });
  const pages = await Promise.all(
    stores.map(async (store) => (await store.search(["m"], { offset: 1, limit: 2 })).map(({ key }) => key)),
  );
  expect(pages).toEqual([
    ["3", "2"],
    ["3", "2"],
  ]);
  const [first, second] = await stores[0].search(["m", "z"]);
  expect(first.createdAt < second.createdAt && first.updatedAt > second.updatedAt).toBe(true);
});

test("a query ranks within the prefix, the filter and the indexed fields", async () => {
  const inner = adminStore();
  const scans = [];
  const store = langGraphStore(
    decorateStore(inner, { scan: (request) => scans.push(request) && inner.scan(request) }),
    { entityOf },
  );
  await store.put(["m", "alice"], "best", { text: FACT, open: true });
  await store.put(["m", "alice", "old"], "closed", { notes: [{ text: "An old codename" }], open: false }, [
    "notes[*].text",
  ]);
  await store.put(["m", "alice"], "unindexed", { text: FACT }, false);
  await store.put(["m", "alice"], "other field", { text: FACT, title: "tea" }, ["title"]);
  await store.put(["x", "alice"], "elsewhere", { text: FACT });
  await store.put(["m", "bob"], "bob's", { text: "A project" });
  const keys = async (prefix, options) =>
    (await store.search(prefix, { query: QUESTION, ...options })).map(({ key }) => key);
  expect(await keys(["m", "alice"])).toEqual(["best", "closed"]);
  expect(await keys(["m", "alice"], { offset: 1 })).toEqual(["closed"]);
  expect(await keys(["m", "alice"], { filter: { open: false }, limit: 1 })).toEqual(["closed"]);
  expect(scans).toEqual([]);
  expect((await keys(["m"])).sort()).toEqual(["best", "bob's", "closed"]);
});

test("a query goes on past the best hits until enough pass a range", async () => {
  const store = langGraphStore(adminStore(), { entityOf });
  for (let n = 0; n < 6; n++)
    await store.put(["m", `u${n}`], `k${n}`, { text: `tea${" word".repeat(n)}`, n });
  const hits = await store.search(["m"], { query: "tea", filter: { n: { $gte: 4 } }, limit: 2 });
  expect(hits.map(({ key }) => key)).toEqual(["k4", "k5"]);
});

test("a search finds the items whose owner a later label decides", async () => {
  const store = langGraphStore(adminStore(), { entityOf: ([org, kind, id]) => (kind === "user" ? id : org) });
  await store.put(["oak", "team"], "shared", { text: FACT });
  await store.put(["oak", "user", "alice"], "own", { text: FACT });
  expect((await store.search(["oak"])).map(({ key }) => key).sort()).toEqual(["own", "shared"]);
});

test("inside a graph, items belong to the guard's tenant and go with their entity", async () => {
  const base = inMemoryStore();
  const store = langGraphStore(base, { entityOf });
  const write = graphOf(store, async (_state, config) => ({
    out: await config.store.put(["m", "alice"], "k", { text: FACT }),
  }));
  const read = graphOf(store, async (_state, config) => ({
    out: await config.store.search([], { query: QUESTION }),
  }));
  const as = (tenantId, work) => runAs({ tenantId }, work);
  await as("acme", () => write.invoke({}));
  expect((await as("acme", () => read.invoke({}))).out).toMatchObject([
    { key: "k", score: expect.any(Number) },
  ]);
  expect((await as("other", () => read.invoke({}))).out).toEqual([]);
  await expect(read.invoke({})).rejects.toMatchObject({ code: "PERMISSION_DENIED" });
  expect(await as("acme", () => base.eraseEntity("alice", "acme"))).toBe(1);
  expect(
    await as("acme", () => Promise.all([store.get(["m", "alice"], "k"), store.listNamespaces()])),
  ).toEqual([null, []]);
});

test("a graph run as a turn puts nothing for a user who was erased during it", async () => {
  const base = adminStore();
  const graph = graphOf(langGraphStore(base, { entityOf }), async (_state, { store }) => {
    await base.eraseEntity("alice", "acme");
    return {
      out: await Promise.all(["alice", "bob"].map((user) => store.put(["m", user], "k", { text: FACT }))),
    };
  });
  await runTurn(() => graph.invoke({}));
  expect((await base.listEntities({ tenantId: "acme" })).entityIds).toEqual(["bob"]);
});

test("an item needs an owner and a valid namespace", async () => {
  expect(() => langGraphStore(adminStore(), {})).toThrow(/entityOf/);
  const store = langGraphStore(adminStore(), { entityOf });
  await expect(store.put(["m"], "k", {})).rejects.toMatchObject({ code: "INVALID_INPUT" });
  await expect(store.batch([{ namespace: ["m", "a:b"], key: "k", value: {} }])).rejects.toThrow(/colons/);
});

test.each([
  ["a constant", (user) => () => user, ["m"]],
  ["a constant beside a shared owner", (user) => (labels) => (labels[0] === "team" ? "team" : user), []],
])("a store whose entityOf gives %s finds no other user's items", async (_name, entityFor, prefix) => {
  const base = adminStore();
  const [alice, bob] = ["alice", "bob"].map((user) => langGraphStore(base, { entityOf: entityFor(user) }));
  await alice.put(["m", "private"], "alice's", { text: FACT });
  await bob.put(["m"], "bob's", { text: "A codename" });
  for (const query of [undefined, QUESTION])
    expect((await bob.search(prefix, { query })).map(({ key }) => key)).toEqual(["bob's"]);
  expect(await bob.listNamespaces()).toEqual([["m"]]);
});

test.each([
  ["year", ["1984"]],
  ["author", ["Ada", "Leeds"]],
  ["author.home.city", ["Leeds"]],
  ["editor.name", []],
  ["notes[*]", ["seal", "valve"]],
  ["notes[-1].text", ["valve"]],
  ["notes[0].text", ["seal"]],
  ["{year, author.name}", ["1984", "Ada"]],
  ["author.*.city", ["Leeds"]],
  ["constructor.name", []],
])("the index path %s makes %j searchable", async (path, expected) => {
  const store = langGraphStore(adminStore(), { entityOf });
  const author = { name: "Ada", home: { city: "Leeds" } };
  const value = { year: 1984, author, editor: null, notes: [{ text: "seal" }, { text: "valve" }] };
  await store.put(["m", "alice"], "k", value, [path]);
  const found = [];
  for (const query of ["1984", "Ada", "Leeds", "seal", "valve", "Object"])
    if ((await store.search(["m", "alice"], { query })).length > 0) found.push(query);
  expect(found).toEqual(expected);
});

test("a null filter is no filter", async () => {
  const store = langGraphStore(adminStore(), { entityOf });
  await store.put(["m", "alice"], "k", { text: FACT });
  expect(await store.search(["m"], { filter: null })).toMatchObject([{ key: "k" }]);
});

const ITEMS = {
  a: {
    text: "tea",
    owner: { name: "kim", age: 40 },
    tags: ["x", "y"],
    due: "2024-01-05T00:00:00.000Z",
    "a.b": 1,
  },
  b: { text: "tea", owner: { name: "lee" }, tags: ["x"], due: "2024-03-01T00:00:00.000Z", $id: 7 },
};

async function graphStoreWith(items, store = adminStore()) {
  const graphStore = langGraphStore(store, { entityOf });
  for (const [key, value] of Object.entries(items)) await graphStore.put(["m", key], key, value);
  return graphStore;
}

test.each([
  [{ owner: { name: "kim" } }, "a"],
  [{ owner: { age: { $gt: 30 } } }, "a"],
  [{ "owner.name": "lee" }, "b"],
  [{ "a.b": 1 }, "a"],
  [{ $id: 7 }, "b"],
  [{ tags: ["x"] }, "b"],
  [{ tags: "x" }, ""],
  [{ due: { $gt: "2024-02" } }, "b"],
  [{ due: { $lt: new Date("2024-02-01") } }, "a"],
  [{ due: new Date("2024-03-01") }, "b"],
])("the filter %j finds %j, with or without a query", async (filter, keys) => {
  const store = await graphStoreWith(ITEMS);
  for (const query of [undefined, "tea"])
    expect((await store.search(["m"], { filter, query })).map(({ key }) => key).join("")).toBe(keys);
});

test.each([[{ text: { $regex: "t" } }], [{ $or: [{ text: "tea" }] }]])(
  "the filter %j is refused",
  async (filter) => {
    await expect((await graphStoreWith(ITEMS)).search(["m"], { filter })).rejects.toMatchObject({
      code: "INVALID_INPUT",
    });
  },
);

test("a query across owners reads no scan, and goes past the best 1,000 for a filter", async () => {
  const store = adminStore();
  const graphStore = langGraphStore(store, { entityOf });
  await graphStore.batch(
    Array.from({ length: 1_200 }, (_, n) => ({
      namespace: ["m", `u${n % 150}`],
      key: `k${n}`,
      value: { text: n ? "tea" : "tea and more", n },
    })),
  );
  store.scan = () => Promise.reject(new Error("scanned"));
  expect(await graphStore.search(["m"], { query: "tea", filter: { n: { $lt: 1 } } })).toMatchObject([
    { key: "k0" },
  ]);
});

test.each([
  ["alone", (store) => store],
  ["under traceStore", (store) => traceStore(store)],
  ["under another's search", (store) => decorateStore(store, { search: (request) => store.search(request) })],
])("a query still goes through a decorator's own query, %s", async (_name, wrap) => {
  const inner = adminStore();
  const hiding = decorateStore(inner, {
    query: async (query) => (await inner.query(query)).filter(({ entityId }) => entityId !== "a"),
  });
  expect(await (await graphStoreWith(ITEMS, wrap(hiding))).search(["m"], { query: "tea" })).toMatchObject([
    { key: "b" },
  ]);
});

test("an item lasts for its ttl in minutes, and a default ttl is refused", async () => {
  let ahead = 0;
  const store = inMemoryStore({ principal: { tenantId: "acme" }, clock: () => new Date(Date.now() + ahead) });
  const graphStore = langGraphStore(store, { entityOf });
  await graphStore.put(["m", "u"], "short", {}, undefined, { ttl: 1 });
  await graphStore.batch([{ namespace: ["m", "u"], key: "long", value: {}, ttl: 3 }]);
  ahead = 120_000;
  expect(await graphStore.search(["m"])).toMatchObject([{ key: "long" }]);
  await expect(graphStore.put(["m", "u"], "k", {}, undefined, { ttl: "1" })).rejects.toMatchObject({
    code: "INVALID_INPUT",
  });
  expect(() => langGraphStore(store, { entityOf, ttl: { defaultTtl: 5 } })).toThrow(/ttl/);
});
