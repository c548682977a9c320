import { setTimeout as sleep } from "node:timers/promises";
import {
  type AccessEvent,
  type CaseMemoryStore,
  type Erasure,
  interceptErasures,
  runErasure,
} from "@casemem/core";
import { expect } from "vitest";
import { expectRejection, memory, SCOPE } from "./samples.js";
import type { ContractCase, Need } from "./trial.js";

const ADA: Erasure = { kind: "eraseEntity", tenantId: "acme", entityId: "ada" };
const ERASURES: [Need, Erasure][] = [
  ["erase-entity", ADA],
  ["erase-domain", { kind: "erase", ...SCOPE }],
  ["erase-tenant", { kind: "eraseTenant", tenantId: "acme" }],
];

const accesses: AccessEvent[] = [];

/** Takes its time before each erasure, as a ledger does. */
function slowed(store: CaseMemoryStore): CaseMemoryStore {
  return interceptErasures(store, (erasure) => sleep(20).then(() => runErasure(store, erasure)));
}

export const ordering: ContractCase[] = [
  {
    name: "keeps a write that is called while an erasure is under way, however the store is wrapped",
    needs: ["read-your-writes"],
    async run({ store, texts, has }) {
      for (const each of [store, slowed(store), slowed(slowed(store))]) {
        for (const [, erasure] of ERASURES.filter(([need]) => has(need))) {
          await Promise.all([
            each.store(memory("before")),
            runErasure(each, erasure),
            each.store(memory("after")),
          ]);
          expect(await texts(), erasure.kind).toEqual(["after"]);
        }
      }
    },
  },
  {
    name: "finishes an erasure under way when closed",
    needs: ["erase-entity"],
    async run({ store, seed }) {
      await seed(memory("gone"));
      const erasing = store.eraseEntity("ada", "acme");
      await store.close();
      expect(await erasing).toBe(1);
    },
  },
  {
    name: "finishes an intercepted erasure under way when closed",
    needs: ["erase-entity"],
    async run({ store, seed }) {
      await seed(memory("gone"));
      const wrapped = slowed(store);
      const [erased] = await Promise.all([wrapped.eraseEntity("ada", "acme"), wrapped.close()]);
      expect(erased).toBe(1);
      await expectRejection(wrapped.eraseEntity("ada", "acme"), "CLOSED");
    },
  },
  {
    name: "gives the caller an interceptor's own refusal, and goes on",
    needs: ["erase-entity", "read-your-writes"],
    async run({ store, texts }) {
      const refusal = new Error("legal hold");
      const wrapped = interceptErasures(store, () => Promise.reject(refusal));
      const outcomes = await Promise.allSettled([
        wrapped.store(memory("before")),
        wrapped.eraseEntity("ada", "acme"),
        wrapped.store(memory("after")),
      ]);
      expect(outcomes.map((outcome) => outcome.status === "rejected" && outcome.reason === refusal)).toEqual([
        false,
        true,
        false,
      ]);
      expect(await texts()).toEqual(["after", "before"]);
    },
  },
  {
    name: "runs the hooks that it is opened with",
    needs: ["erase-entity", "read-your-writes"],
    options: () => ({
      hooks: [
        { beforeWrite: (input) => ({ ...input, text: input.text.replace(/\d/g, "#") }) },
        {
          aroundErase: (_erasure, erase) =>
            sleep(20)
              .then(erase)
              .then((count) => count + 100),
        },
      ],
    }),
    async run({ store, texts }) {
      const [, erased] = await Promise.all([
        store.store(memory("old")),
        runErasure(store, ADA),
        store.store(memory("card 4242")),
      ]);
      expect([erased, await texts()]).toEqual([101, ["card ####"]]);
    },
  },
  {
    name: "tells onAccess whose memories each call reached",
    needs: ["read-your-writes"],
    options: () => ({ onAccess: (event) => void accesses.push(event) }),
    async run({ store, texts }) {
      accesses.length = 0;
      await store.store(memory("tea"));
      await texts();
      expect(accesses.map(({ entityIds, count }) => [entityIds, count])).toEqual([
        [["ada"], 1],
        [["ada"], 1],
      ]);
    },
  },
];
