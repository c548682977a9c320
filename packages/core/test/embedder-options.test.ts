import { MemoryError } from "@casemem/core";
import { expect, onTestFinished, test, vi } from "vitest";
import { question, scope, storeOn, storeWith, textsOf } from "./support.js";

/** A question and a memory are 0.4 alike. */
const faint = (more) => ({
  id: "faint",
  embed: async (texts, { purpose }) =>
    texts.map(() => (purpose === "query" ? [1, 0] : [0.4, Math.sqrt(0.84)])),
  ...more,
});

test.each([
  [{}, {}, []],
  [{ minSimilarity: 0.3 }, {}, ["beagle"]],
  [{ minSimilarity: 0.3 }, { minSimilarity: undefined }, ["beagle"]],
  [{ minSimilarity: 0.3 }, { minSimilarity: 0.6 }, []],
  [{ minSimilarity: 0.6 }, { minSimilarity: 0 }, ["beagle"]],
])("an embedder with %o and ranking %o finds %j", async (own, ranking, found) => {
  const store = await storeWith(["beagle"], { embedder: faint(own), ranking });
  expect(textsOf(await store.query(question("dog")))).toEqual(found);
});

test.each([
  [{ embedder: faint({ minSimilarity: 30 }) }, "embedder.minSimilarity"],
  [{ embedder: faint({ batchSize: 0 }) }, "embedder.batchSize"],
  [{ embedder: faint({ batchSize: 1.5 }) }, "embedder.batchSize"],
  [{ onEmbedderError: "ignore" }, "onEmbedderError"],
])("%o is refused", (options, name) => expect(() => storeOn(undefined, options)).toThrow(name));

test("batches keep to the embedder's size", async () => {
  const embed = vi.fn(faint({}).embed);
  await storeWith([..."abcde"], { embedder: faint({ embed, batchSize: 2 }) });
  expect(embed.mock.calls.map(([texts]) => texts.join(""))).toEqual(["ab", "cd", "e"]);
});

function failing(embed, options = { onEmbedderError: "keywords" }) {
  const warnings = [];
  const embedder = { id: "model", embed: vi.fn(embed) };
  const store = storeOn(undefined, { embedder, onWarning: (text) => warnings.push(text), ...options });
  return { store, warnings, embed: embedder.embed };
}

test("a question that fails with the embedder says so, and not that nothing was stored", async () => {
  const { store } = failing(() => Promise.reject(new Error("down")), {});
  await expect(store.query(question("dog"))).rejects.toThrow(
    /failed \(Error\)\. The question was not answered/,
  );
});

test("an outage draws one warning, which holds no text", async () => {
  const refused = new TypeError("fetch failed for a secret", { cause: new Error("refused") });
  const { store, warnings } = failing(() => Promise.reject(refused));
  for (const text of ["secret one", "secret two"]) await store.store({ ...scope, text });
  expect(await store.query(question("secret"))).toHaveLength(2);
  expect(warnings).toEqual([expect.stringMatching(/^The embedder "model" failed.*reembed/)]);
  expect(warnings[0]).not.toContain("secret");
});

test.each([
  ["a refused key", () => Promise.reject(new MemoryError("BAD_CONFIG", "Check the key."))],
  ["a malformed answer", async () => []],
  ["a bug", async (texts) => texts.nothing()],
])("%s is no outage, and still rejects", async (_name, embed) => {
  const { store, warnings } = failing(embed);
  await expect(store.store({ ...scope, text: "x" })).rejects.toBeInstanceOf(MemoryError);
  await expect(store.query(question("x"))).rejects.toBeInstanceOf(MemoryError);
  expect(warnings).toEqual([]);
});

test("a silent embedder is left alone for a while, and then tried by one call at a time", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
  onTestFinished(() => void vi.useRealTimers());
  const { store, embed } = failing(() => new Promise(() => {}));
  const write = () => store.store({ ...scope, text: "x" });
  await Promise.all([write(), vi.advanceTimersByTimeAsync(10_000)]);
  await write();
  expect(embed).toHaveBeenCalledTimes(1);

  await vi.advanceTimersByTimeAsync(30_000);
  await Promise.all([write(), write(), write(), vi.advanceTimersByTimeAsync(10_000)]);
  expect(embed).toHaveBeenCalledTimes(2);

  embed.mockImplementation(async () => [[1]]);
  await vi.advanceTimersByTimeAsync(30_000);
  await write();
  await Promise.all([write(), write()]);
  expect(embed).toHaveBeenCalledTimes(5);
});

test("a burst of writes outlasts the timeout while the embedder works through it, and not once it stops", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
  onTestFinished(() => void vi.useRealTimers());
  // One answer a second, for the first 25.
  const { store, embed } = failing(
    ([text]) => new Promise((resolve) => text < 25 && setTimeout(resolve, 1000 * text + 500, [[1]])),
    {},
  );
  const writes = Promise.allSettled(
    Array.from({ length: 30 }, (_, i) => store.store({ ...scope, text: `${i}` })),
  );
  await vi.advanceTimersByTimeAsync(30_000);
  expect((await writes).map(({ reason }) => reason?.code)).toEqual([
    ...Array(25),
    ...Array(5).fill("UNAVAILABLE"),
  ]);
  expect(embed.mock.lastCall[1].signal.aborted).toBe(true);
});

test.each([
  [100, 1],
  [0, 0],
  [undefined, 0],
])("a cache of %s bytes draws %i warnings and findings, which name no entity", async (maxBytes, count) => {
  const warnings = [];
  const options = { indexCache: { maxBytes }, onWarning: (text) => warnings.push(text) };
  const store = await storeWith([{ entityId: "ingrid", text: "likes tea" }], options);
  for (const entityId of ["nobody", "ingrid", "ingrid"])
    await store.query(question("tea", { entityIds: [entityId] }));
  const { findings } = await store.diagnose();
  expect(warnings).toEqual(Array(count).fill(expect.stringContaining("indexCache.maxBytes")));
  expect(findings.map(({ problem, remedy }) => `${problem} ${remedy}`)).toEqual(warnings);
  expect(warnings.join()).not.toContain("ingrid");
});
