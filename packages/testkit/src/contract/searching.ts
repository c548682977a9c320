import type { Filter, JsonValue, Memory, MemoryStore, SearchRequest } from "@casemem/core";
import { expect, vi } from "vitest";
import { at, DAY, expectRejection, MINUTE, memory, textsOf, untyped } from "./samples.js";
import type { ContractCase } from "./trial.js";

const TENANT = { tenantId: "acme", entityIds: "all", domains: "all" } as const;
const NAMED = { tenantId: "acme", entityIds: ["ada", "bob"], domains: ["support", "billing"] };

async function found(store: MemoryStore, request: Partial<SearchRequest>): Promise<string[]> {
  return textsOf((await store.search({ ...TENANT, limit: 1000, ...request })).memories);
}

/** `between` runs after each page. */
export async function paged(
  store: MemoryStore,
  request: SearchRequest,
  between?: (page: Memory[]) => unknown,
): Promise<string[]> {
  const texts: string[] = [];
  let cursor: string | undefined;
  do {
    const page = await store.search({ ...request, cursor });
    texts.push(...textsOf(page.memories));
    cursor = page.cursor;
    await between?.(page.memories);
  } while (cursor !== undefined);
  return texts;
}

const ATTRIBUTES: Record<string, Record<string, JsonValue>> = {
  a: { n: 1, tags: ["vip", "eu"], owner: { name: "kim" }, due: "2024-01-05" },
  b: { n: 5, tags: ["eu"], owner: { name: "lee" }, note: null },
  c: {
    n: "5",
    tags: "vip",
    items: [
      { sku: "x", sizes: [1] },
      { sku: 'y"\n', sizes: [2, 3] },
    ],
  },
  d: { odd: { constructor: 1, toString: "x" } },
};
const FILTERS: [Filter, string][] = [
  [{}, "abcd"],
  [{ n: 5 }, "b"],
  [{ n: { $eq: "5" } }, "c"],
  [{ tags: "vip" }, "ac"],
  [{ tags: ["eu"] }, "b"],
  [{ "owner.name": "kim" }, "a"],
  [{ "items.sku": 'y"\n' }, "c"],
  [{ n: { $gt: 1 } }, "b"],
  [{ n: { $gte: 1, $lt: 5 } }, "a"],
  [{ due: { $lte: "2024-02" } }, "a"],
  [{ tags: { $ne: "vip" } }, "bd"],
  [{ tags: { $in: ["eu", "us"] } }, "ab"],
  [{ tags: { $nin: ["eu"] } }, "cd"],
  [{ tags: { $in: [["vip", "eu"], null] } }, "ad"],
  [{ "items.sizes": { $in: [3, 4] } }, "c"],
  [{ "items.sizes": { $nin: [3, 4] } }, "abd"],
  [{ "items.sizes": { $gt: 2 } }, "c"],
  [{ odd: { $in: ["x", { name: "kim" }] } }, ""],
  [{ note: { $exists: true } }, "b"],
  [{ owner: { $exists: false } }, "cd"],
  [{ n: { $not: { $gt: 1 } } }, "acd"],
  [{ $not: { tags: "eu" } }, "cd"],
  [{ $or: [{ n: 1 }, { $and: [{ tags: "vip" }, { n: "5" }] }] }, "ac"],
  [{ "tags.length": 2 }, ""],
  [{ "tags.1": "eu" }, "a"],
  [{ "items.1.sizes": { $lt: 3 } }, "c"],
  [{ "items.sizes": [2, 3] }, "c"],
  [{ owner: { name: "lee" } }, "b"],
  [{ "items.colour": null }, "abcd"],
  [{ "tags.name": [] }, ""],
  [{ note: null }, "abcd"],
  [{ "owner.name": { $ne: null } }, "ab"],
  [{ constructor: { $exists: true } }, ""],
];

export const searching: ContractCase[] = [
  {
    name: "filters by attributes as MongoDB does",
    needs: ["read-your-writes"],
    async run({ store, seed, has }) {
      await seed(
        ...Object.entries(ATTRIBUTES).map(([name, attributes]) => memory(`parcel ${name}`, { attributes })),
      );
      const scope = { tenantId: "acme", entityIds: ["ada"], domains: ["support"] };
      for (const selection of has("search") ? [scope, TENANT] : [scope]) {
        for (const [where, names] of FILTERS) {
          const expected = [...names].map((name) => `parcel ${name}`);
          expect(await found(store, { ...selection, where, order: "oldest" }), JSON.stringify(where)).toEqual(
            expected,
          );
          expect((await found(store, { ...selection, where, question: "parcel" })).sort()).toEqual(expected);
          expect(await store.count({ ...selection, where })).toBe(expected.length);
        }
      }
    },
  },
  {
    name: "refuses a selection that could be read as wider than was meant, and an unknown operator",
    async run({ store }) {
      const filters = [
        { a: { $regex: "x" } },
        { $where: "true" },
        { $gt: 1 },
        { a: { b: { $gt: 1 } } },
        { a: undefined },
        { $or: [] },
        { a: { $in: "x" } },
        { a: at(0) },
        { a: { $gt: 1, b: 2 } },
        { $or: Array.from({ length: 201 }, (_, a) => ({ a })) },
        { a: { $not: { $in: Array.from({ length: 200 }, (_, b) => ({ b })) } } },
        "a",
      ];
      const slips = [
        { entityIds: undefined },
        { domains: undefined },
        { entityIds: [] },
        { domains: "ALL" },
        { domain: "support" },
        ...filters.map((where) => ({ where })),
      ];
      for (const slip of slips) {
        await expectRejection(
          store.search(untyped({ ...NAMED, ...slip })),
          "INVALID_INPUT",
          JSON.stringify(slip),
        );
        await expectRejection(store.count(untyped({ ...NAMED, ...slip })), "INVALID_INPUT");
      }
    },
  },
  {
    name: "searches and counts for the principal's tenant alone",
    options: () => ({ principal: { tenantId: "globex" } }),
    async run({ store }) {
      await expectRejection(store.search(NAMED), "PERMISSION_DENIED");
      await expectRejection(store.count(NAMED), "PERMISSION_DENIED");
    },
  },
  {
    name: "ranks a tenant as one collection, and no other tenant's memories",
    needs: ["search"],
    async run({ store, seed }) {
      await seed(
        memory("printer jam", { entityId: "bob" }),
        memory("printer offline", { domain: "billing" }),
        memory("printer slow", { entityId: "bob", domain: "billing" }),
        memory("password reset"),
        memory("printer jam", { tenantId: "globex" }),
      );
      const { memories } = await store.search({ ...TENANT, question: "printer jam" });
      expect(textsOf(memories)).toEqual(["printer jam", "printer offline", "printer slow"]);
      for (const selection of [
        NAMED,
        { ...NAMED, domains: "all" as const },
        { ...NAMED, entityIds: "all" as const },
      ])
        expect((await store.search({ ...selection, question: "printer jam" })).memories).toEqual(memories);
      expect(await found(store, { domains: ["billing"], question: "printer" })).toEqual([
        "printer offline",
        "printer slow",
      ]);
      expect([await store.count(TENANT), await store.count({ ...TENANT, entityIds: ["bob"] })]).toEqual([
        4, 2,
      ]);
    },
  },
  {
    name: "keeps the cases and facts of different entities and domains apart in a search",
    needs: ["search", "history", "expiry"],
    async run({ store, seed }) {
      const plan = (text: string, daysAgo: number, more = {}) =>
        memory(text, { factId: "plan", createdAt: at(-daysAgo * DAY), ...more });
      await seed(
        plan("starter plan", 3, { caseId: "t1" }),
        plan("pro", 1),
        plan("basic plan", 2, { entityId: "bob", caseId: "t1" }),
        memory("expired plan", { expiresAt: at(0) }),
      );
      for (const [selection, texts] of [
        [{}, ["pro", "basic plan"]],
        [{ caseId: "t1" }, ["basic plan"]],
        [{ factId: "plan", includeSuperseded: true }, ["pro", "basic plan", "starter plan"]],
        [{ asOf: at(-2 * DAY) }, ["basic plan", "starter plan"]],
        [{ since: at(-2 * DAY), until: at(-DAY) }, ["basic plan"]],
      ] as const) {
        expect([await found(store, selection), await store.count({ ...TENANT, ...selection })]).toEqual([
          texts,
          texts.length,
        ]);
      }
      expect(await found(store, { question: "starter" })).toEqual(["pro"]);
      await seed(plan("floor plan", 0, { domain: "property" }));
      expect(await found(store, {})).toEqual(["floor plan", "pro", "basic plan"]);
    },
  },
  {
    name: "pages through every order, each memory once",
    needs: ["read-your-writes"],
    async run({ store, seed, has }) {
      const inputs = Array.from({ length: 11 }, (_, i) =>
        memory(`parcel n${i}`, {
          entityId: i % 2 ? "ada" : "bob",
          createdAt: at(-(i % 3) * MINUTE),
          importance: i % 4 && 1,
        }),
      );
      await seed(...inputs);
      const scope = { ...NAMED, domains: ["support"] };
      expect((await found(store, { ...scope, order: "oldest" })).slice(0, 3)).toEqual([
        "parcel n5",
        "parcel n2",
        "parcel n8",
      ]);
      for (const selection of has("search") ? [scope, TENANT] : [scope]) {
        for (const how of [
          { order: "oldest" },
          { order: "chronological" },
          { order: "salience" },
          { question: "parcel n4" },
        ] as const) {
          const all = await found(store, { ...selection, ...how });
          const pages = await paged(store, { ...selection, ...how, limit: 3 });
          // A service's own search may order equal scores as it likes.
          if ("question" in how && !has("search")) for (const texts of [all, pages]) texts.sort();
          expect([all.length, pages]).toEqual([11, all]);
        }
      }
      const { cursor } = await store.search({ ...scope, limit: 3 });
      await expectRejection(store.search({ ...scope, order: "oldest", cursor }), "INVALID_INPUT");
      await expectRejection(store.search({ ...scope, cursor: "nonsense" }), "INVALID_INPUT");
    },
  },
  {
    name: "repeats and skips nothing when memories are written between pages",
    needs: ["search"],
    async run({ store, seed }) {
      await seed(
        ...Array.from({ length: 9 }, (_, i) =>
          memory(`parcel ${"word ".repeat(i)}`, { createdAt: at(-DAY) }),
        ),
      );
      const texts = await found(store, { question: "parcel" });
      const write = () => seed(memory("unrelated"));
      expect(await paged(store, { ...TENANT, question: "parcel", limit: 2 }, write)).toEqual(texts);
      const all = await found(store, {});
      expect(await paged(store, { ...TENANT, limit: 2 }, write)).toEqual(all);
    },
  },
  {
    name: "skips nothing when the memories of each page are erased or rewritten before the next",
    needs: ["search", "update", "erase-by-id"],
    async run({ store, seed }) {
      const erase = ({ memoryId, entityId }: Memory) => store.eraseById(memoryId, entityId, "acme");
      const redact = (hit: Memory) => store.update(hit, { text: "redacted" });
      for (const handle of [erase, redact]) {
        const texts = Array.from({ length: 9 }, (_, i) => `parcel${" word".repeat(i % 3)}`);
        await seed(...[...texts, ...texts.map(() => "unrelated")].map((text) => memory(text)));
        const handled = await paged(store, { ...TENANT, question: "parcel", limit: 2 }, async (page) => {
          for (const hit of page) await handle(hit);
        });
        expect(handled.sort()).toEqual(texts.sort());
      }
    },
  },
  {
    name: "neither finds nor hides a fact through a version that another store has just erased",
    needs: ["search", "history", "reopen", "erase-by-id"],
    async run({ store, seed, reopen }) {
      const other = await reopen();
      const [lyon, , oslo] = await seed(
        ...["Lyon", "Porto", "Oslo"].map((town) => memory(`lives in ${town}`, { factId: "home" })),
      );
      expect(await found(store, { question: "Lyon" })).toEqual(["lives in Oslo"]);
      await other.eraseById(lyon as string, "ada", "acme");
      expect(await found(store, { question: "Lyon" })).toEqual([]);
      await other.eraseById(oslo as string, "ada", "acme");
      expect(await found(store, { question: "lives" })).toEqual(["lives in Porto"]);
    },
  },
  {
    name: "shows a search of a tenant its own changes and another store's erasures at once, and that store's writes soon",
    needs: ["search", "update", "reopen", "erase-entity", "erase-by-id"],
    async run({ store, seed, reopen }) {
      const parcels = async () => (await found(store, { question: "parcel" })).sort();
      const [a] = await seed(
        memory("parcel a"),
        memory("parcel b", { entityId: "bob" }),
        memory("parcel c", { entityId: "cy", memoryId: "c" }),
      );
      await parcels();
      await seed(memory("parcel d", { entityId: "dee" }));
      await store.eraseById(a as string, "ada", "acme");
      expect(await parcels()).toEqual(["parcel b", "parcel c", "parcel d"]);

      const other = await reopen();
      await other.eraseEntity("bob", "acme");
      await other.update({ tenantId: "acme", entityId: "cy", memoryId: "c" }, { text: "redacted" });
      expect(await parcels()).toEqual(["parcel d"]);

      await other.store(memory("parcel e", { entityId: "eve" }));
      expect(await store.count(TENANT)).toBe(3);
      expect(await found(store, { entityIds: ["eve"], question: "parcel" })).toEqual(["parcel e"]);
      await vi.waitFor(async () => expect(await parcels()).toEqual(["parcel d", "parcel e"]), {
        timeout: 10_000,
        interval: 100,
      });
    },
  },
];
