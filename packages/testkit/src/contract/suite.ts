import { describe, expect, it } from "vitest";
import { editing } from "./editing.js";
import { embeddings } from "./embeddings.js";
import { erasure } from "./erasure.js";
import { facts } from "./facts.js";
import { fence } from "./fence.js";
import { guard } from "./guard.js";
import { holds } from "./holds.js";
import { identity } from "./identity.js";
import { isolation } from "./isolation.js";
import { lifecycle } from "./lifecycle.js";
import { loose } from "./loose.js";
import { ordering } from "./ordering.js";
import { querying } from "./querying.js";
import { recall } from "./recall.js";
import { restriction } from "./restriction.js";
import { retention } from "./retention.js";
import { scanning } from "./scanning.js";
import { searching } from "./searching.js";
import { sharing } from "./sharing.js";
import { storing } from "./storing.js";
import { type ContractCase, type Need, runCase, type StoreFactory } from "./trial.js";
import { validation } from "./validation.js";

export const TOPICS: Record<string, ContractCase[]> = {
  storing,
  identity,
  isolation,
  validation,
  guard,
  querying,
  recall,
  loose,
  embeddings,
  scanning,
  erasure,
  ordering,
  facts,
  editing,
  searching,
  retention,
  holds,
  restriction,
  fence,
  sharing,
  lifecycle,
};

export interface ContractOptions {
  /** The capabilities and fixture hooks that the store lacks. If given, exactly the tests that need one are skipped. */
  lacks?: readonly Need[];
}

/** As `runCase`, and fails if the case is skipped, or is not, against `lacks`. */
export async function runExpecting(
  contractCase: ContractCase,
  factory: StoreFactory,
  lacks: readonly Need[] | undefined,
): Promise<Need | undefined> {
  const lacking = await runCase(contractCase, factory);
  const expected = contractCase.needs?.find((need) => lacks?.includes(need));
  if (lacks) expect(lacking, "what the store lacks for this test, against the option lacks").toBe(expected);
  return lacking;
}

/**
 * Registers the vitest suite that every `CaseMemoryStore` must pass. Each test gets its own store from
 * `factory`, and is skipped if it needs a capability or a fixture hook that the store lacks.
 */
export function runCaseMemoryStoreContract(
  label: string,
  factory: StoreFactory,
  { lacks }: ContractOptions = {},
): void {
  describe(`CaseMemoryStore contract: ${label}`, { timeout: 300_000 }, () => {
    for (const [topic, cases] of Object.entries(TOPICS)) {
      describe(topic, () => {
        for (const contractCase of cases) {
          it(contractCase.name, async ({ skip }) => {
            const lacking = await runExpecting(contractCase, factory, lacks);
            if (lacking !== undefined) skip(`needs ${lacking}`);
          });
        }
      });
    }
  });
}
