import { Wording } from "@casemem/core/internal";
import { describe, expect, test } from "vitest";
import { detectLanguage } from "../src/recall/languages/detect.js";
import { question, scope, storeWith, textsOf } from "./support.js";

const found = async (items, asked, more, options) =>
  textsOf(await (await storeWith(items, options)).query(question(asked, more)));
const loose = { match: "loose" };

test.each([
  ["Wie hoch war die Anzahlung?", "german"],
  ["Ja, bitte", "german"],
  ["Oui, merci", "french"],
  ["J'habite à Dijon", "french"],
  ["¿Dónde vivo?", "spanish"],
  ["Sí, gracias", "spanish"],
  ["Ik heb de boeken niet", "dutch"],
  ["Non ho ancora pagato la fattura della luce", "italian"],
  ["Eu não moro em Lisboa", "portuguese"],
  ["Я не получил посылку", "russian"],
  ["我们昨天聊了什么？", "chinese"],
  ["Steuer", "english"],
  ["Die Hard", "english"],
  ["Flew from Los Angeles to Las Vegas", "english"],
  ["Rang Jürgen Müller", "english"],
  ["Pour coffee, then come over", "english"],
])("%s is read as %s", (text, name) => expect(detectLanguage(text).name).toBe(name));

describe("with no language given", () => {
  test.each([
    ["Ja, bitte", "Ja, bitte"],
    ["Steuer", "Die Steuer ist bezahlt"],
    ["Wie hoch ist die Steuer?", "Steuer"],
    ["Wo ist die Rechnung?", "Rechnungen abgeheftet"],
    ["Wo wohne ich?", "Sie wohnt in Ulm"],
    ["Was wollten wir kaufen?", "Ich habe es gekauft"],
    ["¿Dónde está la factura?", "Facturas archivadas"],
    ["Waar zijn de boeken van hem?", "Het boek ligt op de tafel"],
    ["What did Müller say?", "Das hat Müller nicht gesagt"],
  ])("%s finds %s", async (asked, text) =>
    expect(await found([text, "A lamp", "The bus is late"], asked)).toEqual([text]),
  );

  test.each([
    ["Where is the corner?", ["The corn is ripe", "Das ist eine Lampe"]],
    ["Which hat did I buy?", ["Er hat eine Lampe"]],
    ["Wie war die Reise?", ["The war is over"]],
  ])("%s finds none of %j", async (asked, texts) => expect(await found(texts, asked)).toEqual([]));

  test.each([
    ["Steuer", "Die Einkommensteuer ist bezahlt"],
    ["Steuer", "Einkommensteuer bezahlt"],
    ["Steuer", "Die Steuererklärung ist fertig"],
    ["Was ist mit der Einkommensteuer?", "Die Steuer ist bezahlt"],
    ["Wer ist mein Arzt?", "Ich war bei meinem Zahnarzt"],
    ["Wie hoch ist die Miete?", "Das steht im Mietvertrag"],
    ["writer", "She is a screenwriter"],
  ])("%s finds %s, but only loosely", async (asked, text) => {
    const items = [text, "A lamp", "The bus is late"];
    expect([await found(items, asked, loose), await found(items, asked)]).toEqual([[text], []]);
  });

  test("an index changed in place scores as a fresh one", async () => {
    const kept = ["Steuer", "The tax is paid", "die Steuern"];
    const gone = ["Das ist die Steuer", "Die Steuer ist hoch", "Wo ist die Steuer?", "Ich war es nicht"];
    const store = await storeWith([...kept, ...gone.map((text) => ({ text, caseId: "gone" }))]);
    const scored = async (from) =>
      (await from.query(question("die Steuer", loose))).map(({ text, score }) => [text, score]);
    await scored(store);
    await store.erase({ ...scope, caseId: "gone" });
    expect(await scored(store)).toEqual(await scored(await storeWith(kept)));
  });
});

test("a query's language wins over the store's, and an unknown one is refused", async () => {
  const store = await storeWith(["The war is over", "A lamp"], { language: "english" });
  expect(await store.query(question("war lamp", { language: "german" }))).toHaveLength(1);
  await expect(store.query(question("war", { language: "klingon" }))).rejects.toThrow(
    /language must be one of/,
  );
});

describe("Wording", () => {
  test("gives a word the same term in the question and in texts of any length", () => {
    const wording = new Wording("Wo war die Rechnung?");
    expect([...wording.terms.keys()]).toEqual(["rechnung"]);
    expect(
      ["Rechnungen", "Das sind die Rechnungen", "The Rechnung is here"].map((text) => wording.termsOf(text)),
    ).toEqual([["rechnung"], ["rechnung"], ["rechnung"]]);
  });

  test("reads a question that says too little as the other texts are", () => {
    expect([...new Wording("Häuser", { among: ["Das ist gut"] }).terms.keys()]).toEqual(["haus"]);
  });

  test.each([
    ["What did you suggest?", "Can you suggest a book?", "What did we do last time?"],
    ["Was hast du mir empfohlen?", "Hast du eine Idee?", "Worum ging es beim letzten Mal?"],
    ["Que m'as-tu conseillé ?", "As-tu une idée ?", "De quoi a-t-on parlé la dernière fois ?"],
    ["¿Qué me recomendaste?", "¿Me recomiendas un libro?", "¿De qué hablamos la última vez?"],
  ])("tells what %s asks for", (...questions) => {
    const read = questions.map((text) => new Wording(text));
    expect(read.map((each) => each.asksForAssistantsWords)).toEqual([true, false, false]);
    expect(read.map((each) => each.asksForLastTime)).toEqual([false, false, true]);
  });
});
