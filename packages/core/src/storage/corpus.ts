import type { RankQuery } from "../recall/board.js";
import { factKey } from "../recall/index/facts.js";
import type { ScopeIndex } from "../recall/index/scope-index.js";
import type { Hit } from "../recall/ranker.js";
import type { Choosing } from "../recall/stages/select.js";
import { LIMITS } from "../spi/limits.js";
import type { StoragePort, StoredRecord } from "../spi/port.js";
import type { IndexCache } from "./index-cache.js";
import type { Pool } from "./pooled-index.js";
import type { Member } from "./pooled-rows.js";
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

interface Source {
  port: StoragePort;
  cache: IndexCache;
  query: RankQuery;
  withAttributes: boolean;
  accepts(record: StoredRecord): boolean;
}

/** An index for each named scope, shared with every other query of that scope. */
function scopeCorpus(
  tenantId: string,
  entityIds: readonly string[],
  domains: readonly string[],
  source: Source,
): Corpus {
  const { port, cache, query, withAttributes, accepts } = source;
  const readings = entityIds.flatMap((entityId) =>
    domains.map(
      (domain) =>
        new ScopeReading(cache.acquire({ tenantId, entityId, domain }, withAttributes), port, accepts),
    ),
  );
  return {
    syncs: (now) => readings.filter((reading) => !reading.canRank(now)).map(({ synced }) => synced.sync(now)),
    view() {
      const indexes = readings.map(({ synced }) => synced.index);
      const entityOf = (scope: number): string => (readings[scope] as ScopeReading).synced.scope.entityId;
      const seqOf = (scope: number, slot: number): number => indexes[scope]?.seqs[slot] as number;
      return { indexes, query, choosing: { entityOf, seqOf } };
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

/** One index for them all. No version vouches for it, so each hit stands or falls by its row and its entity. */
function pooledCorpus(pool: Pool, { port, cache, query, withAttributes, accepts }: Source): Corpus {
  const pooled = cache.acquirePool(pool, withAttributes);
  const fetched = new Map<Hit, StoredRecord>();
  let mark = pooled.mark();
  let refuted = false;

  async function fetchScope(hits: [Hit, Member][]): Promise<boolean> {
    const [, { entity, domain }] = hits[0] as [Hit, Member];
    const { entityId } = entity;
    const rankedEpoch = entity.version?.epoch;
    const isSynced = pooled.isSyncedSince(mark);
    const { version, records } = await port.fetch(
      { tenantId: pool.tenantId, entityId, domain },
      hits.map(([, { seq }]) => seq),
    );
    const bySeq = new Map(records.map((record) => [record.seq, record]));
    for (const [hit, { seq }] of hits) {
      const record = bySeq.get(seq);
      if (record && accepts(record)) fetched.set(hit, record);
    }
    // A hit may owe its place to a row that has been erased, such as an earlier version of its fact.
    const knowsErasures = isSynced || version?.epoch === rankedEpoch;
    if (knowsErasures && hits.every(([, { seq, stamp }]) => bySeq.get(seq)?.stamp === stamp)) return true;
    pooled.noteChange(entityId);
    return false;
  }

  return {
    syncs: (now) =>
      pooled.isSyncedSince(mark) || (!refuted && pooled.isRecentAt(now)) ? [] : [pooled.sync(now)],
    view() {
      const { index, members } = pooled.rows;
      const memberAt = (slot: number): Member => members[slot] as Member;
      const [wantedCase, wantedFact] = [query.caseId, query.factId].map((id) =>
        id === undefined ? undefined : factKey(id),
      );
      const choosing: Choosing = {
        entityOf: (_scope, slot) => memberAt(slot).entity.entityId,
        seqOf: (_scope, slot) => memberAt(slot).seq,
      };
      if ((wantedCase ?? wantedFact) !== undefined) {
        choosing.accepts = (slot) => {
          const { caseKey, factKey } = memberAt(slot);
          return (wantedCase ?? caseKey) === caseKey && (wantedFact ?? factKey) === factKey;
        };
      }
      // The index knows cases and facts by other names.
      return { indexes: [index], query: { ...query, caseId: undefined, factId: undefined }, choosing };
    },
    async fetch(hits, _now, needsEveryHit) {
      const byScope = new Map<string, [Hit, Member][]>();
      for (const hit of hits) {
        const member = pooled.rows.members[hit.seq - 1] as Member;
        const key = `${member.entity.number}\0${member.domain}`;
        if (!byScope.get(key)?.push([hit, member])) byScope.set(key, [[hit, member]]);
      }
      const verdicts = await Promise.all([...byScope.values()].map(fetchScope));
      if (!needsEveryHit || !verdicts.includes(false)) return true;
      refuted = true;
      mark = pooled.mark();
      return false;
    },
    recordOf: (hit) => fetched.get(hit),
    release: () => cache.release(pooled),
  };
}

export function corpusOf(pool: Pool, source: Source): Corpus {
  const { tenantId, entityIds, domains } = pool;
  return entityIds === "all" || domains === "all" || entityIds.length * domains.length > LIMITS.entityIds
    ? pooledCorpus({ tenantId, entityIds, domains }, source)
    : scopeCorpus(tenantId, entityIds, domains, source);
}
