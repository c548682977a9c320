import { type ErasureTarget, hasConditions, isTargeted } from "../spi/erasure.js";
import { unsupported } from "../spi/errors.js";
import type { EntityKey, Removal, RowRef, Scope, StoragePort } from "../spi/port.js";
import { newStamp } from "../spi/writes.js";
import { sweepTickets } from "./fence.js";
import type { IndexCache } from "./index-cache.js";
import { entitiesOf } from "./paging.js";
import { pacer, walk } from "./walk.js";

function removalOf({ domain, caseId, memoryId }: ErasureTarget): Removal {
  if (memoryId !== undefined) return { by: "id", memoryId };
  if (domain === undefined) return { by: "entity" };
  return caseId === undefined ? { by: "domain", domain } : { by: "case", domain, caseId };
}

/** Turns an erasure's target into a port's removals, and takes what they remove out of the indexes. */
export function eraser(
  port: StoragePort,
  cache: IndexCache,
  now: () => number,
): (target: ErasureTarget) => Promise<number> {
  async function remove(entity: EntityKey, removal: Removal): Promise<number> {
    const result = await port.remove(entity, removal, newStamp());
    cache.noteRemoval(entity, result, removal.by === "domain" ? removal.domain : undefined);
    return result.count;
  }

  async function removeFact(scope: Scope, factId: string): Promise<number> {
    if (!port.removeFact) throw unsupported(port.name, '"history"');
    const result = await port.removeFact(scope, factId, newStamp());
    cache.noteRemoval(scope, result);
    return result.count;
  }

  /** A purge removes only the rows that meet its conditions. Facts that have such a row as their source stay. */
  async function purge(target: ErasureTarget): Promise<number> {
    const { tenantId, entityId, domain, caseId, memoryId, expired, importanceBelow } = target;
    const at = now();
    const [createdBefore, storedBefore] = [target.createdBefore?.getTime(), target.storedBefore?.getTime()];
    const pause = pacer();
    let count = 0;
    let due = { entityId: "", rows: [] as RowRef[] };
    async function removeDue(): Promise<void> {
      if (due.rows.length > 0)
        count += await remove({ tenantId, entityId: due.entityId }, { by: "rows", rows: due.rows });
    }
    for await (const page of walk(port, {
      ...{ tenantId, domain, caseId, memoryId, includeEmbeddings: false, withoutText: true },
      entityIds: entityId === undefined ? undefined : [entityId],
      due: { expiredAt: expired && at, createdBefore, storedBefore, importanceBelow },
    })) {
      for (const row of page) {
        if (!isTargeted(target, row, at)) continue;
        if (row.entityId !== due.entityId) {
          await removeDue();
          await pause();
          due = { entityId: row.entityId, rows: [] };
        }
        due.rows.push({ seq: row.seq, stamp: row.stamp });
      }
    }
    await removeDue();
    return count;
  }

  async function removeTenant(tenantId: string): Promise<number> {
    if (port.removeTenant) return port.removeTenant(tenantId);
    let count = 0;
    for await (const entityId of entitiesOf(port, { tenantId }))
      count += await remove({ tenantId, entityId }, { by: "entity" });
    return count;
  }

  return async (target) => {
    const { tenantId, entityId, domain, factId } = target;
    if (factId !== undefined) return removeFact({ tenantId, entityId, domain } as Scope, factId);
    // A port's removal by id ignores the domain, so an id within one domain is looked up first, as a purge's rows are.
    const conditional = hasConditions(target) || (target.memoryId !== undefined && domain !== undefined);
    if (!conditional && entityId !== undefined) return remove({ tenantId, entityId }, removalOf(target));
    // A tenant's erasure removes every ticket first. Otherwise a fenced write could add an entity after the listing.
    if (entityId === undefined && (conditional || !port.removeTenant))
      await sweepTickets(port, tenantId, conditional ? now() : Number.MAX_SAFE_INTEGER);
    await port.settle?.({ tenantId, entityId });
    return conditional ? purge(target) : removeTenant(tenantId).finally(() => cache.clear(tenantId));
  };
}
