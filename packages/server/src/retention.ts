import { setTimeout as sleep } from "node:timers/promises";
import { countErasure, eraseWithReceipt, type Ledger } from "@casemem/admin";
import {
  type CaseMemoryStore,
  type Erasure,
  type MemoryErrorCode,
  runAs,
  toMemoryError,
} from "@casemem/core";
import { SERVER_TENANT } from "@casemem/core/internal";

export interface RetentionSchedule {
  everyMs: number;
  /** Also purges what was created longer ago than this. */
  olderThanMs?: number;
  ledger?: Ledger;
  /** Stops the schedule, after the purge that is under way. */
  signal: AbortSignal;
  /** `failures` has a code for each purge that failed. The next round tries those again. */
  onRound(report: { erased: number; failures: MemoryErrorCode[] }): void;
}

const PRINCIPAL = { tenantId: SERVER_TENANT, actorId: "retention", crossTenantAdmin: true };

function purgesOf(tenantId: string, { olderThanMs }: Pick<RetentionSchedule, "olderThanMs">): Erasure[] {
  const expired: Erasure = { kind: "purge", tenantId, expired: true };
  if (olderThanMs === undefined) return [expired];
  return [expired, { kind: "purge", tenantId, createdBefore: new Date(Date.now() - olderThanMs) }];
}

async function round(store: CaseMemoryStore, schedule: RetentionSchedule): Promise<void> {
  const { ledger, signal } = schedule;
  const failures: MemoryErrorCode[] = [];
  const noteFailure = (error: unknown): never[] => {
    failures.push(toMemoryError(error, "The purge").code);
    return [];
  };
  let erased = 0;
  const tenants = await store.listTenants().catch(noteFailure);
  for (const purge of tenants.flatMap((tenantId) => purgesOf(tenantId, schedule))) {
    if (signal.aborted) break;
    try {
      // Or every replica would add entries for every tenant to the ledger, round after round.
      if (ledger && (await countErasure(store, purge)) === 0) continue;
      erased += (await eraseWithReceipt(store, purge, { ledger })).erased;
    } catch (error) {
      noteFailure(error);
    }
  }
  schedule.onRound({ erased, failures });
}

/**
 * Purges every tenant until the signal stops it. Replicas need no leader: a purge removes a row only as it read it,
 * so two at once remove each row once. Each replica starts at a random point of the period, so they seldom meet.
 */
export async function runRetention(store: CaseMemoryStore, schedule: RetentionSchedule): Promise<void> {
  const { everyMs, signal } = schedule;
  const waited = (ms: number): Promise<boolean> => sleep(ms, true, { signal }).catch(() => false);
  for (let ms = Math.random() * everyMs; await waited(ms); ms = everyMs)
    await runAs(PRINCIPAL, () => round(store, schedule));
}
