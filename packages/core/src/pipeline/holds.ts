import { type Backend, callBackend } from "../spi/backend.js";
import { type ErasureTarget, hasConditions } from "../spi/erasure.js";
import { isMemoryError, MemoryError } from "../spi/errors.js";
import { type Hold, type HoldRecord, heldConflict } from "../spi/holds.js";
import { compareUtf8 } from "../spi/records.js";

/** Oldest first, with no key for an absent field. */
export function toHolds(records: readonly HoldRecord[]): Hold[] {
  return records
    .toSorted((a, b) => a.createdAt - b.createdAt || compareUtf8(a.holdId, b.holdId))
    .map(({ holdId, tenantId, entityId, domain, caseId, reference, restrict, createdAt }) => ({
      holdId,
      tenantId,
      entityId,
      ...(domain !== undefined && { domain }),
      ...(caseId !== undefined && { caseId }),
      reference,
      ...(restrict && { restrict }),
      createdAt: new Date(createdAt),
    }));
}

export async function holdsUnder(backend: Backend, targets: ErasureTarget[]): Promise<HoldRecord[]> {
  if (!backend.capabilities.includes("holds")) return [];
  const holds: HoldRecord[][] = [];
  for (const { tenantId, entityId } of targets)
    holds.push(await callBackend(backend, "listHolds", { tenantId, entityId }));
  return holds.flat();
}

/**
 * A backend refuses one entity at a time. Asking first keeps an erasure of several whole entities from stopping
 * halfway, unless a hold is placed while it runs.
 */
export async function refuseIfHeld(backend: Backend, targets: ErasureTarget[]): Promise<void> {
  const takesTenant = targets.some((target) => target.entityId === undefined && !hasConditions(target));
  if (targets.length === 1 && !takesTenant) return;
  for (const hold of await holdsUnder(backend, targets)) {
    const { tenantId, entityId, domain, caseId } = hold;
    const request = { tenantId, entityId, domain, caseId, includeExpired: true, limit: 1 };
    if (backend.scan && (await callBackend(backend, "scan", request)).memories.length > 0)
      throw heldConflict(hold);
  }
}

/**
 * Nothing but a hold conflicts with an erasure, so the refusal is marked even where the backend has not done so.
 * The exception is the application's own transaction, which can deadlock.
 */
export function rethrowAsHeld({ capabilities }: Backend, error: unknown): never {
  const isOnlyHolds = capabilities.includes("holds") && !capabilities.includes("in-transaction");
  if (!isOnlyHolds || !isMemoryError(error, "CONFLICT") || error.held) throw error;
  throw new MemoryError("CONFLICT", error.message, { cause: error.cause, held: true });
}
