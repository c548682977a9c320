// What a store's callers cannot see of a storage port: its edit log, and the rows that it gives an index.
import { MemoryTable } from "@casemem/core";
import { EDIT_LOG_LENGTH, roundVector } from "@casemem/core/internal";
import { expect } from "vitest";
import { scope } from "./files.js";

const write = (...memories) => {
  const defaults = { ...scope, text: "note", attributes: "{}", createdAt: 1, storedAt: 2, idGiven: true };
  const writes = memories.map((memory) => ({ ...defaults, createdAtGiven: true, ...memory }));
  return (port, stamp) => port.write([{ ...scope, writes }], stamp).catch(({ code }) => code);
};
const remove = (removal) => (port, stamp) => port.remove(scope, removal, stamp).then(({ count }) => count);
const removeFact = (id) => (port, stamp) => port.removeFact(scope, id, stamp).then(({ count }) => count);
const embedding = { id: "model", vector: new Float32Array([1, 2]) };
const many = Array.from({ length: 1200 }, (_, i) => ({ memoryId: `n${i}`, caseId: "many" }));

const STEPS = [
  write({ memoryId: "orphan", sourceId: "said", requiresSource: true }),
  write({ memoryId: "said", attributes: '{"role":"user"}' }, { memoryId: "city", attributes: '{"a":1}' }),
  write({ memoryId: "moved", factId: "city", sourceId: "said", requiresSource: true }),
  write({ memoryId: "elsewhere", domain: "mail", sourceId: "said", requiresSource: true }),
  write({ memoryId: "elsewhere", domain: "mail", factId: "city" }),
  write({ memoryId: "plan", factId: "other" }, { memoryId: "drawn", sourceId: "city" }),
  (port, stamp) => port.setEmbeddings(scope, [{ seq: 1, stamp: 102, embedding }], stamp),
  write({ memoryId: "city", text: "changed" }, { memoryId: "late", factId: "plan" }),
  remove({ by: "id", memoryId: "said" }),
  write({ memoryId: "again", factId: "city" }),
  removeFact("city"),
  removeFact("plan"),
  removeFact("absent"),
  write({ memoryId: "plan", text: "no longer a version" }),
  write(...many),
  write(...many.map((memory) => ({ ...memory, text: "changed" })).slice(0, 700)),
  remove({ by: "case", domain: scope.domain, caseId: "many" }),
  remove({ by: "domain", domain: "mail" }),
  remove({ by: "id", memoryId: "plan" }),
  write({ memoryId: "reborn" }),
];

const bySeq = (rows) => rows.toSorted((a, b) => a.seq - b.seq);
const read = (port, knownEpoch?) =>
  port.readChanges(scope, { fromSeq: 0, limit: 10, includeEmbeddings: true, knownEpoch });

/** A port chooses whether to give a row whole, and whether to round its vector. `given` shows what it chose. */
function asIndexRow(
  { tenantId, entityId, domain, sourceId, storedAt, attributes, embedding, ...row },
  given,
) {
  const isWhole = given?.storedAt !== undefined;
  return {
    ...row,
    ...(isWhole && { sourceId, storedAt }),
    attributes: isWhole || attributes.includes('"role"') ? attributes : undefined,
    ...(given?.rounded ? { rounded: { id: embedding.id, ...roundVector(embedding.vector) } } : { embedding }),
  };
}

/** Takes an empty port and a `MemoryTable` through every kind of edit, and compares them after each. */
export async function expectToMatchMemoryTable(port) {
  const model = new MemoryTable("model", "model");
  let longestLog = 0;
  for (const [i, step] of STEPS.entries()) {
    const at = `after step ${i}`;
    expect(await step(port, 101 + i), at).toEqual(await step(model, 101 + i));
    const [actual, expected] = [await read(port, 1), await read(model, 1)];
    expect(actual.version, at).toEqual(expected.version);
    expect(actual.edits, at).toBe(expected.edits);
    longestLog = Math.max(longestLog, actual.edits?.length ?? 0);
    expect(actual.rows, at).toEqual(expected.rows.map((row, i) => asIndexRow(row, actual.rows[i])));
    for (const known of [undefined, actual.version?.epoch])
      expect((await read(port, known)).edits, at).toBeUndefined();
    const facts = ["city", "plan", "city", "said"];
    expect(bySeq(await port.readFacts(scope, facts)), at).toEqual(bySeq(await model.readFacts(scope, facts)));
  }
  expect(longestLog).toBe(EDIT_LOG_LENGTH);
}
