import type { Memory, MemoryInput, MemoryQuery } from "@casemem/core";
import { expect } from "vitest";
import { at, DAY, MINUTE, memory, query } from "./samples.js";
import { paged } from "./searching.js";
import type { ContractCase } from "./trial.js";

const HOUR = 60 * MINUTE;
const match = "loose";

const WORDS: [rule: string, question: string, found: string, missed: string][] = [
  ["letters swapped in the question", "plumebr", "The plumber came", "The plums came"],
  ["letters swapped in the memory", "warranty", "Two years of warratny", "Two years of war"],
  ["a letter left out", "pasport", "Passport renewed", "Sport resumed"],
  ["another form", "allergies", "Allergic to nuts", "Nuts allowed"],
  ["part of a compound", "board", "A new dashboard", "All aboard"],
];

const turn = (role: string, text: string, more: Partial<MemoryInput> = {}): MemoryInput =>
  memory(text, { caseId: "chat", attributes: { role }, ...more });

const EXCHANGES = [
  turn("user", "Can I return the kettle?"),
  turn("assistant", "Yes, within 30 days."),
  turn("user", "send me a label"),
  turn("assistant", "It is in your inbox."),
];

export const loose: ContractCase[] = [
  {
    name: "admits near spellings and other forms of a word, only when loose",
    needs: ["loose-match"],
    async run({ seed, texts }) {
      await seed(...WORDS.flatMap(([entityId, , ...both]) => both.map((text) => memory(text, { entityId }))));
      for (const [rule, question, found] of WORDS) {
        expect(await texts({ entityIds: [rule], question, match }), rule).toEqual([found]);
        expect(await texts({ entityIds: [rule], question, match: "terms" }), rule).toEqual([]);
      }
    },
  },
  {
    name: "gathers a match's exchange, a later statement and what lasts, within the query's filters",
    needs: ["loose-match", "history"],
    async run({ store, seed }) {
      const told = ["I am allergic to nuts.", "I live in Graz.", "How do I print?", "We moved to Linz."];
      await seed(
        ...told.flatMap((text, day) => {
          const thread = { caseId: `day ${day}`, createdAt: at((day - 9) * DAY) };
          return [turn("user", text, thread), turn("assistant", `Reply ${day}`, thread)];
        }),
        turn("user", "We moved to Wels.", { entityId: "other", createdAt: at(-DAY) }),
      );
      async function gathered(more: Partial<MemoryQuery>): Promise<Record<string, string>> {
        const found = await store.query(
          query({ question: "live", gather: { later: 5, lasting: 5 }, ...more }),
        );
        const reasonsOf = ({ score, gathered }: Memory): unknown[] => [
          score && "match",
          gathered?.later && "later",
          gathered?.lasting && "lasting",
          found.find(({ memoryId }) => memoryId === gathered?.previousId)?.text,
        ];
        return Object.fromEntries(found.map((each) => [each.text, reasonsOf(each).filter(Boolean).join()]));
      }
      const early = {
        "I am allergic to nuts.": "lasting",
        "I live in Graz.": "match,lasting",
        "Reply 1": "I live in Graz.",
      };
      expect(await gathered({})).toEqual({
        ...early,
        "We moved to Linz.": "later,lasting",
        "Reply 3": "We moved to Linz.",
      });
      expect(await gathered({ asOf: at(-7 * DAY) })).toEqual(early);
      expect(await gathered({ until: at(-7 * DAY) })).toEqual(early);
      expect(Object.keys(await gathered({ caseId: "day 1" }))).toEqual(["I live in Graz.", "Reply 1"]);
      expect(await gathered({ attributes: { role: "user" } })).not.toHaveProperty(["Reply 1"]);
    },
  },
  {
    name: "gathers a fact as what lasts most, by its kind alone",
    needs: ["loose-match"],
    async run({ store, seed }) {
      await seed(
        memory("Is vegetarian", { caseId: "chat", attributes: { kind: "fact" } }),
        turn("user", "I am allergic to nuts."),
      );
      const found = await store.query(query({ question: "kettle", gather: { later: 0, lasting: 1 } }));
      expect(found.map(({ text }) => text)).toEqual(["Is vegetarian"]);
    },
  },
  {
    name: "gathers a match that many likelier memories hide, which are of another kind or versions of one fact",
    needs: ["loose-match", "history"],
    async run({ seed, texts }) {
      const summary = "The printer on the third floor was serviced in the spring";
      const many = (text: string, factId?: string) =>
        Array.from({ length: 210 }, () => memory(text, { factId, attributes: { kind: "fact" } }));
      await seed(
        memory(summary, { attributes: { kind: "summary" } }),
        ...many("printer"),
        ...many("serviced", "status"),
      );
      const gather = { later: 0, lasting: 0 };
      const summaries = { ...gather, kinds: ["summary"] };
      expect(await texts({ question: "printer", limit: 2, gather: summaries })).toEqual([summary]);
      expect(await texts({ question: "serviced", limit: 2, gather })).toEqual(["serviced", summary]);
    },
  },
  {
    name: "takes no near spelling of a number, an identifier, a short word or a word that it holds",
    needs: ["loose-match"],
    async run({ seed, texts }) {
      await seed(...["order 5501234", "kx77120", "a cart", "a dairy", "a diary"].map((text) => memory(text)));
      for (const question of ["5501243", "kx77102", "crat", "card"])
        expect(await texts({ question, match }), question).toEqual([]);
      expect(await texts({ question: "diary", match })).toEqual(["a diary"]);
    },
  },
  {
    name: "admits the reply to a matching question, and an assistant's to any words of the user",
    needs: ["loose-match"],
    async run({ seed, texts }) {
      await seed(...EXCHANGES);
      const [asked, answered, told, done] = EXCHANGES.map(({ text }) => text);
      expect(await texts({ question: "kettle", match })).toEqual([asked, answered]);
      expect(await texts({ question: "label", match })).toEqual([told, done]);
      expect(await texts({ question: "days", match })).toEqual([answered]);
      expect(await texts({ question: "kettle" })).toEqual([asked]);
    },
  },
  {
    name: "answers a question that only names a period with the memories of that period",
    needs: ["loose-match"],
    async run({ seed, texts }) {
      await seed(
        memory("gate painted", { createdAt: at(-2 * DAY) }),
        memory("roof mended", { createdAt: at(-DAY) }),
        memory("hedge cut", { createdAt: at(-MINUTE) }),
      );
      expect(await texts({ question: "What did we discuss yesterday?", match })).toEqual(["roof mended"]);
      expect(await texts({ question: "What did we discuss yesterday?" })).toEqual([]);
      expect(await texts({ question: "What did the vet say yesterday?", match })).toEqual([]);
    },
  },
  {
    name: "answers a question about last time with the latest case",
    needs: ["loose-match"],
    async run({ seed, texts }) {
      await seed(
        memory("roof mended", { caseId: "roof", createdAt: at(-DAY) }),
        memory("bill paid", { caseId: "roof", createdAt: at(MINUTE - DAY) }),
        memory("gate painted", { caseId: "gate", createdAt: at(-9 * DAY) }),
      );
      const question = "What did we talk about last time?";
      expect((await texts({ question, match })).sort()).toEqual(["bill paid", "roof mended"]);
      expect(await texts({ question, match, until: at(-DAY) })).toEqual(["gate painted"]);
    },
  },
  {
    name: "reads a question's dates in its time zone",
    needs: ["loose-match"],
    async run({ seed, texts }) {
      // The clock stands at noon in UTC, and at nine in the evening in Tokyo.
      await seed(
        memory("late call", { createdAt: at(-16 * HOUR) }),
        memory("early walk", { createdAt: at(-40 * HOUR) }),
      );
      const question = "What happened yesterday?";
      expect(await texts({ question, match })).toEqual(["late call"]);
      expect(await texts({ question, match, timeZone: "Asia/Tokyo" })).toEqual(["early walk"]);
    },
  },
  {
    name: "finds a memory by the day that it speaks of, on the clocks of the question's zone",
    needs: ["loose-match"],
    async run({ seed, texts }) {
      // Twenty hours before noon in UTC it was yesterday there, and already today in Tokyo.
      await seed(
        memory("I see the notary tomorrow at 3", { createdAt: at(-20 * HOUR) }),
        memory("The van comes next month", { createdAt: at(-31 * DAY) }),
        memory("I see the vet tomorrow", { createdAt: at(-3 * DAY) }),
      );
      const question = "What do I have today?";
      expect(await texts({ question, match })).toEqual(["I see the notary tomorrow at 3"]);
      expect(await texts({ question })).toEqual([]);
      const inTokyo = await texts({ question: "What is on tomorrow?", match, timeZone: "Asia/Tokyo" });
      expect(inTokyo[0]).toBe("I see the notary tomorrow at 3");
    },
  },
  {
    name: "gives other conversations a place beside one that matches throughout",
    needs: ["loose-match", "explain"],
    async run({ seed, store }) {
      await seed(
        turn("user", "My sister lent me a tent for the long weekend by the lake", { caseId: "a" }),
        turn("user", "The shop on the corner sells stoves, boots, maps and one tent", { caseId: "b" }),
        ...Array.from({ length: 15 }, (_, i) => turn("user", `tent pole ${i}`)),
      );
      const hits = await store.query(query({ question: "tent pole", match, limit: 10, explain: true }));
      expect([...new Set(hits.map(({ caseId }) => caseId))]).toEqual(["chat", "a", "b"]);
      for (const { score, explanation } of hits)
        expect(Object.values(explanation?.parts ?? {}).reduce((sum, part) => sum + part)).toBeCloseTo(
          score ?? 0,
        );
    },
  },
  {
    name: "pages through conversations once each, even when the caller writes or erases between pages",
    needs: ["loose-match", "search", "erase-by-id"],
    async run({ seed, store, texts }) {
      // The longer a memory, the lower it ranks. The longer the question, the more the best of each case gains.
      for (const [i, length] of [18, 19, 26, 24, 60, 61].entries()) {
        const said = (text: string): MemoryInput => turn("user", text, { caseId: `case ${i % 3}` });
        await seed(said(`tent ${"x ".repeat(length)}`), said("fine"), said("fine"), said("fine"));
      }
      const question = `tent ${Array.from({ length: 20 }, (_, i) => `w${i}`).join(" ")}`;
      const { tenantId, entityIds, domain } = query({});
      const request = { tenantId, entityIds, domains: [domain], question, match, limit: 2 } as const;
      const all = await texts({ question, match, limit: 16 });
      expect(await paged(store, request)).toEqual(all);
      // A new best memory of a case must not bring back the one that it outdoes.
      const writing = await paged(store, { ...request, limit: 3 }, () =>
        seed(turn("user", "tent", { memoryId: "new", caseId: "case 2" })),
      );
      expect(writing.filter((text) => text !== "tent").sort()).toEqual(all.toSorted());
      await store.eraseById("new", entityIds[0] as string, tenantId);
      const erasing = await paged(store, request, async (page) => {
        for (const { memoryId, entityId } of page) await store.eraseById(memoryId, entityId, tenantId);
      });
      expect(erasing.sort()).toEqual(all.sort());
    },
  },
  {
    name: "returns nothing for a question about something else",
    needs: ["loose-match"],
    async run({ seed, texts }) {
      await seed(...EXCHANGES);
      for (const question of ["What is the capital of Peru?", "Who won the match last time?", "?!"])
        expect(await texts({ question, match }), question).toEqual([]);
    },
  },
  {
    name: "puts the user's own words before the assistant's echo, unless the assistant's are asked for",
    needs: ["explain"],
    async run({ seed, texts }) {
      await seed(
        turn("user", "the blue tent", { caseId: "a" }),
        turn("assistant", "the green tent", { caseId: "b" }),
      );
      expect(await texts({ question: "Which tent is mine?" })).toEqual(["the blue tent", "the green tent"]);
      expect(await texts({ question: "Which tent did you pick?" })).toEqual([
        "the green tent",
        "the blue tent",
      ]);
    },
  },
  {
    name: "explains what it admits loosely by positive scores and parts that sum to them",
    needs: ["loose-match", "explain"],
    async run({ store, seed }) {
      await seed(...EXCHANGES);
      for (const [question, count] of [
        ["ketlte", 2],
        ["What did we say today?", 4],
      ] as const) {
        const hits = await store.query(query({ question, match, explain: true }));
        expect(hits, question).toHaveLength(count);
        for (const { score = 0, explanation } of hits) {
          expect(score).toBeGreaterThan(0);
          expect(Object.values(explanation?.parts ?? {}).reduce((a, b) => a + b, 0)).toBeCloseTo(score, 5);
        }
      }
    },
  },
];
