import { setTimeout as sleep } from "node:timers/promises";
import { decorateStore, interceptErasures, MemoryTable, runErasure } from "@casemem/core";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { scope, storeOn, textsOf } from "./support.js";

const hooked = (hook, options = {}) => storeOn(undefined, { hooks: [hook].flat(), ...options });
const put = (store, text, more = {}) => store.store({ ...scope, text, ...more });
const all = async (store) => textsOf((await store.scan({ tenantId: "t", limit: 1000 })).memories);
const silentEmbedder = (isSilent) => ({
  id: "e",
  embed: (texts) => (isSilent(texts[0]) ? new Promise(() => {}) : Promise.resolve(texts.map(() => [1]))),
});

test("hooks run in their calls' order, the first outermost", async () => {
  const log = [];
  const hook = (name) => ({
    async beforeWrite(input) {
      log.push(`${name} ${input.text}`);
      await sleep(input.text === "a" ? 10 : 0);
      return input;
    },
    async aroundErase(_erasure, erase) {
      log.push(`${name} in`);
      await sleep(5);
      return erase().finally(() => log.push(`${name} out`));
    },
  });
  const store = hooked([hook("1"), hook("2")]);
  await Promise.all([put(store, "a"), store.eraseEntity("e", "t"), put(store, "b")]);
  expect(log).toEqual(["1 a", "2 a", "1 in", "2 in", "2 out", "1 out", "1 b", "2 b"]);
  expect(await all(store)).toEqual(["b"]);
});

test("a hook sees no call that validation or the guard refuses", async () => {
  const hook = { beforeWrite: vi.fn(), aroundErase: vi.fn() };
  const store = hooked(hook, { principal: { tenantId: "t" } });
  const calls = [
    put(store, " "),
    put(store, "a", { tenantId: "x" }),
    store.eraseEntity("", "t"),
    store.eraseTenant("t"),
  ];
  expect((await Promise.allSettled(calls)).map(({ reason }) => reason.code)).toEqual([
    "INVALID_INPUT",
    "PERMISSION_DENIED",
    "INVALID_INPUT",
    "PERMISSION_DENIED",
  ]);
  expect([hook.beforeWrite.mock.calls, hook.aroundErase.mock.calls]).toEqual([[], []]);
});

test.each([
  ["tenantId", (input) => ({ ...input, tenantId: "other" })],
  ["entityId", (input) => Object.assign(input, { entityId: "other" })],
  ["memoryId", (input) => ({ ...input, memoryId: "other" })],
  ["tenantId", () => undefined],
  ["text", (input) => ({ ...input, text: "" })],
])("what beforeWrite returns is checked: %s", async (field, beforeWrite) => {
  const store = hooked({ beforeWrite });
  await expect(put(store, "a")).rejects.toMatchObject({
    code: "INVALID_INPUT",
    message: expect.stringContaining(field),
  });
  expect(await store.listTenants()).toEqual([]);
});

test("an error from beforeWrite reaches the caller as it is, and none of the batch is written", async () => {
  const refusal = new Error("no cards");
  const store = hooked({ beforeWrite: (input) => (input.text === "card" ? Promise.reject(refusal) : input) });
  await expect(store.storeAll(["fine", "card"].map((text) => ({ ...scope, text })))).rejects.toBe(refusal);
  await put(store, "next");
  expect(await all(store)).toEqual(["next"]);
});

test("neither the embedder nor a stored vector keeps what beforeWrite redacts", async () => {
  const embed = vi.fn(async (texts) => texts.map(() => [1]));
  const store = hooked(
    { beforeWrite: (input) => ({ ...input, text: "###" }) },
    { embedder: { id: "e", embed } },
  );
  await put(store, "secret", { embedding: { id: "e", vector: [7] } });
  const [memory] = (await store.scan({ tenantId: "t", includeEmbeddings: true })).memories;
  expect([embed.mock.calls[0][0], memory.embedding.vector]).toEqual([["###"], [1]]);
});

test("a hook cannot widen its erasure by changing it", async () => {
  const store = hooked({
    aroundErase(erasure, erase) {
      erasure.entityId = undefined;
      return erase();
    },
  });
  await put(store, "bystander", { entityId: "other" });
  expect(await store.eraseEntity("e", "t")).toBe(0);
});

test("a refused erasure is not announced, and takes nothing from a write that waits for its embedder", async () => {
  let answer = (_vectors) => {};
  const embedder = {
    id: "e",
    embed: () =>
      new Promise((resolve) => {
        answer = resolve;
      }),
  };
  const store = hooked({ aroundErase: () => Promise.reject(new Error("held")) }, { embedder });
  const listener = vi.fn();
  store.onErase(listener);
  const writing = put(store, "kept");
  await expect(store.eraseEntity("e", "t")).rejects.toThrow("held");
  answer([[1]]);
  await writing;
  expect([await all(store), listener.mock.calls]).toEqual([["kept"], []]);
});

test("an erasure under a hook does not wait for a silent embedder", async () => {
  const store = hooked(
    { aroundErase: (_erasure, erase) => erase() },
    { embedder: silentEmbedder((text) => text === "before") },
  );
  await Promise.all([put(store, "before"), store.eraseEntity("e", "t"), put(store, "after")]);
  expect(await all(store)).toEqual(["after"]);
});

test("an intercepted erasure is guarded once, as the principal of its call", async () => {
  let actorId = "first";
  const principal = vi.fn(() => ({ tenantId: "t", actorId }));
  const store = storeOn(undefined, { principal });
  const seen = [];
  const layer = (inner) =>
    interceptErasures(inner, async (erasure) => {
      await sleep(1);
      seen.push(inner.principal().actorId);
      return runErasure(inner, erasure);
    });
  const erasing = layer(layer(store)).eraseEntity("e", "t");
  actorId = "second";
  await erasing;
  expect([principal.mock.calls.length, seen]).toEqual([1, ["first", "first"]]);
});

test("another erasure that an interceptor makes is guarded for itself", async () => {
  const store = storeOn(undefined, { principal: { tenantId: "t" } });
  const wrapped = interceptErasures(store, (erasure) => runErasure(store, { ...erasure, tenantId: "other" }));
  await expect(wrapped.eraseEntity("e", "t")).rejects.toMatchObject({ code: "PERMISSION_DENIED" });
});

test("a write through the store beneath also waits for an intercepted erasure, and so does its close", async () => {
  const table = new MemoryTable("test", "test:");
  const store = storeOn(table);
  const wrapped = interceptErasures(store, (erasure) => sleep(5).then(() => runErasure(store, erasure)));
  await Promise.all([
    put(store, "before"),
    wrapped.eraseEntity("e", "t"),
    put(store, "after"),
    store.close(),
  ]);
  expect(await all(storeOn(table))).toEqual(["after"]);
});

test("a guard that a decorator adds to checkErasure is not passed by", async () => {
  const intercept = vi.fn();
  const guarded = decorateStore(storeOn(), { checkErasure: () => Promise.reject(new Error("not today")) });
  await expect(interceptErasures(guarded, intercept).eraseEntity("e", "t")).rejects.toThrow("not today");
  expect(intercept).not.toHaveBeenCalled();
});

test("a timer that outlives its hook gets no special place", async () => {
  let late = Promise.resolve();
  const store = hooked({
    aroundErase(_erasure, erase) {
      late = sleep(10).then(() => put(store, "late"));
      return erase();
    },
  });
  await store.eraseEntity("e", "t");
  await store.close();
  await expect(late).rejects.toMatchObject({ code: "CLOSED" });
});

test("eraseFact stays one erasure under a decorator's own eraseById", async () => {
  const [store, eraseById, listener] = [storeOn(), vi.fn(), vi.fn()];
  for (const text of ["old", "new"]) await put(store, text, { factId: "f" });
  store.onErase(listener);
  expect(await decorateStore(store, { eraseById }).eraseFact({ ...scope, factId: "f" })).toBe(2);
  expect([eraseById.mock.calls.length, listener.mock.calls.length]).toEqual([0, 1]);
});

test.each([[{}], [[{}]], [[{ beforeWrite: 1 }]], [[{ aroundErase() {}, beforewrite() {} }]]])(
  "malformed hooks %j are refused",
  (hooks) => {
    expect(() => storeOn(undefined, { hooks })).toThrow(expect.objectContaining({ code: "BAD_CONFIG" }));
  },
);

test("whatever hooks call, every call ends, one change of an entity at a time, in call order", async () => {
  const entityId = fc.constantFrom("a", "b", "c");
  const call = fc.oneof(
    fc.record({ write: fc.uniqueArray(entityId, { minLength: 1 }) }),
    fc.record({ erase: fc.option(entityId, { freq: 4 }), notes: fc.array(entityId, { maxLength: 2 }) }),
  );
  await fc.assert(
    fc.asyncProperty(
      fc.scheduler(),
      fc.array(call, { maxLength: 12, size: "max" }),
      fc.boolean(),
      fc.boolean(),
      async (scheduler, calls, embeds, hooksWrites) => {
        const delay = () => scheduler.schedule(Promise.resolve());
        const table = new MemoryTable("test", "test:");
        const busy = new Set();
        for (const method of ["write", "remove"]) {
          const original = table[method].bind(table);
          table[method] = async (first, ...rest) => {
            const ids = [first].flat().map(({ entityId }) => entityId);
            expect(ids.filter((id) => busy.has(id))).toEqual([]);
            for (const id of ids) busy.add(id);
            await delay();
            for (const id of ids) busy.delete(id);
            return original(first, ...rest);
          };
        }
        const store = storeOn(table, {
          embedder: embeds
            ? { id: "e", embed: (texts) => delay().then(() => texts.map(() => [1])) }
            : undefined,
          hooks: hooksWrites ? [{ beforeWrite: (input) => delay().then(() => input) }] : [],
        });
        const expected = { a: [], b: [], c: [] };
        const running = calls.map(({ write, erase, notes }, i) => {
          for (const id of write ?? []) expected[id].push(`${i}`);
          if (write) return store.storeAll(write.map((entityId) => ({ ...scope, entityId, text: `${i}` })));
          for (const id of erase ? [erase] : "abc") expected[id] = [];
          const wrapped = interceptErasures(store, async (erasure) => {
            await delay();
            for (const entityId of notes) await put(store, "note", { entityId, domain: "audit" });
            return runErasure(store, erasure);
          });
          return erase ? wrapped.eraseEntity(erase, "t") : wrapped.eraseTenant("t");
        });
        await scheduler.waitFor(Promise.all([...running, store.close()]));
        for (const entityId of "abc") {
          const { memories } = await storeOn(table).scan({ ...scope, entityId });
          expect(textsOf(memories)).toEqual(expected[entityId]);
        }
      },
    ),
    { seed: 7, numRuns: 600 },
  );
});
