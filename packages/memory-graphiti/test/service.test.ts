import { setTimeout as sleep } from "node:timers/promises";
import backend from "@casemem/memory-graphiti";
import {
  browse,
  failureOf,
  fakeGraphiti,
  openOn,
  replay,
  runServiceFaults,
  scope,
} from "@casemem/test-support/services";
import { expect, it, vi } from "vitest";
import recording from "./fixtures/exchanges.json" with { type: "json" };

const domains = ["support", "billing"];

runServiceFaults(backend, fakeGraphiti, { domains });

it("has a fake that answers as Graphiti's routes and source do", async () => {
  const { exchanges } = recording;
  const episodes = exchanges.flatMap(({ reply }) => (Array.isArray(reply) ? reply : []));
  const facts = exchanges.flatMap(({ reply }) => reply.facts ?? []);
  const idOf = (name) => episodes.find((episode) => episode.name === name)?.uuid ?? name;
  const names = ["m1", "m2", "m3", "m4", "m5", "m6"];
  const fake = fakeGraphiti({
    workerStopped: true,
    nextId: () => idOf(names.shift()),
    extract: ({ name }) => facts.filter((fact) => fact.episodes[0] === idOf(name)).slice(0, 1),
  });
  await replay(fake, exchanges);
  fake.runWorker();
  expect(fake.state.workerDead).toBe(true);
});

it("sends nothing that kills the worker, whatever the ids", async () => {
  const { store, fake } = await openOn(backend, fakeGraphiti({ workerStopped: true }));
  await store.store({ tenantId: "a:b", entityId: "é *", domain: "x/y", text: "hello" });
  fake.runWorker();
  expect(fake.state).toMatchObject({ workerDead: false, episodes: [{ content: "(user): hello" }] });
});

it("erases what another process had queued, and leaves no marker", async () => {
  const { store, fake, url } = await openOn(backend, fakeGraphiti({ workerStopped: true }), { domains });
  const other = await backend.open(url, { principal: { tenantId: "acme" } });
  await other.store({ ...scope, domain: "billing", text: "still queued" });
  const erasing = store.eraseEntity("ada", "acme");
  await vi.waitFor(() => expect(fake.state.queue).toHaveLength(2), 20_000);
  fake.runWorker();
  expect(await erasing).toBe(1);
  expect(fake.state).toMatchObject({ queue: [], episodes: [], facts: [] });
});

it("rejects an erasure while the worker is dead", async () => {
  const { store, fake } = await openOn(backend, fakeGraphiti(), { settleMs: 50 });
  fake.state.workerDead = true;
  expect(await failureOf(store.erase(scope))).toMatchObject({
    code: "UNAVAILABLE",
    message: expect.stringContaining("worker"),
  });
});

it("rejects an erasure that the graph database ignores", async () => {
  const { store, server } = await openOn(backend, fakeGraphiti());
  await store.store({ ...scope, text: "stubborn" });
  server.intercept = ({ method }) => (method === "DELETE" ? [200, { success: true }] : undefined);
  expect(await failureOf(store.erase(scope))).toMatchObject({ code: "UNSUPPORTED" });
});

it("erases entities only with a list of domains, which then binds writes", async () => {
  const { store, url } = await openOn(backend, fakeGraphiti());
  expect(await failureOf(store.eraseEntity("ada", "acme"))).toMatchObject({ code: "UNSUPPORTED" });
  expect((await store.diagnose()).findings).toHaveLength(2);
  const listed = await backend.open(`${url}?domains=support,billing`, { principal: { tenantId: "acme" } });
  const stray = listed.storeAll([
    { ...scope, text: "a" },
    { ...scope, domain: "sales", text: "b" },
  ]);
  expect(await failureOf(stray)).toMatchObject({ code: "INVALID_INPUT" });
  expect(await listed.eraseEntity("ada", "acme")).toBe(0);
  for (const list of ["", "a,,b", "a, b"]) {
    expect(await failureOf(backend.open(`${url}?domains=${list}`, {}))).toMatchObject({ code: "BAD_CONFIG" });
  }
});

it("answers a question with facts, their validity dates and their sources", async () => {
  const fact = {
    uuid: "fact-1",
    fact: "Ada lived in Porto",
    valid_at: "2019-01-01T00:00:00+00:00",
    invalid_at: "2023-06-01T02:00:00.123456+02:00",
  };
  const { store, fake } = await openOn(backend, fakeGraphiti({ workerStopped: true, extract: () => [fact] }));
  const id = await store.store({
    ...scope,
    text: "I left Porto in June",
    caseId: "c",
    attributes: { via: "chat" },
  });
  fake.runWorker();
  const graphiti = {
    validAt: "2019-01-01T00:00:00.000Z",
    invalidAt: "2023-06-01T00:00:00.123Z",
    expiredAt: null,
    sourceMemoryIds: [id],
  };
  expect(await store.query({ ...browse, question: "Porto" })).toMatchObject([
    { memoryId: "fact-1", text: "Ada lived in Porto", caseId: "c", attributes: { via: "chat", graphiti } },
  ]);
  fake.state.episodes = [];
  expect(await store.query({ ...browse, question: "Porto" })).toEqual([]);
});

it("finds a worker that the first message kills, and leaves no marker on a sound server", async () => {
  const errorsOn = async (fake, options) => {
    const { store } = await openOn(backend, fake, options);
    return (await store.diagnose()).findings.filter(({ severity }) => severity === "error");
  };
  expect(await errorsOn(fakeGraphiti({ neo4jDriver: 6 }), { settleMs: 50 })).toMatchObject([
    { remedy: expect.stringContaining("neo4j<6") },
  ]);
  const sound = fakeGraphiti();
  expect(await errorsOn(sound, { readOnly: true })).toEqual([]);
  expect(sound.state).toMatchObject({ episodes: [], facts: [] });
});

it("closes only once the marker of a diagnosis has gone", async () => {
  const { store, server } = await openOn(backend, fakeGraphiti());
  const diagnosis = store.diagnose();
  await store.close();
  const sent = server.requests.length;
  await diagnosis;
  expect(server.requests).toHaveLength(sent);
});

it("sends a burst of calls a few at a time", async () => {
  const { store, server } = await openOn(backend, fakeGraphiti());
  let [open, most] = [0, 0];
  server.intercept = async () => {
    most = Math.max(most, ++open);
    await sleep(20);
    open--;
  };
  await Promise.all(Array.from({ length: 30 }, (_, i) => store.query({ ...browse, entityIds: [`u${i}`] })));
  expect(most).toBeLessThanOrEqual(4);
});

it("sends no call that has waited for its turn longer than settleMs", async () => {
  const { store, server } = await openOn(backend, fakeGraphiti(), { timeoutMs: 1000, settleMs: 500 });
  server.intercept = () => "silence";
  server.requests.length = 0;
  const errors = await Promise.all(
    Array.from({ length: 30 }, (_, i) =>
      failureOf(store.store({ ...scope, entityId: `u${i}`, text: "note" })),
    ),
  );
  expect(errors.at(-1)).toMatchObject({ code: "UNAVAILABLE", message: expect.stringContaining("not sent") });
  expect(server.requests).toHaveLength(4);
});
