import { MemoryTable } from "@casemem/core";
import { expect, test } from "vitest";
import { NOW, question, scope, storeOn, storeWith, textsOf } from "./support.js";

/** A text's cosine with every question is given by `cosines`, or is 0. */
function embedderOf(cosines = {}, minSimilarity = 0.3) {
  const asked = [];
  async function embed(texts, { purpose }) {
    if (purpose === "query") asked.push(...texts);
    return texts.map((text) => {
      const cosine = purpose === "query" ? 1 : (cosines[text] ?? 0);
      return [cosine, Math.sqrt(1 - cosine ** 2)];
    });
  }
  return { id: "model", minSimilarity, embed, asked };
}

const fillers = (count) => Array.from({ length: count }, (_, i) => `filler${i}`);
const talk = (name, count) => fillers(count).map((text) => `${name}: ${text}`);

async function similarityOf(store, text, asked, more = {}) {
  const hits = await store.query(question(asked, { explain: true, limit: 100, ...more }));
  const { score, explanation } = hits.find((hit) => hit.text === text);
  expect(Object.values(explanation.parts).reduce((sum, part) => sum + part)).toBeCloseTo(score, 9);
  return explanation.parts.similarity;
}

test("meaning beats a stray word when most of the question's words miss, and loses to them all", async () => {
  const texts = ["peanut allergy", "book shelf", "thai restaurant table", ...fillers(20)];
  const store = await storeWith(texts, { embedder: embedderOf({ "peanut allergy": 0.4 }) });
  const first = async (text) => textsOf(await store.query(question(text)))[0];
  expect(await first("book somewhere nice for dinner tonight")).toBe("peanut allergy");
  expect(await first("thai restaurant table")).toBe("thai restaurant table");
});

test("a model that finds everything related counts for less", async () => {
  const texts = ["tea", "chai", ...fillers(20)];
  const cosines = { ...Object.fromEntries(texts.map((text) => [text, 0.6])), chai: 0.9 };
  const gain = async (minSimilarity) =>
    similarityOf(
      await storeWith(texts, { embedder: embedderOf(cosines, minSimilarity) }),
      "chai",
      "tea hot drink",
    );
  expect(await gain(0.8)).toBeGreaterThan(3 * (await gain(0.5)));
});

test("memories below the scope's mean keep their order", async () => {
  const embedder = embedderOf({ best: 0.99, next: 0.5, last: 0.4 });
  const store = await storeWith(["best", "next", "last"], { embedder });
  expect(textsOf(await store.query(question("anything")))).toEqual(["best", "next", "last"]);
});

test("a turn gains from a closer neighbour, unless asOf hides that one", async () => {
  const turns = ["tea please", "chai", "filler", "tea again"].map((text, i) => ({
    text,
    caseId: "c",
    createdAt: new Date(+NOW - 9_000 + i * 1_000),
  }));
  const store = await storeWith(turns, { embedder: embedderOf({ chai: 0.9 }) });
  const beside = await similarityOf(store, "tea please", "tea");
  expect(beside).toBeGreaterThan(5 * (await similarityOf(store, "tea again", "tea")));
  expect(beside).toBeGreaterThan(
    5 * (await similarityOf(store, "tea please", "tea", { asOf: turns[0].createdAt })),
  );
});

test.each([
  ["What is Ada's dog called?", "What is dog called?"],
  ["Did ada meet Adam?", "Did meet Adam?"],
  ["Who is Ada?", "Who is Ada?"],
  ["Which allergy pills?", "Which allergy pills?"],
])("%j is embedded once, as %j", async (asked, embedded) => {
  const embedder = embedderOf();
  const store = await storeWith([...talk("Ada", 20), "Allergy: peanuts"], { embedder });
  await store.query(question(asked));
  expect(embedder.asked).toEqual([embedded]);
});

test("a speaker that another store has added is dropped too", async () => {
  const table = new MemoryTable("test", "test:");
  const embedder = embedderOf();
  const [store, other] = [storeOn(table, { embedder }), storeOn(table, { embedder })];
  await store.store({ ...scope, text: "tea" });
  await store.query(question("tea"));
  await other.storeAll(talk("Ada", 20).map((text) => ({ ...scope, text })));
  await store.query(question("Does Ada like tea?"));
  expect(embedder.asked.at(-1)).toBe("Does like tea?");
});

test.each([
  ["query", (store) => store.query(question("dog"))],
  [
    "search",
    async (store) =>
      (await store.search({ tenantId: "t", entityIds: "all", domains: "all", question: "dog" })).memories,
  ],
])("a %s omits what another store erased while its question was embedded", async (_name, ask) => {
  const table = new MemoryTable("test", "test:");
  const plain = embedderOf({ beagle: 0.9, puppy: 0.8 });
  const other = storeOn(table, { embedder: plain });
  await other.storeAll(["beagle", "puppy"].map((text) => ({ ...scope, text, caseId: text })));
  async function embed(texts, options) {
    await other.erase({ ...scope, caseId: "beagle" });
    return plain.embed(texts, options);
  }
  expect(textsOf(await ask(storeOn(table, { embedder: { ...plain, embed } })))).toEqual(["puppy"]);
});

test("a search of all entities scores alike, whatever the order in which its index was filled", async () => {
  const table = new MemoryTable("test", "test:");
  const texts = fillers(60);
  const embedder = embedderOf(Object.fromEntries(texts.map((text, i) => [text, Math.abs(Math.sin(i))])));
  const search = (store) =>
    store.search({ tenantId: "t", entityIds: "all", domains: "all", question: "filler7", limit: 60 });
  const store = storeOn(table, { embedder });
  for (const [i, text] of texts.entries()) {
    await store.store({ ...scope, entityId: `e${(i * 7) % 5}`, text });
    await search(store);
  }
  await store.eraseEntity("e2", "t");
  const changed = await search(store);
  expect(changed.memories.length).toBeGreaterThan(30);
  expect(changed).toEqual(await search(storeOn(table, { embedder })));
});
