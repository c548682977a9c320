import backend from "@casemem/memory-honcho";
import {
  browse,
  failureOf,
  fakeHoncho,
  openOn,
  replay,
  runServiceFaults,
  scope,
} from "@casemem/test-support/services";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import recording from "./fixtures/exchanges.json" with { type: "json" };

runServiceFaults(backend, fakeHoncho);

it("has a fake that answers as Honcho was recorded to", () =>
  replay(fakeHoncho({ workerStopped: true, cacheShared: true }), recording.exchanges));

const stored = (fake) =>
  JSON.stringify([...fake.state.workspaces.values()].map(({ sessions }) => [...sessions]));

it.each([
  ["by id", (store, id) => store.eraseById(id, "ada", "acme")],
  ["a domain", (store) => store.erase(scope)],
  ["an entity", (store) => store.eraseEntity("ada", "acme")],
])("rejects erasing %s, on a rerun too, until the deriver has deleted the text", async (_kind, erase) => {
  const { store, fake } = await openOn(backend, fakeHoncho({ workerStopped: true }), { settleMs: 50 });
  const id = await store.store({ ...scope, text: "lingering parcel" });
  for (let run = 0; run < 2; run++) {
    expect(await failureOf(erase(store, id))).toMatchObject({
      code: "UNAVAILABLE",
      message: expect.stringContaining("deriver"),
    });
  }
  expect(stored(fake)).toContain("lingering");
  expect(await store.query({ ...browse, question: "parcel" })).toEqual([]);
  fake.runWorker();
  expect(await erase(store, id)).toBe(0);
  expect(stored(fake)).not.toContain("lingering");
});

it("lists a memory at once, but does not claim read-your-writes, since a question finds it later", async () => {
  const { store } = await openOn(backend, fakeHoncho({ embedsLate: true }));
  await store.store({ ...scope, text: "a dented parcel" });
  const ask = () => store.query({ ...browse, question: "Which parcel?" });
  expect([await store.query(browse), await ask(), await ask()].map(({ length }) => length)).toEqual([
    1, 0, 1,
  ]);
  expect(store.capabilities).not.toContain("read-your-writes");
});

it.each([
  ["a domain", (store) => store.erase(scope)],
  ["an entity", (store) => store.eraseEntity("ada", "acme")],
])("keeps a write that is called while the erasure of %s is under way", async (_kind, erase) => {
  const { store } = await openOn(backend, fakeHoncho());
  const write = (text) => store.store({ ...scope, text });
  await Promise.all([write("before"), erase(store), write("after")]);
  expect(await store.query(browse)).toMatchObject([{ text: "after" }]);
});

it("keeps deleted messages from crowding out live ones", async () => {
  const { store } = await openOn(backend, fakeHoncho({ workerStopped: true }), { settleMs: 1 });
  await store.storeAll([
    { ...scope, text: "parcel", caseId: "old" },
    { ...scope, text: "a parcel that stays" },
  ]);
  await failureOf(store.erase({ ...scope, caseId: "old" }));
  expect(await store.query({ ...browse, question: "parcel", limit: 1 })).toMatchObject([
    { text: "a parcel that stays" },
  ]);
});

it("takes no write that a queued workspace deletion would destroy", async () => {
  const { store, fake } = await openOn(backend, fakeHoncho({ workerStopped: true }), { settleMs: 50 });
  await store.store({ ...scope, text: "old" });
  await failureOf(store.eraseEntity("ada", "acme"));
  expect(await failureOf(store.store({ ...scope, text: "doomed" }))).toMatchObject({ code: "UNAVAILABLE" });
  fake.runWorker();
  await store.store({ ...scope, text: "new" });
  expect(await store.query(browse)).toMatchObject([{ text: "new" }]);
});

it("leaves no workspace, and turns derivation off in one that came back with defaults", async () => {
  const { store, fake } = await openOn(backend, fakeHoncho());
  await store.store({ ...scope, text: "first" });
  for (const workspace of fake.state.workspaces.values()) workspace.configuration = {};
  await store.store({ ...scope, text: "second" });
  expect(await store.eraseEntity("ada", "acme")).toBe(2);
  expect(fake.state).toEqual({ workspaces: new Map(), derived: [] });
});

it("searches past the cap of 100", async () => {
  const { store } = await openOn(backend, fakeHoncho());
  await store.storeAll(Array.from({ length: 130 }, (_, i) => ({ ...scope, text: `parcel ${i}` })));
  const found = await store.query({ ...browse, question: "parcel", limit: 200 });
  expect(new Set(found.map(({ text }) => text)).size).toBe(130);
});

it("refuses a batch with a text past Honcho's limit before it writes any", async () => {
  const { store, fake } = await openOn(backend, fakeHoncho());
  const inputs = ["🦉".repeat(25_000), "x".repeat(25_001)].map((text) => ({ ...scope, text }));
  expect(await failureOf(store.storeAll(inputs))).toMatchObject({ code: "INVALID_INPUT" });
  expect(fake.state.workspaces.size).toBe(0);
  await store.store(inputs[0]);
});

it("lists every memory though one is erased and one added between two pages", async () => {
  const { store, server } = await openOn(backend, fakeHoncho());
  const [first, ...others] = await store.storeAll(
    Array.from({ length: 110 }, (_, i) => ({ ...scope, text: `parcel ${i}` })),
  );
  server.intercept = async ({ query }) => {
    if (query.get("page") !== "2") return;
    server.intercept = undefined;
    await store.eraseById(first, "ada", "acme");
    await store.store({ ...scope, text: "late" });
  };
  const listed = (await store.query({ ...browse, limit: 200 })).map(({ memoryId }) => memoryId);
  expect(others.filter((id) => !listed.includes(id))).toEqual([]);
});

it.each([
  ["the same erasure", (store) => store.erase(scope)],
  ["one by id", (store, id) => store.eraseById(id, "ada", "acme")],
  ["one by case", (store) => store.erase({ ...scope, caseId: "c" })],
])("rejects erasing a domain where %s left text that no search finds yet", async (_kind, erase) => {
  const { store, fake, server } = await openOn(backend, fakeHoncho({ workerStopped: true }), {
    settleMs: 20,
  });
  const id = await store.store({ ...scope, caseId: "c", text: "not embedded" });
  server.intercept = ({ path }) => (path.endsWith("/search") ? [200, []] : undefined);
  await failureOf(erase(store, id));
  expect(await failureOf(store.erase(scope))).toMatchObject({ code: "UNAVAILABLE" });
  expect(await store.erase({ ...scope, domain: "other" })).toBe(0);
  fake.runWorker();
  expect(await store.erase(scope)).toBe(0);
  fake.runWorker();
  expect(stored(fake)).toBe("[[]]");
});

it("counts only memories when an entity goes after an unfinished erasure", async () => {
  const { store, fake } = await openOn(backend, fakeHoncho({ workerStopped: true }), { settleMs: 1000 });
  await store.storeAll([scope, { ...scope, domain: "other" }].map((where) => ({ ...where, text: "parcel" })));
  await failureOf(store.erase(scope));
  fake.runWorker();
  fake.workerStopped = false;
  expect(await store.eraseEntity("ada", "acme")).toBe(1);
});

describe.each([false, true])("with cacheShared %s", (cacheShared) => {
  const deletesWorkspace = ({ method, path }) => method === "DELETE" && !path.includes("/sessions/");

  it("asks once for a workspace's deletion, and takes new memories after it", async () => {
    const { store, server, fake } = await openOn(backend, fakeHoncho({ workerStopped: true, cacheShared }));
    await store.store({ ...scope, text: "old" });
    let polls = 0;
    server.intercept = () => {
      if (server.requests.some(deletesWorkspace) && ++polls === 6) fake.runWorker();
    };
    expect(await store.eraseEntity("ada", "acme")).toBe(1);
    expect(await store.eraseEntity("ada", "acme")).toBe(0);
    expect(server.requests.filter(deletesWorkspace)).toHaveLength(1);
    await store.store({ ...scope, text: "new" });
    expect(await store.query(browse)).toMatchObject([{ text: "new" }]);
  });

  it("leaves no workspace when the deriver is quicker than the mark", async () => {
    const { store, server, fake } = await openOn(backend, fakeHoncho({ workerStopped: true, cacheShared }));
    await store.store({ ...scope, text: "old" });
    let marks = 0;
    server.intercept = ({ method }) => {
      if (method === "PUT" ? marks++ === 0 : marks > 0) fake.runWorker();
    };
    expect(await store.eraseEntity("ada", "acme")).toBe(1);
    expect(fake.state.workspaces.size).toBe(0);
  });
});

it.each([
  ["a domain", (store) => store.erase(scope)],
  ["an entity", (store) => store.eraseEntity("ada", "acme")],
])("waits past settleMs to erase %s while the deriver advances, on a rerun too", async (_kind, erase) => {
  const { store, fake } = await openOn(backend, fakeHoncho({ workerStopped: true }), { settleMs: 150 });
  await store.storeAll(Array.from({ length: 30 }, () => ({ ...scope, text: "parcel" })));
  expect(await failureOf(erase(store))).toMatchObject({ code: "UNAVAILABLE" });
  const deriver = setInterval(() => fake.runWorker(1), 25);
  onTestFinished(() => clearInterval(deriver));
  expect(await erase(store)).toBe(0);
  expect(stored(fake)).not.toContain("parcel");
});

it("outwaits an idle deriver by default, however short timeoutMs is", async () => {
  const { store, fake } = await openOn(backend, fakeHoncho({ workerStopped: true }), { timeoutMs: 500 });
  await store.store({ ...scope, text: "parcel" });
  setTimeout(() => fake.runWorker(), 2000);
  expect(await store.erase(scope)).toBe(1);
});

it("neither keeps nor counts a memory whose text Honcho refused", async () => {
  const { store } = await openOn(backend, fakeHoncho());
  expect(await failureOf(store.store({ ...scope, text: "a <|endoftext|> b" }))).toMatchObject({
    code: "INVALID_INPUT",
    message: expect.stringContaining("<|endoftext|>"),
  });
  expect(await store.erase(scope)).toBe(0);
});

it("answers an unrelated question, as Honcho has no relevance floor", async () => {
  const { store } = await openOn(backend, fakeHoncho());
  await store.store({ ...scope, text: "parcel" });
  expect(await store.query({ ...browse, question: "zebra" })).toMatchObject([{ text: "parcel", score: 1 }]);
});

it("waits past settleMs while the deriver advances on another entity", async () => {
  const { store, fake } = await openOn(backend, fakeHoncho({ workerStopped: true }), { settleMs: 500 });
  await store.storeAll(Array.from({ length: 60 }, () => ({ ...scope, text: "parcel" })));
  await store.store({ ...scope, entityId: "bob", text: "parcel" });
  const first = store.eraseEntity("ada", "acme");
  const isMarked = () => [...fake.state.workspaces.values()].some(({ metadata }) => metadata.casemem_erasing);
  await vi.waitUntil(isMarked, { timeout: 10_000, interval: 5 });
  const deriver = setInterval(() => fake.runWorker(1), 25);
  onTestFinished(() => clearInterval(deriver));
  expect(await Promise.all([first, store.eraseEntity("bob", "acme")])).toEqual([60, 1]);
});

it("on a rerun, waits for the queued deletion before it asks for another", async () => {
  const { store, server, fake } = await openOn(backend, fakeHoncho({ workerStopped: true }), {
    settleMs: 500,
  });
  await store.store({ ...scope, text: "old" });
  await failureOf(store.eraseEntity("ada", "acme"));
  server.requests.length = 0;
  server.intercept = () => {
    if (server.requests.length === 4) fake.runWorker();
  };
  expect(await store.eraseEntity("ada", "acme")).toBe(0);
  expect(server.requests.filter(({ method }) => method === "DELETE")).toEqual([]);
});
