import type { CheckedScan } from "../spi/backend.js";
import { isExpired } from "../spi/erasure.js";
import type { EntityPage, Memory, ScanPage } from "../spi/memory.js";
import type { StoragePort } from "../spi/port.js";
import { toMemory } from "../spi/records.js";
import { invalid } from "../validate/checks.js";
import { decodeCursor, encodeCursor } from "./cursor.js";
import { entitiesOf, pagesOf } from "./paging.js";

const ENTITIES_PER_PAGE = 1_000;

/** Where each entity's part of a scan begins: first the rest of the cursor's entity, then those after it. */
async function* startingPoints(port: StoragePort, request: CheckedScan): AsyncGenerator<[string, number]> {
  const resume =
    request.cursor === undefined ? undefined : decodeCursor(request.cursor, ["string", "number"]);
  if (resume) {
    if ((request.entityId ?? resume[0]) !== resume[0] || resume[0] === "" || resume[1] < 0) {
      throw invalid("cursor belongs to another scan. Pass it with the request that returned it.");
    }
    yield resume;
    if (request.entityId !== undefined) return;
  }
  for await (const entityId of entitiesOf(port, request, resume?.[0])) yield [entityId, 0];
}

export async function scan(port: StoragePort, request: CheckedScan, now: number): Promise<ScanPage> {
  const { tenantId, domain, caseId, memoryId, limit, includeEmbeddings = false } = request;
  const memories: Memory[] = [];
  let position: [string, number] = ["", 0];
  for await (const [entityId, afterSeq] of startingPoints(port, request)) {
    const filter = { tenantId, entityId, domain, caseId, memoryId, includeEmbeddings, afterSeq };
    // One row more than the page needs tells whether another page follows.
    for await (const rows of pagesOf(port, filter, Math.max(16, limit - memories.length + 1))) {
      for (const row of rows) {
        if (!request.includeExpired && isExpired(row, now)) continue;
        if (memories.length === limit) return { memories, cursor: encodeCursor(position) };
        memories.push(toMemory(row));
        position = [entityId, row.seq];
      }
    }
  }
  return { memories };
}

export async function listEntities(
  port: StoragePort,
  { tenantId, cursor }: { tenantId: string; cursor?: string },
): Promise<EntityPage> {
  const after = cursor === undefined ? undefined : decodeCursor(cursor, ["string"])[0];
  const found = await port.listEntities(tenantId, { after, limit: ENTITIES_PER_PAGE + 1 });
  const entityIds = found.slice(0, ENTITIES_PER_PAGE);
  return found.length > ENTITIES_PER_PAGE
    ? { entityIds, cursor: encodeCursor(entityIds.slice(-1)) }
    : { entityIds };
}
