import { type CaseMemoryStore, type Erasure, type Memory, runErasure } from "@casemem/core";
import { makeReceipt, type Receipt } from "../erasure/receipts.js";
import { chosenTenants } from "../job.js";
import { Rewriter } from "../mentions/rewrite.js";
import { ErasedSet } from "./erased-set.js";
import type { Ledger } from "./ledger.js";
import type { CheckedLedger, ReadOptions } from "./records.js";
import type { Rule } from "./rules.js";
import { type Sighting, type Survivors, sightingsIn, tally } from "./survivors.js";

export interface ReplayOptions extends ReadOptions {
  /** Defaults to every tenant, which takes a cross-tenant admin. */
  tenantIds?: readonly string[];
}

export interface VerifyReport extends Survivors {
  /** Whether `survivors` and `unredacted` are empty. */
  ok: boolean;
  /** The number of erasures in the ledgers. */
  erasures: number;
  /** Of the first ledger. */
  head: string;
  ledgers: CheckedLedger[];
}

/** Its lists say what had come back. What is `held` is still there. */
export interface ReplayReport extends Survivors {
  erasures: number;
  receipt: Receipt;
}

/** The widest call that removes this memory and nothing that the rule spares. */
function repeatOf({ capabilities }: CaseMemoryStore, rule: Rule, memory: Memory): Erasure {
  const { tenantId, entityId, domain, caseId, memoryId } = memory;
  if (!capabilities.has("purge")) return { kind: "eraseById", tenantId, entityId, memoryId };
  const [storedThrough, expiredBy, createdBefore, storedBefore, importanceBelow] = rule.limits;
  const expires = expiredBy !== Infinity;
  // More has expired since, so a store that cannot be told when goes memory by memory.
  const isOne = rule.naming !== "none" || (expires && !capabilities.has("history"));
  return {
    kind: "purge",
    tenantId,
    storedBefore: new Date(Math.min(storedThrough + 1, storedBefore)),
    ...(rule.byEntity && { entityId }),
    ...(rule.byDomain && { domain }),
    ...(rule.byCase && { caseId }),
    ...(isOne ? { entityId, memoryId } : expires && { expired: true, expiredBy: new Date(expiredBy) }),
    ...(createdBefore !== Infinity && { createdBefore: new Date(createdBefore) }),
    ...(importanceBelow !== Infinity && { importanceBelow }),
  };
}

/** Printing its dates, as JSON would, costs more than finding the memory did. */
function keyOf(erasure: Erasure): string {
  let key = "";
  for (const [field, value] of Object.entries(erasure)) key += `${field}=${value.valueOf()}\0`;
  return key;
}

/** `mend` is given what is wrongly there, a page at a time, and then nothing at the end of each tenant. */
async function findSurvivors(
  store: CaseMemoryStore,
  ledgers: Ledger | readonly Ledger[],
  options: ReplayOptions,
  mend?: (sightings: Sighting[] | undefined) => Promise<void>,
): Promise<VerifyReport> {
  const erased = await ErasedSet.read(ledgers, options);
  const found: Survivors = { survivors: [], unredacted: [], held: [] };
  for (const tenantId of await chosenTenants(store, options.tenantIds)) {
    if (!erased.erasesIn(tenantId) && !erased.redactsIn(tenantId)) {
      if (options.tenantIds)
        options.onNotice?.(`The ledger has no erasure in the tenant ${JSON.stringify(tenantId)}.`);
      continue;
    }
    for await (const sightings of sightingsIn(store, erased, tenantId, options)) {
      for (const sighting of sightings) tally(found, sighting);
      await mend?.(sightings.filter(({ hold }) => !hold));
    }
    await mend?.(undefined);
  }
  return {
    ok: found.survivors.length + found.unredacted.length === 0,
    erasures: erased.ledgers.reduce((sum, { erasures }) => sum + erasures, 0),
    head: (erased.ledgers[0] as CheckedLedger).head,
    ledgers: erased.ledgers,
    ...found,
  };
}

/** Checks each chain, and finds the memories and words that the ledgers say were erased. Changes nothing. */
export function verifyLedger(
  store: CaseMemoryStore,
  ledger: Ledger | readonly Ledger[],
  options: ReplayOptions = {},
): Promise<VerifyReport> {
  return findSurvivors(store, ledger, options);
}

/** Erases and redacts again what a restore brought back. It spares what is held, and what was stored afterwards. */
export async function replayLedger(
  store: CaseMemoryStore,
  ledger: Ledger | readonly Ledger[],
  options: ReplayOptions & { reference?: string } = {},
): Promise<ReplayReport> {
  const at = new Date();
  const rewriter = new Rewriter(store);
  const repeats = new Map<string, Erasure & { entityId?: string }>();
  let erased = 0;

  async function mend(sightings: Sighting[] | undefined): Promise<void> {
    for (const { memory, rule, words } of sightings ?? []) {
      const repeat = rule && repeatOf(store, rule, memory);
      if (repeat) repeats.set(keyOf(repeat), repeat);
      for (const each of words) await rewriter.rewrite(memory, each);
    }
    // A call waits until the walk has passed all that it removes, so that the report counts every memory.
    const current = sightings?.at(-1)?.memory.entityId;
    for (const [key, repeat] of repeats) {
      if (sightings && (current === undefined || (repeat.entityId ?? current) === current)) continue;
      options.signal?.throwIfAborted();
      erased += await runErasure(store, repeat);
      repeats.delete(key);
    }
  }

  const { erasures, head, survivors, unredacted, held } = await findSurvivors(store, ledger, options, mend);
  rewriter.tellOfVectors(options);
  const { reference } = options;
  const receipt = makeReceipt(store, { kind: "replay", at, erased, reference, ledgerHead: head });
  return { erasures, survivors, unredacted, held, receipt };
}
