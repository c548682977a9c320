import type { MemoryInput, MemoryStore } from "@casemem/core";
import { expect } from "vitest";
import { at, DAY, expectRejection, MINUTE, memory, SCOPE, scanAll, textsOf } from "./samples.js";
import type { ContractCase } from "./trial.js";

const ADA = { tenantId: "acme", entityId: "ada" };
const HOLD = { ...ADA, reference: "Doe v. Acme" };
const REF = { ...ADA, memoryId: "held" };
const HELD = memory("held", { memoryId: "held", caseId: "c", factId: "fact", expiresAt: at(DAY) });

async function expectHeld(call: Promise<unknown>, label?: string): Promise<void> {
  const refusal = { code: "CONFLICT", held: true, message: expect.stringContaining(HOLD.reference) };
  await expect(call, label).rejects.toMatchObject(refusal);
}

const everything = async (store: MemoryStore, tenantId = "acme"): Promise<string[]> =>
  textsOf(await scanAll(store, { tenantId, includeExpired: true }));

export const holds: ContractCase[] = [
  {
    name: "lists holds oldest first, in their tenant only, and releases each once",
    needs: ["holds"],
    async run({ store, advance }) {
      const first = await store.hold(HOLD);
      advance(MINUTE);
      const narrow = { ...HOLD, entityId: "b{o}b:*", domain: "d'1", caseId: "c%", reference: '"R" \\ é' };
      const second = await store.hold(narrow);
      await store.hold({ ...HOLD, tenantId: "other" });
      const expected = [
        { ...HOLD, holdId: first, createdAt: at(0) },
        { ...narrow, holdId: second, createdAt: at(MINUTE) },
      ];
      expect(await store.listHolds({ tenantId: "acme" })).toStrictEqual(expected);
      expect(await store.listHolds(ADA)).toEqual([expected[0]]);
      expect(await store.listEntities({ tenantId: "acme" })).toEqual({ entityIds: [] });
      expect(await store.listTenants()).toEqual([]);
      expect(await store.releaseHold({ ...ADA, holdId: second })).toBe(false);
      expect(await store.releaseHold({ ...ADA, tenantId: "other", holdId: first })).toBe(false);
      expect(await store.releaseHold({ ...ADA, holdId: first })).toBe(true);
      expect(await store.releaseHold({ ...ADA, holdId: first })).toBe(false);
      expect(await store.listHolds({ tenantId: "acme" })).toEqual([expected[1]]);
    },
  },
  {
    name: "keeps the first hold that has an id",
    needs: ["holds"],
    async run({ store }) {
      const copied = { ...HOLD, holdId: "h", createdAt: at(-DAY) };
      expect(await store.hold(copied)).toBe("h");
      expect(await store.hold({ ...HOLD, holdId: "h", domain: "narrower" })).toBe("h");
      expect(await store.listHolds(ADA)).toEqual([copied]);
    },
  },
  {
    name: "refuses every erasure of held text, and changes nothing, until the last hold is released",
    needs: ["holds"],
    async run({ store, seed, advance }) {
      const drawn = { ...HELD, sourceId: "source" };
      await seed(memory("source", { memoryId: "source" }), memory("older", { factId: "fact" }), drawn);
      await seed(memory("before", { entityId: "abe" }), memory("elsewhere", { tenantId: "a" }));
      const holdIds = [
        await store.hold({ ...HOLD, caseId: "c" }),
        await store.hold({ ...HOLD, caseId: "c" }),
      ];
      advance(2 * DAY);
      for (const holdId of holdIds) {
        for (const erase of [
          () => store.eraseById("held", "ada", "acme"),
          () => store.eraseById("source", "ada", "acme"),
          () => store.eraseFact({ ...SCOPE, factId: "fact" }),
          () => store.erase({ ...SCOPE, caseId: "c" }),
          () => store.erase(SCOPE),
          () => store.eraseEntity("ada", "acme"),
          () => store.eraseEntityAcrossTenants("ada", ["a", "acme"]),
          () => store.eraseTenant("acme"),
        ])
          await expectHeld(erase(), `${erase}`);
        expect(await everything(store)).toEqual(["before", "source", "older", "held"]);
        expect(await everything(store, "a")).toEqual(["elsewhere"]);
        await store.releaseHold({ ...ADA, holdId });
      }
      expect(await store.eraseEntity("ada", "acme")).toBe(3);
    },
  },
  {
    name: "erases what a hold does not cover",
    needs: ["holds"],
    async run({ store, seed }) {
      await store.hold({ ...HOLD, domain: SCOPE.domain, caseId: "c" });
      await seed(
        HELD,
        memory("no case", { memoryId: "free" }),
        memory("other case", { caseId: "d" }),
        memory("other domain", { domain: "billing", caseId: "c" }),
        memory("other entity", { entityId: "bob", caseId: "c" }),
        memory("other tenant", { tenantId: "other", caseId: "c" }),
      );
      expect(await store.update({ ...ADA, memoryId: "free" }, { text: "edited" })).toBeDefined();
      expect(await store.eraseById("free", "ada", "acme")).toBe(1);
      expect(await store.erase({ ...SCOPE, caseId: "d" })).toBe(1);
      expect(await store.erase({ ...SCOPE, domain: "billing" })).toBe(1);
      expect(await store.eraseEntity("bob", "acme")).toBe(1);
      expect(await store.eraseTenant("other")).toBe(1);
      expect(await everything(store)).toEqual(["held"]);
    },
  },
  {
    name: "keeps a hold that covers nothing yet through erasures, and applies it to what comes",
    needs: ["holds"],
    async run({ store, seed }) {
      await store.hold({ ...HOLD, domain: SCOPE.domain });
      await seed(memory("free", { domain: "billing" }));
      expect(await store.eraseEntity("ada", "acme")).toBe(1);
      expect(await store.eraseTenant("acme")).toBe(0);
      await seed(HELD);
      await expectHeld(store.eraseEntity("ada", "acme"));
    },
  },
  {
    name: "lets a held memory change only its importance and put off its expiry",
    needs: ["holds"],
    async run({ store, seed }) {
      await seed(HELD);
      await store.hold({ ...HOLD, caseId: "c" });
      const before = await store.get(REF);
      const changes: Partial<MemoryInput>[] = [
        { text: "new" },
        { attributes: { a: 1 } },
        { caseId: "outside" },
        { expiresAt: at(MINUTE) },
      ];
      for (const change of changes) {
        await expectHeld(store.update(REF, change), JSON.stringify(change));
        await expectHeld(store.storeAll([memory("beside"), { ...HELD, ...change }]), JSON.stringify(change));
      }
      await store.store(HELD);
      expect(await scanAll(store)).toEqual([before]);
      await store.update(REF, { importance: 0.9, expiresAt: null });
      await store.store(memory("added", { caseId: "c", factId: "fact" }));
      expect(await store.get(REF)).toMatchObject({ text: "held", importance: 0.9 });
    },
  },
  {
    name: "purges around held memories",
    needs: ["holds"],
    async run({ store, seed, advance }) {
      await seed(HELD, memory("free"), memory("bob's", { entityId: "bob" }));
      const holdId = await store.hold({ ...HOLD, caseId: "c" });
      advance(2 * DAY);
      expect(await store.purge({ tenantId: "acme", createdBefore: at(DAY) })).toBe(2);
      expect(await store.purge({ ...REF, expired: true })).toBe(0);
      expect(await everything(store)).toEqual(["held"]);
      await store.releaseHold({ ...ADA, holdId });
      expect(await store.purge({ tenantId: "acme", expired: true })).toBe(1);
    },
  },
  {
    name: "takes holds, releases and erasures in call order",
    needs: ["holds"],
    async run({ store }) {
      const calls = await Promise.allSettled([
        store.store(HELD),
        store.hold({ ...HOLD, holdId: "h" }),
        store.eraseEntity("ada", "acme"),
        store.releaseHold({ ...ADA, holdId: "h" }),
        store.eraseEntity("ada", "acme"),
      ]);
      const outcomes = calls.map((call) => (call.status === "fulfilled" ? call.value : call.reason.code));
      expect(outcomes).toEqual(["held", "h", "CONFLICT", true, 1]);
    },
  },
  {
    name: "keeps the writes that wait for an embedder, if the erasure is refused or they will be held",
    needs: ["holds", "semantic-search"],
    options: (embedder) => ({ embedder }),
    async run({ store, seed, embedder }) {
      await seed(HELD);
      await store.hold({ ...HOLD, caseId: "c" });
      await store.hold({ ...HOLD, entityId: "bob" });
      embedder.hold();
      const writes = [store.store(memory("free")), store.store(memory("bob's", { entityId: "bob" }))];
      await expectHeld(store.eraseEntity("ada", "acme"));
      expect(await store.eraseEntity("bob", "acme")).toBe(0);
      embedder.release();
      await Promise.all(writes);
      expect(await everything(store)).toEqual(["held", "free", "bob's"]);
    },
  },
  {
    name: "lets a hold that races another store's erasure cover all or come after",
    needs: ["holds", "reopen"],
    async run({ store, seed, reopen }) {
      const other = await reopen();
      for (let round = 0; round < 12; round++) {
        const entity = { tenantId: "acme", entityId: `e${round}` };
        const count = () => store.count({ tenantId: "acme", entityIds: [entity.entityId], domains: "all" });
        await seed(...["a", "b", "c"].map((domain) => memory(domain, { ...entity, domain })));
        const erasing =
          round % 2
            ? other.purge({ ...entity, createdBefore: at(1) })
            : other.eraseEntity(entity.entityId, "acme");
        const [erased, onceHeld] = await Promise.all([
          erasing.catch(({ code }) => code),
          store.hold({ ...HOLD, ...entity }).then(count),
        ]);
        expect([erased, onceHeld, await count()]).toBeOneOf([
          [3, 0, 0],
          [round % 2 ? 0 : "CONFLICT", 3, 3],
        ]);
      }
    },
  },
  {
    name: "shows holds to other stores, and guards them",
    needs: ["holds", "reopen"],
    async run({ store, seed, reopen }) {
      await seed(HELD);
      const other = await reopen();
      const holdId = await store.hold(HOLD);
      await expectHeld(other.eraseEntity("ada", "acme"));
      const reader = await reopen({ readOnly: true });
      expect(await reader.listHolds(ADA)).toMatchObject([{ holdId }]);
      const stranger = await reopen({ principal: { tenantId: "other" } });
      await expectRejection(stranger.listHolds(ADA), "PERMISSION_DENIED");
      for (const [store, code] of [
        [reader, "READ_ONLY"],
        [stranger, "PERMISSION_DENIED"],
      ] as const) {
        await expectRejection(store.hold(HOLD), code);
        await expectRejection(store.releaseHold({ ...ADA, holdId }), code);
      }
      await expectRejection(store.hold({ ...HOLD, reference: " " }), "INVALID_INPUT");
    },
  },
  {
    name: "leaves no trace of a released hold",
    needs: ["holds", "dump"],
    async run({ store, dump, has }) {
      const entity = { tenantId: "acme", entityId: "zebediah" };
      const holdId = await store.hold({ ...HOLD, ...entity });
      expect((await dump()).includes("zebediah")).toBe(!has("sealed"));
      await store.releaseHold({ ...entity, holdId });
      expect(await dump()).not.toContain("zebediah");
    },
  },
];
