import { type ErasureTarget, hasConditions, isTargeted } from "../spi/erasure.js";
import { unsupported } from "../spi/errors.js";
import type { EntityKey, Removal, RowRef, Scope, StoragePort } from "../spi/port.js";
import { newStamp } from "../spi/writes.js";
import type { IndexCache } from "./index-cache.js";
import { entitiesOf, pagesOf } from "./paging.js";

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

  /** A purge removes the rows that meet its conditions and no others, so not those drawn from them. */
  async function purge(entity: EntityKey, target: ErasureTarget, at: number): Promise<number> {
    const { domain, caseId, memoryId } = target;
    const rows: RowRef[] = [];
    const request = { ...entity, domain, caseId, memoryId, afterSeq: 0, includeEmbeddings: false };
    for await (const page of pagesOf(port, request)) {
      for (const row of page) if (isTargeted(target, row, at)) rows.push({ seq: row.seq, stamp: row.stamp });
    }
    return rows.length === 0 ? 0 : remove(entity, { by: "rows", rows });
  }

  return async (target) => {
    const { tenantId, entityId, domain, factId } = target;
    if (factId !== undefined) return removeFact({ tenantId, entityId, domain } as Scope, factId);
    // A port removes by id in any domain, so an id within one is looked up like a condition.
    const conditional = hasConditions(target) || (target.memoryId !== undefined && domain !== undefined);
    const wholeTenant = !conditional && entityId === undefined;
    if (conditional || wholeTenant) await port.settle?.({ tenantId, entityId });
    let count = 0;
    if (wholeTenant && port.removeTenant) {
      count = await port.removeTenant(tenantId);
    } else {
      const at = now();
      for await (const entityId of entitiesOf(port, target)) {
        const entity = { tenantId, entityId };
        count += await (conditional ? purge(entity, target, at) : remove(entity, removalOf(target)));
      }
    }
    if (wholeTenant) cache.clear(tenantId);
    return count;
  };
}
