import { MemoryTable } from "@casemem/core";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { probeOf, roundVector } from "../src/recall/vectors/records.js";
import { Vectors } from "../src/recall/vectors/vectors.js";
import { question, scope, storeOn, textsOf } from "./support.js";

const wave = (dimensions, seed) =>
  Float32Array.from({ length: dimensions }, (_, i) => Math.sin((i + 1) * (seed + 1) * 12.9898 + i * i));
const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
const cosine = (a, b) => dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));

function holding(list) {
  const vectors = new Vectors();
  for (const [slot, vector] of list.entries()) if (vector) vectors.add(slot, roundVector(vector));
  return vectors;
}

function cosinesOf(vectors, asked, slots) {
  const cosines = new Float64Array(slots);
  vectors.compare(probeOf(asked), cosines);
  return [...cosines];
}

test.each([1, 3, 63, 64, 65, 384, 1_536, 16_384])("cosines of %i dimensions are all but exact", (size) => {
  const asked = wave(size, 0);
  const list = Array.from({ length: size > 2_000 ? 8 : 900 }, (_, seed) => wave(size, seed));
  const errors = cosinesOf(holding(list), asked, list.length).map((found, slot) =>
    Math.abs(found - cosine(asked, list[slot])),
  );
  expect(Math.max(...errors)).toBeLessThan(Math.max(0.0001, 0.003 / Math.sqrt(size)));
});

test("no size of value or number of dimensions overflows", () => {
  const flat = (value) => new Float32Array(16_384).fill(value);
  const list = [3e38, -3e38, 1e-44, 0].map(flat);
  expect(cosinesOf(holding(list), flat(1e-30), 4)).toEqual([
    ...[1, -1, 1].map((one) => expect.closeTo(one, 4)),
    Number.NaN,
  ]);
  expect(cosinesOf(holding(list), flat(0), 4)).toEqual([0, 0, 0, Number.NaN]);
});

test("vectors changed in place compare exactly as those added afresh", () => {
  const step = fc.tuple(fc.nat(120), fc.option(fc.nat(50)), fc.boolean());
  fc.assert(
    fc.property(fc.array(step, { maxLength: 60 }), (steps) => {
      const vectors = new Vectors();
      const list = [];
      for (const [slot, seed, compacts] of steps) {
        vectors.remove(slot);
        list[slot] = seed === null ? undefined : wave(1_536, seed);
        if (list[slot]) vectors.add(slot, roundVector(list[slot]));
        if (compacts) vectors.compact(list.length);
      }
      const asked = wave(1_536, 7);
      expect(cosinesOf(vectors, asked, list.length)).toEqual(cosinesOf(holding(list), asked, list.length));
    }),
    { numRuns: 30 },
  );
});

test("a vector of another length bars questions only until it is removed", () => {
  const vectors = holding([wave(4, 1), wave(5, 1)]);
  expect(() => cosinesOf(vectors, wave(4, 1), 2)).toThrow(/4 dimensions where .* have 5/);
  vectors.remove(1);
  expect(cosinesOf(vectors, wave(4, 1), 2)).toEqual([expect.closeTo(1, 4), Number.NaN]);
  vectors.remove(0);
  expect(vectors.bytes).toBe(0);
});

test("a dimension takes under 1.3 bytes, so 44,000 vectors of 1,536 take a third of the default cache", () => {
  const vectors = holding(Array(1_000).fill(wave(1_536, 1)));
  vectors.compact(1_000);
  expect(vectors.bytes / (1_000 * 1_536)).toSatisfy((bytes) => bytes > 1.25 && bytes < 1.3);
  expect(holding([wave(384, 1)]).bytes).toBeLessThan(1_000);
});

test("all indexes share one WebAssembly memory, and no vector stays in it", async () => {
  vi.resetModules();
  const { Instance } = WebAssembly;
  const made = vi.spyOn(WebAssembly, "Instance").mockImplementation(
    class {
      exports;
      constructor(module) {
        this.exports = new Instance(module).exports;
      }
    },
  );
  const fresh = await import("../src/recall/vectors/vectors.js");
  for (const seed of [1, 2, 3]) {
    const vectors = new fresh.Vectors();
    vectors.add(0, roundVector(wave(384, seed)));
    expect(cosinesOf(vectors, wave(384, seed), 1)[0]).toBeCloseTo(1, 4);
  }
  expect(made).toHaveBeenCalledOnce();
  const memory = new Uint8Array(made.mock.results[0].value.exports.memory.buffer);
  made.mockRestore();
  // What is left is the last cosine.
  expect(memory.filter(Boolean).length).toBeLessThanOrEqual(8);
});

test("the cache counts vectors towards its bound", async () => {
  const table = new MemoryTable("test", "test:");
  const embedder = { id: "e", embed: async (texts) => texts.map(() => wave(1_536, 1)) };
  await storeOn(table, { embedder }).storeAll(Array(200).fill({ ...scope, text: "tea" }));
  for (const [maxBytes, warnings] of [
    [200 * 1_536, 1],
    [200 * 1_536 * 1.5, 0],
  ]) {
    const onWarning = vi.fn();
    const store = storeOn(table, { embedder, indexCache: { maxBytes }, onWarning });
    expect(textsOf(await store.query(question("drink", { limit: 1 })))).toEqual(["tea"]);
    expect(onWarning).toHaveBeenCalledTimes(warnings);
  }
});
