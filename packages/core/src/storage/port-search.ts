import { FactVersions } from "../recall/fact-versions.js";
import type { CheckedQuery, MemoryRecord } from "../spi/backend.js";
import { factOf } from "../spi/erasure.js";
import type { Memory } from "../spi/memory.js";
import type { Scope, StoragePort } from "../spi/port.js";
import { compareMemories, matchesQuery, toMemory, toVersion } from "../spi/records.js";

type Found = MemoryRecord & { score: number };

/** Applies the rules of facts to the hits of one scope: each stands for its fact's current version, or is dated. */
async function currentOf(
  port: StoragePort,
  scope: Scope,
  query: CheckedQuery,
  hits: Found[],
  now: number,
): Promise<Memory[]> {
  const rows = (await port.readFacts?.(scope, [...new Set(hits.map(factOf))])) ?? [];
  const versions = new FactVersions<string>(now, query.asOf);
  for (const row of rows) versions.add(factOf(row), row);
  const scores = new Map<string, number>();
  const keyOf = (record: MemoryRecord): string =>
    query.includeSuperseded ? record.memoryId : factOf(record);
  for (const hit of hits) scores.set(keyOf(hit), Math.max(hit.score, scores.get(keyOf(hit)) ?? 0));
  return rows
    .sort((a, b) => b.seq - a.seq)
    .filter((row) => scores.has(keyOf(row)) && matchesQuery(query, row, now))
    .map((row) => ({
      ...toVersion(row, versions.supersededAt(factOf(row), row)),
      score: scores.get(keyOf(row)),
    }))
    .filter(({ supersededAt }) => query.includeSuperseded || !supersededAt);
}

/** Answers a question by the port's own search, which knows nothing of facts. */
export async function searchInPort(
  port: StoragePort & Required<Pick<StoragePort, "search">>,
  query: CheckedQuery & { question: string },
  now: number,
): Promise<Memory[]> {
  if (!port.readFacts)
    return (await port.search(query, now)).map((hit) => ({ ...toMemory(hit), score: hit.score }));
  const { tenantId, domain } = query;
  for (let limit = query.limit; ; limit *= 4) {
    const hits = await port.search({ ...query, limit }, now);
    const byEntity = await Promise.all(
      [...new Set(hits.map(({ entityId }) => entityId))].map((entityId) =>
        currentOf(
          port,
          { tenantId, entityId, domain },
          query,
          hits.filter((hit) => hit.entityId === entityId),
          now,
        ),
      ),
    );
    const memories = byEntity.flat().sort(compareMemories(query.order));
    if (memories.length >= query.limit || hits.length < limit) return memories.slice(0, query.limit);
  }
}
