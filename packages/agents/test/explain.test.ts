import { inMemoryStore } from "@casemem/memory-inmem";
import { expect, onTestFinished, test } from "vitest";
import { explainRecall } from "../src/explain.js";
import { agentMemory } from "../src/index.js";

const place = { tenantId: "acme", entityId: "ada", domain: "chat" };
const on = (day) => new Date(`2025-${day}T12:00:00Z`);
const said = (role) => ({ attributes: { kind: "message", role }, caseId: "t2" });
const MEMORIES = {
  lyon: ["I live in Lyon.", { factId: "home", caseId: "t1" }],
  porto: ["I moved to Porto.", { factId: "home", caseId: "t2", createdAt: on("06-01") }],
  invoice: ["The parcel invoice is unpaid.", { domain: "billing" }],
  code: ["The parcel locker code is 4411.", { expiresAt: on("04-01") }],
  cat: ["My cat is called Miso.", { caseId: "t1" }],
  late: ["The parcel is late.", {}],
  copy: ["the parcel is late", { createdAt: on("02-01") }],
  long: ["A neighbour once signed for a parcel while everyone was away at the seaside for a week.", {}],
  ask: ["Book the dentist.", said("user")],
  noted: ["Noted.", said("assistant")],
};

async function seeded(options = {}) {
  const store = inMemoryStore({ principal: { tenantId: "acme" }, ...options });
  onTestFinished(() => store.close());
  await store.storeAll(
    Object.entries(MEMORIES).map(([memoryId, [text, more]]) => ({
      ...{ ...place, memoryId, text, createdAt: on("03-01") },
      ...more,
    })),
  );
  return store;
}

test.each([
  ["recalled", "porto", { question: "Where do I live?" }],
  ["recalled", "lyon", { question: "Where do I live?", asOf: on("05-01") }],
  ["recalled", "cat", { profile: true }],
  ["not-found", "other", {}],
  ["other-domain", "invoice", {}],
  ["other-thread", "cat", { question: "cat", caseId: "t2" }],
  ["expired", "code", {}],
  ["created-later", "porto", { question: "Porto", asOf: on("05-01") }],
  ["superseded", "lyon", { question: "Lyon" }],
  ["superseded", "lyon", { question: "Lyon", caseId: "t1" }],
  ["recalled", "cat", {}],
  ["no-shared-word", "cat", { profile: false }],
  ["no-shared-word", "cat", { question: "zebra" }],
  ["redundant", "copy", {}],
  ["redundant", "noted", { question: "dentist noted" }],
  ["ranked-too-low", "long", { topK: 1, profile: false }],
  ["cut-by-budget", "long", { maxChars: 200 }],
  ["cut-by-budget", "copy", { maxChars: 1 }],
  ["redundant", "copy", { question: "zebra", profile: true }],
])("the verdict is %s on %s with %j", async (reason, memoryId, more) => {
  const asked = { ...place, question: "Is the parcel late?", memoryId, ...more };
  const { verdict, inPrompt } = await explainRecall(await seeded(), asked);
  expect(verdict.reason).toBe(reason);
  expect(inPrompt.includes(memoryId)).toBe(reason === "recalled");
});

test("a third answer to one question is redundant, and topK is not blamed while it has room", async () => {
  const store = await seeded();
  const answers = ["Monday", "Tuesday", "Friday", "Sunday"];
  await store.storeAll(
    answers.flatMap((day) => [
      { ...place, ...said("user"), caseId: day, text: "When is my yoga class?" },
      { ...place, ...said("assistant"), caseId: day, memoryId: day, text: `Your yoga class is on ${day}.` },
    ]),
  );
  const reasons = new Set();
  for (const memoryId of answers)
    reasons.add((await explainRecall(store, { ...place, question: "yoga class", memoryId })).verdict.reason);
  expect(reasons).toEqual(new Set(["recalled", "redundant"]));
});

test("a match beyond the deepest query is ranked too low, and is not said to share no word", async () => {
  const store = await seeded();
  await store.storeAll(Array.from({ length: 1000 }, (_, i) => ({ ...place, text: `parcel ${i}` })));
  const { verdict } = await explainRecall(store, { ...place, question: "parcel", memoryId: "long" });
  expect(verdict).toMatchObject({ reason: "ranked-too-low", detail: expect.stringContaining("first 1000") });
});

test.each([{}, { topK: 1 }, { maxChars: 200 }, { profile: true, timeZone: "Pacific/Auckland" }])(
  "the prompt is the agent's with %j",
  async (options) => {
    const store = await seeded();
    for (const question of ["Is the parcel late?", "Where do I live?", "zebra"]) {
      const agent = await agentMemory(store, options).recall({ userId: "ada", threadId: "new" }, question);
      expect((await explainRecall(store, { ...place, question, ...options })).prompt).toBe(
        agent.systemPrompt,
      );
    }
  },
);

test("the question is read in the store's language, and its dates by asOf and the zone", async () => {
  const asked = { ...place, question: "Was the parcel late yesterday?", asOf: on("03-02") };
  const { reading } = await explainRecall(await seeded(), { ...asked, timeZone: "Europe/Paris" });
  expect(reading).toEqual({
    searched: ["parcel", "late", "yesterday"],
    ignored: ["was", "the"],
    periods: [{ from: new Date("2025-02-28T23:00:00Z"), to: new Date("2025-03-01T23:00:00Z") }],
    lastTime: false,
  });
  const french = await seeded({ language: "french" });
  const read = await explainRecall(french, { ...place, question: "le colis" }, "french");
  expect(read.reading).toMatchObject({ searched: ["colis"], ignored: ["le"] });
});
