import { expect, it } from "vitest";
import { batchTexts, Expectation } from "../../src/faults/expectation.js";

const [a, b] = [batchTexts("a"), batchTexts("b")];
const storedA = { kind: "stored", batch: "a" };
const storingB = { kind: "storing", batch: "b" };

// The fault tests are only as good as this judge.
it.for([
  [[], [storedA, storingB], a],
  [[], [storedA, storingB], [...a, ...b]],
  [[], [storedA, { kind: "erasing" }], []],
  [["lost"], [storedA], []],
  [["lost"], [storedA, { kind: "stored", batch: "b" }, { kind: "erasing" }], b],
  [["half applied"], [storingB], b.slice(1)],
  [["duplicated"], [storedA], [...a, ...a]],
  [["unexpected"], [storedA, { kind: "erased" }], a],
])("finds %j after %j", ([violations, events, texts]) => {
  const expectation = new Expectation();
  for (const event of events) expectation.note(event);
  expect(expectation.check(texts)).toEqual(violations);
});
