import type { CheckedQuery } from "../spi/backend.js";
import type { Memory } from "../spi/memory.js";
import type { NewestRequest, StoragePort, StoredRecord } from "../spi/port.js";
import { compareMemories, matchesQuery, salienceKey, toMemory } from "../spi/records.js";
import { byTime } from "./entity-rows.js";
import { PAGE_ROWS, pagesOf } from "./paging.js";

/** A scope's rows, newest first, in pages that grow while the caller keeps asking. */
async function* newestPages(port: StoragePort, request: NewestRequest): AsyncGenerator<StoredRecord[]> {
  if (!port.newest) {
    const { tenantId, entityId, domain, caseId } = request;
    const all: StoredRecord[] = [];
    for await (const rows of pagesOf(port, {
      tenantId,
      entityId,
      domain,
      caseId,
      afterSeq: 0,
      includeEmbeddings: false,
    })) {
      all.push(...rows);
    }
    return yield all.sort((a, b) => byTime(b, a));
  }
  for (let { before, limit } = request; ; limit = Math.min(limit * 4, PAGE_ROWS)) {
    const rows = await port.newest({ ...request, before, limit });
    const last = rows.at(-1);
    if (last) yield rows;
    if (!last || rows.length < limit) return;
    before = { createdAt: last.createdAt, seq: last.seq };
  }
}

async function bestOfEntity(
  port: StoragePort,
  query: CheckedQuery,
  entityId: string,
  now: number,
): Promise<StoredRecord[]> {
  const { tenantId, domain, caseId, limit, order } = query;
  const before = query.until && { createdAt: query.until.getTime(), seq: 0 };
  const request = { tenantId, entityId, domain, caseId, since: query.since?.getTime(), before, limit };
  let best: StoredRecord[] = [];
  for await (const rows of newestPages(port, request)) {
    // A replacement between pages can move a row, and show it twice.
    const seen = new Set(best.map((row) => row.seq));
    best = best.concat(rows.filter((row) => !seen.has(row.seq) && matchesQuery(query, row, now)));
    best = best.sort(compareMemories(order)).slice(0, limit);
    const worst = best[limit - 1];
    if (!worst) continue;
    // Importance is at most 1, so no older row can be more salient than its time alone allows.
    const ceiling = (rows.at(-1) as StoredRecord).createdAt;
    if (order !== "salience" || ceiling <= salienceKey(worst.importance, worst.createdAt)) break;
  }
  return best;
}

/** Answers a query that has no question, from the newest rows alone and with no index. */
export async function browse(port: StoragePort, query: CheckedQuery, now: number): Promise<Memory[]> {
  const perEntity = await Promise.all(
    query.entityIds.map((entityId) => bestOfEntity(port, query, entityId, now)),
  );
  return perEntity.flat().sort(compareMemories(query.order)).slice(0, query.limit).map(toMemory);
}
