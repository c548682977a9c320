import { runAs } from "@casemem/core";
import { accessHook, addHook, OPERATIONS } from "@casemem/core/internal";
import { expect, test, vi } from "vitest";
import { NOW, question, scope, storeOn } from "./support.js";

const principal = { tenantId: "t", actorId: "clerk", crossTenantAdmin: true };
const EVERYONE = { tenantId: "t", entityIds: "all", domains: "all" };

async function audited(options = {}) {
  const events = [];
  const store = storeOn(undefined, { principal, onAccess: (event) => events.push(event), ...options });
  await store.storeAll([
    { ...scope, memoryId: "m", text: "green tea" },
    { ...scope, entityId: "f", text: "black tea" },
    { ...scope, entityId: "g", text: "coffee" },
  ]);
  events.length = 0;
  return { store, events };
}

const REF = { tenantId: "t", entityId: "e", memoryId: "m" };

test.each([
  ["query", (store) => store.query(question("green", { entityIds: ["e", "g"] })), ["e"], 1],
  ["query", (store) => store.query(question("water")), [], 0],
  ["search", (store) => store.search({ ...EVERYONE, question: "tea", order: "oldest" }), ["e", "f"], 2],
  ["scan", (store) => store.scan({ tenantId: "t" }), ["e", "f", "g"], 3],
  ["get", (store) => store.get(REF), ["e"], 1],
  ["get", (store) => store.get({ ...REF, memoryId: "none" }), [], 0],
  ["count", (store) => store.count(EVERYONE), [], 3],
  ["listEntities", (store) => store.listEntities({ tenantId: "t" }), [], 3],
  ["store", (store) => store.store({ ...scope, text: "milk" }), ["e"], 1],
  ["update", (store) => store.update(REF, { text: "white tea" }), ["e"], 1],
  ["eraseEntity", (store) => store.eraseEntity("f", "t"), ["f"], 1],
  ["eraseEntity", (store) => store.eraseEntity("nobody", "t"), [], 0],
  ["eraseTenant", (store) => store.eraseTenant("t"), [], 3],
])("%s gives one event, with whose memories it reached (%#)", async (method, call, entityIds, count) => {
  const { store, events } = await audited();
  await call(store);
  expect(events).toStrictEqual([{ at: NOW, method, actorId: "clerk", tenantId: "t", entityIds, count }]);
});

test("a call that spans tenants names each entity under its own tenant", async () => {
  const { store, events } = await audited();
  await store.storeAll([
    { ...scope, text: "a" },
    { ...scope, tenantId: "u", entityId: "x", text: "b" },
  ]);
  await store.eraseEntityAcrossTenants("x", ["t", "u"]);
  await store.listTenants();
  expect(events.map(({ tenantId, entityIds }) => [tenantId, ...entityIds])).toEqual([
    ["t", "e"],
    ["u", "x"],
    ["t", "x"],
    ["u", "x"],
    [undefined],
  ]);
});

test("calls that are denied, malformed or refused give their code", async () => {
  const refuse = () => Promise.reject(new Error("Ask operations"));
  const { store, events } = await audited({ hooks: [{ aroundErase: refuse }] });
  await runAs({ tenantId: "u", actorId: "stranger" }, () => store.query(question("tea"))).catch(() => {});
  await store.store({ ...scope, text: 1 }).catch(() => {});
  await store.eraseEntity("e", "t").catch(() => {});
  expect(events).toEqual([
    { at: NOW, method: "query", actorId: "stranger", entityIds: [], code: "PERMISSION_DENIED" },
    { at: NOW, method: "store", actorId: "clerk", entityIds: [], code: "INVALID_INPUT" },
    { at: NOW, method: "eraseEntity", actorId: "clerk", tenantId: "t", entityIds: ["e"], code: "OTHER" },
  ]);
});

test.each([
  ["throws", () => JSON.parse("{")],
  ["rejects", async () => JSON.parse("{")],
])("a listener that %s is a warning, and the call's result stands", async (_how, onAccess) => {
  const onWarning = vi.fn();
  const store = storeOn(undefined, { onAccess, onWarning });
  expect(await store.store({ ...scope, memoryId: "m", text: "tea" })).toBe("m");
  expect(onWarning.mock.calls).toEqual([["onAccess failed (SyntaxError), so an access may be unrecorded."]]);
});

test("the hook can be added to an open store", async () => {
  const events = [];
  const { store } = await audited();
  await addHook(store, accessHook({ onAccess: (event) => events.push(event) }, OPERATIONS)).get(REF);
  expect(events).toMatchObject([{ method: "get", entityIds: ["e"] }]);
});
