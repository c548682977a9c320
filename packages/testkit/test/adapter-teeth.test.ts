import { agentMemory } from "@casemem/agents";
import { inMemoryStore } from "@casemem/memory-inmem";
import { expect, test } from "vitest";
import { ADAPTER_CHECKS } from "../src/adapter-contract.js";

const SCOPE = { tenantId: "acme", userId: "ada", threadId: "t1" };

test.each([
  ["ignores the user", (scope) => ({ ...scope, userId: "anyone" }), "keeps users apart within one thread id"],
  [
    "ignores the tenant",
    (scope) => ({ ...scope, tenantId: "acme" }),
    "keeps tenants apart within one user and thread id",
  ],
])("the adapter contract fails one that %s", async (_name, blur, check) => {
  const memory = agentMemory(inMemoryStore(), { trustScope: true });
  const broken = {
    id: "broken",
    recall: (scope, query) => memory.recall(blur(scope), query),
    save: (scope, turn) => memory.save(blur(scope), turn),
  };
  await expect(ADAPTER_CHECKS[check](broken, SCOPE, () => {})).rejects.toThrow(/not to contain/);
});
