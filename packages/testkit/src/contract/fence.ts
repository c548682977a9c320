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
    async run({ whole, seed }) {
      const bystander = await fenced(whole, memory("bystander", { caseId: "c" }));
      for (const hasMemories of [false, true]) {
        for (const [i, [erase, wiped]] of ERASURES.entries()) {
          const tenantId = `t${i}-${hasMemories}`;
          if (hasMemories) await seed(memory("old", { tenantId, memoryId: "m", caseId: "c" }));
          const inputs = PLACES.map((place) => memory("new", { tenantId, ...place }));
          const places = inputs.map(({ entityId, domain, caseId }) => ({ entityId, domain, caseId }));
          const tickets = await whole.takeTickets({ tenantId, places });
          await erase(whole, tenantId);
          const writes = inputs.map((input, j) => outcomeOf(whole.store({ ...input, ticket: tickets[j] })));
          const expected = PLACES.map((_, j) => (j < wiped ? "ERASED" : "saved"));
          expect(await Promise.all(writes), `${erase}`).toEqual(expected);
          expect(await scanAll(whole, { tenantId })).toHaveLength(PLACES.length - wiped);
        }
      }
      expect(await outcomeOf(whole.store(bystander))).toBe("saved");
    },
  },
  {
    name: "does not revive a ticket when a later one is taken, and refuses its entity's whole batch",
    needs: ["fence"],
    async run({ whole, texts }) {
      const stale = await fenced(whole, memory("stale"));
      await whole.eraseEntity("ada", "acme");
      const fresh = await fenced(whole, memory("fresh"));
      await expectRejection(whole.storeAll([fresh, memory("plain"), stale]), "ERASED");
      await whole.storeAll([fresh, { ...fresh, text: "again" }]);
      expect((await texts()).sort()).toEqual(["again", "fresh"]);
    },
  },
  {
    name: "never lists, counts or returns a ticket",
    needs: ["fence"],
    async run({ whole }) {
      const input = await fenced(whole, memory("one"));
      expect(await whole.listTenants()).toEqual([]);
      expect(await whole.listEntities({ tenantId: "acme" })).toEqual({ entityIds: [] });
      expect(await whole.count({ tenantId: "acme", entityIds: "all", domains: "all" })).toBe(0);
      await whole.store(input);
      expect((await scanAll(whole))[0]).not.toHaveProperty("ticket");
      expect(await whole.eraseEntity("ada", "acme")).toBe(1);
    },
  },
  {
    name: "keeps a ticket for a day from each time that it is taken",
    needs: ["fence"],
    async run({ whole, advance }) {
      const first = await fenced(whole, memory("first"));
      advance(DAY - MINUTE);
      const second = await fenced(whole, memory("second"));
      await whole.store(first);
      advance(DAY - MINUTE);
      await whole.purge({ tenantId: "acme", expired: true });
      await whole.store(second);
      expect(textsOf(await scanAll(whole))).toEqual(["first", "second"]);
    },
  },
  {
    name: "stores no ticket that names anyone, and none that an erasure has taken",
    needs: ["fence", "dump"],
    async run({ whole, dump }) {
      for (const erase of [
        () => whole.erase({ ...SCOPE, entityId: "zebediah", caseId: "case-z" }),
        () => whole.erase({ ...SCOPE, entityId: "zebediah" }),
        () => whole.eraseEntity("zebediah", "acme"),
        () => whole.eraseTenant("acme"),
      ]) {
        const input = await fenced(whole, memory("late", { entityId: "zebediah", caseId: "case-z" }));
        const [stored = ""] = String(input.ticket).split(".");
        expect(await dump()).toContain(stored);
        expect(await dump()).not.toMatch(/zebediah|case-z/);
        expect(await erase()).toBe(0);
        await expectRejection(whole.store(input), "ERASED", `${erase}`);
        expect(await dump(), `${erase}`).not.toMatch(new RegExp(`zebediah|${stored}`));
      }
    },
  },
  {
    name: "keeps the tickets of an erasure that a hold refuses",
    needs: ["fence", "holds"],
    async run({ whole, seed }) {
      await seed(memory("held", { caseId: "c" }));
      await whole.hold({ tenantId: "acme", entityId: "ada", caseId: "c", reference: "R" });
      const input = await fenced(whole, memory("later"));
      await expectRejection(whole.erase(SCOPE), "CONFLICT");
      await expectRejection(whole.eraseEntity("ada", "acme"), "CONFLICT");
      await expectRejection(whole.eraseTenant("acme"), "CONFLICT");
      expect(await outcomeOf(whole.store(input))).toBe("saved");
    },
  },
  {
    name: "saves nothing that was read before another store's erasure",
    needs: ["fence", "reopen"],
    async run({ whole, seed, reopen, texts }) {
      const other = await reopen();
      for (let round = 0; round < 20; round++) {
        await seed(memory("secret"));
        async function turn(): Promise<string> {
          const input = await fenced(whole, memory("", { caseId: `c${round}` }));
          return outcomeOf(whole.store({ ...input, text: `I recall ${await texts()}` }));
        }
        await Promise.all([turn(), other.eraseEntity("ada", "acme")]);
        expect((await texts()).join()).not.toContain("secret");
      }
    },
  },
  {
    name: "gives two stores that race for a place tickets that both hold, and none to a reader or a stranger",
    needs: ["fence", "reopen"],
    async run({ whole, reopen, texts }) {
      const inputs = await Promise.all(
        [whole, await reopen()].map((store) => fenced(store, memory("raced"))),
      );
      await whole.storeAll(inputs);
      expect(await texts()).toHaveLength(2);
      await whole.eraseEntity("ada", "acme");
      for (const input of inputs) await expectRejection(whole.store(input), "ERASED");
      await expectRejection(fenced(await reopen({ readOnly: true }), memory("x")), "READ_ONLY");
      const stranger = await reopen({ principal: { tenantId: "other" } });
      await expectRejection(fenced(stranger, memory("x")), "PERMISSION_DENIED");
    },
  },
];
