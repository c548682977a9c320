import type { EntityKey } from "@casemem/core";
import { isWhole } from "./format.js";
import type { Ledger } from "./ledger.js";
import { type ReadOptions, readLedgers } from "./records.js";

/** Resolves to a test of whether the ledgers record an erasure of a whole entity, or of its tenant, that was not refused. */
export async function wholeErasuresIn(
  ledgers: Ledger | readonly Ledger[],
  options: ReadOptions = {},
): Promise<(entity: EntityKey) => boolean> {
  const tests: ((entity: EntityKey) => boolean)[] = [];
  await readLedgers(ledgers, options, ({ codec }) => {
    const hashes = new Set<string>();
    tests.push(
      ({ tenantId, entityId }) =>
        hashes.has(codec.hashTenant(tenantId)) || hashes.has(codec.hashId("entity", tenantId, entityId)),
    );
    return {
      record({ intent, outcome, refused }) {
        if (!isWhole(intent.kind)) return;
        // A hold may have stopped the call after it had erased some of its entities.
        for (const { tenant, entity } of refused ? (outcome?.also ?? []) : intent.targets)
          hashes.add(entity ?? tenant);
      },
    };
  });
  return (entity) => tests.some((test) => test(entity));
}
