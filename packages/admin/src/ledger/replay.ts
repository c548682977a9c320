import { type CaseMemoryStore, type Erasure, type Memory, runErasure } from "@casemem/core";
import { makeReceipt, type Receipt } from "../erasure/receipts.js";
import { chosenTenants, entityIds, heldPages, type JobOptions } from "../job.js";
import { ErasedSet, type Rule } from "./erased-set.js";
import type { Ledger } from "./ledger.js";

export interface ReplayOptions extends JobOptions {
  /** The head on the latest receipt. A ledger that lacks it has been truncated. */
  head?: string;
  /** Defaults to every tenant, which takes a cross-tenant admin. */
  tenantIds?: readonly string[];
}

/** An entity that still has memories which the ledger says were erased. */
export interface Survivor {
  tenantId: string;
  entityId: string;
  memories: number;
}

export interface VerifyReport {
  ok: boolean;
  /** The number of erasures in the ledger. */
  erasures: number;
  head: string;
  survivors: Survivor[];
}

export interface ReplayReport {
  erasures: number;
  /** What had come back. */
  survivors: Survivor[];
  receipt: Receipt;
}

/** The widest call that removes this memory and nothing that the rule spares. */
function repeatOf(store: CaseMemoryStore, rule: Rule, memory: Memory): Erasure {
  const { tenantId, entityId, domain, caseId, memoryId } = memory;
  if (!store.capabilities.has("purge")) return { kind: "eraseById", tenantId, entityId, memoryId };
  const limit = rule.storedBefore === undefined ? Infinity : Date.parse(rule.storedBefore);
  return {
    kind: "purge",
    tenantId,
    entityId,
    storedBefore: new Date(Math.min(rule.erasure.at + 1, limit)),
    ...(rule.domain && { domain }),
    ...(rule.case && { domain, caseId }),
    // More has expired since, so an expiry purge is repeated memory by memory.
    ...((rule.memory || rule.expired) && { memoryId }),
    ...(rule.createdBefore && { createdBefore: new Date(rule.createdBefore) }),
    ...(rule.importanceBelow !== undefined && { importanceBelow: rule.importanceBelow }),
  };
}

/** Hashes cannot be looked up in the store, so this walks the store and hashes what it finds. */
async function findSurvivors(
  store: CaseMemoryStore,
  ledger: Ledger,
  options: ReplayOptions,
  repeat?: (erasure: Erasure) => Promise<void>,
): Promise<VerifyReport> {
  const erased = await ErasedSet.read(ledger, options.head);
  if (erased.torn) {
    options.onNotice?.(
      "The ledger ends in half an entry, as after a crash. Check it against the latest receipt's head.",
    );
  }
  const survivors: Survivor[] = [];
  let done = 0;
  for (const tenantId of await chosenTenants(store, options.tenantIds)) {
    if (!erased.touchesTenant(tenantId)) {
      if (options.tenantIds)
        options.onNotice?.(`The ledger has no erasure in the tenant ${JSON.stringify(tenantId)}.`);
      continue;
    }
    for await (const entityId of entityIds(store, tenantId)) {
      options.onProgress?.({ phase: "checking", done: ++done });
      if (!erased.touchesEntity(tenantId, entityId)) continue;
      const repeats = new Map<string, Erasure>();
      let memories = 0;
      for await (const page of heldPages(store, { tenantId, entityId })) {
        for (const memory of page) {
          const rule = erased.match(memory);
          if (rule === undefined) continue;
          memories++;
          const erasure = repeat && repeatOf(store, rule, memory);
          if (erasure) repeats.set(JSON.stringify(erasure), erasure);
        }
      }
      if (memories > 0) survivors.push({ tenantId, entityId, memories });
      for (const erasure of repeats.values()) await repeat?.(erasure);
    }
  }
  return { ok: survivors.length === 0, erasures: erased.size, head: erased.head, survivors };
}

/** Checks the chain, and finds the memories that the ledger says were erased. Changes nothing. */
export function verifyLedger(
  store: CaseMemoryStore,
  ledger: Ledger,
  options: ReplayOptions = {},
): Promise<VerifyReport> {
  return findSurvivors(store, ledger, options);
}

/** Erases again what a restore brought back, and spares whatever was stored after each erasure. */
export async function replayLedger(
  store: CaseMemoryStore,
  ledger: Ledger,
  options: ReplayOptions & { reference?: string } = {},
): Promise<ReplayReport> {
  const at = new Date();
  let erased = 0;
  const { erasures, head, survivors } = await findSurvivors(store, ledger, options, async (erasure) => {
    erased += await runErasure(store, erasure);
  });
  const receipt = makeReceipt(store, {
    kind: "replay",
    at,
    erased,
    reference: options.reference,
    ledgerHead: head,
  });
  return { erasures, survivors, receipt };
}
