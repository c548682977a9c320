import {
  type CaseMemoryStore,
  type Erasure,
  MemoryError,
  type MemoryStore,
  redactError,
  type StoreCall,
} from "@casemem/core";
import {
  addErasureHook,
  addHook,
  errands,
  internalsOf,
  noteHead,
  paths,
  SERVER_TENANT,
  type StoreMethod,
} from "@casemem/core/internal";
import { Follower, isMending, type Need, pastRefusal } from "../ledger/follower.js";
import type { Ledger } from "../ledger/ledger.js";
import { recordSafeguard } from "../ledger/recording.js";
import type { SafeguardChange } from "../ledger/safeguards.js";
import { latestRevocation } from "../revocations.js";
import { checkLedgerSuits, eraseRecorded, type Receipt, type ReceiptOptions } from "./receipts.js";

export interface RecordOptions extends Omit<ReceiptOptions, "reference"> {
  reference?: string | ((erasure: Erasure) => string | undefined);
  /** Awaited after each erasure. If it fails, so does the call, which is safe to repeat. */
  onReceipt?: (receipt: Receipt, erasure: Erasure) => unknown;
}

/** The calls that a restored store refuses. A write only needs its holds, one of which may be a restriction. */
const NEEDS: Partial<Record<StoreMethod, Need>> = {
  query: "everything",
  search: "everything",
  get: "everything",
  scan: "everything",
  count: "everything",
  listEntities: "everything",
  update: "everything",
  reembed: "everything",
  store: "holds",
  storeAll: "holds",
  listHolds: "holds",
};

function refusingIfRestored(store: CaseMemoryStore, follower: Follower): CaseMemoryStore {
  function around<T>({ method }: StoreCall, next: () => Promise<T>): Promise<T> {
    if (follower.isTrusted) return next();
    const admitted = follower.admit(NEEDS[method] as Need);
    if (paths.has(store[method]) || follower.isRestored) return admitted.then(next);
    // A call of an override has yet to take its seat in line, so waiting here would change the order of calls.
    return Promise.all([next(), admitted]).then(([result]) => result);
  }
  return addHook(store, { around }, Object.keys(NEEDS) as StoreMethod[]);
}

/** What a call of `hold` or `releaseHold` has left in the store. A hold whose id was taken stays as it was. */
async function changeOf(
  store: CaseMemoryStore,
  call: StoreCall,
  result: unknown,
): Promise<SafeguardChange | undefined> {
  if (call.method === "releaseHold") return { kind: "release", subject: call.request };
  if (call.method !== "hold") return undefined;
  const { tenantId, entityId } = call.request;
  // Each revocation ends with such a hold, which keeps it from being purged.
  if (tenantId === SERVER_TENANT) {
    const subject = await pastRefusal(() => latestRevocation(store, entityId));
    return subject && { kind: "revoke", subject };
  }
  const subject = (await store.listHolds({ tenantId, entityId })).find(({ holdId }) => holdId === result);
  return subject && { kind: "hold", subject };
}

function recordingSafeguards(store: CaseMemoryStore, ledger: Ledger): CaseMemoryStore {
  async function around<T>(call: StoreCall, next: () => Promise<T>): Promise<T> {
    // A mark that lags behind the hold must catch up first, or the release would look like a restore that lost the hold.
    // An override cannot wait, since it has yet to take its seat in line.
    if (call.method === "releaseHold" && paths.has(store.releaseHold) && !isMending())
      await Follower.of(store, ledger)?.look();
    const result = await next();
    const change = isMending() ? undefined : await changeOf(store, call, result);
    if (change) await recordSafeguard(store, ledger, change);
    return result;
  }
  return addHook(store, { around }, ["hold", "releaseHold"]);
}

/**
 * A store whose every erasure yields a receipt. With a ledger, its erasures, holds and revoked keys are recorded there,
 * and after a restore it gives out no memories until the ledger has been replayed.
 */
export function recordErasures(store: CaseMemoryStore, options: RecordOptions): MemoryStore {
  checkLedgerSuits(store, options);
  const { ledger } = options;
  const follower = ledger && Follower.of(store, ledger);
  const recording = ledger ? recordingSafeguards(store, ledger) : store;
  const following = follower ? refusingIfRestored(recording, follower) : recording;
  const recorded = addErasureHook(following, async (erasure, erase) => {
    const errand = ledger && errands.getStore();
    const reference =
      errand?.reference ??
      (typeof options.reference === "function" ? options.reference(erasure) : options.reference);
    const receipt = await eraseRecorded(store, erasure, erase, { ...options, reference });
    if (errand) noteHead(errand, receipt.ledgerHead);
    try {
      await options.onReceipt?.(receipt, erasure);
    } catch (error) {
      throw new MemoryError(
        "UNAVAILABLE",
        `The erasure removed ${receipt.erased} memories, but onReceipt failed. Repeat the call to pass it on again.`,
        { cause: redactError(error) },
      );
    }
    return receipt.erased;
  });
  if (ledger) internalsOf(recorded).ledger = ledger;
  return recorded;
}
