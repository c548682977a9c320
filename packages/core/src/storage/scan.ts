import type { CheckedScan } from "../spi/backend.js";
import { isExpired } from "../spi/erasure.js";
import type { EntityPage, Memory, ScanPage } from "../spi/memory.js";
import type { StoragePort, WalkPosition } from "../spi/port.js";
import { toMemory } from "../spi/records.js";
import { invalid } from "../validate/checks.js";
import { decodeCursor, encodeCursor } from "../validate/cursor.js";
import { walk } from "./walk.js";

const ENTITIES_PER_PAGE = 1_000;

/** A page ends early once it holds this much, so that a scan of the largest memories fits a small heap. */
const PAGE_CHARACTERS = 8_000_000;

function positionIn({ cursor, entityId: named }: CheckedScan): WalkPosition | undefined {
  if (cursor === undefined) return undefined;
  const [entityId, seq] = decodeCursor(cursor, ["string", "number"]);
  if ((named ?? entityId) !== entityId || entityId === "" || seq < 0)
    throw invalid("cursor belongs to another scan. Pass it with the request that returned it.");
  return { entityId, seq };
}

export async function scan(port: StoragePort, request: CheckedScan, now: number): Promise<ScanPage> {
  const { tenantId, entityId, domain, caseId, memoryId, limit, includeEmbeddings = false } = request;
  const memories: Memory[] = [];
  let characters = 0;
  let last: WalkPosition = { entityId: "", seq: 0 };
  for await (const rows of walk(port, {
    ...{ tenantId, domain, caseId, memoryId, includeEmbeddings },
    withoutRestricted: request.withoutRestricted,
    entityIds: entityId === undefined ? undefined : [entityId],
    after: positionIn(request),
    // One row more than the page needs tells whether another page follows.
    limit: Math.max(16, limit + 1),
  })) {
    for (const row of rows) {
      if (!request.includeExpired && isExpired(row, now)) continue;
      if (memories.length === limit || characters > PAGE_CHARACTERS)
        return { memories, cursor: encodeCursor([last.entityId, last.seq]) };
      memories.push(toMemory(row));
      characters += row.text.length + row.attributes.length + 4 * (row.embedding?.vector.length ?? 0);
      last = row;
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
