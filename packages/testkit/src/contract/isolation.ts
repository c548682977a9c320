import { expect } from "vitest";
import { listAllEntities, memory, numbered, query, SCOPE } from "./samples.js";
import type { ContractCase } from "./trial.js";

/** Ids that a pattern, path, key separator, collation or number parser would confuse. */
const AWKWARD_IDS = [
  ...["*", "%", "u_1", "ux1", "u?1", "a/b", "a%2Fb", "..", "{a}", "}a", "a:b", "a\\b", "a'\"b", "a,b"],
  ...["oak", "oak-eu", "Oak", "oak ", " oak", "o ak", "o\nak", "\u00e9", "e\u0301", "7", "007", "7.0"],
  ...["__proto__", "null", "🦉", "é".repeat(256)],
];

export const isolation: ContractCase[] = [
  {
    name: "keeps tenants, entities and domains apart",
    async run({ seed, texts, has }) {
      await seed(
        memory("orchid here"),
        memory("orchid in another tenant", { tenantId: "globex" }),
        memory("orchid of another entity", { entityId: "bob" }),
        memory("orchid in another domain", { domain: "billing" }),
      );
      expect(await texts()).toEqual(["orchid here"]);
      expect(await texts({ tenantId: "initech" })).toEqual([]);
      if (!has("questions")) return;
      expect(await texts({ question: "orchid" })).toEqual(["orchid here"]);
      expect(await texts({ question: "orchid", tenantId: "initech" })).toEqual([]);
    },
  },
  {
    name: "compares entity ids byte for byte",
    async run({ store, seed, texts, has }) {
      await seed(...AWKWARD_IDS.map((entityId, i) => memory(`note ${i}`, { entityId })));
      if (has("list")) expect((await listAllEntities(store, "acme")).sort()).toEqual(AWKWARD_IDS.toSorted());
      for (const [i, entityId] of AWKWARD_IDS.entries()) {
        expect(await store.query(query({ entityIds: [entityId] }))).toMatchObject([
          { entityId, text: `note ${i}` },
        ]);
        if (has("erase-entity")) expect(await store.eraseEntity(entityId, "acme"), entityId).toBe(1);
      }
      if (has("erase-entity")) expect(await texts({ entityIds: AWKWARD_IDS })).toEqual([]);
    },
  },
  {
    name: "compares tenant ids byte for byte",
    async run({ store, seed, has }) {
      await seed(...AWKWARD_IDS.map((tenantId, i) => memory(`note ${i}`, { tenantId })));
      if (has("list")) expect((await store.listTenants()).sort()).toEqual(AWKWARD_IDS.toSorted());
      for (const [i, tenantId] of AWKWARD_IDS.entries()) {
        expect(await store.query(query({ tenantId }))).toMatchObject([{ tenantId, text: `note ${i}` }]);
        if (has("erase-tenant")) expect(await store.eraseTenant(tenantId), tenantId).toBe(1);
      }
    },
  },
  {
    name: "compares domains byte for byte",
    // A backend without case erasure may only know a fixed list of domains.
    needs: ["erase-domain", "erase-case"],
    async run({ store, seed }) {
      await seed(...AWKWARD_IDS.map((domain, i) => memory(`note ${i}`, { domain })));
      for (const [i, domain] of AWKWARD_IDS.entries()) {
        expect(await store.query(query({ domain }))).toMatchObject([{ domain, text: `note ${i}` }]);
        expect(await store.erase({ ...SCOPE, domain }), domain).toBe(1);
      }
    },
  },
  {
    name: "compares case ids byte for byte",
    async run({ store, seed, has }) {
      await seed(...AWKWARD_IDS.map((caseId, i) => memory(`note ${i}`, { caseId })));
      for (const [i, caseId] of AWKWARD_IDS.entries()) {
        expect(await store.query(query({ caseId }))).toMatchObject([{ caseId, text: `note ${i}` }]);
        if (has("erase-case")) expect(await store.erase({ ...SCOPE, caseId }), caseId).toBe(1);
      }
    },
  },
  {
    name: "compares memory ids byte for byte",
    needs: ["caller-ids", "erase-by-id"],
    async run({ store, seed }) {
      await seed(...AWKWARD_IDS.map((memoryId) => memory("note", { memoryId })));
      const found = await store.query(query({ limit: 100 }));
      expect(found.map(({ memoryId }) => memoryId)).toEqual(AWKWARD_IDS.toReversed());
      for (const id of AWKWARD_IDS) expect(await store.eraseById(id, "ada", "acme"), id).toBe(1);
    },
  },
  {
    name: "does not confuse where a tenant id ends and an entity id begins",
    async run({ seed, texts }) {
      const pairs = ["", ":", "/", "_", "-", "|", "."].flatMap((glue) => [
        { tenantId: `a${glue}b`, entityId: "c" },
        { tenantId: "a", entityId: `b${glue}c` },
      ]);
      await seed(...pairs.map((pair, i) => memory(`note ${i}`, pair)));
      for (const [i, { tenantId, entityId }] of pairs.entries()) {
        expect(await texts({ tenantId, entityIds: [entityId] })).toEqual([`note ${i}`]);
      }
    },
  },
  {
    name: "lets no attribute change a memory's owner",
    async run({ store, seed, texts }) {
      const attributes = {
        tenantId: "globex",
        entityId: "bob",
        domain: "billing",
        user_id: "bob",
        text: "x",
      };
      await seed(memory("mine", { attributes }));
      expect(await store.query(query())).toMatchObject([{ ...SCOPE, text: "mine", attributes }]);
      expect(await texts({ tenantId: "globex", entityIds: ["ada", "bob"] })).toEqual([]);
    },
  },
  {
    name: "lets no other tenant's matches crowd out results",
    needs: ["questions"],
    async run({ seed, texts, has }) {
      await seed(...numbered(has("keyword-search") ? 2000 : 120, { tenantId: "globex" }));
      await seed(...numbered(5));
      expect(await texts({ question: "parcel", limit: 10 })).toHaveLength(5);
    },
  },
];
