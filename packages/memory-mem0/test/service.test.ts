import backend from "@casemem/memory-mem0";
import {
  browse,
  failureOf,
  fakeMem0,
  openOn,
  replay,
  runServiceFaults,
  scope,
} from "@casemem/test-support/services";
import { expect, it } from "vitest";
import recording from "./fixtures/exchanges.json" with { type: "json" };

runServiceFaults(backend, fakeMem0);

it("has a fake that answers as Mem0 was recorded to", async () => {
  const { exchanges } = recording;
  const ids = exchanges.flatMap(({ reply }) => (reply?.results?.[0]?.event ? reply.results[0].id : []));
  await replay(
    fakeMem0(() => ids.shift()),
    exchanges,
  );
});

it("refuses a listing that the cap would cut short, and a search past its own", async () => {
  const { store, fake } = await openOn(backend, fakeMem0());
  await store.store({ ...scope, text: "parcel" });
  const [row] = fake.state.rows.values();
  const growTo = (count) => {
    while (fake.state.rows.size < count) {
      const id = crypto.randomUUID();
      fake.state.rows.set(id, { ...row, id });
    }
  };
  growTo(999);
  expect(await store.query({ ...browse, limit: 1000 })).toHaveLength(999);
  growTo(2001);
  expect(await failureOf(store.query(browse))).toMatchObject({
    code: "UNSUPPORTED",
    message: expect.stringContaining("1,000"),
  });
  expect(await store.query({ ...browse, question: "parcel" })).toHaveLength(20);
  const everyHit = store.query({ ...browse, question: "parcel", order: "chronological" });
  expect(await failureOf(everyHit)).toMatchObject({ code: "UNSUPPORTED" });
});

it("admits that erased text stays in the history", async () => {
  const { store, fake } = await openOn(backend, fakeMem0());
  await store.store({ ...scope, text: "lingering" });
  await store.eraseEntity("ada", "acme");
  expect(JSON.stringify(fake.state.history)).toContain("lingering");
  expect(store.capabilities.has("complete-erasure")).toBe(false);
  expect((await store.diagnose()).findings).toMatchObject([{ problem: expect.stringContaining("history") }]);
});

it("shows and deletes nothing from a server that ignores a filter", async () => {
  const { store, server, fake } = await openOn(backend, fakeMem0());
  await store.store({ ...scope, domain: "billing", text: "another domain" });
  server.intercept = () => [200, { results: [...fake.state.rows.values()] }];
  for (const call of [
    store.erase(scope),
    store.query(browse),
    store.query({ ...browse, question: "another" }),
  ].map(failureOf)) {
    expect(await call).toMatchObject({ code: "UNAVAILABLE" });
  }
  expect(server.requests.filter(({ method }) => method === "DELETE")).toEqual([]);
});

it.each([[[]], [[{ id: crypto.randomUUID(), event: "ADD", memory: "reworded" }]]])(
  "rejects a write that was not kept verbatim",
  async (results) => {
    const { store, server } = await openOn(backend, fakeMem0());
    server.intercept = () => [200, { results }];
    expect(await failureOf(store.store({ ...scope, text: "exact" }))).toMatchObject({ code: "UNAVAILABLE" });
  },
);

it("calls a text or question that the embedder refuses invalid, and sends it once", async () => {
  const { store, server } = await openOn(backend, fakeMem0());
  const text = "parcel ".repeat(5000);
  expect(await failureOf(store.store({ ...scope, text }))).toMatchObject({ code: "INVALID_INPUT" });
  expect(await failureOf(store.query({ ...browse, question: text }))).toMatchObject({
    code: "INVALID_INPUT",
  });
  expect(server.requests.filter(({ method }) => method === "POST")).toHaveLength(2);
});
