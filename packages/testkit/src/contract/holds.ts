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
    async run({ whole, advance }) {
      const first = await whole.hold(HOLD);
      advance(MINUTE);
      const narrow = { ...HOLD, entityId: "b{o}b:*", domain: "d'1", caseId: "c%", reference: '"R" \\ é' };
      const second = await whole.hold(narrow);
      await whole.hold({ ...HOLD, tenantId: "other" });
      const expected = [
        { ...HOLD, holdId: first, createdAt: at(0) },
        { ...narrow, holdId: second, createdAt: at(MINUTE) },
      ];
      expect(await whole.listHolds({ tenantId: "acme" })).toStrictEqual(expected);
      expect(await whole.listHolds(ADA)).toEqual([expected[0]]);
      expect(await whole.listEntities({ tenantId: "acme" })).toEqual({ entityIds: [] });
      expect(await whole.listTenants()).toEqual([]);
      expect(await whole.releaseHold({ ...ADA, holdId: second })).toBe(false);
      expect(await whole.releaseHold({ ...ADA, tenantId: "other", holdId: first })).toBe(false);
      expect(await whole.releaseHold({ ...ADA, holdId: first })).toBe(true);
      expect(await whole.releaseHold({ ...ADA, holdId: first })).toBe(false);
      expect(await whole.listHolds({ tenantId: "acme" })).toEqual([expected[1]]);
    },
  },
  {
    name: "keeps the first hold that has an id",
    needs: ["holds"],
    async run({ whole }) {
      const copied = { ...HOLD, holdId: "h", createdAt: at(-DAY) };
      expect(await whole.hold(copied)).toBe("h");
      expect(await whole.hold({ ...HOLD, holdId: "h", domain: "narrower" })).toBe("h");
      expect(await whole.listHolds(ADA)).toEqual([copied]);
    },
  },
  {
    name: "refuses every erasure of held text, and changes nothing, until the last hold is released",
    needs: ["holds"],
    async run({ whole, seed, advance }) {
      const drawn = { ...HELD, sourceId: "source" };
      await seed(memory("source", { memoryId: "source" }), memory("older", { factId: "fact" }), drawn);
      await seed(memory("before", { entityId: "abe" }), memory("elsewhere", { tenantId: "a" }));
      const holdIds = [
        await whole.hold({ ...HOLD, caseId: "c" }),
        await whole.hold({ ...HOLD, caseId: "c" }),
      ];
      advance(2 * DAY);
      for (const holdId of holdIds) {
        for (const erase of [
          () => whole.eraseById("held", "ada", "acme"),
          () => whole.eraseById("source", "ada", "acme"),
          () => whole.eraseFact({ ...SCOPE, factId: "fact" }),
          () => whole.erase({ ...SCOPE, caseId: "c" }),
          () => whole.erase(SCOPE),
          () => whole.eraseEntity("ada", "acme"),
          () => whole.eraseEntityAcrossTenants("ada", ["a", "acme"]),
          () => whole.eraseTenant("acme"),
        ])
          await expectHeld(erase(), `${erase}`);
        expect(await everything(whole)).toEqual(["before", "source", "older", "held"]);
        expect(await everything(whole, "a")).toEqual(["elsewhere"]);
        await whole.releaseHold({ ...ADA, holdId });
      }
      expect(await whole.eraseEntity("ada", "acme")).toBe(3);
    },
  },
  {
    name: "erases what a hold does not cover",
    needs: ["holds"],
    async run({ whole, seed }) {
      await whole.hold({ ...HOLD, domain: SCOPE.domain, caseId: "c" });
      await seed(
        HELD,
        memory("no case", { memoryId: "free" }),
        memory("other case", { caseId: "d" }),
        memory("other domain", { domain: "billing", caseId: "c" }),
        memory("other entity", { entityId: "bob", caseId: "c" }),
        memory("other tenant", { tenantId: "other", caseId: "c" }),
      );
      expect(await whole.update({ ...ADA, memoryId: "free" }, { text: "edited" })).toBeDefined();
      expect(await whole.eraseById("free", "ada", "acme")).toBe(1);
      expect(await whole.erase({ ...SCOPE, caseId: "d" })).toBe(1);
      expect(await whole.erase({ ...SCOPE, domain: "billing" })).toBe(1);
      expect(await whole.eraseEntity("bob", "acme")).toBe(1);
      expect(await whole.eraseTenant("other")).toBe(1);
      expect(await everything(whole)).toEqual(["held"]);
    },
  },
  {
    name: "keeps a hold that covers nothing yet through erasures, and applies it to what comes",
    needs: ["holds"],
    async run({ whole, seed }) {
      await whole.hold({ ...HOLD, domain: SCOPE.domain });
      await seed(memory("free", { domain: "billing" }));
      expect(await whole.eraseEntity("ada", "acme")).toBe(1);
      expect(await whole.eraseTenant("acme")).toBe(0);
      await seed(HELD);
      await expectHeld(whole.eraseEntity("ada", "acme"));
    },
  },
  {
    name: "lets a held memory change only its importance and put off its expiry",
    needs: ["holds"],
    async run({ whole, seed }) {
      await seed(HELD);
      await whole.hold({ ...HOLD, caseId: "c" });
      const before = await whole.get(REF);
      const changes: Partial<MemoryInput>[] = [
        { text: "new" },
        { attributes: { a: 1 } },
        { caseId: "outside" },
        { expiresAt: at(MINUTE) },
      ];
      for (const change of changes) {
        await expectHeld(whole.update(REF, change), JSON.stringify(change));
        await expectHeld(whole.storeAll([memory("beside"), { ...HELD, ...change }]), JSON.stringify(change));
      }
      await whole.store(HELD);
      expect(await scanAll(whole)).toEqual([before]);
      await whole.update(REF, { importance: 0.9, expiresAt: null });
      await whole.store(memory("added", { caseId: "c", factId: "fact" }));
      expect(await whole.get(REF)).toMatchObject({ text: "held", importance: 0.9 });
    },
  },
  {
    name: "purges around held memories",
    needs: ["holds"],
    async run({ whole, seed, advance }) {
      await seed(HELD, memory("free"), memory("bob's", { entityId: "bob" }));
      const holdId = await whole.hold({ ...HOLD, caseId: "c" });
      advance(2 * DAY);
      expect(await whole.purge({ tenantId: "acme", createdBefore: at(DAY) })).toBe(2);
      expect(await whole.purge({ ...REF, expired: true })).toBe(0);
      expect(await everything(whole)).toEqual(["held"]);
      await whole.releaseHold({ ...ADA, holdId });
      expect(await whole.purge({ tenantId: "acme", expired: true })).toBe(1);
    },
  },
  {
    name: "takes holds, releases and erasures in call order",
    needs: ["holds"],
    async run({ whole }) {
      const calls = await Promise.allSettled([
        whole.store(HELD),
        whole.hold({ ...HOLD, holdId: "h" }),
        whole.eraseEntity("ada", "acme"),
        whole.releaseHold({ ...ADA, holdId: "h" }),
        whole.eraseEntity("ada", "acme"),
      ]);
      const outcomes = calls.map((call) => (call.status === "fulfilled" ? call.value : call.reason.code));
      expect(outcomes).toEqual(["held", "h", "CONFLICT", true, 1]);
    },
  },
  {
    name: "keeps the writes that wait for an embedder, if the erasure is refused or they will be held",
    needs: ["holds", "semantic-search"],
    options: (embedder) => ({ embedder }),
    async run({ whole, seed, embedder }) {
      await seed(HELD);
      await whole.hold({ ...HOLD, caseId: "c" });
      await whole.hold({ ...HOLD, entityId: "bob" });
      embedder.hold();
      const writes = [whole.store(memory("free")), whole.store(memory("bob's", { entityId: "bob" }))];
      await expectHeld(whole.eraseEntity("ada", "acme"));
      expect(await whole.eraseEntity("bob", "acme")).toBe(0);
      embedder.release();
      await Promise.all(writes);
      expect(await everything(whole)).toEqual(["held", "free", "bob's"]);
    },
  },
  {
    name: "lets a hold that races another store's erasure cover all or come after",
    needs: ["holds", "reopen"],
    async run({ whole, seed, reopen }) {
      const other = await reopen();
      for (let round = 0; round < 12; round++) {
        const entity = { tenantId: "acme", entityId: `e${round}` };
        const count = () => whole.count({ tenantId: "acme", entityIds: [entity.entityId], domains: "all" });
        await seed(...["a", "b", "c"].map((domain) => memory(domain, { ...entity, domain })));
        const erasing =
          round % 2
            ? other.purge({ ...entity, createdBefore: at(1) })
            : other.eraseEntity(entity.entityId, "acme");
        const [erased, onceHeld] = await Promise.all([
          erasing.catch(({ code }) => code),
          whole.hold({ ...HOLD, ...entity }).then(count),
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
    async run({ whole, seed, reopen }) {
      await seed(HELD);
      const other = await reopen();
      const holdId = await whole.hold(HOLD);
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
      await expectRejection(whole.hold({ ...HOLD, reference: " " }), "INVALID_INPUT");
    },
  },
  {
    name: "leaves no trace of a released hold",
    needs: ["holds", "dump"],
    async run({ whole, dump }) {
      const entity = { tenantId: "acme", entityId: "zebediah" };
      const holdId = await whole.hold({ ...HOLD, ...entity });
      expect(await dump()).toContain("zebediah");
      await whole.releaseHold({ ...entity, holdId });
      expect(await dump()).not.toContain("zebediah");
    },
  },
];
