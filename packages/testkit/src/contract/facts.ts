import { type CaseMemoryStore, type MemoryInput, runErasure } from "@casemem/core";
import { expect } from "vitest";
import { at, DAY, expectRejection, memory, query, SCOPE, scanAll, textsOf } from "./samples.js";
import type { ContractCase } from "./trial.js";

const version = (text: string, daysAgo: number, more: Partial<MemoryInput> = {}): MemoryInput =>
  memory(text, { factId: "home", createdAt: at(-daysAgo * DAY), ...more });
const HOMES = [
  version("I live in Lyon", 30),
  version("Porto from now on", 10),
  version("I live in Graz", 20),
];

const eraseFact = (store: CaseMemoryStore, factId: string): Promise<number> =>
  runErasure(store, { kind: "eraseFact", ...SCOPE, factId });

export const facts: ContractCase[] = [
  {
    name: "refuses facts unless it keeps them",
    async run({ store, has }) {
      const calls = [
        () => store.store(memory("fact", { factId: "f" })),
        () => store.query(query({ factId: "f" })),
        () => store.query(query({ asOf: at(0) })),
        () => store.query(query({ includeSuperseded: true })),
        () => eraseFact(store, "f"),
      ];
      for (const call of calls) await (has("history") ? call() : expectRejection(call(), "UNSUPPORTED"));
    },
  },
  {
    name: "returns only the version created last, and of two at one time the later write",
    needs: ["history"],
    async run({ seed, texts }) {
      await seed(...HOMES, memory("unrelated", { createdAt: at(-15 * DAY) }));
      expect(await texts()).toEqual(["Porto from now on", "unrelated"]);
      await seed(version("Braga, in fact", 10));
      expect(await texts({ order: "salience" })).toEqual(["Braga, in fact", "unrelated"]);
      expect(await texts({ factId: "home" })).toEqual(["Braga, in fact"]);
      expect(await texts({ factId: "none" })).toEqual([]);
    },
  },
  {
    name: "answers a match on an older version with the current one, once",
    needs: ["history", "questions"],
    async run({ seed, texts }) {
      await seed(...HOMES);
      expect(await texts({ question: "Where do I live?" })).toEqual(["Porto from now on"]);
      expect(await texts({ question: "Lyon Graz Porto" })).toEqual(["Porto from now on"]);
      expect(await texts({ question: "Lyon", factId: "other" })).toEqual([]);
    },
  },
  {
    name: "lets any memory be corrected by naming its id, within its scope",
    needs: ["history", "questions", "caller-ids"],
    async run({ seed, texts }) {
      await seed(memory("tea", { memoryId: "drink", createdAt: at(-DAY) }));
      await seed(
        memory("water", { factId: "drink", domain: "other" }),
        memory("milk", { factId: "drink", entityId: "bob" }),
      );
      expect(await texts({ question: "tea" })).toEqual(["tea"]);
      await seed(memory("coffee", { factId: "drink" }));
      expect([await texts(), await texts({ question: "tea" })]).toEqual([["coffee"], ["coffee"]]);
      expect(await texts({ factId: "drink", includeSuperseded: true })).toEqual(["coffee", "tea"]);
    },
  },
  {
    name: "chooses the current version before any other filter",
    needs: ["history", "questions"],
    async run({ seed, texts }) {
      await seed(
        version("I live in Lyon", 30, { caseId: "old", attributes: { sure: true } }),
        version("I live in Porto", 10),
      );
      for (const question of [undefined, "live"]) {
        for (const filter of [{ caseId: "old" }, { until: at(-20 * DAY) }, { attributes: { sure: true } }]) {
          expect(await texts({ question, ...filter })).toEqual([]);
          expect(await texts({ question, ...filter, includeSuperseded: true })).toEqual(["I live in Lyon"]);
        }
      }
    },
  },
  {
    name: "shows a fact as it stood at a time, and when each version was superseded",
    needs: ["history", "questions"],
    async run({ store, seed, texts }) {
      await seed(...HOMES);
      for (const question of [undefined, "Lyon Graz Porto"]) {
        expect(await texts({ question, asOf: at(-20 * DAY) })).toEqual(["I live in Graz"]);
        expect(await texts({ question, asOf: at(-20 * DAY - 1) })).toEqual(["I live in Lyon"]);
        expect(await texts({ question, asOf: at(-31 * DAY) })).toEqual([]);
        const all = await store.query(query({ question, includeSuperseded: true, order: "chronological" }));
        expect(all.map(({ supersededAt }) => supersededAt)).toEqual([
          undefined,
          at(-10 * DAY),
          at(-20 * DAY),
        ]);
      }
    },
  },
  {
    name: "makes the version before current when the newest expires or is erased",
    needs: ["history", "questions", "expiry", "erase-by-id"],
    async run({ store, seed, texts, advance }) {
      const [, porto] = await seed(...HOMES, version("A hotel for now", 1, { expiresAt: at(DAY) }));
      const current = async (): Promise<string[]> => [
        ...(await texts()),
        ...(await texts({ question: "live" })),
      ];
      expect(await current()).toEqual(["A hotel for now", "A hotel for now"]);
      advance(DAY);
      expect(await current()).toEqual(["Porto from now on", "Porto from now on"]);
      await store.eraseById(porto as string, "ada", "acme");
      expect(await current()).toEqual(["I live in Graz", "I live in Graz"]);
    },
  },
  {
    name: "keeps every version as a row, and a change of factId as a change",
    needs: ["history", "scan", "caller-ids"],
    async run({ store, seed, texts }) {
      await seed(...HOMES, version("Ghent", 1, { memoryId: "m" }));
      expect((await scanAll(store)).map(({ factId, supersededAt }) => [factId, supersededAt])).toEqual(
        Array(4).fill(["home", undefined]),
      );
      await seed(version("Ghent", 1, { memoryId: "m", factId: "work" }));
      expect(await texts()).toEqual(["Ghent", "Porto from now on"]);
      expect(await eraseFact(store, "m")).toBe(0);
    },
  },
  {
    name: "erases every version of a fact, expired ones too, and no other scope's",
    needs: ["history", "scan", "caller-ids", "expiry"],
    async run({ store, seed, advance, has, dump }) {
      const others = [
        version("other domain", 1, { domain: "other" }),
        version("other entity", 1, { entityId: "bob" }),
      ];
      await seed(
        memory("first", { memoryId: "home" }),
        ...HOMES,
        version("brief", 1, { expiresAt: at(1) }),
        ...others,
      );
      advance(DAY);
      expect([await eraseFact(store, "home"), await eraseFact(store, "home")]).toEqual([5, 0]);
      expect(textsOf(await scanAll(store, { includeExpired: true }))).toEqual(textsOf(others));

      await seed(memory("private", { factId: "diagnosis" }));
      await eraseFact(store, "diagnosis");
      if (has("dump")) expect(await dump()).not.toContain("diagnosis");
      await expectRejection(eraseFact(store, " "), "INVALID_INPUT");
    },
  },
  {
    name: "erases with a memory those that were drawn from it, and takes none once it has gone",
    needs: ["history", "scan", "caller-ids", "erase-by-id"],
    async run({ store, seed, texts, has, dump }) {
      const drawn = (text: string, sourceId: string): MemoryInput => memory(text, { sourceId, factId: text });
      await seed(memory("said", { memoryId: "turn-one" }), drawn("a", "turn-one"), memory("kept"));
      await seed(memory("also said", { memoryId: "turn-two" }));
      await seed(drawn("b", "turn-one"), drawn("c", "turn-two"));
      expect(await scanAll(store)).toContainEqual(
        expect.objectContaining({ text: "c", sourceId: "turn-two" }),
      );
      await expectRejection(store.store({ ...drawn("d", "turn-one"), domain: "other" }), "CONFLICT");

      expect(await store.eraseById("turn-one", "ada", "acme")).toBe(3);
      expect(await eraseFact(store, "turn-two")).toBe(2);
      await expectRejection(store.store(drawn("late", "turn-one")), "CONFLICT");
      await expectRejection(store.storeAll([memory("with it"), drawn("late", "turn-one")]), "CONFLICT");
      expect(await texts()).toEqual(["kept"]);
      if (has("dump")) expect(await dump()).not.toMatch(/turn-(one|two)/);
    },
  },
  {
    name: "follows the versions that another store adds and erases",
    needs: ["history", "questions", "reopen", "read-your-writes"],
    async run({ seed, texts, reopen }) {
      await seed(version("I live in Lyon", 30), memory("unrelated"));
      expect(await texts({ question: "live" })).toEqual(["I live in Lyon"]);
      const other = await reopen();
      await other.store(version("Porto from now on", 1));
      expect(await texts({ question: "live" })).toEqual(["Porto from now on"]);
      await eraseFact(other, "home");
      expect(await texts({ question: "live Porto" })).toEqual([]);
    },
  },
];
