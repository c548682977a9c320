import fc from "fast-check";
import { expect, test } from "vitest";
import { excerptOf, passagesOf } from "../src/recall/passages.js";

const sentence = (word) =>
  `The ${word} is described here at such length that this sentence can stand all by itself. `;

test("passages join up to their text, and none is too long or splits a character", () => {
  const unit = fc.constantFrom("word ", "End. ", "\n", "😀", "。", "x".repeat(50), '"', "```", "List:\n");
  const property = fc.property(
    fc.string({ unit, maxLength: 200, size: "max" }),
    fc.integer({ min: 12, max: 300 }),
    (text, longest) => {
      const passages = passagesOf(text, longest);
      expect(excerptOf(passages)).toBe(text);
      expect(passages.filter((each) => each.text.length > longest || !each.text.isWellFormed())).toEqual([]);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("a lead-in stays with what it introduces, and a list's number with its item", () => {
  const steps = `${sentence("plan").trimEnd().slice(0, -1)}:\n1. Open the valve.\n`;
  const texts = passagesOf(sentence("pump") + steps + sentence("hose") + sentence("tap")).map(
    ({ text }) => text,
  );
  expect(texts).toEqual([sentence("pump"), steps, sentence("hose"), sentence("tap")]);
});

test("an excerpt shows each gap", () => {
  const [a, b, , d] = passagesOf(["a", "b", "c", "d", "e", "f", "g"].map(sentence).join(""));
  expect(excerptOf([d, b, a])).toBe(`${sentence("a")}${sentence("b")}… ${sentence("d").trimEnd()}…`);
  expect(excerptOf([b])).toMatch(/^…The b .*…$/);
});

test("lines between fences are code", () => {
  const code = "const total = items.reduce((sum, item) => sum + item.price * item.count, 0); // all\n";
  const passages = passagesOf(`${sentence("sum")}\`\`\`\n${code.repeat(3)}\`\`\`\n${sentence("end")}`);
  expect(passages.map(({ isCode }) => isCode)).toEqual([false, false, true, true, false]);
});
