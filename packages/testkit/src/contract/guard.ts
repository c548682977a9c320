import { type CaseMemoryStore, runAs } from "@casemem/core";
import { expect } from "vitest";
import { ADMIN, expectRejection, memory, query, SCOPE } from "./samples.js";
import type { ContractCase } from "./trial.js";

const ACME = { tenantId: "acme", actorId: "agent-1" };
const GLOBEX = { tenantId: "globex" };

function tenantCalls(store: CaseMemoryStore): (() => Promise<unknown>)[] {
  return [
    () => store.store(memory("intruder")),
    () => store.storeAll([memory("intruder")]),
    () => store.query(query({ question: "kept" })),
    () => store.scan({ tenantId: "acme" }),
    () => store.erase(SCOPE),
    () => store.eraseEntity("ada", "acme"),
    () => store.eraseById("m", "ada", "acme"),
    () => store.purge({ tenantId: "acme", storedBefore: new Date() }),
    () => store.checkErasure({ kind: "eraseEntity", tenantId: "acme", entityId: "ada" }),
    () => store.listEntities({ tenantId: "acme" }),
    () => store.reembed({ tenantId: "acme" }),
  ];
}

function adminCalls(store: CaseMemoryStore): (() => Promise<unknown>)[] {
  return [
    () => store.eraseEntityAcrossTenants("ada", ["acme"]),
    () => store.eraseTenant("acme"),
    () => store.listTenants(),
    () => store.scrub(),
    () => store.diagnose(),
  ];
}

async function expectDenied(calls: (() => Promise<unknown>)[]): Promise<void> {
  for (const call of calls) await expectRejection(call(), "PERMISSION_DENIED", `${call}`);
}

export const guard: ContractCase[] = [
  {
    name: "denies every call without a principal, before the embedder hears of it",
    options: (embedder) => ({ principal: undefined, embedder }),
    async run({ store, embedder }) {
      expect(store.principal()).toBeUndefined();
      await expectDenied([...tenantCalls(store), ...adminCalls(store)]);
      expect(embedder.calls).toEqual([]);
    },
  },
  {
    name: "denies another tenant's principal, and changes nothing",
    options: () => ({ principal: undefined }),
    async run({ store, seed, texts }) {
      await runAs(ACME, () => seed(memory("kept")));
      await runAs(GLOBEX, () => expectDenied(tenantCalls(store)));
      expect(await runAs(ACME, texts)).toEqual(["kept"]);
    },
  },
  {
    name: "keeps calls that span tenants for cross-tenant admins",
    options: () => ({ principal: ACME }),
    async run({ store, seed, texts }) {
      expect(store.principal()).toEqual(ACME);
      await seed(memory("kept"));
      await expectDenied(adminCalls(store));
      expect(await texts()).toEqual(["kept"]);
    },
  },
  {
    name: "checks every tenant of storeAll before it writes any",
    options: () => ({ principal: ACME }),
    async run({ store, texts }) {
      await expectDenied([() => store.storeAll([memory("mine"), memory("theirs", GLOBEX)])]);
      expect(await texts()).toEqual([]);
    },
  },
  {
    name: "needs both the option and runAs to allow a call",
    options: () => ({ principal: () => ACME }),
    async run({ store, texts }) {
      await runAs(GLOBEX, () => expectDenied([() => texts(), () => texts(GLOBEX)]));
      await runAs(ADMIN, () => expectDenied([() => texts(GLOBEX), ...adminCalls(store)]));
      expect(await runAs(ADMIN, texts)).toEqual([]);
    },
  },
  {
    name: "denies when the principal function throws",
    options: () => ({
      principal() {
        throw new Error("no request under way");
      },
    }),
    run: ({ store }) => runAs(ACME, () => expectDenied(tenantCalls(store))),
  },
  {
    name: "denies when the principal function returns nothing",
    options: () => ({ principal: () => undefined }),
    run: ({ store }) => runAs(ACME, () => expectDenied(tenantCalls(store))),
  },
  {
    name: "keeps interleaved calls of two principals apart",
    options: () => ({ principal: undefined }),
    async run({ seed, texts }) {
      await Promise.all(
        Array.from({ length: 100 }, (_, i) => {
          const { tenantId } = i % 2 ? ACME : GLOBEX;
          return runAs({ tenantId }, () => seed(memory(tenantId, { tenantId })));
        }),
      );
      for (const { tenantId } of [ACME, GLOBEX]) {
        expect(await runAs({ tenantId }, () => texts({ tenantId }))).toEqual(Array(50).fill(tenantId));
      }
    },
  },
];
