import backend from "@casemem/memory-hindsight";
import {
  browse,
  failureOf,
  fakeHindsight,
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
