import { expect, test } from "vitest";
import { detectLanguage } from "../src/recall/languages/detect.js";
import {
  CHANGES,
  lastingWeight,
  readStatement,
  TELLS,
  valuesAskedFor,
} from "../src/recall/statements/marks.js";
import { VALUE_TYPES } from "../src/recall/statements/values.js";
import { Wording } from "../src/recall/wording.js";

const read = (text) => readStatement(text, detectLanguage(text));
const typesIn = (marks) => Object.keys(VALUE_TYPES).filter((type) => marks & VALUE_TYPES[type]);

test.each([
  ["Write to kim.lee@oak.example", ["email"]],
  ["Ring 07700 900 123", ["phone"]],
  ["Use the Visa ending 4417", ["card"]],
  ["Send it to 14 Alder Close", ["address"]],
  ["Wir sind im Lindenweg 5", ["address"]],
  ["Staging is at stage.kestrel.example", ["url"]],
  ["Le loyer est de 950 €", ["money"]],
  ["La cita es el 3 de marzo", ["date"]],
  ["Make it 9:30", ["time"]],
  ["The order is A-88412", ["code"]],
  ["The road is long, and my card is blue", []],
])("%j holds %j", (text, types) => {
  expect(typesIn(read(text).marks)).toEqual(types);
});

test.each([
  ["What's my address?", ["address"]],
  ["Wie hoch ist die Miete?", ["money"]],
  ["Quel est mon courriel ?", ["email"]],
  ["¿Cuándo es la cita?", ["date", "time"]],
])("%j asks for %j", (question, types) => {
  expect(typesIn(valuesAskedFor(question, detectLanguage(question)))).toEqual(types);
});

test.each([
  ["I moved to Linz, can you update that?", true],
  ["What a day. I moved to Linz.", true],
  ["Can I change my address later?", false],
  ["whats my address", false],
  ["Wo wohne ich", false],
  ["Me mudé a Cuenca ¿lo puedes cambiar?", true],
])("whether %j tells something: %s", (text, tells) => {
  expect((read(text).marks & TELLS) !== 0).toBe(tells);
});

test.each([
  ["I'm vegetarian", true],
  ["Bin jetzt bei Volta", true],
  ["Je suis allergique aux noix", true],
  ["Prefiero los correos", true],
  ["Thanks, that's perfect", false],
  ["Vielen Dank", false],
  ["I have a problem with the printer, it won't start", false],
  ["The gate squeaks", false],
])("whether %j lasts: %s", (text, lasts) => {
  const { marks, wordiness } = read(text);
  expect(lastingWeight(marks, wordiness) > 0).toBe(lasts);
});

test("a pasted document is read by the sentence that its sender added", () => {
  const own = "We moved to Linz last week.";
  const { marks, wordiness } = read(`${"The parties agree to the terms below. ".repeat(500)}${own}`);
  expect([marks & CHANGES, wordiness]).toEqual([CHANGES, 0]);
});

test.each([
  ["allergies", "Allergic to nuts, and an allergy to bees", 2],
  ["wifi", "The Wi-Fi key", 1],
  ["Wie hoch ist die Steuer?", "Die Einkommensteuer ist bezahlt", 1],
  ["art", "A party for the artificers", 0],
  ["4417", "Order 44170", 0],
  ["c++ (", "We write C++ here", 1],
  ["上海", "下周去上海开会", 1],
])("the terms of %j are in %j %i times", (question, text, count) => {
  expect(Math.max(0, ...(new Wording(question).countsIn(["Nothing here", text])[1]?.values() ?? []))).toBe(
    count,
  );
});
