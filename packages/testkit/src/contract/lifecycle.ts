import { expect } from "vitest";
import { at, DAY, expectRejection, memory, query, SCOPE } from "./samples.js";
import type { ContractCase, Need } from "./trial.js";

export const lifecycle: ContractCase[] = [
  {
    name: "carries out what it declares, and rejects the rest with UNSUPPORTED",
    async run({ store, seed, texts, has }) {
      await seed(memory("kept"));
      const nobody = { ...SCOPE, entityId: "nobody" };
      const calls: [Need, () => Promise<unknown>][] = [
        ["erase-domain", () => store.erase(nobody)],
        ["erase-case", () => store.erase({ ...SCOPE, caseId: "none" })],
        ["erase-entity", () => store.eraseEntity("nobody", "acme")],
        ["erase-entity", () => store.eraseEntityAcrossTenants("nobody", ["acme"])],
        ["erase-by-id", () => store.eraseById("none", "ada", "acme")],
        [
          "erase-by-id",
          () => store.checkErasure({ kind: "eraseById", tenantId: "t", entityId: "e", memoryId: "m" }),
        ],
        ["erase-tenant", () => store.eraseTenant("globex")],
        ["purge", () => store.purge({ tenantId: "acme", createdBefore: at(-DAY) })],
        ["caller-ids", () => store.store(memory("named", { entityId: "bob", memoryId: "m" }))],
        ["expiry", () => store.store(memory("brief", { entityId: "bob", expiresAt: at(DAY) }))],
        ["questions", () => store.query(query({ question: "kept" }))],
        ["explain", () => store.query(query({ question: "kept", explain: true }))],
        ["scan", () => store.scan({ tenantId: "acme" })],
        ["list", () => store.listTenants()],
        ["list", () => store.listEntities({ tenantId: "acme" })],
        ["scrub", () => store.scrub()],
      ];
      for (const [need, call] of calls) {
        if (has(need)) await call();
        else await expectRejection(call(), "UNSUPPORTED", need);
      }
      await expectRejection(store.reembed({ tenantId: "acme" }), "UNSUPPORTED", "reembed with no embedder");
      expect(await texts()).toEqual(["kept"]);
    },
  },
  {
    name: "erases without acceptResidue only if no readable copy stays",
    needs: ["erase-entity"],
    options: () => ({ acceptResidue: undefined }),
    async run({ store, seed, texts, has }) {
      await seed(memory("sensitive"));
      if (has("complete-erasure")) {
        expect(await store.eraseEntity("ada", "acme")).toBe(1);
      } else {
        const error = await expectRejection(store.eraseEntity("ada", "acme"), "UNSUPPORTED");
        expect(error.message).toContain("acceptResidue");
        expect(await texts()).toEqual(["sensitive"]);
      }
    },
  },
  {
    name: "scrubs without touching live memories, and says why if it is blocked",
    needs: ["scrub", "erase-entity"],
    async run({ store, seed, texts }) {
      await seed(memory("kept"), memory("gone", { entityId: "bob" }));
      await store.eraseEntity("bob", "acme");
      const report = await store.scrub();
      expect(report.beyondReach).toBeInstanceOf(Array);
      if (report.status !== "done")
        expect(report).toMatchObject({ status: "blocked", reason: expect.any(String) });
      await seed(memory("later"));
      expect(await texts({ entityIds: ["ada", "bob"] })).toEqual(["later", "kept"]);
    },
  },
  {
    name: "describes itself, with a remedy for each finding",
    async run({ store }) {
      expect(store.backend).toMatch(/^[a-z]/);
      expect(store.location).toMatch(/\S/);
      const { findings } = await store.diagnose();
      expect(findings.filter(({ problem, remedy }) => !problem || !remedy)).toEqual([]);
    },
  },
  {
    name: "finishes calls under way when closed, then rejects with CLOSED",
    async run({ store, has, reopen, texts }) {
      const writing = store.store(memory("last words"));
      await Promise.all([store.close(), store.close(), writing]);
      await expectRejection(store.store(memory("too late")), "CLOSED");
      await expectRejection(store.query(query()), "CLOSED");
      await expectRejection(store.eraseEntity("ada", "acme"), "CLOSED");
      if (has("reopen") && has("durable") && has("read-your-writes")) {
        expect(await texts({}, await reopen())).toEqual(["last words"]);
      }
    },
  },
  {
    name: "closes when disposed",
    async run({ store }) {
      await store[Symbol.asyncDispose]();
      await expectRejection(store.query(query()), "CLOSED");
    },
  },
];
