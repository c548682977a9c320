import { describe, expect, test } from "vitest";
import { question, storeWith, textsOf } from "./support.js";

/** The explanation's parts for each hit, by its text. */
async function partsFor(items, asked, options) {
  const hits = await (await storeWith(items, options)).query(question(asked, { explain: true, limit: 1000 }));
  return Object.fromEntries(hits.map(({ text, explanation }) => [text, explanation.parts]));
}
const inCase = (caseId, ...texts) => texts.map((text) => ({ caseId, text }));

describe("neighbours", () => {
  const talk = [
    ...inCase("a", "Which kettle did you order?", "The order was the red one"),
    ...inCase("b", "The order was the blue one", "Bye"),
  ];

  test("a reply inherits the terms of its question", async () => {
    const parts = await partsFor(talk, "kettle order");
    expect(parts["The order was the red one"].neighbours).toBeGreaterThan(0);
    expect(parts["The order was the blue one"].neighbours).toBeUndefined();
  });

  test("context: false leaves no signal that looks at the case", async () => {
    const parts = await partsFor(talk, "kettle order", { ranking: { context: false } });
    expect(Object.keys(parts["The order was the red one"])).toEqual(["terms"]);
  });

  test("context goes quiet where neighbours have nothing in common", async () => {
    const items = (topicOf) =>
      Array.from({ length: 600 }, (_, i) => ({
        caseId: `c${Math.floor(i / 20)}`,
        text: `report topic${topicOf(i)} detail${topicOf(i)} note${i}`,
      }));
    const together = await partsFor(
      items((i) => Math.floor(i / 20)),
      "topic3 report",
    );
    const apart = await partsFor(
      items((i) => i % 30),
      "topic3 report",
    );
    expect(Object.values(together).some((parts) => parts.neighbours > 0)).toBe(true);
    expect(Object.values(apart).filter((parts) => "neighbours" in parts || "case" in parts)).toEqual([]);
  });
});

test("the case that is about the question lifts its memories", async () => {
  const filler = ["one", "two", "three"];
  const parts = await partsFor(
    [
      ...inCase("a", "boiler leak", ...filler, "visit monday"),
      ...inCase("b", "garden gate", ...filler, "visit friday"),
    ],
    "boiler visit",
  );
  expect(parts["visit monday"].case).toBeGreaterThan(parts["visit friday"].case);
});

describe("date", () => {
  const at = (text, iso) => ({ text, createdAt: new Date(iso) });
  const items = [
    at("parcel before", "2024-02-04T23:00Z"),
    at("parcel on", "2024-02-05T10:00Z"),
    at("parcel after", "2024-02-09T10:00Z"),
    at("parcel later", "2024-03-06T10:00Z"),
  ];

  test("counts in full on the day, and fades over the week after", async () => {
    const parts = await partsFor(items, "parcel 5 February 2024");
    expect(parts["parcel on"].date).toBeGreaterThan(parts["parcel after"].date);
    expect(parts["parcel after"].date).toBeGreaterThan(0);
    expect([parts["parcel before"].date, parts["parcel later"].date]).toEqual([undefined, undefined]);
  });

  test("reads a relative date against the store's clock", async () => {
    const clock = () => new Date("2024-03-07T00:00Z");
    const store = await storeWith(items, { clock });
    expect((await store.query(question("parcel last month")))[0].text).toBe("parcel after");
    expect((await store.query(question("parcel yesterday")))[0].text).toBe("parcel later");
  });
});

test("the speaker that the question names comes before a mention of them", async () => {
  const parts = await partsFor(["Ines: the bike is green", "Omar: Ines has a bike"], "Ines bike");
  expect(parts["Ines: the bike is green"].speaker).toBeGreaterThan(0);
  expect(parts["Omar: Ines has a bike"].speaker).toBeUndefined();
});

test("stance favours a report over a question or an address", async () => {
  const parts = await partsFor(
    ["I repaired the roof", "Is the roof sound?", "Your roof shines", "The roof is slate"],
    "roof",
  );
  expect(
    Object.fromEntries(Object.entries(parts).map(([text, { stance = 0 }]) => [text, Math.sign(stance)])),
  ).toEqual({
    "I repaired the roof": 1,
    "Is the roof sound?": -1,
    "Your roof shines": -1,
    "The roof is slate": 0,
  });
});

test("when wants a time, and where wants a name", async () => {
  const store = await storeWith(["The move ended yesterday", "The move was to Lyon", "The move was tiring"]);
  expect((await store.query(question("When was the move?")))[0].text).toBe("The move ended yesterday");
  expect((await store.query(question("Where was the move?")))[0].text).toBe("The move was to Lyon");
});

describe("novelty", () => {
  test("favours the turn that brings new terms over its echo", async () => {
    const parts = await partsFor(inCase("a", "hello", "pet ferret", "pet ferret indeed"), "pet indeed");
    expect(parts["pet ferret"].novelty).toBeGreaterThan(0);
    expect(parts["pet ferret indeed"].novelty).toBeUndefined();
  });

  test("does not put a fact above its later correction", async () => {
    const store = await storeWith([
      ...inCase("a", "hello", "desk number 12"),
      ...inCase("b", "hello", "desk number 40"),
    ]);
    expect(textsOf(await store.query(question("desk number")))).toEqual(["desk number 40", "desk number 12"]);
  });
});

test("plain notes are ranked by their terms alone", async () => {
  const parts = await partsFor(
    ["Invoices are due in 30 days", "Invoices go to finance by post"],
    "invoices due",
  );
  expect(Object.values(parts).map(Object.keys)).toEqual([["terms"], ["terms"]]);
});

test("entries written hours apart are no conversation, unless they ask, answer or change speaker", async () => {
  const lent = async (first, second, hours) => {
    const items = [first, second].map((item, i) => ({
      caseId: "a",
      createdAt: new Date(i * hours * 3_600_000),
      ...item,
    }));
    const parts = await partsFor(items, "boiler visit");
    return parts[second.text].neighbours > 0;
  };
  const [leak, visit] = [{ text: "boiler leak" }, { text: "visit monday" }];
  expect(await lent(leak, visit, 0.1)).toBe(true);
  expect(await lent(leak, visit, 5)).toBe(false);
  expect(await lent({ text: "boiler leak?" }, visit, 5)).toBe(true);
  expect(await lent({ text: "Ines: boiler leak" }, { text: "Omar: visit monday" }, 5)).toBe(true);
  expect(
    await lent({ ...leak, attributes: { role: "assistant" } }, { ...visit, attributes: { role: "user" } }, 5),
  ).toBe(true);
});

test("role is read from the top of the attributes alone", async () => {
  const parts = await partsFor(
    [
      { text: "tent one", attributes: { role: "user" } },
      { text: "tent two", attributes: { author: { role: "user" } } },
      { text: "tent three", attributes: { role: ["user"] } },
    ],
    "my tent",
  );
  expect(Object.keys(parts).filter((text) => "role" in parts[text])).toEqual(["tent one"]);
});

test("when loose, a note that resembles the best ones rises, though never past the best", async () => {
  const notes = ["pump seal", "pump gasket valve", "pump gasket hose", "pump shoes pink", "lamp"];
  const store = await storeWith(notes);
  const ranked = async (match) => textsOf(await store.query(question("pump", { match })));
  expect(await ranked("terms")).toEqual([0, 3, 2, 1].map((i) => notes[i]));
  expect(await ranked("loose")).toEqual([0, 2, 1, 3].map((i) => notes[i]));
});
