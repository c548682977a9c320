import {
  type CaseMemoryStore,
  type Erasure,
  type ErasureTarget,
  erasureTargets,
  type Hold,
  isMemoryError,
  isTargeted,
  type MemoryError,
} from "@casemem/core";
import { hasLostKeys, heldConflict, heldUnseenConflict, holdOn, storeRecordOf } from "@casemem/core/internal";
import { heldPages, holdsOf } from "../job.js";
import { isWhole } from "../ledger/format.js";

/** A hold, and how many memories it keeps from an erasure. A memory under several counts for the oldest. */
export interface HeldMemories {
  hold: Hold;
  memories: number;
}

/** A server's key may be allowed to erase and not to see holds. They bind it all the same. */
export function visibleHolds(store: CaseMemoryStore, { tenantId, entityId }: ErasureTarget): Promise<Hold[]> {
  return holdsOf(store, { tenantId, entityId }).catch((error) =>
    isMemoryError(error, "PERMISSION_DENIED") ? [] : Promise.reject(error),
  );
}

/** What holds keep of the erasure's targets at `time`. Only held places are read. */
export async function heldFrom(
  store: CaseMemoryStore,
  erasure: Erasure,
  time: number,
): Promise<HeldMemories[]> {
  const held: HeldMemories[] = [];
  for (const target of erasureTargets(erasure)) {
    const holds = await visibleHolds(store, target);
    for (const hold of holds) {
      const { tenantId, entityId, domain = target.domain, caseId = target.caseId } = hold;
      if (domain !== (target.domain ?? domain)) continue;
      const ofEntity = holds.filter((other) => other.entityId === entityId);
      let memories = 0;
      for await (const page of heldPages(store, { tenantId, entityId, domain, caseId }))
        memories += page.filter(
          (each) => isTargeted(target, each, time) && holdOn(ofEntity, each) === hold,
        ).length;
      if (memories > 0) held.push({ hold, memories });
    }
  }
  return held;
}

/** The error with which a hold would refuse the erasure. A purge passes over what is held, and is never refused. */
export async function refusalOf(
  store: CaseMemoryStore,
  erasure: Erasure,
  time: number,
): Promise<MemoryError | undefined> {
  if (erasure.kind === "purge") return undefined;
  if (isWhole(erasure.kind) && hasLostKeys(await storeRecordOf(store)?.read())) {
    for (const target of erasureTargets(erasure)) {
      const [hold] = await visibleHolds(store, target);
      if (hold) return heldUnseenConflict(hold);
    }
  }
  const [held] = await heldFrom(store, erasure, time);
  return held && heldConflict(held.hold);
}
