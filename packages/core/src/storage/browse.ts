import { FactVersions } from "../recall/fact-versions.js";
import type { CheckedQuery } from "../spi/backend.js";
import { factOf } from "../spi/erasure.js";
import type { Memory } from "../spi/memory.js";
import type { NewestRequest, StoragePort, StoredRecord } from "../spi/port.js";
import { byTime, compareMemories, matchesQuery, salienceKey, toVersion } from "../spi/records.js";
import { bytesIn } from "../spi/reply-size.js";
import { type Haul, hauling, mayBeCut } from "./haul.js";
import { PAGE_ROWS, pagesOf } from "./paging.js";
import { pacer } from "./walk.js";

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
      withoutRestricted: true,
    })) {
      all.push(...rows);
    }
    return yield all.sort((a, b) => byTime(b, a));
  }
  const pause = pacer();
  for (let { before, limit } = request; ; limit = Math.min(limit * 4, PAGE_ROWS)) {
    const rows = await port.newest({ ...request, before, limit });
    const last = rows.at(-1);
    if (last) yield rows;
    if (!last || (rows.length < limit && !mayBeCut(rows))) return;
    before = { createdAt: last.createdAt, seq: last.seq };
    await pause();
  }
}

type Version = StoredRecord & { supersededAt?: number };

async function bestOfEntity(
  port: StoragePort,
  query: CheckedQuery,
  entityId: string,
  now: number,
  haul: Haul,
): Promise<Version[]> {
  const { tenantId, domain, caseId, factId, limit, order } = query;
  const scope = { tenantId, entityId, domain };
  const readFacts = async (factIds: string[]): Promise<StoredRecord[]> =>
    (factIds.length > 0 ? await port.readFacts?.(scope, factIds) : undefined) ?? [];
  const end = Math.min(query.until?.getTime() ?? Infinity, (query.asOf?.getTime() ?? Infinity) + 1);
  const before = end < Infinity ? { createdAt: end, seq: 0 } : undefined;
  const pages =
    factId === undefined
      ? newestPages(port, { ...scope, caseId, since: query.since?.getTime(), before, limit })
      : [(await readFacts([factId])).sort((a, b) => byTime(b, a))];
  // Walking from the newest row meets every later version first, unless a filter hides some.
  const hidesLaterVersions = factId === undefined && (caseId !== undefined || query.until !== undefined);
  const versions = new FactVersions<string>(now, query.asOf);

  let best: Version[] = [];
  let held = new Set<Version>();
  for await (const rows of pages) {
    // A replacement between pages can move a row, and show it twice.
    const seen = new Set(best.map((row) => row.seq));
    const matching = rows.filter((row) => !seen.has(row.seq) && matchesQuery(query, row, now));
    const known = hidesLaterVersions ? await readFacts([...new Set(matching.map(factOf))]) : rows;
    // Not the whole rows, which would keep every text of a long walk in memory.
    for (const row of known)
      versions.add(factOf(row), { createdAt: row.createdAt, seq: row.seq, expiresAt: row.expiresAt });
    for (const row of matching) {
      const supersededAt = versions.supersededAt(factOf(row), row);
      if (supersededAt === undefined) best.push(row);
      else if (query.includeSuperseded) best.push({ ...row, supersededAt });
    }
    best = best.sort(compareMemories(order)).slice(0, limit);
    // To measure a text takes as long as to read it, so each is measured once.
    const kept = new Set(best);
    haul.add(
      bytesIn(best.filter((row) => !held.has(row))) - bytesIn([...held].filter((row) => !kept.has(row))),
    );
    held = kept;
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
  const perEntity = await hauling((haul) =>
    Promise.all(query.entityIds.map((entityId) => bestOfEntity(port, query, entityId, now, haul))),
  );
  const best = perEntity.flat().sort(compareMemories(query.order)).slice(0, query.limit);
  return best.map((row) => toVersion(row, row.supersededAt));
}
