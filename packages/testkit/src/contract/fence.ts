import type { MemoryInput, MemoryStore } from "@casemem/core";
import { expect } from "vitest";
import { at, DAY, expectRejection, MINUTE, memory, SCOPE, scanAll, textsOf } from "./samples.js";
import type { ContractCase } from "./trial.js";

/** The input, with a ticket for its place that is taken now. */
async function fenced(store: MemoryStore, input: MemoryInput): Promise<MemoryInput> {
  const { tenantId, entityId, domain, caseId } = input;
  const [ticket] = await store.takeTickets({ tenantId, places: [{ entityId, domain, caseId }] });
  return { ...input, ticket };
}

const PLACES: Partial<MemoryInput>[] = [
  { caseId: "c" },
  { caseId: "cc" },
  {},
  { domain: `${SCOPE.domain}2`, caseId: "c" },
  { entityId: "ada2", caseId: "c" },
];

/** Each with the number of `PLACES`, from the first, that it wipes. */
const ERASURES: [(store: MemoryStore, tenantId: string) => Promise<number>, number][] = [
  [(store, tenantId) => store.eraseById("m", "ada", tenantId), 0],
  [(store, tenantId) => store.eraseFact({ ...SCOPE, tenantId, factId: "m" }), 0],
  [(store, tenantId) => store.purge({ tenantId, createdBefore: at(DAY) }), 0],
  [(store, tenantId) => store.erase({ ...SCOPE, tenantId, caseId: "c" }), 1],
  [(store, tenantId) => store.erase({ ...SCOPE, tenantId }), 3],
  [(store, tenantId) => store.eraseEntity("ada", tenantId), 4],
  [(store, tenantId) => store.eraseTenant(tenantId), 5],
];

const outcomeOf = (write: Promise<unknown>): Promise<string> =>
  write.then(
    () => "saved",
    ({ code }) => code,
  );

export const fence: ContractCase[] = [
  {
    name: "refuses the writes whose place was erased since their ticket, whether or not it had memories",
    needs: ["fence"],
    async run({ store, seed }) {
      const bystander = await fenced(store, memory("bystander", { caseId: "c" }));
      for (const hasMemories of [false, true]) {
        for (const [i, [erase, wiped]] of ERASURES.entries()) {
          const tenantId = `t${i}-${hasMemories}`;
          if (hasMemories) await seed(memory("old", { tenantId, memoryId: "m", caseId: "c" }));
          const inputs = PLACES.map((place) => memory("new", { tenantId, ...place }));
          const places = inputs.map(({ entityId, domain, caseId }) => ({ entityId, domain, caseId }));
          const tickets = await store.takeTickets({ tenantId, places });
          await erase(store, tenantId);
          const writes = inputs.map((input, j) => outcomeOf(store.store({ ...input, ticket: tickets[j] })));
          const expected = PLACES.map((_, j) => (j < wiped ? "ERASED" : "saved"));
          expect(await Promise.all(writes), `${erase}`).toEqual(expected);
          expect(await scanAll(store, { tenantId })).toHaveLength(PLACES.length - wiped);
        }
      }
      expect(await outcomeOf(store.store(bystander))).toBe("saved");
    },
  },
  {
    name: "does not revive a ticket when a later one is taken, and refuses its entity's whole batch",
    needs: ["fence"],
    async run({ store, texts }) {
      const stale = await fenced(store, memory("stale"));
      await store.eraseEntity("ada", "acme");
      const fresh = await fenced(store, memory("fresh"));
      await expectRejection(store.storeAll([fresh, memory("plain"), stale]), "ERASED");
      await store.storeAll([fresh, { ...fresh, text: "again" }]);
      expect((await texts()).sort()).toEqual(["again", "fresh"]);
    },
  },
  {
    name: "refuses a ticket of another place, and does not take it for an erased one",
    needs: ["fence"],
    async run({ store }) {
      const { ticket } = await fenced(store, memory("meant"));
      for (const place of [{ entityId: "bob" }, { caseId: "c" }, { tenantId: "other" }])
        await expectRejection(store.store(memory("moved", { ...place, ticket })), "INVALID_INPUT");
      expect(await store.listTenants()).toEqual([]);
    },
  },
  {
    name: "never lists, counts or returns a ticket",
    needs: ["fence"],
    async run({ store }) {
      const input = await fenced(store, memory("one"));
      expect(await store.listTenants()).toEqual([]);
      expect(await store.listEntities({ tenantId: "acme" })).toEqual({ entityIds: [] });
      expect(await store.count({ tenantId: "acme", entityIds: "all", domains: "all" })).toBe(0);
      await store.store(input);
      expect((await scanAll(store))[0]).not.toHaveProperty("ticket");
      expect(await store.eraseEntity("ada", "acme")).toBe(1);
    },
  },
  {
    name: "keeps a ticket for a day from each time that it is taken",
    needs: ["fence"],
    async run({ store, advance }) {
      const first = await fenced(store, memory("first"));
      advance(DAY - MINUTE);
      const second = await fenced(store, memory("second"));
      await store.store(first);
      advance(DAY - MINUTE);
      await store.purge({ tenantId: "acme", expired: true });
      await store.store(second);
      expect(textsOf(await scanAll(store))).toEqual(["first", "second"]);
    },
  },
  {
    name: "stores no ticket that names anyone, and none that an erasure has taken",
    needs: ["fence", "dump"],
    async run({ store, dump }) {
      for (const erase of [
        () => store.erase({ ...SCOPE, entityId: "zebediah", caseId: "case-z" }),
        () => store.erase({ ...SCOPE, entityId: "zebediah" }),
        () => store.eraseEntity("zebediah", "acme"),
        () => store.eraseTenant("acme"),
      ]) {
        const input = await fenced(store, memory("late", { entityId: "zebediah", caseId: "case-z" }));
        const [stored = ""] = String(input.ticket).split(".");
        expect(await dump()).toContain(stored);
        expect(await dump()).not.toMatch(/zebediah|case-z/);
        expect(await erase()).toBe(0);
        await expectRejection(store.store(input), "ERASED", `${erase}`);
        expect(await dump(), `${erase}`).not.toMatch(new RegExp(`zebediah|${stored}`));
      }
    },
  },
  {
    name: "keeps the tickets of an erasure that a hold refuses",
    needs: ["fence", "holds"],
    async run({ store, seed }) {
      await seed(memory("held", { caseId: "c" }));
      await store.hold({ tenantId: "acme", entityId: "ada", caseId: "c", reference: "R" });
      const input = await fenced(store, memory("later"));
      await expectRejection(store.erase(SCOPE), "CONFLICT");
      await expectRejection(store.eraseEntity("ada", "acme"), "CONFLICT");
      await expectRejection(store.eraseTenant("acme"), "CONFLICT");
      expect(await outcomeOf(store.store(input))).toBe("saved");
    },
  },
  {
    name: "saves nothing that was read before another store's erasure",
    needs: ["fence", "reopen"],
    async run({ store, seed, reopen, texts }) {
      const other = await reopen();
      for (let round = 0; round < 20; round++) {
        await seed(memory("secret"));
        async function turn(): Promise<string> {
          const input = await fenced(store, memory("", { caseId: `c${round}` }));
          return outcomeOf(store.store({ ...input, text: `I recall ${await texts()}` }));
        }
        await Promise.all([turn(), other.eraseEntity("ada", "acme")]);
        expect((await texts()).join()).not.toContain("secret");
      }
    },
  },
  {
    name: "gives two stores that race for a place tickets that both hold, and none to a reader or a stranger",
    needs: ["fence", "reopen"],
    async run({ store, reopen, texts }) {
      const inputs = await Promise.all(
        [store, await reopen()].map((store) => fenced(store, memory("raced"))),
      );
      await store.storeAll(inputs);
      expect(await texts()).toHaveLength(2);
      await store.eraseEntity("ada", "acme");
      for (const input of inputs) await expectRejection(store.store(input), "ERASED");
      await expectRejection(fenced(await reopen({ readOnly: true }), memory("x")), "READ_ONLY");
      const stranger = await reopen({ principal: { tenantId: "other" } });
      await expectRejection(fenced(stranger, memory("x")), "PERMISSION_DENIED");
    },
  },
];
