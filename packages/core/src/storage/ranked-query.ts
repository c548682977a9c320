import type { Hit, Ranker, RankRequest } from "../recall/ranker.js";
import type { Memory } from "../spi/memory.js";
import type { StoredRecord } from "../spi/port.js";
import { compareUtf8, matchesQuery, toMemory } from "../spi/records.js";
import type { IndexCache } from "./index-cache.js";
import type { IndexSource } from "./index-reads.js";
import { ScopeReading } from "./scope-reading.js";

/** How often a query ranks again because its hits changed under it, before it answers with what is left of them. */
const MAX_RERANKS = 4;

export interface RankingParts {
  source: IndexSource;
  ranker: Ranker;
  cache: IndexCache;
  clock(): number;
}

type Question = Omit<RankRequest, "depth" | "now">;

/** Ranks in the local indexes, then fetches the winners together with the version that vouches for them. */
export async function rankedQuery(parts: RankingParts, question: Question): Promise<Memory[]> {
  const { source, ranker, cache, clock } = parts;
  const { query } = question;
  const { tenantId, domain, limit } = query;
  // Read again before each ranking, since an index cannot go back behind an expiry that another query has applied.
  let now = clock();
  const accepts = (record: StoredRecord): boolean => matchesQuery(query, record, now);
  // In the order that breaks ties.
  const readings = query.entityIds
    .toSorted(compareUtf8)
    .map((entityId) => new ScopeReading(cache.acquire({ tenantId, entityId, domain }), source.port, accepts));
  const unready = (): ScopeReading[] => readings.filter((reading) => !reading.canRank(now));

  /** For a memory that is replaced faster than a query can follow. It keeps the score of its former text. */
  function stillMatches(record: StoredRecord): boolean {
    const alone = source.newIndex();
    alone.append(record);
    return ranker.rank([alone], { ...question, now, depth: 1 }).length > 0;
  }

  function collect(hits: Hit[]): Memory[] {
    const memories: Memory[] = [];
    for (const hit of hits) {
      const record = readings[hit.scope]?.recordOf(hit);
      if (!record || (record.stamp !== hit.stamp && !stillMatches(record))) continue;
      const memory = toMemory(record);
      memory.score = hit.score;
      if (hit.explanation) memory.explanation = hit.explanation;
      if (hit.supersededAt !== undefined) memory.supersededAt = new Date(hit.supersededAt);
      if (memories.push(memory) === limit) break;
    }
    return memories;
  }

  try {
    for (let depth = limit, reranks = 0; ; now = clock()) {
      const waiting = unready();
      if (waiting.length > 0) {
        await allEnded(waiting.map(({ synced }) => synced.sync(now)));
        continue;
      }
      const indexes = readings.map(({ synced }) => synced.index);
      for (const index of indexes) index.expire(now);
      const hits = ranker.rank(indexes, { ...question, now, depth });
      const verdicts = await Promise.all(
        readings.map((reading, scope) =>
          reading.fetch(
            hits.filter((hit) => hit.scope === scope),
            now,
            reranks < MAX_RERANKS,
          ),
        ),
      );
      if (verdicts.includes(false)) {
        reranks++;
        continue;
      }
      const memories = collect(hits);
      if (memories.length === limit || hits.length < depth) return memories;
      // The index knows no attributes, so a filter on them is met by going deeper.
      depth *= 4;
    }
  } finally {
    for (const { synced } of readings) cache.release(synced);
  }
}

/** Waits for every sync even when one fails, so that each index is at rest when it is released. */
async function allEnded(syncs: Promise<void>[]): Promise<void> {
  for (const outcome of await Promise.allSettled(syncs))
    if (outcome.status === "rejected") throw outcome.reason;
}
