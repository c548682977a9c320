import { expect } from "vitest";
import { at, DAY, memory, numbered, query, SCOPE, textsOf } from "./samples.js";
import type { ContractCase } from "./trial.js";

export const querying: ContractCase[] = [
  {
    name: "returns the newest 20 by default",
    async run({ store, seed }) {
      const inputs = numbered(25).map((input, i) => ({ ...input, createdAt: at(-((i * 7) % 25) * DAY) }));
      await seed(...inputs);
      const newestFirst = inputs.toSorted((a, b) => +b.createdAt - +a.createdAt);
      expect(textsOf(await store.query(query()))).toEqual(textsOf(newestFirst.slice(0, 20)));
    },
  },
  {
    name: "breaks ties by entity id in UTF-8 order, then by the later write",
    async run({ seed, texts, has }) {
      // UTF-16 order would put the emoji before U+FF5E, and a collation would put "a" before "Z".
      const entityIds = ["😀", "a", "～", "Z"];
      await seed(
        ...entityIds.flatMap((entityId, i) => [1, 2].map((n) => memory(`tie ${i}${n}`, { entityId }))),
      );
      const expected = ["32", "31", "12", "11", "22", "21", "02", "01"].map((label) => `tie ${label}`);
      expect(await texts({ entityIds })).toEqual(expected);
      expect(await texts({ entityIds, limit: 3 })).toEqual(expected.slice(0, 3));
      expect(await texts({ entityIds, order: "salience" })).toEqual(expected);
      if (has("keyword-search")) expect(await texts({ entityIds, question: "tie" })).toEqual(expected);
    },
  },
  {
    name: "returns a memory once when its entity is named twice",
    async run({ seed, texts }) {
      await seed(memory("once"));
      expect(await texts({ entityIds: ["ada", "nobody", "ada"] })).toEqual(["once"]);
    },
  },
  {
    name: "orders by salience: importance, 1 if unset, halved every 30 days",
    async run({ seed, texts }) {
      await seed(
        memory("0.25", { importance: 1, createdAt: at(-60 * DAY) }),
        memory("0.5", { createdAt: at(-30 * DAY) }),
        memory("0", { importance: 0 }),
        memory("0.51", { importance: 0.51 }),
        memory("0.49", { importance: 0.49 }),
      );
      expect(await texts({ order: "salience" })).toEqual(["0.51", "0.5", "0.49", "0.25", "0"]);
      expect(await texts({ order: "salience", limit: 2 })).toEqual(["0.51", "0.5"]);
    },
  },
  {
    name: "takes since as inclusive and until as exclusive",
    async run({ seed, texts, has }) {
      await seed(...[-4, -3, -2, -1].map((ms) => memory(`tick ${-ms}`, { createdAt: at(ms) })));
      const window = { since: at(-3), until: at(-1) };
      expect(await texts(window)).toEqual(["tick 2", "tick 3"]);
      expect(await texts({ until: at(-3) })).toEqual(["tick 4"]);
      if (has("keyword-search"))
        expect(await texts({ ...window, question: "tick" })).toEqual(["tick 2", "tick 3"]);
    },
  },
  {
    name: "matches attributes strictly, at the top level, all at once",
    async run({ seed, texts, has }) {
      const values = [1, "1", true, "true", null, "null", 0, false, ""];
      await seed(
        ...values.map((value, i) => memory(`value ${i}`, { attributes: { value, shared: "yes" } })),
        memory("value absent"),
        memory("value nested", { attributes: { inner: { value: 1 }, value: [1] } }),
      );
      for (const [i, value] of values.entries()) {
        const attributes = { value, shared: "yes" };
        expect(await texts({ attributes: { value } })).toEqual([`value ${i}`]);
        if (has("keyword-search"))
          expect(await texts({ attributes, question: "value" })).toEqual([`value ${i}`]);
      }
      expect(await texts({ attributes: { value: 1, shared: "no" } })).toEqual([]);
    },
  },
  {
    name: "filters before it applies the limit",
    async run({ seed, texts, has }) {
      const wanted = "an older and much wordier note that mentions a parcel in passing";
      await seed(memory(wanted, { caseId: "c", attributes: { flagged: true }, createdAt: at(-DAY) }));
      await seed(...numbered(has("keyword-search") ? 1100 : 60));
      for (const filter of [{ caseId: "c" }, { attributes: { flagged: true } }, { until: at(-1) }]) {
        expect(await texts({ ...filter, limit: 1 })).toEqual([wanted]);
        if (has("questions"))
          expect(await texts({ ...filter, limit: 1, question: "parcel" })).toEqual([wanted]);
      }
    },
  },
  {
    name: "answers a question with the best match first, and scores only then",
    needs: ["questions"],
    async run({ store, seed, eventually }) {
      await seed(memory("The project codename is Orchid"), memory("The project slipped a week"));
      const found = await eventually(async () => {
        const hits = await store.query(query({ question: "What is the project codename?" }));
        expect(hits[0]).toMatchObject({ ...SCOPE, text: expect.stringContaining("Orchid") });
        return hits;
      });
      const scores = found.map(({ score }) => score ?? 0);
      expect(Math.min(...scores)).toBeGreaterThan(0);
      expect(scores).toEqual(scores.toSorted((a, b) => b - a));
      expect((await store.query(query()))[0]?.score).toBeUndefined();
    },
  },
  {
    name: "searches several entities at once",
    needs: ["questions"],
    async run({ store, seed }) {
      await seed(...["ada", "bob", "cy"].map((entityId) => memory("a dented parcel", { entityId })));
      const found = await store.query(query({ entityIds: ["ada", "bob"], question: "dented parcel" }));
      expect(found.map(({ entityId }) => entityId).sort()).toEqual(["ada", "bob"]);
    },
  },
  {
    name: "returns nothing for a question without searchable terms",
    needs: ["questions"],
    async run({ seed, texts }) {
      await seed(memory("anything at all?!"));
      for (const question of ["", "  ", "?! --", "*"])
        expect(await texts({ question }), question).toEqual([]);
    },
  },
  {
    name: "lets a question filter in every order",
    needs: ["keyword-search"],
    async run({ seed, texts }) {
      await seed(
        memory("kettle", { createdAt: at(-2 * DAY) }),
        memory("the kettle arrived late and dented", { createdAt: at(-DAY), importance: 0.1 }),
        memory("unrelated"),
      );
      const [old, recent] = ["kettle", "the kettle arrived late and dented"];
      expect(await texts({ question: "kettle", order: "chronological" })).toEqual([recent, old]);
      expect(await texts({ question: "kettle", order: "chronological", limit: 1 })).toEqual([recent]);
      expect(await texts({ question: "kettle", order: "salience" })).toEqual([old, recent]);
    },
  },
];
