import { setTimeout as sleep } from "node:timers/promises";
import { createStore, decorateStore, interceptErasures, MemoryTable, runAs, runErasure } from "@casemem/core";
import { addHook, callStore, isRefusal, STORE_METHODS } from "@casemem/core/internal";
import { expect, test, vi } from "vitest";
import { NOW, question, scope, storeOn, textsOf } from "./support.js";

const ENTITY = { tenantId: "t", entityId: "e" };
const REF = { ...ENTITY, memoryId: "m" };
const ALL = { tenantId: "t", entityIds: "all", domains: "all" };
const hooked = (around, options = {}, table = new MemoryTable("test", "test:")) =>
  storeOn(table, { hooks: [{ around }], ...options });
const put = (store, text, more = {}) => store.store({ ...scope, text, ...more });
const all = async (store) => textsOf((await store.scan({ tenantId: "t" })).memories);

function watching() {
  const seen = [];
  const around = ({ method, request, principal }, next) => {
    seen.push({ method, request, principal });
    return next();
  };
  return { seen, around, methods: () => seen.map(({ method }) => method) };
}

const REQUESTS = {
  store: { ...scope, memoryId: "m", text: "tea", attributes: { n: 1 } },
  storeAll: { inputs: [{ ...scope, text: "milk", attributes: {}, createdAt: new Date(1) }] },
  update: { ref: REF, patch: { attributes: { n: 2 }, caseId: null, expiresAt: new Date(+NOW + 1) } },
  query: { ...question("tea"), order: "relevance", limit: 5 },
  get: REF,
  search: { ...ALL, order: "oldest", limit: 5 },
  count: ALL,
  scan: { tenantId: "t", limit: 5 },
  listEntities: { tenantId: "t" },
  erase: scope,
  eraseById: REF,
  eraseFact: { ...scope, factId: "f" },
  eraseEntity: ENTITY,
  eraseEntityAcrossTenants: { entityId: "e", tenantIds: ["t", "u"] },
  eraseTenant: { tenantId: "t" },
  purge: { tenantId: "t", expired: true },
  checkErasure: { kind: "eraseEntity", ...ENTITY },
  hold: { ...ENTITY, reference: "R", holdId: "h", createdAt: NOW },
  releaseHold: { ...ENTITY, holdId: "h" },
  listHolds: ENTITY,
  takeTickets: { tenantId: "t", places: [{ entityId: "e", domain: "d" }] },
  reembed: ENTITY,
  listTenants: {},
  scrub: {},
  diagnose: {},
};

test.each([
  ["a store", (store) => store],
  ["an interceptor", (store) => interceptErasures(store, (erasure) => runErasure(store, erasure))],
  ["another hook", (store) => addHook(decorateStore(store, {}), { around: (_call, next) => next() })],
])("around sees each call of %s once, with its name, request and principal", async (_name, wrap) => {
  const { seen, around } = watching();
  const table = Object.assign(new MemoryTable("test", "test:"), { scrub: async () => ({ status: "done" }) });
  const embedder = { id: "e", embed: async (texts) => texts.map(() => [1]) };
  const store = wrap(hooked(around, { embedder, principal: undefined }, table));
  const principal = { tenantId: "t", actorId: "kim", crossTenantAdmin: true };
  for (const [method, request] of Object.entries(REQUESTS))
    await runAs(principal, () => callStore(store, method, request));
  expect(seen).toEqual(Object.entries(REQUESTS).map(([method, request]) => ({ method, request, principal })));
});

test("every method, a new one too, refuses a caller with no principal before any hook", async () => {
  const around = vi.fn();
  const store = hooked(around, { principal: undefined });
  for (const method of STORE_METHODS) {
    const code = method in REQUESTS ? "PERMISSION_DENIED" : expect.stringMatching(/DENIED|INVALID/);
    await expect(callStore(store, method, REQUESTS[method] ?? {}), method).rejects.toMatchObject({ code });
  }
  expect(around).not.toHaveBeenCalled();
});

test("a search that core makes of scans is still one call", async () => {
  const { around, methods } = watching();
  const backend = {
    name: "test",
    location: "test:",
    capabilities: ["scan"],
    scan: async () => ({ memories: [] }),
  };
  const store = createStore(backend, { principal: { tenantId: "t" }, hooks: [{ around }] });
  await Promise.all([store.search(ALL), store.count(ALL), store.get(REF)]);
  expect(methods()).toEqual(["search", "count", "get"]);
});

test("a hook may refuse or change a result, but not the call", async () => {
  const refusal = new Error("not today");
  const meddle = {
    async around({ method, request }, next) {
      if (method === "eraseEntity") throw refusal;
      Object.assign(request, { tenantId: "other", text: "changed" });
      return method === "count" ? (await next()) + 100 : next();
    },
  };
  const { seen, around } = watching();
  const store = storeOn(undefined, { hooks: [meddle, { around }] });
  await put(store, "kept");
  await expect(store.eraseEntity("e", "t")).rejects.toBe(refusal);
  expect([await all(store), await store.count(ALL), seen[0].request.text]).toEqual([["kept"], 101, "kept"]);
});

test("a slow hook keeps its call's place, and its write bears a time after the erasure before it", async () => {
  let time = +NOW;
  let erasedAt = 0;
  async function around({ method, request }, next) {
    await sleep(request.text ? 10 : 0);
    const result = await next();
    if (method === "eraseEntity") erasedAt = ++time;
    return result;
  }
  const store = hooked(around, { clock: () => new Date(time) });
  await Promise.all([put(store, "before"), store.eraseEntity("e", "t"), put(store, "after")]);
  const { memories } = await store.scan({ tenantId: "t" });
  expect(memories).toMatchObject([{ text: "after", storedAt: new Date(erasedAt) }]);
});

test("writes under a hook still share a commit, and an erasure does not wait for their embedder", async () => {
  const { around } = watching();
  const table = new MemoryTable("test", "test:");
  const write = vi.spyOn(table, "write");
  const store = hooked(around, {}, table);
  await Promise.all([..."abcdef"].map((text) => put(store, text)));
  expect([await all(store), write.mock.calls.length]).toEqual([[..."abcdef"], 2]);

  const silent = hooked(around, { embedder: { id: "e", embed: () => new Promise(() => {}) } });
  await Promise.all([put(silent, "a"), put(silent, "b"), silent.eraseEntity("e", "t")]);
  expect(await all(silent)).toEqual([]);
}, 2000);

test("a hook may write to its own entity before and after next, while the store closes", async () => {
  const table = new MemoryTable("test", "test:");
  async function around({ request }, next) {
    if (request.text !== "call") return next();
    await put(store, "before");
    const result = await next();
    await put(store, "after");
    return result;
  }
  const store = hooked(around, {}, table);
  await Promise.all([put(store, "call"), store.close()]);
  expect(await all(storeOn(table))).toEqual(["before", "call", "after"]);
});

test("a hook may repeat a read, but not a write", async () => {
  const store = hooked((_call, next) => next().then(next));
  await expect(put(store, "once")).rejects.toThrow(/only once/);
  expect(await all(store)).toEqual(["once"]);
});

const waitsFor = (queued) => (go) => sleep(1).then(queued).then(go);

test.each([
  ["around", (wait) => ({ around: ({ request }, next) => (request.text === "first" ? wait(next) : next()) })],
  [
    "beforeWrite",
    (wait) => ({ beforeWrite: (input) => (input.text === "first" ? wait(() => input) : input) }),
  ],
  ["aroundErase", (wait) => ({ aroundErase: (_erasure, erase) => wait(erase) })],
])(
  "%s that waits for a write queued behind it gets an error that says so, and the store closes",
  async (name, hookOf) => {
    const store = storeOn(undefined, { timeoutMs: 30, hooks: [hookOf(waitsFor(() => calls[2]))] });
    const calls = [name === "aroundErase" ? store.eraseEntity("e", "t") : put(store, "first")];
    calls.push(put(store, "second"), put(store, "third"));
    const [outcomes] = await Promise.all([Promise.allSettled(calls), store.close()]);
    const reason = { code: "UNAVAILABLE", message: expect.stringMatching(/hook.*queued behind it/) };
    expect(outcomes).toMatchObject([{ reason }, { reason }, { reason }]);
  },
  2000,
);

test("a hook whose erasure outlasts timeoutMs is not taken for one that is stuck", async () => {
  const table = Object.assign(new MemoryTable("test", "test:"), { settle: () => sleep(1200) });
  const store = hooked((_call, next) => next(), { timeoutMs: 500 }, table);
  await Promise.all([store.eraseTenant("t"), put(store, "after")]);
  expect(await all(store)).toEqual(["after"]);
});

test("a hook that is added over an override reaches it, even one that supplies the principal", async () => {
  const { around, methods } = watching();
  const inner = storeOn(undefined, { principal: undefined });
  const store = addHook(
    decorateStore(inner, {
      count: (all) => runAs({ tenantId: "t" }, () => inner.count(all)),
      erase: (request) => runAs({ tenantId: "t" }, () => inner.erase(request)),
    }),
    { around },
  );
  expect([await store.count(ALL), await store.erase(scope), methods()]).toEqual([0, 0, ["count", "erase"]]);
});

test("around sees an erasure that an outage fails in line, and aroundErase does not start it", async () => {
  const { around, methods } = watching();
  const aroundErase = vi.fn();
  const table = Object.assign(new MemoryTable("test", "test:"), {
    write: () => Promise.reject(new Error("down")),
  });
  const store = storeOn(table, { hooks: [{ around, aroundErase }] });
  const [, { reason }] = await Promise.allSettled([put(store, "a"), store.eraseEntity("e", "t")]);
  expect([reason.code, isRefusal(reason)]).toEqual(["UNAVAILABLE", false]);
  expect([methods(), aroundErase.mock.calls]).toEqual([["store", "eraseEntity"], []]);
});

test("an inner hook acts as its own call, even if another tenant's request calls next", async () => {
  const waiting = [];
  const pool = { around: (_call, next) => new Promise((resolve) => waiting.push(() => resolve(next()))) };
  const actsAs = { around: async () => store.principal().tenantId };
  const store = storeOn(undefined, { principal: undefined, hooks: [pool, actsAs] });
  const call = runAs({ tenantId: "t" }, () => store.count(ALL));
  runAs({ tenantId: "other" }, waiting[0]);
  expect(await call).toBe("t");
});

test("runErasure refuses a field that would be dropped, and a kind that is no erasure", async () => {
  const store = storeOn();
  await put(store, "kept");
  for (const erasure of [
    { kind: "eraseEntity", ...ENTITY, domain: "other" },
    { kind: "store", ...scope, text: "a" },
  ])
    await expect(runErasure(store, erasure)).rejects.toMatchObject({ code: "INVALID_INPUT" });
  expect(await all(store)).toEqual(["kept"]);
});

test("an object that was written by hand is refused, with the remedy", () => {
  expect(() => decorateStore({ backend: "mine" }, {})).toThrow(/createStore or decorateStore/);
});
