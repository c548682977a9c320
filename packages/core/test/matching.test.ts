import { describe, expect, test } from "vitest";
import { question, scope, storeWith, textsOf } from "./support.js";

const found = async (items, asked, more, options) =>
  textsOf(await (await storeWith(items, options)).query(question(asked, more)));
const loose = { match: "loose" };

describe("identifiers", () => {
  test.each([
    ["invoice date", "Fixed a crash in parseInvoiceDate"],
    ["parseinvoicedate", "Fixed a crash in parseInvoiceDate"],
    ["server", "Restart the HTTPServer"],
    ["retryCount", "The retry count is five"],
    ["retrycount", "Set retry_count to five"],
    ["20417", "Order INV20417"],
    ["INV-20417", "Order INV20417"],
    ["A88412", "order A-88412"],
    ["88412", "订单A88412已发出"],
    ["wifi", "The Wi-Fi key"],
    ["Wi-Fi", "The wifi key"],
    ["email", "She prefers e-mail"],
    ["emails", "“E-mail” it is"],
    ["07700900123", "Ring 07700-900-123."],
  ])("%s finds %s", async (asked, text) => expect(await found([text, "A lamp"], asked)).toEqual([text]));

  test.each([
    ["INV20418", "Order INV20417"],
    ["241", "Version 2.4.1"],
    ["1015", "Pages 10-15"],
    ["417", "Commit 9f417ab2"],
    ["pad", "An iPad"],
  ])("%s does not find %s", async (asked, text) => expect(await found([text], asked, loose)).toEqual([]));

  const PAIRS = [
    ["2.4.1", "1.2.4"],
    ["10.0.3.7", "10.0.7.3"],
    ["kim.lee@oak.example", "lee.kim@oak.example"],
    ["zoë.roy@oak.example", "roy.zoë@oak.example"],
    ["C++", "C"],
    ["F#", "F"],
  ];
  const longer = (name) =>
    `After a long week of trials the whole team finally settled on ${name}, as agreed.`;
  const notes = PAIRS.flatMap(([exact, other]) => [longer(exact), `See ${other}`]);
  const filler = Array.from({ length: 300 }, (_, i) => `plain filler note f${i}`);

  test.each(PAIRS)("%s comes before a shorter note on %s", async (exact) => {
    for (const items of [notes, [...notes, ...filler]])
      expect((await found(items, exact))[0]).toBe(longer(exact));
  });

  test("a version is the same with its v, and inside Chinese", async () => {
    expect((await found(["已经把服务升级到v2.4.1版本", "1.2.4"], "2.4.1"))[0]).toContain("v2.4.1");
  });
});

describe("loose words", () => {
  test.each(
    [
      ["dentsit", "My dentist"],
      ["invoice", "my invocie"],
      ["adress", "My address"],
      ["emial", "My email"],
      ["allergies", "I'm allergic"],
      ["Versicherung", "Meine Krankenversicherung", "german"],
      ["Versicherung", "Die Versicherungsnummer", "german"],
      ["reunião", "duas reuniões", "portuguese"],
      ["kawa", "Ola lubi kawę"],
      ["سيارة", "اشتريت السيارة"],
      ["מכונית", "קניתי את המכונית"],
    ].map(([asked, text, language]) => [asked, text, language]),
  )("%s finds %s", async (asked, text, language) => {
    expect(await found([text, "A lamp"], asked, loose, { language })).toEqual([text]);
    expect(await found([text], asked, {}, { language })).toEqual([]);
  });

  test.each([
    ["horse", "house"],
    ["weather", "leather"],
    ["order", "border"],
    ["plan", "planet"],
    ["movie", "moved"],
    ["kim.lee@maple.example", "mapel"],
    ["fetchOrders", "fetchordres"],
  ])("%s does not find %s", async (asked, text) => expect(await found([text], asked, loose)).toEqual([]));

  test("the word itself comes before another form, however rare", async () => {
    const items = [...Array.from({ length: 5 }, () => "nut allergy"), "nut allergic"];
    expect((await found(items, "allergy", loose)).indexOf("nut allergic")).toBe(5);
  });

  test("spellings follow what is stored and erased after the first loose question", async () => {
    const store = await storeWith([{ memoryId: "old", text: "dentist" }, "dental floss"]);
    const ask = async (asked) => textsOf(await store.query(question(asked, loose)));
    expect(await ask("dentsit")).toEqual(["dentist"]);
    await store.eraseById("old", "e", "t");
    await store.store({ tenantId: "t", entityId: "e", domain: "d", text: "plumber" });
    expect([await ask("dentsit"), await ask("plumebr")]).toEqual([[], ["plumber"]]);
  });
});

describe("replies", () => {
  const talk = ["Can I get a refund?", "Yes, 79.99 GBP is on its way.", "Thanks"].map((text) => ({
    caseId: "a",
    text,
  }));

  test("need no roles", async () =>
    expect(await found(talk, "How much was my refund?", loose)).toEqual(textsOf(talk.slice(0, 2))));

  test("are not admitted without context, from another case, or from the one who asked", async () => {
    const only = [talk[0].text];
    expect(await found(talk, "refund", loose, { ranking: { context: false } })).toEqual(only);
    expect(await found([talk[0], { ...talk[1], caseId: "b" }], "refund", loose)).toEqual(only);
    expect(
      await found(
        talk.map((item) => ({ ...item, attributes: { role: "user" } })),
        "refund",
        loose,
      ),
    ).toEqual(only);
  });
});

describe("periods", () => {
  const at = (text, iso) => ({ text, createdAt: new Date(iso) });
  const clockAt = (iso) => ({ clock: () => new Date(iso) });

  test.each([
    "What did we talk about yesterday?",
    "yesterday",
    "Remind me what I said on 9 June",
    "What happened on 2026-06-09?",
  ])("%s gives that day's memories", async (asked) => {
    const items = [
      at("The gate is stuck.", "2026-06-08T10:00Z"),
      at("The boiler is leaking.", "2026-06-09T10:00Z"),
    ];
    expect(await found(items, asked, loose, clockAt("2026-06-10T09:00Z"))).toEqual([
      "The boiler is leaking.",
    ]);
  });

  test("the period comes before a memory that only shares a word", async () => {
    const items = [at("I gave a talk yesterday", "2026-06-10T08:00Z"), at("Leak?", "2026-06-09T10:00Z")];
    const hits = await found(items, "What did we talk about yesterday?", loose, clockAt("2026-06-10T09:00Z"));
    expect(hits).toEqual(["Leak?", "I gave a talk yesterday"]);
  });

  test("the date that a memory speaks of follows an edit, wherever in the text it stands", async () => {
    const told = { memoryId: "m", ...at("The notary comes tomorrow", "2026-06-09T10:00Z") };
    const store = await storeWith([told], clockAt("2026-06-10T09:00Z"));
    const ask = async (asked) => (await store.query(question(asked, loose))).length;
    expect([await ask("What is on 10 June?"), await ask("What is on 12 June?")]).toEqual([1, 0]);
    await store.store({
      ...scope,
      ...told,
      text: `${"Much to do. ".repeat(100)}The notary comes on 2026-06-12`,
    });
    expect([await ask("What is on 10 June?"), await ask("What is on 12 June?")]).toEqual([0, 1]);
  });

  test("yesterday is the user's yesterday", async () => {
    const items = [
      at("I ate ramen with Sam", "2026-06-09T12:00-07:00"),
      at("I ate soup", "2026-06-10T19:00-07:00"),
    ];
    const first = async (timeZone) =>
      (await found(items, "What did I eat yesterday?", { timeZone }, clockAt("2026-06-10T19:10-07:00")))[0];
    expect([await first("America/Los_Angeles"), await first("UTC")]).toEqual(textsOf(items));
  });
});
