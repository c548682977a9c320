import type { RetentionPolicy } from "@casemem/core";
import { expect } from "vitest";
import { at, DAY, MINUTE, memory, numbered, scanAll, textsOf } from "./samples.js";
import type { ContractCase } from "./trial.js";

const INPUTS = [
  memory("expired", { expiresAt: at(MINUTE) }),
  memory("expiring", { expiresAt: at(MINUTE + 1) }),
  memory("old", { createdAt: at(-2 * DAY), caseId: "c" }),
  memory("old and minor", { createdAt: at(-2 * DAY), importance: 0.1, domain: "billing" }),
  memory("on the line", { createdAt: at(-DAY), storedAt: at(-DAY), importance: 0.5 }),
  memory("stored long ago", { storedAt: at(-2 * DAY), importance: 0, entityId: "bob" }),
];

const POLICIES: [Omit<RetentionPolicy, "tenantId">, string[]][] = [
  [{ expired: true }, ["expired"]],
  [{ createdBefore: at(-DAY) }, ["old", "old and minor"]],
  [{ storedBefore: at(-DAY) }, ["stored long ago"]],
  [{ importanceBelow: 0.5 }, ["old and minor", "stored long ago"]],
  [{ importanceBelow: 0.5, createdBefore: at(-DAY) }, ["old and minor"]],
  [{ importanceBelow: 1, entityId: "bob" }, ["stored long ago"]],
  [{ createdBefore: at(-DAY), domain: "billing" }, ["old and minor"]],
  [{ createdBefore: at(-DAY), caseId: "c" }, ["old"]],
  [{ createdBefore: at(DAY), memoryId: "old" }, ["old"]],
];

export const retention: ContractCase[] = [
  {
    name: "purges what meets every condition, in its tenant only",
    needs: ["purge", "expiry", "scan", "caller-ids"],
    async run({ store, seed, advance }) {
      await seed(
        ...POLICIES.flatMap((_, i) =>
          INPUTS.map((input) => ({ ...input, tenantId: `t${i}`, memoryId: input.text })),
        ),
      );
      advance(MINUTE);
      for (const [i, [policy, gone]] of POLICIES.entries()) {
        const tenantId = `t${i}`;
        expect(await store.purge({ tenantId, ...policy }), JSON.stringify(policy)).toBe(gone.length);
        const left = textsOf(await scanAll(store, { tenantId, includeExpired: true }));
        expect(textsOf(INPUTS).filter((text) => !left.includes(text))).toEqual(gone);
      }
    },
  },
  {
    name: "purges what had expired by a given time, and never what has yet to",
    needs: ["purge", "expiry", "history"],
    async run({ store, seed, advance }) {
      await seed(...[1, 2, 3].map((days) => memory("note", { expiresAt: at(days * DAY) })));
      advance(2 * DAY);
      for (const expiredBy of [at(DAY), at(9 * DAY)])
        expect(await store.purge({ tenantId: "acme", expired: true, expiredBy })).toBe(1);
    },
  },
  {
    name: "purges past any page size",
    needs: ["purge"],
    async run({ store, seed, texts, has }) {
      const count = has("keyword-search") ? 1200 : 120;
      await seed(...numbered(count, { importance: 0.1 }), memory("parcel to keep"));
      if (has("keyword-search")) expect(await texts({ question: "parcel" })).toHaveLength(1000);
      expect(await store.purge({ tenantId: "acme", importanceBelow: 0.2 })).toBe(count);
      expect(await texts()).toEqual(["parcel to keep"]);
      if (has("keyword-search")) expect(await texts({ question: "parcel" })).toEqual(["parcel to keep"]);
    },
  },
];
