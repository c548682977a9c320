import type { MemoryWrite, StoreBackend } from "../spi/backend.js";
import type { ErasureTarget } from "../spi/erasure.js";
import { type Hold, type HoldRecord, heldConflict, holdOn } from "../spi/holds.js";
import { compareUtf8 } from "../spi/records.js";

/** Oldest first, with no key for an absent field. */
export function toHolds(records: readonly HoldRecord[]): Hold[] {
  return records
    .toSorted((a, b) => a.createdAt - b.createdAt || compareUtf8(a.holdId, b.holdId))
    .map(({ holdId, tenantId, entityId, domain, caseId, reference, createdAt }) => ({
      holdId,
      tenantId,
      entityId,
      ...(domain !== undefined && { domain }),
      ...(caseId !== undefined && { caseId }),
      reference,
      createdAt: new Date(createdAt),
    }));
}

function holdsUnder(backend: StoreBackend, { tenantId, entityId }: ErasureTarget): Promise<HoldRecord[]> {
  const offered: Partial<StoreBackend> = backend.capabilities.includes("holds") ? backend : {};
  return offered.listHolds?.({ tenantId, entityId }) ?? Promise.resolve([]);
}

/**
 * A backend refuses one entity at a time. Asking first keeps an erasure of whole entities from stopping halfway,
 * unless a hold is placed while it runs.
 */
export async function refuseIfHeld(backend: StoreBackend, targets: ErasureTarget[]): Promise<void> {
  for (const target of targets) {
    for (const hold of await holdsUnder(backend, target)) {
      const { tenantId, entityId, domain, caseId } = hold;
      const held = await backend.scan?.({
        tenantId,
        entityId,
        domain,
        caseId,
        includeExpired: true,
        limit: 1,
      });
      if (held?.memories.length) throw heldConflict(hold);
    }
  }
}

/** Tells which writes a hold will cover once they land. An erasure that goes ahead of those must leave them. */
export async function heldOnArrival(
  backend: StoreBackend,
  targets: ErasureTarget[],
): Promise<(write: MemoryWrite) => boolean> {
  const holds = (await Promise.all(targets.map((target) => holdsUnder(backend, target)))).flat();
  return (write) => holdOn(holds, write) !== undefined;
}
