import { type CaseMemoryStore, type Erasure, MemoryError, type RetentionPolicy } from "@casemem/core";
import { chosenTenants, type JobOptions } from "../job.js";
import { countErasure } from "./count.js";
import { type HeldMemories, heldFrom } from "./held.js";
import { eraseWithReceipt, makeReceipt, now, type Receipt, type ReceiptOptions } from "./receipts.js";

export interface PurgeOptions extends ReceiptOptions, JobOptions {
  /** `"all"` takes a cross-tenant admin. */
  tenantIds: readonly string[] | "all";
  dryRun?: boolean;
}

/**
 * Applies one retention policy to several tenants. A dry run gives the count and no receipt.
 * `held` has what legal holds keep from it, if they keep anything.
 */
export async function purgeMemories(
  store: CaseMemoryStore,
  policy: Omit<RetentionPolicy, "tenantId">,
  options: PurgeOptions,
): Promise<{ erased: number; held?: HeldMemories[]; receipt?: Receipt }> {
  // Overriding it would widen the purge.
  if ("tenantId" in { ...policy }) {
    throw new MemoryError(
      "INVALID_INPUT",
      "Take tenantId out of the policy, and name the tenants in tenantIds.",
    );
  }
  const at = now(options);
  const tenantIds = await chosenTenants(
    store,
    options.tenantIds === "all" ? undefined : (options.tenantIds ?? []),
  );
  const purges: Erasure[] = [];
  for (const tenantId of tenantIds)
    purges.push(await store.checkErasure({ ...policy, kind: "purge", tenantId }));
  let erased = 0;
  const held: HeldMemories[] = [];
  let ledgerHead: string | undefined;
  for (const [done, purge] of purges.entries()) {
    options.onProgress?.({ phase: options.dryRun ? "counting" : "erasing", done, total: purges.length });
    if (options.dryRun) {
      erased += await countErasure(store, purge, { clock: options.clock });
    } else {
      const receipt = await eraseWithReceipt(store, purge, options);
      erased += receipt.erased;
      ledgerHead = receipt.ledgerHead;
    }
    held.push(...(await heldFrom(store, purge, +now(options))));
  }
  const report = { erased, ...(held.length > 0 && { held }) };
  if (options.dryRun) return report;
  return {
    ...report,
    receipt: makeReceipt(store, { at, kind: "purge", erased, reference: options.reference, ledgerHead }),
  };
}
