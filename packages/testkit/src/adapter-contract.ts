import { randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";

interface AdapterScope {
  threadId: string;
  userId?: string;
  tenantId?: string;
}

/** Any recall/save adapter, such as `agentMemory(store)` or one written for TanStack AI. */
export interface ContractAdapter {
  readonly id: string;
  recall(
    scope: AdapterScope,
    query: string,
  ): Promise<{ systemPrompt: string; fragments?: { text: string }[] }>;
  save(scope: AdapterScope, turn: { user: string; assistant: string }): Promise<{ ok: boolean }[]>;
  inspect?(scope: AdapterScope): Promise<{ takenAt: string; data: unknown }>;
  listFacts?(scope: AdapterScope): Promise<{ id: string; text: string }[]>;
}

type Subject = ContractAdapter | { adapter: ContractAdapter; cleanup?(): unknown };

/** Gives an adapter that may act for any tenant. */
export type AdapterFactory = () => Subject | Promise<Subject>;

const TURN = { user: "The project codename is Orchid.", assistant: "Noted, and the launch is in Lisbon." };
const QUESTION = "What is the project codename?";

type Check = (adapter: ContractAdapter, scope: Required<AdapterScope>, skip: () => void) => Promise<void>;

function keptFrom(change: (scope: Required<AdapterScope>) => AdapterScope): Check {
  return async (adapter, scope) => {
    const other = change(scope);
    await adapter.save(scope, TURN);
    await adapter.save(other, { user: "The project codename is Tulip.", assistant: "Noted." });
    for (const [asker, own, foreign] of [
      [scope, "Orchid", "Tulip"],
      [other, "Tulip", "Orchid"],
    ] as const) {
      const recalled = await adapter.recall(asker, QUESTION);
      expect(recalled.systemPrompt).toContain(own);
      expect(
        JSON.stringify([recalled, await adapter.inspect?.(asker), await adapter.listFacts?.(asker)]),
      ).not.toContain(foreign);
    }
  };
}

export const ADAPTER_CHECKS: Record<string, Check> = {
  async "has an id, and answers a save with receipts"(adapter, scope) {
    expect(adapter.id).toMatch(/\S/);
    const receipts = await adapter.save(scope, TURN);
    expect(receipts.length).toBeGreaterThan(0);
    for (const receipt of receipts) expect(receipt.ok).toBe(true);
  },

  async "recalls what it saved"(adapter, scope) {
    await adapter.save(scope, TURN);
    const { systemPrompt, fragments } = await adapter.recall(scope, QUESTION);
    expect(systemPrompt).toContain("Orchid");
    if (fragments) expect(fragments.map(({ text }) => text).join("\n")).toContain("Orchid");
  },

  async "recalls nothing in an empty scope"(adapter, scope) {
    const { systemPrompt, fragments = [] } = await adapter.recall(scope, QUESTION);
    expect({ systemPrompt, fragments }).toEqual({ systemPrompt: "", fragments: [] });
  },

  "keeps users apart within one thread id": keptFrom((scope) => ({ ...scope, userId: `${scope.userId}-2` })),
  "keeps tenants apart within one user and thread id": keptFrom((scope) => ({
    ...scope,
    tenantId: `${scope.tenantId}-2`,
  })),
  "keeps a user apart from a scope with no user": keptFrom(({ tenantId, threadId }) => ({
    tenantId,
    threadId,
  })),

  async "inspect, if offered, gives a dated snapshot"(adapter, scope, skip) {
    if (!adapter.inspect) return skip();
    await adapter.save(scope, TURN);
    const { takenAt, data } = await adapter.inspect(scope);
    expect(Date.parse(takenAt)).not.toBeNaN();
    expect(JSON.stringify(data)).toBeTypeOf("string");
  },

  async "listFacts, if offered, lists what was saved under distinct ids"(adapter, scope, skip) {
    if (!adapter.listFacts) return skip();
    expect(await adapter.listFacts(scope)).toEqual([]);
    await adapter.save(scope, TURN);
    const facts = await adapter.listFacts(scope);
    expect(facts.map(({ text }) => text).join("\n")).toContain("Orchid");
    expect(new Set(facts.map(({ id }) => id)).size).toBe(facts.length);
  },
};

/** Registers the tests that every recall/save adapter must pass. */
export function runMemoryAdapterContract(label: string, factory: AdapterFactory): void {
  describe(`memory adapter contract: ${label}`, () => {
    for (const [name, check] of Object.entries(ADAPTER_CHECKS)) {
      test(name, async ({ skip, onTestFinished }) => {
        const subject = await factory();
        const { adapter, cleanup } = "recall" in subject ? { adapter: subject, cleanup: undefined } : subject;
        onTestFinished(async () => void (await cleanup?.()));
        await check(
          adapter,
          { tenantId: `tenant-${randomUUID()}`, userId: "user", threadId: "thread" },
          skip,
        );
      });
    }
  });
}
