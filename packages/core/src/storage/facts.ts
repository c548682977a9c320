import { partitionPoint } from "../recall/sorted.js";
import type { CheckedQuery, MemoryRecord } from "../spi/backend.js";
import { factOf, isExpired } from "../spi/erasure.js";
import type { Memory } from "../spi/memory.js";
import type { Scope, StoragePort, StoredRecord } from "../spi/port.js";
import { compareMemories, matchesQuery, toMemory } from "../spi/records.js";
import { byTime } from "./entity-rows.js";

type Moment = Pick<StoredRecord, "createdAt" | "seq">;

/** The versions of one scope's facts that a query can see, among the rows that it has read. */
export class FactVersions {
  /** Newest first. */
  readonly #byFact = new Map<string, Moment[]>();
  readonly #asOf: number;
  readonly #now: number;

  constructor({ asOf }: CheckedQuery, now: number) {
    this.#asOf = asOf?.getTime() ?? Infinity;
    this.#now = now;
  }

  add(rows: StoredRecord[]): void {
    for (const row of rows) {
      if (isExpired(row, this.#now) || row.createdAt > this.#asOf) continue;
      const versions = this.#byFact.get(factOf(row)) ?? [];
      versions.splice(countLater(versions, row), 0, { createdAt: row.createdAt, seq: row.seq });
      this.#byFact.set(factOf(row), versions);
    }
  }

  /** When the version after this one was created, unless it is the current one. */
  supersededAt(row: StoredRecord): number | undefined {
    const versions = this.#byFact.get(factOf(row)) ?? [];
    const next = versions[countLater(versions, row) - 1];
    // A row that was moved back in time while it was being read does not supersede itself.
    return next?.seq === row.seq ? undefined : next?.createdAt;
  }
}

function countLater(versions: Moment[], row: Moment): number {
  return partitionPoint(versions.length, (i) => byTime(versions[i] as Moment, row) > 0);
}

export function toVersion(record: MemoryRecord, supersededAt: number | undefined): Memory {
  const memory = toMemory(record);
  if (supersededAt !== undefined) memory.supersededAt = new Date(supersededAt);
  return memory;
}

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
  const versions = new FactVersions(query, now);
  versions.add(rows);
  const scores = new Map<string, number>();
  const keyOf = (record: MemoryRecord): string =>
    query.includeSuperseded ? record.memoryId : factOf(record);
  for (const hit of hits) scores.set(keyOf(hit), Math.max(hit.score, scores.get(keyOf(hit)) ?? 0));
  return rows
    .sort((a, b) => b.seq - a.seq)
    .filter((row) => scores.has(keyOf(row)) && matchesQuery(query, row, now))
    .map((row) => ({ ...toVersion(row, versions.supersededAt(row)), score: scores.get(keyOf(row)) }))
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
