import type { RankQuery } from "../recall/board.js";
import type { Extras, ScopeIndex } from "../recall/index/scope-index.js";
import type { Hit } from "../recall/ranker.js";
import type { Choosing } from "../recall/stages/select.js";
import type { StoragePort, StoredRecord } from "../spi/port.js";
import type { Pool } from "../spi/search-index.js";
import { type IndexCache, scopesOf } from "./index-cache.js";
import { PoolReading } from "./pool-reading.js";
import type { Reading } from "./reading.js";
import { ScopeReading } from "./scope-reading.js";

/** What one query ranks, and where it fetches its hits from. */
export interface Corpus {
  /** The syncs to wait for before ranking, which it starts. None once it can be ranked. */
  syncs(now: number): Promise<void>[];
  /** The indexes as they stand, and how to choose among their slots. */
  view(): { indexes: ScopeIndex[]; query: RankQuery; choosing: Choosing };
  /** Fetches the hits of a ranking made just now, and resolves to whether that ranking stands. */
  fetch(hits: Hit[], now: number, needsEveryHit: boolean): Promise<boolean>;
  /** Nothing if the row has gone, or if `accepts` refused it. */
  recordOf(hit: Hit): StoredRecord | undefined;
  release(): void;
}

interface CorpusParts {
  port: Pick<StoragePort, "fetch">;
  cache: IndexCache;
  query: RankQuery;
  extras: Extras;
  accepts(record: StoredRecord): boolean;
}

function readingsOf(pool: Pool, { port, cache, extras, accepts }: CorpusParts): Reading[] {
  const { tenantId, entityIds, domains } = pool;
  return (
    scopesOf(pool)?.map((scope) => new ScopeReading(cache.acquire(scope, extras), port, accepts)) ?? [
      new PoolReading(cache.acquirePool({ tenantId, entityIds, domains }, extras), port, accepts),
    ]
  );
}

export function corpusOf(pool: Pool, parts: CorpusParts): Corpus {
  const { cache, query } = parts;
  const readings = readingsOf(pool, parts);
  const [first] = readings;
  return {
    syncs: (now) => readings.filter((reading) => !reading.canRank(now)).map(({ synced }) => synced.sync(now)),
    view() {
      const views = readings.map((reading) => reading.view());
      const indexes = views.map(({ index }) => index);
      const choosing: Choosing = {
        entityOf: (scope, slot) => views[scope]?.entityOf(slot) as string,
        seqOf: (scope, slot) => views[scope]?.seqOf(slot) as number,
      };
      if (!(first instanceof PoolReading)) return { indexes, query, choosing };
      choosing.accepts = first.slotsOf(query);
      return { indexes, query: { ...query, caseId: undefined, factId: undefined }, choosing };
    },
    async fetch(hits, now, needsEveryHit) {
      const verdicts = readings.map((reading, scope) =>
        reading.fetch(
          hits.filter((hit) => hit.scope === scope),
          now,
          needsEveryHit,
        ),
      );
      return !(await Promise.all(verdicts)).includes(false);
    },
    recordOf: (hit) => readings[hit.scope]?.recordOf(hit),
    release() {
      for (const { synced } of readings) cache.release(synced);
    },
  };
}
