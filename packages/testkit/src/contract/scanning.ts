import { expect } from "vitest";
import {
  at,
  expectRejection,
  listAllEntities,
  MINUTE,
  memory,
  numbered,
  scanAll,
  textsOf,
} from "./samples.js";
import type { ContractCase } from "./trial.js";

export const scanning: ContractCase[] = [
  {
    name: "ends a page early when its memories are large, and loses none",
    needs: ["scan", "search"],
    async run({ store, seed }) {
      const texts = Array.from({ length: 20 }, (_, i) => `${i} `.padEnd(1_000_000, "x"));
      await seed(...texts.map((text, i) => memory(text, { entityId: i < 15 ? "ada" : "bob" })));
      expect((await store.scan({ tenantId: "acme" })).memories.length).toBeLessThan(12);
      expect((await scanAll(store)).map(({ text }) => Number.parseInt(text, 10))).toEqual([...texts.keys()]);
      expect(await store.count({ tenantId: "acme", entityIds: "all", domains: "all" })).toBe(20);
    },
  },
  {
    name: "pages through memories of one instant, each once, in write order across domains",
    needs: ["scan"],
    async run({ store, seed }) {
      const inputs = numbered(25).map((input, i) => ({ ...input, domain: i % 3 ? "support" : "billing" }));
      await seed(...inputs);
      for (const limit of [10, 25, 1000]) {
        expect(textsOf(await scanAll(store, { entityId: "ada", limit }))).toEqual(textsOf(inputs));
      }
    },
  },
  {
    name: "scans a whole tenant, 100 at a time by default",
    needs: ["scan"],
    async run({ store, seed }) {
      const entityIds = ["😀", "ada", "～", "Zed"];
      const inputs = numbered(120).map((input, i) => ({
        ...input,
        entityId: `${entityIds[i % 4]}`,
        createdAt: at(-i),
      }));
      await seed(...inputs, memory("elsewhere", { tenantId: "globex" }));
      expect((await store.scan({ tenantId: "acme" })).memories).toHaveLength(100);
      const scanned = await scanAll(store, { limit: 17 });
      expect(scanned).toHaveLength(120);
      for (const id of entityIds) {
        const owned = ({ entityId }: { entityId: string }) => entityId === id;
        expect(textsOf(scanned.filter(owned))).toEqual(textsOf(inputs.filter(owned)));
      }
    },
  },
  {
    name: "narrows a scan by entity, domain, case and id",
    needs: ["scan"],
    async run({ store, seed }) {
      const [, , memoryId] = await seed(
        memory("a"),
        memory("b", { caseId: "c" }),
        memory("c", { domain: "billing" }),
        memory("d", { entityId: "bob", caseId: "c" }),
      );
      const scan = async (request: object) => textsOf(await scanAll(store, { limit: 1, ...request })).sort();
      expect(await scan({ entityId: "bob" })).toEqual(["d"]);
      expect(await scan({ domain: "billing" })).toEqual(["c"]);
      expect(await scan({ caseId: "c" })).toEqual(["b", "d"]);
      expect(await scan({ entityId: "ada", domain: "support", caseId: "c" })).toEqual(["b"]);
      expect(await scan({ memoryId })).toEqual(["c"]);
      expect(await scan({ memoryId, domain: "support" })).toEqual([]);
      expect(await scan({ entityId: "nobody" })).toEqual([]);
    },
  },
  {
    name: "scans expired memories only when asked",
    needs: ["scan", "expiry"],
    async run({ store, seed, advance }) {
      await seed(...numbered(5, { expiresAt: at(MINUTE) }), memory("lasting"));
      advance(MINUTE);
      expect(textsOf(await scanAll(store, { limit: 2 }))).toEqual(["lasting"]);
      expect(await scanAll(store, { limit: 2, includeExpired: true })).toHaveLength(6);
    },
  },
  {
    name: "yields each memory once while others are written, replaced and erased",
    needs: ["scan", "erase-by-id", "caller-ids"],
    async run({ store, seed }) {
      await seed(...[..."abcdef"].map((memoryId) => memory(memoryId, { memoryId })));
      const { cursor } = await store.scan({ tenantId: "acme", limit: 3 });
      for (const id of "ace") await store.eraseById(id, "ada", "acme");
      await seed(memory("b again", { memoryId: "b" }), memory("g"));
      expect(textsOf(await scanAll(store, { limit: 3, cursor }))).toEqual(["d", "f", "g"]);
    },
  },
  {
    name: "refuses a cursor that it did not make",
    needs: ["scan", "list"],
    async run({ store }) {
      await expectRejection(store.scan({ tenantId: "acme", cursor: "not a cursor" }), "INVALID_INPUT");
      await expectRejection(
        store.listEntities({ tenantId: "acme", cursor: "not a cursor" }),
        "INVALID_INPUT",
      );
    },
  },
  {
    name: "lists each tenant and entity once, past any page size",
    needs: ["list"],
    async run({ store, seed, has }) {
      expect(await store.listTenants()).toEqual([]);
      const entityIds = Array.from({ length: has("keyword-search") ? 1010 : 110 }, (_, i) => `e${i}`);
      await seed(
        ...entityIds.map((entityId) => memory("x", { entityId })),
        memory("x", { entityId: "e0", domain: "billing" }),
        memory("x", { tenantId: "globex" }),
      );
      expect((await listAllEntities(store, "acme")).sort()).toEqual(entityIds.toSorted());
      expect((await store.listTenants()).sort()).toEqual(["acme", "globex"]);
      if (has("erase-tenant")) expect(await store.eraseTenant("acme")).toBe(entityIds.length + 1);
    },
  },
];
