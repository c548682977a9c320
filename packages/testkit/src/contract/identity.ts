import { expect } from "vitest";
import { at, DAY, expectRejection, MINUTE, memory, query } from "./samples.js";
import type { ContractCase } from "./trial.js";

export const identity: ContractCase[] = [
  {
    name: "makes a UUIDv7 when given no id",
    needs: ["caller-ids"],
    async run({ store }) {
      expect(await store.store(memory("anonymous"))).toMatch(
        /^[\da-f]{8}-[\da-f]{4}-7[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/,
      );
    },
  },
  {
    name: "changes nothing when an id is stored again with the same content",
    needs: ["caller-ids"],
    async run({ store, seed, advance }) {
      expect(await seed(memory("same", { memoryId: "m", attributes: { a: 1, b: 2 } }))).toEqual(["m"]);
      const before = await store.query(query());
      advance(MINUTE);
      expect(await seed(memory("same", { memoryId: "m", attributes: { b: 2, a: 1 } }))).toEqual(["m"]);
      expect(await store.query(query())).toEqual(before);
    },
  },
  {
    name: "replaces other content, keeping the place in write order and createdAt",
    needs: ["caller-ids"],
    async run({ store, seed, texts, advance }) {
      await seed(memory("draft", { memoryId: "m", caseId: "c", importance: 0.5, attributes: { v: 1 } }));
      await seed(memory("second"));
      advance(MINUTE);
      await seed(memory("final", { memoryId: "m" }));
      expect(await texts()).toEqual(["second", "final"]);
      expect((await store.query(query()))[1]).toEqual({
        ...memory("final", { memoryId: "m" }),
        attributes: {},
        createdAt: at(0),
        storedAt: at(MINUTE),
      });
      expect(await texts({ caseId: "c" })).toEqual([]);
    },
  },
  {
    name: "takes a change to any one field as a replacement",
    needs: ["caller-ids", "expiry"],
    async run({ store, seed }) {
      let input = memory("steady", { memoryId: "m" });
      await seed(input);
      for (const change of [
        { caseId: "c" },
        { importance: 0 },
        { attributes: { a: 1 } },
        { expiresAt: at(DAY) },
        { createdAt: at(-DAY) },
      ]) {
        input = { ...input, ...change };
        await seed(input);
        expect(await store.query(query())).toMatchObject([input]);
      }
    },
  },
  {
    name: "no longer finds replaced text",
    needs: ["caller-ids", "keyword-search"],
    async run({ seed, texts, has, dump }) {
      await seed(memory("lives in Trondheim", { memoryId: "home" }));
      expect(await texts({ question: "Trondheim" })).toHaveLength(1);
      await seed(memory("lives in Porto", { memoryId: "home" }));
      expect(await texts({ question: "Trondheim" })).toEqual([]);
      expect(await texts({ question: "Porto" })).toEqual(["lives in Porto"]);
      if (has("dump")) expect(await dump()).not.toMatch(/trondheim/i);
    },
  },
  {
    name: "lets the last duplicate in storeAll win",
    needs: ["caller-ids"],
    async run({ seed, texts }) {
      expect(await seed(memory("one", { memoryId: "m" }), memory("two", { memoryId: "m" }))).toEqual([
        "m",
        "m",
      ]);
      expect(await texts()).toEqual(["two"]);
    },
  },
  {
    name: "keeps one id apart in other entities and tenants",
    needs: ["caller-ids"],
    async run({ seed, texts }) {
      await seed(
        memory("here", { memoryId: "m" }),
        memory("other entity", { memoryId: "m", entityId: "bob" }),
        memory("other tenant", { memoryId: "m", tenantId: "globex" }),
      );
      expect(await texts()).toEqual(["here"]);
      expect(await texts({ entityIds: ["bob"] })).toEqual(["other entity"]);
      expect(await texts({ tenantId: "globex" })).toEqual(["other tenant"]);
    },
  },
  {
    name: "refuses an id that lives in another domain, and writes none of that entity's batch",
    needs: ["caller-ids"],
    async run({ store, seed, texts }) {
      await seed(memory("first", { memoryId: "m" }), memory("untouched", { memoryId: "n" }));
      const clash = memory("clash", { memoryId: "m", domain: "billing" });
      await expectRejection(store.store(clash), "CONFLICT");
      await expectRejection(
        store.storeAll([memory("added"), memory("replaced", { memoryId: "n" }), clash, memory("after")]),
        "CONFLICT",
      );
      expect(await texts()).toEqual(["untouched", "first"]);
      expect(await texts({ domain: "billing" })).toEqual([]);
    },
  },
  {
    name: "keeps one memory after ten parallel stores of its id",
    needs: ["caller-ids", "read-your-writes"],
    async run({ store, texts }) {
      await Promise.all(Array.from({ length: 10 }, () => store.store(memory("retried", { memoryId: "m" }))));
      expect(await texts()).toEqual(["retried"]);
    },
  },
  {
    name: "frees an erased id for another domain",
    needs: ["caller-ids", "erase-domain"],
    async run({ store, seed, texts }) {
      await seed(memory("old", { memoryId: "m" }), memory("anchor", { domain: "sales" }));
      await store.erase({ tenantId: "acme", entityId: "ada", domain: "support" });
      await seed(memory("new", { memoryId: "m", domain: "billing" }));
      expect(await texts({ domain: "billing" })).toEqual(["new"]);
    },
  },
];
