import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { question, storeWith, textsOf } from "./support.js";

// Model-written and model-labelled. An exchange is its day in June 2026, the user's words and the reply.
// Each question has a pattern that one of its first three hits must match.
const HISTORIES = JSON.parse(readFileSync(new URL("fixtures/histories.json", import.meta.url), "utf8"));
const clock = () => new Date("2026-06-10T09:00Z");

const memoriesOf = (talk) =>
  talk.flatMap(([day, ...sides], minute) =>
    sides.map((text, side) => ({
      text,
      caseId: `day ${day}`,
      attributes: { role: side === 0 ? "user" : "assistant" },
      createdAt: new Date(Date.UTC(2026, 5, day, 10, minute, side)),
    })),
  );

describe.each(HISTORIES)("$name, with no language given", ({ talk, ask }) => {
  test.each(Object.entries(ask))("%s finds %s", async (asked, pattern) => {
    const store = await storeWith(memoriesOf(talk), { clock });
    const hits = await store.query(question(asked, { match: "loose", limit: 3 }));
    expect(textsOf(hits).join("\n")).toMatch(new RegExp(pattern));
  });
});
