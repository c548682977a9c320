import type { CaseMemoryStore } from "@casemem/core";
import { internalsOf, storeRecordOf } from "@casemem/core/internal";
import { makeReceipt, type Receipt } from "../erasure/receipts.js";
import { checkedTenants } from "../job.js";
import { Rewriter } from "../mentions/rewrite.js";
import { storeRevocation } from "../revocations.js";
import { ErasedSet } from "./erased-set.js";
import { Follower, pastRefusal } from "./follower.js";
import type { Ledger } from "./ledger.js";
import { type CheckedLedger, ledgersIn, type ReadOptions } from "./records.js";
import { Remover } from "./remover.js";
import { advance } from "./standing.js";
import { type InspectOptions, inspect, type Survivors } from "./survivors.js";
import { outlivedKeysIn } from "./whole-erasures.js";

export interface ReplayOptions extends ReadOptions, InspectOptions {
  /** After `recoverKeys`. A hold is lost with its key, so every hold that the ledger has for this store is checked. */
  keysRecovered?: boolean;
}

export interface VerifyReport extends Survivors {
  /** Whether `survivors`, `unredacted` and `safeguards` are empty, and the ledger has not lost its end. */
  ok: boolean;
  /** The number of erasures in the ledgers. */
  erasures: number;
  /** Of the first ledger. */
  head: string;
  ledgers: CheckedLedger[];
}

/** Its lists say what the restore had undone. What is `held` is still there. */
export interface ReplayReport extends Survivors {
  erasures: number;
  receipt: Receipt;
}

function totalsOf({ ledgers }: ErasedSet): Pick<VerifyReport, "erasures" | "head"> {
  const erasures = ledgers.reduce((sum, each) => sum + each.erasures, 0);
  return { erasures, head: (ledgers[0] as CheckedLedger).head };
}

/** Checks each chain, and finds where the store is not as the ledgers say. Changes nothing. */
export function verifyLedger(
  store: CaseMemoryStore,
  ledger: Ledger | readonly Ledger[],
  options: ReplayOptions = {},
): Promise<VerifyReport> {
  return pastRefusal(async () => {
    const erased = await ErasedSet.read(ledger, { ...options, store });
    const lacking = await erased.safeguards.lackingIn(store, checkedTenants(options.tenantIds));
    const { found } = await inspect(store, erased, lacking, options);
    const undone = found.survivors.length + found.unredacted.length + found.safeguards.length;
    const ok = undone === 0 && !erased.hasLostEnd;
    return { ok, ...totalsOf(erased), ledgers: erased.ledgers, ...found };
  });
}

/** A key outlives an erasure that is cut off, or that a restore of the key store undoes, and then opens every backup. */
async function finishSealedErasures(
  store: CaseMemoryStore,
  ledger: Ledger | readonly Ledger[],
  options: ReplayOptions,
): Promise<void> {
  const { destroyUnusedKeys } = internalsOf(store).dispatcher.backend;
  if (!destroyUnusedKeys) return;
  // The call below passes no guard, and this one fails on a store that is read-only.
  await store.storeAll([]);
  const hasOutlived = await outlivedKeysIn(ledger, options, (await storeRecordOf(store)?.read())?.id);
  await destroyUnusedKeys(
    (entity, madeAt) => (options.tenantIds?.includes(entity.tenantId) ?? true) && hasOutlived(entity, madeAt),
  );
}

/**
 * Does again what a restore undid: releases, erasures and redactions, and then holds. It spares what is held, and what
 * was stored afterwards. If it is stopped, run it again.
 */
export function replayLedger(
  store: CaseMemoryStore,
  ledger: Ledger | readonly Ledger[],
  options: ReplayOptions & { reference?: string } = {},
): Promise<ReplayReport> {
  return pastRefusal(async () => {
    const at = new Date();
    const erased = await ErasedSet.read(ledger, { ...options, store });
    const lacking = await erased.safeguards.lackingIn(store, checkedTenants(options.tenantIds));
    for (const revocation of lacking.revocations) await storeRevocation(store, revocation);
    for (const { tenantId, entityId, holdId } of lacking.releases)
      await store.releaseHold({ tenantId, entityId, holdId });

    const [remover, rewriter] = [new Remover(store), new Rewriter(store)];
    const { found } = await inspect(store, erased, lacking, options, async (verdicts) => {
      for (const { memory, remove, redact } of verdicts) {
        for (const words of redact) await rewriter.rewrite(memory, words);
        await remover.add(memory, remove);
      }
    });
    await remover.flush();
    await finishSealedErasures(store, ledger, options);
    // Last, since a hold that came after an erasure must not keep what that erased.
    for (const hold of lacking.holds) await store.hold(hold);

    for (const [i, each] of ledgersIn(ledger).entries()) {
      // After some tenants, only a look at the others can tell whether the store has caught up.
      if (options.tenantIds) await Follower.of(store, each)?.lookAnew();
      else await advance(store, each, Number.parseInt((erased.ledgers[i] as CheckedLedger).head, 10));
    }
    rewriter.tellOfVectors(options);
    const { erasures, head: ledgerHead } = totalsOf(erased);
    const { reference } = options;
    const receipt = makeReceipt(store, { kind: "replay", at, erased: remover.erased, reference, ledgerHead });
    return { erasures, ...found, receipt };
  });
}
