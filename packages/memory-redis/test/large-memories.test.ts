import { scanPages } from "@casemem/core";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { Server } from "../src/server.js";
import { hasLocalRedis, open, QUERY, SCOPE, start } from "./support.js";

const PADDING = " ".repeat(2 ** 19);
const LABELS = Array.from({ length: 100 }, (_, i) => `tea ${i}`);
const labelsOf = (memories) => memories.map(({ text }) => text.trimEnd());

async function filled() {
  const { url, client } = await start();
  const store = await open({ url });
  await store.storeAll(
    LABELS.map((label, i) => ({
      ...SCOPE,
      memoryId: `${i}`,
      caseId: i === 99 ? "last" : "other",
      text: label + PADDING,
      embedding: { id: "model", vector: [i] },
    })),
  );
  return { url, client, store };
}

function afterNextRead(step) {
  const { read } = Server.prototype;
  const spy = vi.spyOn(Server.prototype, "read").mockImplementation(async function (...args) {
    spy.mockRestore();
    const reply = await read.apply(this, args);
    await step();
    return reply;
  });
  onTestFinished(() => spy.mockRestore());
}

describe.skipIf(!(await hasLocalRedis()))("large memories", () => {
  it("are read a few at a time", async () => {
    const { client, store } = await filled();
    // Redis drops a client that is owed more than this, which is about half of the entity.
    await client.config("SET", "client-output-buffer-limit", "normal 24mb 0 0");

    const memories = [];
    for await (const page of scanPages(store, { tenantId: "acme", includeEmbeddings: true }))
      memories.push(...page);
    expect(labelsOf(memories)).toEqual(LABELS);
    expect(memories.map(({ embedding }) => embedding.vector[0])).toEqual(LABELS.map((_, i) => i));
    expect(labelsOf((await store.scan({ tenantId: "acme", caseId: "last" })).memories)).toEqual(["tea 99"]);
    expect(labelsOf(await store.query({ ...QUERY, limit: 90 }))).toEqual(LABELS.slice(10).reverse());
    expect(labelsOf(await store.query({ ...QUERY, question: "tea", limit: 100 })).sort()).toEqual(
      LABELS.toSorted(),
    );
    expect(await store.purge({ tenantId: "acme", storedBefore: new Date(Date.now() + 1) })).toBe(100);
  });

  it("come once each when one moves in time during the read", async () => {
    const { store } = await filled();
    afterNextRead(() => store.store({ ...SCOPE, memoryId: "99", text: "moved", createdAt: new Date(0) }));
    expect(labelsOf(await store.query({ ...QUERY, limit: 200 }))).toEqual([
      ...LABELS.slice(0, 99).reverse(),
      "moved",
    ]);
  });

  it("leave no stale index when one is replaced during its build", async () => {
    const { url, store } = await filled();
    const other = await open({ url });
    afterNextRead(() => other.store({ ...SCOPE, memoryId: "0", text: "coffee" }));
    await store.query({ ...QUERY, question: "coffee" });
    expect(labelsOf(await store.query({ ...QUERY, question: "coffee" }))).toEqual(["coffee"]);
  });
});
