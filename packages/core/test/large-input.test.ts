import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { question, storeWith } from "./support.js";

const MIB = 1024 ** 2;
const distinct = (bytes) =>
  Array.from({ length: bytes / 8 }, (_, i) => `w${i.toString(36).padStart(6, "x")}`).join(" ");
const repeated = (unit) => (bytes) => unit.repeat(Math.floor(bytes / Buffer.byteLength(unit)));

// The benchmark measures how the time grows. A quadratic pass over any of these would outlast the test.
test.each([
  ["one token", repeated("a")],
  ["one accented token", repeated("é")],
  ["distinct tokens", distinct],
  ["marks out of order", repeated("\u0301\u0316")],
  ["an unspaced script", repeated("猫と犬")],
  ["labels, dates and names", repeated("a: 1 may ")],
  ["a German participle", (bytes) => `Was hast du nicht ${repeated("ge")(bytes - 20)}`],
  ["joined words", repeated("a.b-c@")],
  ["humps", repeated("abCde ")],
  ["near spellings", (bytes) => distinct(bytes / 2).replace(/\d/g, "é")],
  ["punctuation", (bytes) => `${"?".repeat(bytes - 2)} a`],
])("a text and a question at their limits work: %s", async (_name, make) => {
  const store = await storeWith([make(MIB), make(65_536)]);
  expect(
    (await store.query(question(make(65_536), { explain: true, match: "loose" }))).length,
  ).toBeGreaterThan(0);
});

test("input far past each limit is refused within a 64 MB heap", () => {
  const script = `
    import { createStorageStore, MemoryTable } from ${JSON.stringify(new URL("../dist/index.js", import.meta.url).href)};
    const store = createStorageStore(new MemoryTable("test", "test:"), { principal: { tenantId: "t" } });
    const memory = { tenantId: "t", entityId: "e", domain: "d", text: "x" };
    const query = { tenantId: "t", entityIds: ["e"], domain: "d" };
    const huge = "x".repeat(400_000_000);
    let wide = "x", deep = {};
    for (let i = 0; i < 30; i++) wide = [wide, wide, wide];
    for (let i = 0; i < 100_000; i++) deep = { deep };
    const calls = [
      store.store({ ...memory, entityId: huge }),
      store.store({ ...memory, text: huge }),
      store.store({ ...memory, attributes: { huge } }),
      store.store({ ...memory, attributes: { wide } }),
      store.store({ ...memory, attributes: deep }),
      store.store({ ...memory, embedding: { id: "m", vector: { length: 1e9 } } }),
      store.storeAll(new Array(1e9)),
      store.storeAll(Array(10_000).fill({ ...memory, text: "x".repeat(1_000_000) })),
      store.query({ ...query, question: huge }),
      store.query({ ...query, entityIds: new Array(1e9) }),
      store.query({ ...query, limit: 1e9 }),
    ];
    console.log(JSON.stringify((await Promise.allSettled(calls)).map(({ reason }) => [reason.code, /limit of/.test(reason.message)])));
  `;
  const output = execFileSync(process.execPath, [
    "--max-old-space-size=64",
    "--input-type=module",
    "--eval",
    script,
  ]);
  expect(JSON.parse(output)).toEqual(Array(11).fill(["INVALID_INPUT", true]));
});
