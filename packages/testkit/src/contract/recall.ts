import type { CaseMemoryStore } from "@casemem/core";
import { expect } from "vitest";
import { at, MINUTE, memory, numbered, query, SCOPE } from "./samples.js";
import type { ContractCase } from "./trial.js";

const EXAMPLES: [rule: string, question: string, found: string[], missed: string[]][] = [
  ["no shared term, no result", "narwhal", [], ["green tea", "black coffee"]],
  ["only matches return", "tea", ["green tea"], ["black coffee"]],
  ["one letter is a term", "q", ["q"], ["quartz watch"]],
  ["short terms match only themselves", "Go compiler", ["We write Go daily"], ["They are going out"]],
  ["function words alone are searched", "a", ["gate a closed"], ["gate k opened"]],
  [
    "function words yield to others",
    "Where is the spare key?",
    ["The spare key is inside"],
    ["The bus is late"],
  ],
  ["an acronym is no function word", "IT budget", ["Ask IT first"], ["Ask Sam first"]],
  ["word forms meet", "ticket cancel", ["He cancelled both tickets"], ["Lamp fixed"]],
  ["no character is syntax", "who's \"deposit OR (NEAR* -x:", ["The deposit cleared"], ["Lamp fixed"]],
  ["a lone surrogate or NUL is harmless", "deposit \udc00 \0", ["The deposit cleared"], ["Lamp fixed"]],
  ["Latin accents and normal forms fold", "PINATA", ["pi\u00f1ata ordered", "pin\u0303ata broken"], ["cake"]],
  ["Cyrillic folds case", "ДОГОВОР", ["Новый договор подписан"], ["Лампа исправна"]],
  ["a mark that makes another letter counts", "бой", ["бой часов"], ["бои закончились"]],
  ["Chinese matches inside a run", "上海", ["下周去上海开会"], ["台灯修好了"]],
  ["one Han character is a term", "茶", ["她喜欢喝茶"], ["台灯修好了"]],
  ["Japanese matches inside a run", "ホテル", ["駅前のホテルを予約した"], ["電気を直した"]],
  ["Korean matches inside a run", "집", ["오늘은 집에서 일해요"], ["전등을 고쳤어요"]],
  ["Thai matches inside a run", "กาแฟ", ["ฉันชอบดื่มกาแฟร้อน"], ["วันนี้ฝนตก"]],
  ["vowel signs belong to their word", "पानी", ["ठंडा पानी लाओ"], ["पान की दुकान"]],
  ["letters beyond the basic plane", "𐌰𐌱𐌲", ["𐌰𐌱𐌲 on the cover"], ["blank cover"]],
  ["digits are terms", "4417", ["order 4417 shipped"], ["order 44170 shipped"]],
  ["property names are words", "__proto__ prototype constructor", ["a prototype exists"], ["Lamp fixed"]],
];

const NOTES = ["the lease ends in spring", "lease signed", "spring cleaning booked", "new keys cut"].map(
  (text) => memory(text, { caseId: "flat" }),
);

async function scores(store: CaseMemoryStore): Promise<[string, number | undefined][]> {
  const found = await store.query(query({ question: "spring lease" }));
  expect(found).toHaveLength(3);
  return found.map(({ text, score }) => [text, score]);
}

/** Two equal answers, of which only the older follows a turn about the question's other word. */
const CONVERSATIONS = [
  memory("which violin do you play", { caseId: "music" }),
  memory("a rented one", { caseId: "music" }),
  memory("which trailer do you tow", { caseId: "travel" }),
  memory("a rented one", { caseId: "travel" }),
];

async function casesOfAnswers(store: CaseMemoryStore): Promise<(string | undefined)[]> {
  const found = await store.query(query({ question: "rented violin" }));
  expect(found).toHaveLength(3);
  return found.filter(({ text }) => text === "a rented one").map(({ caseId }) => caseId);
}

export const recall: ContractCase[] = [
  {
    name: "returns exactly the memories that share a term with the question",
    needs: ["keyword-search"],
    async run({ seed, texts, has }) {
      await seed(
        ...EXAMPLES.flatMap(([entityId, , found, missed]) =>
          [...found, ...missed].map((text) => memory(text, { entityId })),
        ),
      );
      for (const [rule, question, found] of EXAMPLES) {
        expect((await texts({ entityIds: [rule], question })).sort(), rule).toEqual(found.toSorted());
        if (!has("loose-match")) continue;
        expect((await texts({ entityIds: [rule], question, match: "loose" })).sort(), rule).toEqual(
          found.toSorted(),
        );
      }
    },
  },
  {
    name: "finds an identifier whole, by its parts and without its hyphen",
    needs: ["explain"],
    async run({ seed, texts }) {
      await seed(
        ...["parseInvoiceDate crashed", "order A-88412", "we now run version 2.4.1", "1.2.4"].map((text) =>
          memory(text),
        ),
      );
      expect(await texts({ question: "invoice date" })).toEqual(["parseInvoiceDate crashed"]);
      expect(await texts({ question: "A88412" })).toEqual(["order A-88412"]);
      expect(await texts({ question: "2.4.1" })).toEqual(["we now run version 2.4.1", "1.2.4"]);
    },
  },
  {
    name: "searches function words when told to keep them",
    needs: ["keyword-search"],
    options: () => ({ ranking: { functionWords: "keep" } }),
    async run({ seed, texts }) {
      await seed(memory("the bus"), memory("spare key"), memory("lamp"));
      expect((await texts({ question: "the key" })).sort()).toEqual(["spare key", "the bus"]);
    },
  },
  {
    name: "stems in the configured language",
    needs: ["keyword-search"],
    options: () => ({ language: "german" }),
    async run({ seed, texts }) {
      await seed(memory("die Rechnungen"), memory("die Lampe"));
      expect(await texts({ question: "die Rechnung" })).toEqual(["die Rechnungen"]);
    },
  },
  {
    name: "reads each memory and question in its own language",
    needs: ["loose-match"],
    async run({ seed, texts }) {
      const stored = [
        "Das sind die Rechnungen",
        "Nous habitons à Dijon",
        "Vivimos en la costa",
        "The war is over",
      ];
      await seed(...stored.map((text) => memory(text)));
      const questions = ["Wo war die Rechnung?", "Où est-ce que j'habite ?", "¿Dónde vivo?", "Which wars?"];
      for (const [i, question] of questions.entries()) expect(await texts({ question })).toEqual([stored[i]]);
    },
  },
  {
    name: "reads a question in the language that it gives",
    needs: ["loose-match"],
    async run({ seed, texts }) {
      await seed(memory("Häuser"), memory("The war is over"));
      expect(await texts({ question: "Haus war", language: "german" })).toEqual(["Häuser"]);
      expect(await texts({ question: "Haus war", language: "english" })).toEqual(["The war is over"]);
    },
  },
  {
    name: "finds what was written after the first search",
    needs: ["keyword-search"],
    async run({ store, texts }) {
      for (const count of [0, 1, 2]) {
        expect(await texts({ question: "parcel" })).toHaveLength(count);
        await store.store(memory("parcel"));
        await store.store(memory("parcel", { domain: "billing" }));
      }
    },
  },
  {
    name: "lets no other tenant, entity or domain move a score",
    needs: ["keyword-search"],
    async run({ store, seed }) {
      await seed(...NOTES);
      const before = await scores(store);
      await seed(
        ...[{ tenantId: "globex" }, { entityId: "bob" }, { domain: "billing" }].map((elsewhere) =>
          memory("lease lease lease", { ...elsewhere, caseId: "flat" }),
        ),
      );
      expect(await scores(store)).toEqual(before);
    },
  },
  {
    name: "scores as if erased and expired memories had never been stored",
    needs: ["keyword-search", "erase-by-id", "erase-case", "expiry"],
    async run({ store, seed, texts, advance }) {
      advance(MINUTE);
      await seed(...NOTES.map((note) => ({ ...note, createdAt: at(0) })));
      const clean = await scores(store);
      await store.erase({ ...SCOPE, caseId: "flat" });
      const [, erasedId = ""] = await seed(
        ...[
          ...NOTES.slice(0, 1),
          memory("spring lease dispute", { caseId: "flat" }),
          memory("lease offer for spring", { caseId: "flat", expiresAt: at(2 * MINUTE) }),
          ...NOTES.slice(1),
          memory("another lease", { caseId: "office" }),
        ].map((note) => ({ ...note, createdAt: at(0) })),
      );
      expect(await texts({ question: "lease" })).toHaveLength(5);
      await store.eraseById(erasedId, "ada", "acme");
      await store.erase({ ...SCOPE, caseId: "office" });
      advance(MINUTE);
      expect(await scores(store)).toEqual(
        clean.map(([text, score]) => [text, expect.closeTo(score ?? 0, 6)]),
      );
    },
  },
  {
    name: "ranks with the neighbours of a case as context",
    needs: ["explain"],
    async run({ store, seed }) {
      await seed(...CONVERSATIONS);
      expect(await casesOfAnswers(store)).toEqual(["music", "travel"]);
    },
  },
  {
    name: "ignores neighbours with context: false",
    needs: ["explain"],
    options: () => ({ ranking: { context: false } }),
    async run({ store, seed }) {
      await seed(...CONVERSATIONS);
      expect(await casesOfAnswers(store)).toEqual(["travel", "music"]);
    },
  },
  {
    name: "explains a score by its matched terms and parts, only when asked",
    needs: ["explain"],
    async run({ store, seed }) {
      await seed(...NOTES);
      const plain = await store.query(query({ question: "spring lease" }));
      const explained = await store.query(query({ question: "spring lease", explain: true }));
      expect(explained.map(({ explanation: _explanation, ...rest }) => rest)).toEqual(plain);
      expect(explained).toHaveLength(3);
      for (const { text, score, explanation } of explained) {
        const shared = ["lease", "spring"].filter((word) => text.includes(word));
        expect(explanation?.matchedTerms.toSorted()).toEqual(shared);
        expect(Object.values(explanation?.parts ?? {}).reduce((a, b) => a + b, 0)).toBeCloseTo(score ?? 0, 5);
      }
    },
  },
  {
    name: "answers from a scope larger than the index cache",
    needs: ["keyword-search"],
    options: () => ({ indexCache: { maxBytes: 1024 }, onWarning() {} }),
    async run({ seed, texts }) {
      await seed(...numbered(300));
      for (const question of ["17", "299"]) expect(await texts({ question })).toEqual([`parcel ${question}`]);
    },
  },
];
