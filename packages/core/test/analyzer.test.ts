import { hasSearchableTerms, LANGUAGES } from "@casemem/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import { question, storeOn, storeWith, textsOf } from "./support.js";

const found = async (texts, asked, options) =>
  textsOf(await (await storeWith(texts, options)).query(question(asked)));

const FORMS = {
  danish: ["bilerne", "bil", "og"],
  dutch: ["boeken", "boek", "het"],
  english: ["bought", "buying", "the"],
  finnish: ["talossa", "talo", "ja"],
  french: ["remboursée", "rembourser", "le"],
  german: ["Häuser", "Haus", "für"],
  hungarian: ["házak", "ház", "és"],
  italian: ["fatture", "fattura", "della"],
  norwegian: ["bilene", "bil", "og"],
  portuguese: ["informações", "informação", "não"],
  romanian: ["facturile", "factura", "și"],
  russian: ["возврата", "возврат", "что"],
  spanish: ["informaciones", "información", "los"],
  swedish: ["bilarna", "bil", "och"],
  turkish: ["kitaplar", "kitap", "ve"],
};

test.each(LANGUAGES)("%s joins word forms and sets function words aside", async (language) => {
  const [stored, asked, functionWord] = FORMS[language];
  expect(await found([stored, `${functionWord} zzz`], `${functionWord} ${asked}`, { language })).toEqual([
    stored,
  ]);
});

test.each([
  ["spanish", "trabajo"],
  ["spanish", "día"],
  ["spanish", "té"],
  ["swedish", "hår"],
  ["french", "maïs"],
  ["german", "Weg"],
  ["hungarian", "év"],
  ["romanian", "timp"],
  ["russian", "жизнь"],
  ["turkish", "yüz"],
])("in %s, %s is no function word", async (language, word) =>
  expect(await found([word], `${word} zzz`, { language })).toEqual([word]),
);

test.each([
  ["spanish", "dónde"],
  ["spanish", "está"],
  ["hungarian", "miért"],
  ["romanian", "şi"],
  ["russian", "ещё"],
  ["french", "À"],
])("in %s, %s is a function word", async (language, word) =>
  expect(await found([word], `${word} zzz`, { language })).toEqual([]),
);

test("Russian reads ё as е, which most writers put in its place", async () =>
  expect(await found(["счёт"], "счета", { language: "russian" })).toEqual(["счёт"]));

test("an unknown language is refused with the known ones", () => {
  expect(() => storeOn(undefined, { language: "constructor" })).toThrow(/unknown.*danish.*turkish/);
});

test.each([
  ["STRASSE", "Straße"],
  ["lodz", "Łódź"],
  ["abc", "ＡＢＣ"],
  ["οδος", "ΟΔΟΣ"],
  ["istanbul", "İstanbul"],
  ["acme", "Acme™"],
  ["iphone", "新しいiPhoneを買った"],
  ["我的猫叫什么", "我养了一只猫"],
  ["집에", "집을 샀다"],
  ["แมว", "ฉันมีแมวสองตัว"],
  ["went", "going"],
  ["ΟΔΟΣ", "οδός"],
  ["كتاب", "كِتَاب"],
  ["שלום", "שָׁלוֹם"],
  ["IT预算", "IT"],
  ["What did Will order?", "Will wants tea"],
  ["What is due in May?", "The lease ends in May"],
])("%s finds %s", async (asked, text) => expect(await found([text], asked)).toEqual([text]));

test.each([
  ["willing", "it will rain"],
  ["が", "か"],
  ["Thanks. Will it ship?", "it will rain"],
  ["سأل", "سال"],
  ["大阪", "大きい"],
  ["x".repeat(100), "x".repeat(101)],
])("%s does not find %s", async (asked, text) => expect(await found([text], asked)).toEqual([]));

test("a capital letter inside a question is a term, and a shouted question has no acronyms", async () => {
  expect((await found(["vitamin D daily", "vitamin K daily"], "vitamin D"))[0]).toBe("vitamin D daily");
  expect(await found(["the weather", "a budget"], "WHAT IS THE BUDGET")).toEqual(["a budget"]);
});

test("any text finds itself exactly when it has searchable terms", async () => {
  const anyText = fc.oneof(fc.string({ unit: "binary" }), fc.string({ unit: "grapheme" }), fc.string());
  await fc.assert(
    fc.asyncProperty(anyText, fc.constantFrom(...LANGUAGES), async (text, language) => {
      const store = await storeWith([`${text}.`], { language });
      const scores = (await store.query(question(text))).map(({ score }) => score > 0 && score < Infinity);
      expect(scores).toEqual(hasSearchableTerms(text) ? [true] : []);
    }),
    { seed: 11, numRuns: 1500 },
  );
});
