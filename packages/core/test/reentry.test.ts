import { AsyncLocalStorage } from "node:async_hooks";
import { setImmediate as nextTurn } from "node:timers/promises";
import { createStore, decorateStore, interceptErasures, MemoryTable, runErasure } from "@casemem/core";
import { isRefusal } from "@casemem/core/internal";
import { expect, onTestFinished, test } from "vitest";
import { scope, storeOn, textsOf } from "./support.js";

const all = async (store) => textsOf((await store.scan({ tenantId: "t" })).memories);
const overridden = (store) => decorateStore(store, { eraseEntity: (...args) => store.eraseEntity(...args) });
const passOn = (store) => interceptErasures(store, (erasure) => runErasure(store, erasure));
const depth = new AsyncLocalStorage();

/** Random calls whose hooks make random calls, two deep. Nothing waits for a timer, so all end within one turn. */
async function endsWithNestedCalls(seed) {
  let state = (seed * 2654435761) % 2 ** 32;
  function below(bound) {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state >>> 8) % bound;
  }
  async function pause(result) {
    for (let ticks = below(4) * below(8); ticks > 0; ticks--) await undefined;
    return result;
  }
  const input = () => ({ ...scope, entityId: "abc"[below(3)], text: "note" });
  const kinds = [
    () => store.store(input()),
    () => store.storeAll([input(), input()]),
    () => store.eraseEntity(input().entityId, "t"),
    () => store.eraseTenant("t"),
  ];
  const calls = (length) => Promise.all(Array.from({ length }, () => pause().then(kinds[below(4)])));
  async function nested(result) {
    const level = depth.getStore() ?? 0;
    await pause();
    if (level < 2 && below(2)) await depth.run(level + 1, calls, 1 + below(3));
    return pause(result);
  }
  const backend = {
    name: "test",
    location: "test:",
    capabilities: ["erase-entity", "erase-tenant", "complete-erasure"],
    atomicWrites: true,
    prepare: seed % 2 ? () => pause() : undefined,
    write: () => pause([]),
    erase: () => pause(0),
  };
  const hooks = [{ beforeWrite: nested }, { aroundErase: (_erasure, erase) => nested().then(erase) }];
  const around = { around: (_call, next) => nested().then(next).then(nested) };
  const store = createStore(backend, {
    principal: { tenantId: "t", crossTenantAdmin: true },
    hooks: seed % 5 ? hooks.filter((_hook, i) => i !== seed % 3) : [around],
  });
  return Promise.race([calls(4).then(() => true), nextTurn(false)]);
}

test("hooks that call the store side by side, across entities, never wait for each other in a circle", async () => {
  const stuck = [];
  for (let seed = 1; seed <= 400; seed++) if (!(await endsWithNestedCalls(seed))) stuck.push(seed);
  expect(stuck).toEqual([]);
});

test.each([
  ["a store", (store) => store],
  ["two interceptors over an override", (store) => passOn(overridden(store))],
])(
  "an interceptor may leave its erasure to a worker: %s",
  async (_name, wrap) => {
    const jobs = [];
    const worker = setInterval(() => jobs.shift()?.(), 1);
    onTestFinished(() => clearInterval(worker));
    const inner = wrap(storeOn());
    const store = interceptErasures(
      inner,
      (erasure) => new Promise((resolve) => jobs.push(() => resolve(runErasure(inner, erasure)))),
    );
    await store.store({ ...scope, text: "before" });
    const [count] = await Promise.all([
      store.eraseEntity("e", "t"),
      store.store({ ...scope, text: "after" }),
    ]);
    expect([count, await all(store)]).toEqual([1, ["after"]]);
  },
  2000,
);

test("an interceptor may close its store", async () => {
  const inner = storeOn();
  await inner.store({ ...scope, text: "note" });
  const store = interceptErasures(inner, (erasure) =>
    runErasure(inner, erasure).finally(() => inner.close()),
  );
  expect(await store.eraseTenant("t")).toBe(1);
  await expect(all(store)).rejects.toMatchObject({ code: "CLOSED" });
}, 2000);

test.each([
  ["a store", (store) => store],
  ["an override", overridden],
])("on %s, an error is a refusal until that very erasure is sent", async (_name, wrap) => {
  const inner = wrap(storeOn());
  const failAfter = (work) =>
    interceptErasures(inner, (erasure) => work(erasure).then(() => Promise.reject(new Error("legal hold"))))
      .eraseEntity("e", "t")
      .catch(isRefusal);
  expect(await failAfter(() => inner.eraseEntity("someone else", "t"))).toBe(true);
  expect(await failAfter(() => storeOn().purge({ tenantId: "t", expired: true }))).toBe(true);
  expect(await failAfter((erasure) => runErasure(inner, erasure))).toBe(false);
});

test("a backend's failure is no refusal, even of an erasure that an interceptor has changed", async () => {
  const table = new MemoryTable("test", "test:");
  table.remove = () => Promise.reject(new Error("down"));
  const inner = storeOn(table);
  const store = interceptErasures(inner, ({ entityId }) => inner.eraseEntity(`alias of ${entityId}`, "t"));
  expect(await store.eraseEntity("e", "t").catch(isRefusal)).toBe(false);
});
