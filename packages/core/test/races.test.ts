import { setImmediate as nextTurn } from "node:timers/promises";
import { MemoryTable } from "@casemem/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import { question, scope, storeOn, textsOf } from "./support.js";

const newTable = () => new MemoryTable("test", "test:");

/** The table as a port whose every call goes through `around(method, firstArgument, call)`. */
function intercepted(table, around) {
  return new Proxy(table, {
    get: (_table, method) =>
      typeof table[method] === "function"
        ? (...values) => around(method, values[0], () => table[method](...values))
        : table[method],
  });
}

/** Long enough for a small build, which yields at most once a row. */
async function settled() {
  for (const _ of [1, 2, 3, 4]) await nextTurn();
}

function gate() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

test("a query waiting for one scope does not rank another that a write has emptied meanwhile", async () => {
  const slow = gate();
  const store = storeOn(
    intercepted(newTable(), async (method, { entityId }, call) => {
      if (method === "readChanges" && entityId === "slow") await slow.opened;
      return call();
    }),
  );
  const pair = (text) => ["1", "2"].map((memoryId) => ({ ...scope, memoryId, text }));
  await store.storeAll([{ ...scope, text: "steady parcel" }, ...pair("short")]);
  const answer = store.query(question("parcel", { entityIds: ["e", "slow"] }));
  await settled();
  await store.storeAll(pair("long ".repeat(20_000)));
  slow.open();
  expect(textsOf(await answer)).toEqual(["steady parcel"]);
});

test("another query's failed read does not become this one's empty answer", async () => {
  const table = newTable();
  const slow = gate();
  let down = false;
  const store = storeOn(
    intercepted(table, async (method, { entityId }, call) => {
      if (method === "readChanges" && entityId === "slow") await slow.opened;
      if (method === "readChanges" && down) throw new Error("down");
      return call();
    }),
  );
  await store.store({ ...scope, text: "steady parcel" });
  const answer = store.query(question("parcel", { entityIds: ["e", "slow"] }));
  await settled();
  await storeOn(table).store({ ...scope, text: "other" });
  down = true;
  await expect(store.query(question("parcel"))).rejects.toMatchObject({ code: "UNAVAILABLE" });
  down = false;
  slow.open();
  expect(textsOf(await answer)).toEqual(["steady parcel"]);
});

test("a query of several entities ends while other queries keep each of them syncing", async () => {
  const table = newTable();
  const writer = storeOn(table);
  const store = storeOn(
    intercepted(table, async (method, _scope, call) => {
      if (method === "readChanges") for (const _ of [1, 2]) await nextTurn();
      return call();
    }),
  );
  const entityIds = ["a", "b"];
  await writer.storeAll(entityIds.map((entityId) => ({ ...scope, entityId, text: "parcel" })));
  let rounds = 0;
  let answered = false;
  async function keepBusy(entityId) {
    while (!answered && ++rounds < 200) {
      await writer.store({ ...scope, entityId, text: "noise" });
      await store.query(question("noise", { entityIds: [entityId] }));
    }
  }
  const busy = [keepBusy("a"), nextTurn().then(() => keepBusy("b"))];
  await settled();
  expect(await store.query(question("parcel", { entityIds }))).toHaveLength(2);
  answered = true;
  await Promise.all(busy);
  expect(rounds).toBeLessThan(30);
});

test.each([
  ["is found while it still matches", (n) => `parcel at stop ${n}`, 1],
  ["is left out once it no longer matches", (n) => (n < 10 ? `parcel at stop ${n}` : "delivered"), 0],
])("a memory that is replaced before every read %s", async (_outcome, textOf, count) => {
  const table = newTable();
  let n = 0;
  const replace = () => storeOn(table).store({ ...scope, memoryId: "m", text: textOf(n++) });
  await replace();
  const store = storeOn(
    intercepted(table, async (method, _scope, call) => {
      if (method === "fetch" || method === "readChanges") await replace();
      const result = await call();
      // Whole rows would answer the question with no fetch to race with.
      return method === "readChanges"
        ? { ...result, rows: result.rows.map(({ storedAt: _, ...row }) => row) }
        : result;
    }),
  );
  expect(textsOf(await store.query(question("parcel")))).toEqual([textOf(n - 1)].slice(0, count));
});

/** A store that lets `interfere` run before its port's call number `nth` of `method`. */
function interruptedAt(table, method, nth, interfere) {
  let calls = 0;
  return storeOn(
    intercepted(table, async (called, _first, call) => {
      if (called === method && ++calls === nth) await interfere();
      return call();
    }),
  );
}

test("a replacement between two pages of a build is seen by the next query", async () => {
  const table = newTable();
  const put = (memoryId, text) => ({ ...scope, memoryId, text });
  await storeOn(table).storeAll(Array.from({ length: 300 }, (_, i) => put(`m${i}`, `n${i}`)));
  const store = interruptedAt(table, "readChanges", 2, () => storeOn(table).store(put("m1", "rewritten")));
  await store.query(question("n299"));
  expect(textsOf(await store.query(question("rewritten")))).toEqual(["rewritten"]);
});

test("a build whose second page fails rejects, and leaves no part of itself behind", async () => {
  const table = newTable();
  await storeOn(table).storeAll(Array.from({ length: 300 }, (_, i) => ({ ...scope, text: `n${i}` })));
  const store = interruptedAt(table, "readChanges", 2, () => Promise.reject(new Error("down")));
  await expect(store.query(question("n1"))).rejects.toMatchObject({ code: "UNAVAILABLE" });
  expect(textsOf(await store.query(question("n1 n299")))).toEqual(["n299", "n1"]);
});

test("a memory that moves back in time between two pages is listed once", async () => {
  const table = newTable();
  const at = (memoryId, time, wanted) => ({
    ...scope,
    memoryId,
    text: memoryId,
    createdAt: new Date(time),
    attributes: { wanted },
  });
  await storeOn(table).storeAll([at("moved", 9, true), at("filler", 8, false), at("old", 1, true)]);
  const store = interruptedAt(table, "newest", 2, () => storeOn(table).store(at("moved", 5, true)));
  const found = await store.query(question(undefined, { attributes: { wanted: true }, limit: 2 }));
  expect(textsOf(found)).toEqual(["moved", "old"]);
});

test("a purge spares a memory that stopped meeting its condition after it was read", async () => {
  const table = newTable();
  const rate = (importance) => storeOn(table).store({ ...scope, memoryId: "m", text: "kept", importance });
  await rate(0);
  const store = interruptedAt(table, "remove", 1, () => rate(1));
  expect(await store.purge({ tenantId: "t", importanceBelow: 0.5 })).toBe(0);
  expect(textsOf(await store.query(question("kept")))).toEqual(["kept"]);
});

test("under any interleaving of two stores, a query has all that was settled and nothing that was gone", async () => {
  const step = fc.record({
    kind: fc.constantFrom("store", "store", "query", "query", "eraseById", "erase", "eraseEntity"),
    entityId: fc.constantFrom("a", "b"),
    memoryId: fc.constantFrom("1", "2", "3"),
  });
  const lanes = fc.array(fc.array(step, { maxLength: 12, size: "max" }), { minLength: 4, maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(fc.scheduler(), lanes, async (scheduler, steps) => {
      const table = newTable();
      const content = () => table.dump().flatMap(({ records }) => textsOf(records));
      const history = [content()];
      const delay = () => scheduler.schedule(Promise.resolve());
      const port = intercepted(table, async (method, _first, call) => {
        await delay();
        const result = call();
        if (method === "write" || method === "remove") history.push(content());
        await delay();
        return result;
      });
      const stores = [storeOn(port), storeOn(port)];
      const query = question("parcel", { entityIds: ["a", "b"] });
      let written = 0;
      async function run(store, { kind, entityId, memoryId }) {
        if (kind === "store")
          return store.store({ ...scope, entityId, memoryId, text: `parcel n${written++}` });
        if (kind === "eraseById") return store.eraseById(memoryId, entityId, "t");
        if (kind === "erase") return store.erase({ ...scope, entityId });
        if (kind === "eraseEntity") return store.eraseEntity(entityId, "t");
        const from = history.length - 1;
        const found = textsOf(await store.query(query));
        const seen = history.slice(from);
        expect(seen.flat()).toEqual(expect.arrayContaining(found));
        expect(found).toEqual(
          expect.arrayContaining(seen[0].filter((text) => seen.every((texts) => texts.includes(text)))),
        );
        expect(new Set(found).size).toBe(found.length);
      }
      const lanesDone = steps.map(async (lane, i) => {
        for (const each of lane) await run(stores[i % 2], each);
      });
      await scheduler.waitFor(Promise.all(lanesDone));
      const fresh = await storeOn(table).query(query);
      for (const store of stores) expect(await scheduler.waitFor(store.query(query))).toEqual(fresh);
    }),
    { seed: 3, numRuns: 150 },
  );
});

test.each(["chronological", "oldest"])(
  "a %s listing keeps a fact that changes while it is read",
  async (order) => {
    const table = newTable();
    const version = (text, time) =>
      storeOn(table).store({ ...scope, factId: "city", text, createdAt: new Date(time) });
    await version("Graz", 1);
    const store = storeOn(
      intercepted(table, async (method, _scope, call) => {
        if (method === "fetch") await version("Linz", 2);
        return call();
      }),
    );
    const { memories } = await store.search({ tenantId: "t", entityIds: ["e"], domains: ["d"], order });
    expect(textsOf(memories)).toEqual(["Linz"]);
  },
);
