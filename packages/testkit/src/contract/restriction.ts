import type { MemoryInput, MemoryStore, SearchRequest } from "@casemem/core";
import { expect } from "vitest";
import { at, DAY, expectRejection, memory, numbered, query, SCOPE, scanAll, textsOf } from "./samples.js";
import type { ContractCase } from "./trial.js";

const ADA = { tenantId: "acme", entityId: "ada" };
const RESTRICTION = { ...ADA, reference: "Objection 7", restrict: true };
const TENANT = { tenantId: "acme", entityIds: "all", domains: "all" } as const;

const SAMPLE = [
  memory("apple pie", { caseId: "c", factId: "dessert" }),
  memory("apple apple tart", { caseId: "cc" }),
  memory("apple juice and pear juice"),
  memory("apple invoice", { domain: "billing", caseId: "c" }),
  memory("apple and pear", { entityId: "bob", caseId: "c" }),
  memory("pear", { entityId: "bob" }),
].map((input, i) => ({ ...input, memoryId: `m${i}`, createdAt: at(i - 10) }));

/** Each with the positions in `SAMPLE` that it covers. */
const REACHES: [{ domain?: string; caseId?: string }, number[]][] = [
  [{}, [0, 1, 2, 3]],
  [{ domain: SCOPE.domain }, [0, 1, 2]],
  [{ caseId: "c" }, [0, 3]],
  [{ domain: SCOPE.domain, caseId: "c" }, [0]],
];

/** The texts and scores that every kind of read for use gives in a tenant. */
async function uses(store: MemoryStore, tenantId: string): Promise<unknown> {
  const both = query({ tenantId, entityIds: ["ada", "bob"] });
  const searches: Partial<SearchRequest>[] = [
    { question: "apple" },
    {},
    { entityIds: ["ada"], question: "apple" },
  ];
  const answers = [
    await store.query({ ...both, question: "apple pear" }),
    await store.query({ ...both, limit: 3 }),
    await store.query({ ...both, caseId: "c" }),
    await store.query({ ...both, factId: "dessert", includeSuperseded: true }),
    await scanAll(store, { tenantId, withoutRestricted: true, limit: 2 }),
    await scanAll(store, { tenantId, entityId: "ada", memoryId: "m0", withoutRestricted: true }),
  ];
  for (const search of searches)
    answers.push((await store.search({ ...TENANT, tenantId, ...search })).memories);
  return answers.map((memories) => memories.map(({ text, score }) => ({ text, score })));
}

export const restriction: ContractCase[] = [
  {
    name: "answers as if what is restricted had never been stored, scores included, until the release",
    needs: ["restriction", "search", "history"],
    async run({ store, seed }) {
      await seed(...SAMPLE);
      const before = await uses(store, "acme");
      for (const [n, [reach, covered]] of REACHES.entries()) {
        const tenantId = `without-${n}`;
        await seed(...SAMPLE.filter((_, i) => !covered.includes(i)).map((input) => ({ ...input, tenantId })));
        const holdId = await store.hold({ ...RESTRICTION, ...reach });
        expect(await uses(store, "acme"), JSON.stringify(reach)).toEqual(await uses(store, tenantId));
        await store.releaseHold({ ...ADA, holdId });
        expect(await uses(store, "acme")).toEqual(before);
      }
    },
  },
  {
    name: "holds for the next question of another store, with a warm index and in a search of the whole tenant",
    needs: ["restriction", "search", "reopen"],
    async run({ store, seed, reopen, texts }) {
      // So many that an index of the tenant would catch the entity up, and not read it whole.
      await seed(
        ...numbered(250, { caseId: "c" }),
        memory("parcel of ada"),
        memory("parcel", { entityId: "bob" }),
      );
      const other = await reopen();
      const asked = { question: "parcel", limit: 300 };
      const searched = async () => textsOf((await other.search({ ...TENANT, ...asked })).memories).sort();
      expect(await texts(asked, other)).toHaveLength(251);
      expect(await searched()).toHaveLength(252);

      await store.hold({ ...RESTRICTION, caseId: "c" });
      // It finds no restricted row, so only its score shows that those have left the index.
      const unrelated = query({ question: "ada" });
      expect(await other.query(unrelated)).toEqual(await store.query(unrelated));
      expect(await searched()).toEqual(["parcel", "parcel of ada"]);
      expect(await texts(asked, other)).toEqual(["parcel of ada"]);
      const holdId = await store.hold(RESTRICTION);
      expect(await texts(asked, other)).toEqual([]);
      expect(await searched()).toEqual(["parcel"]);
      await expectRejection(other.store(memory("new")), "RESTRICTED");
      await store.releaseHold({ ...ADA, holdId });
      expect(await texts(asked, other)).toEqual(["parcel of ada"]);
    },
  },
  {
    name: "finds what lies behind thousands of restricted memories",
    needs: ["restriction"],
    async run({ store, seed, texts }) {
      await seed(memory("parcel first", { createdAt: at(-DAY) }), ...numbered(2100, { caseId: "c" }));
      await seed(memory("parcel last"));
      await store.hold({ ...RESTRICTION, caseId: "c" });
      expect(await texts({ limit: 2 })).toEqual(["parcel last", "parcel first"]);
      expect(await texts({ question: "parcel" })).toHaveLength(2);
      expect(await scanAll(store, { withoutRestricted: true })).toHaveLength(2);
    },
  },
  {
    name: "still gets, scans and counts what is restricted, and holds it",
    needs: ["restriction", "update"],
    async run({ store, seed }) {
      await seed(...SAMPLE);
      const holdId = await store.hold(RESTRICTION);
      const ref = { ...ADA, memoryId: "m0" };
      expect(await store.listHolds(ADA)).toStrictEqual([{ ...RESTRICTION, holdId, createdAt: at(0) }]);
      expect(await store.get(ref)).toMatchObject({ text: "apple pie" });
      expect(await scanAll(store)).toHaveLength(SAMPLE.length);
      expect(await store.count(TENANT)).toBe(SAMPLE.length);
      for (const change of [
        () => store.eraseEntity("ada", "acme"),
        () => store.update(ref, { text: "other" }),
      ])
        await expect(change()).rejects.toMatchObject({ code: "CONFLICT", held: true });
      expect(await store.update(ref, { importance: 0.5 })).toMatchObject({ importance: 0.5 });
      expect(await store.purge({ tenantId: "acme", createdBefore: at(DAY) })).toBe(2);
    },
  },
  {
    name: "refuses new writes where it restricts, and names no hold",
    needs: ["restriction", "update"],
    async run({ store, seed }) {
      const old = memory("old", { memoryId: "old", caseId: "c" });
      await seed(old, memory("free", { memoryId: "free" }));
      await store.hold({ ...RESTRICTION, caseId: "c", holdId: "h-1" });
      const refused: MemoryInput[] = [
        memory("new", { caseId: "c" }),
        memory("dated", { caseId: "c", storedAt: at(-DAY) }),
        memory("under another", { caseId: "c", underHold: "h-2" }),
        memory("moved", { caseId: "c", memoryId: "free" }),
        { ...old, text: "changed" },
      ];
      for (const input of refused) {
        const { message } = await expectRejection(store.store(input), "RESTRICTED", input.text);
        expect(message).not.toMatch(/Objection|h-1/);
        await expectRejection(store.storeAll([memory("beside"), input]), "RESTRICTED", input.text);
      }
      await expectRejection(store.update({ ...ADA, memoryId: "free" }, { caseId: "c" }), "RESTRICTED");
      await seed(old, memory("elsewhere", { caseId: "cc" }));
      expect(textsOf(await scanAll(store))).toEqual(["old", "free", "elsewhere"]);
    },
  },
  {
    name: "does not remember a person who has no memories, and restricts those that a copy brings",
    needs: ["restriction"],
    async run({ store, seed, texts }) {
      const holdId = await store.hold(RESTRICTION);
      for (const text of ["first", "second"]) await expectRejection(store.store(memory(text)), "RESTRICTED");
      expect(await store.listTenants()).toEqual([]);
      await seed(memory("copied", { underHold: holdId }));
      expect(await scanAll(store)).toEqual([expect.not.objectContaining({ underHold: holdId })]);
      expect([await texts(), await texts({ question: "copied" })]).toEqual([[], []]);
      await expectRejection(store.store(memory("third")), "RESTRICTED");
      await store.releaseHold({ ...ADA, holdId });
      expect(await texts({ question: "copied" })).toEqual(["copied"]);
    },
  },
  {
    name: "is safe to repeat, and does not take a plain hold with its id for itself",
    needs: ["restriction"],
    async run({ store, seed, texts }) {
      await seed(memory("kept"));
      await store.hold({ ...RESTRICTION, restrict: false, holdId: "plain" });
      await expectRejection(store.hold({ ...RESTRICTION, holdId: "plain" }), "CONFLICT");
      expect(await texts()).toEqual(["kept"]);
      for (const holdId of ["one", "one", "two"]) await store.hold({ ...RESTRICTION, holdId });
      await store.releaseHold({ ...ADA, holdId: "one" });
      expect(await texts()).toEqual([]);
    },
  },
  {
    name: "sends nothing restricted to the embedder",
    needs: ["restriction", "semantic-search"],
    options: (embedder) => ({ embedder }),
    async run({ store, seed, embedder }) {
      const embedding = { id: "older", vector: [1] };
      await seed(memory("restricted", { caseId: "c", embedding }), memory("free", { embedding }));
      await store.hold({ ...RESTRICTION, caseId: "c" });
      expect(await store.reembed({ tenantId: "acme" })).toBe(1);
      expect(embedder.calls.flatMap(({ texts }) => texts)).toEqual(["free"]);
    },
  },
  {
    name: "either restricts or refuses to, and never places a plain hold instead",
    needs: ["holds"],
    async run({ store, has }) {
      const outcome = await store.hold(RESTRICTION).then(
        () => "placed",
        ({ code }) => code,
      );
      const listed = (await store.listHolds(ADA)).map(({ restrict }) => restrict);
      expect([outcome, listed]).toEqual(has("restriction") ? ["placed", [true]] : ["UNSUPPORTED", []]);
    },
  },
];
