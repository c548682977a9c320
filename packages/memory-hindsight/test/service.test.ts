import backend from "@casemem/memory-hindsight";
import {
  browse,
  failureOf,
  fakeHindsight,
  KEY,
  openOn,
  replay,
  runServiceFaults,
  scope,
} from "@casemem/test-support/services";
import { expect, it } from "vitest";
import recording from "./fixtures/exchanges.json" with { type: "json" };

runServiceFaults(backend, fakeHindsight);

it("has a fake that answers as Hindsight was recorded to", () =>
  replay(fakeHindsight(), recording.exchanges));

it("sets verbatim mode again after another process has deleted the bank", async () => {
  const { store, fake } = await openOn(backend, fakeHindsight());
  await store.store({ ...scope, text: "first" });
  fake.state.banks.clear();
  await store.store({ ...scope, text: "second parcel" });
  expect(await store.query({ ...browse, question: "parcel" })).toMatchObject([{ text: "second parcel" }]);
  expect(fake.state.asyncJobs).toEqual([]);
});

it.each([{ retain_extraction_mode: "concise" }, { store_document_text: false }, { audit_log_enabled: true }])(
  "writes nothing to a server that insists on %j",
  async (config) => {
    const { store } = await openOn(backend, fakeHindsight(config));
    expect(await failureOf(store.store({ ...scope, text: "private" }))).toMatchObject({ code: "BAD_CONFIG" });
    expect(await store.query(browse)).toEqual([]);
  },
);

it("neither returns nor erases an untagged document with a domain", async () => {
  const { store, fake } = await openOn(backend, fakeHindsight());
  await store.store({ ...scope, text: "parcel" });
  const [{ documents }] = fake.state.banks.values();
  documents.set("stray", { id: "stray", original_text: "parcel", tags: [], units: ["parcel"] });
  expect(await store.query({ ...browse, question: "parcel" })).toHaveLength(1);
  expect(await store.erase(scope)).toBe(1);
  expect([...documents.keys()]).toEqual(["stray"]);
});

it("returns long texts whole and once, past the default token budget", async () => {
  const { store } = await openOn(backend, fakeHindsight());
  const texts = [..."abcdef"].map((letter) => `parcel ${letter} `.repeat(1000));
  await store.storeAll(texts.map((text) => ({ ...scope, text })));
  const found = await store.query({ ...browse, question: "parcel", limit: 6 });
  expect(found.map(({ text }) => text).sort()).toEqual(texts);
});

it("rejects a search that the recall budget cuts short", async () => {
  const { store } = await openOn(backend, fakeHindsight());
  await store.storeAll(Array.from({ length: 301 }, () => ({ ...scope, text: "parcel" })));
  expect(await failureOf(store.query({ ...browse, question: "parcel", limit: 400 }))).toMatchObject({
    code: "UNSUPPORTED",
  });
});

it("takes a missing bank for an empty one, but not a missing route", async () => {
  const { store, url } = await openOn(backend, fakeHindsight({ current: true, traces: false }));
  expect(await store.query(browse)).toEqual([]);
  expect(await store.query({ ...browse, question: "parcel" })).toEqual([]);
  expect([await store.erase(scope), await store.eraseEntity("ada", "acme")]).toEqual([0, 0]);
  expect(await failureOf(backend.open(`${url}/wrong`, { apiKey: KEY }))).toMatchObject({
    code: "BAD_CONFIG",
  });
});

it("writes nothing to a server whose traces would keep the text, and says why", async () => {
  const { store, fake } = await openOn(backend, fakeHindsight({ current: true }));
  const setting = expect.stringContaining("HINDSIGHT_API_LLM_TRACE_ENABLED=false");
  expect(await failureOf(store.store({ ...scope, text: "private" }))).toMatchObject({
    code: "BAD_CONFIG",
    message: setting,
  });
  expect(fake.state.traced).toEqual([]);
  expect((await store.diagnose()).findings).toContainEqual(
    expect.objectContaining({ severity: "error", remedy: setting }),
  );
});

it("names the setting that keeps a server quick with many entities", async () => {
  const { store } = await openOn(backend, fakeHindsight());
  expect((await store.diagnose()).findings).toMatchObject([
    { severity: "warning", remedy: expect.stringContaining("HINDSIGHT_API_VECTOR_INDEX_MIN_ROWS") },
  ]);
});

it("keeps the stored form of characters that Hindsight would strip", async () => {
  const { store, fake } = await openOn(backend, fakeHindsight());
  await store.store({ ...scope, text: "🦉 page1\fpage2" });
  const [{ documents }] = fake.state.banks.values();
  expect([...documents.values()]).toMatchObject([
    { original_text: "🦉 page1|page2", document_metadata: { casemem_blanked: "[[8,12]]" } },
  ]);
});

/** A fake that finds every hit by a link, and so gives no metadata. `meanwhile` runs before the reply is sent. */
function findingByLinks(meanwhile = (_documents) => {}) {
  const fake = fakeHindsight();
  const route = "POST /v1/default/banks/*/memories/recall";
  const recall = fake.routes[route];
  fake.routes[route] = (request, bankId) => {
    const [status, { results }] = recall(request, bankId);
    meanwhile(fake.state.banks.get(bankId).documents);
    return [status, { results: results.map((unit) => ({ ...unit, metadata: null })) }];
  };
  return fake;
}

it("returns and filters hits that come without their metadata", async () => {
  const { store } = await openOn(backend, findingByLinks());
  await store.store({ ...scope, text: "parcel lost", attributes: { open: true } });
  await store.store({ ...scope, text: "parcel found", attributes: { open: false } });
  expect(await store.query({ ...browse, question: "parcel", attributes: { open: true } })).toMatchObject([
    { text: "parcel lost", attributes: { open: true } },
  ]);
});

it("leaves out such a hit if it is erased before it is read", async () => {
  const { store } = await openOn(
    backend,
    findingByLinks((documents) => documents.clear()),
  );
  await store.store({ ...scope, text: "parcel" });
  expect(await store.query({ ...browse, question: "parcel" })).toEqual([]);
});

it("refuses such a hit if casemem did not write it", async () => {
  const disown = (documents) => {
    for (const document of documents.values()) document.document_metadata = null;
  };
  const { store } = await openOn(backend, findingByLinks(disown));
  await store.store({ ...scope, text: "parcel" });
  expect(await failureOf(store.query({ ...browse, question: "parcel" }))).toMatchObject({
    code: "INCOMPATIBLE_STORE",
  });
});

/** A fake whose first `times` deletes of a bank lose a deadlock, as they can against its graph maintenance. */
function deadlocking(times) {
  const fake = fakeHindsight();
  const route = "DELETE /v1/default/banks/*";
  const deleteBank = fake.routes[route];
  let lost = 0;
  fake.routes[route] = (...call) =>
    lost++ < times ? [500, { detail: "deadlock detected" }] : deleteBank(...call);
  return fake;
}

it("erases an entity though the server's background work outlasts a request's retries", async () => {
  const { store, fake } = await openOn(backend, deadlocking(4));
  await store.store({ ...scope, text: "parcel" });
  expect(await store.eraseEntity("ada", "acme")).toBe(1);
  expect(fake.state.banks.size).toBe(0);
});

it("rejects an erasure that the server still fails after settleMs", async () => {
  const { store } = await openOn(backend, deadlocking(Infinity), { settleMs: 50 });
  await store.store({ ...scope, text: "parcel" });
  expect(await failureOf(store.eraseEntity("ada", "acme"))).toMatchObject({
    code: "UNAVAILABLE",
    message: expect.stringContaining("HTTP 500"),
  });
});
