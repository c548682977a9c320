import type { CheckedEmbedder } from "../embedding/checked-embedder.js";
import type { RankQuery } from "../recall/board.js";
import { loadParserFor } from "../recall/dates/meaning.js";
import type { Hit, Ranker } from "../recall/ranker.js";
import type { PageBreak, Position } from "../recall/stages/select.js";
import { type AttributeFilter, kindsFilter, passes } from "../spi/attribute-filter.js";
import { giveWay } from "../spi/give-way.js";
import type { Memory } from "../spi/memory.js";
import type { StoredRecord } from "../spi/port.js";
import { matchesFilters, toMemory } from "../spi/records.js";
import type { Pool } from "../spi/search-index.js";
import { withCompanions } from "./companions.js";
import { corpusOf } from "./corpus.js";
import { type Haul, hauling } from "./haul.js";
import type { IndexCache } from "./index-cache.js";
import type { Indexer } from "./index-reads.js";

/** How often a query ranks again because its hits changed under it, before it answers with what is left of them. */
const MAX_RERANKS = 4;

const SLOW_RANKING_MS = 10;
let slowRankingEndedAt = -Infinity;

export interface RankingParts {
  indexer: Indexer;
  ranker: Ranker;
  cache: IndexCache;
  embedder: CheckedEmbedder | undefined;
  clock(): number;
}

export interface Ranking {
  pool: Pool;
  query: RankQuery;
  filter?: AttributeFilter;
  acceptsText?(text: string): boolean;
  /** Only what comes after this. */
  pageBreak?: PageBreak;
}

export interface Found {
  memory: Memory;
  position: Position;
  paging: Hit["paging"];
}

export interface Ranked {
  /** The matches, with what paging needs. */
  found: Found[];
  /** The matches, and all else that `gather` asks for. */
  memories: Memory[];
}

/** Ranks in the local indexes, then fetches the winners, which shows whether the indexes were up to date. */
export function rankedQuery(parts: RankingParts, ranking: Ranking): Promise<Ranked> {
  return hauling((haul) => rankAndFetch(parts, ranking, haul));
}

async function rankAndFetch(
  parts: RankingParts,
  { pool, query, filter, acceptsText, pageBreak }: Ranking,
  haul: Haul,
): Promise<Ranked> {
  const { indexer, ranker, cache, embedder, clock } = parts;
  if (query.question !== undefined) await loadParserFor(query.question);
  // Read again before each ranking, since an index cannot go back behind an expiry that another query has applied.
  let now = clock();
  let hasWaited = false;
  let embedded: string | undefined;
  let vector: Float32Array | undefined;
  const accepts = (record: StoredRecord): boolean =>
    matchesFilters(query, record, now) &&
    passes(filter, record.attributes) &&
    acceptsText?.(record.text) !== false;
  const chosenBy = filter ?? kindsFilter(query.gather);
  const corpus = corpusOf(pool, {
    port: { fetch: (scope, seqs) => haul.fetch(indexer.port, scope, seqs) },
    cache,
    query,
    accepts,
    extras: { attributes: chosenBy !== undefined, statements: query.gather !== undefined },
  });

  /** For a memory that is replaced faster than a query can follow. It keeps the score of its former text. */
  function stillMatches(record: StoredRecord): boolean {
    const alone = indexer.newIndex({});
    alone.append(record);
    const choosing = { entityOf: () => record.entityId, seqOf: () => record.seq };
    return (
      ranker.rank([alone], { query: { ...query, gather: undefined }, vector, now, depth: 1, choosing })
        .length > 0
    );
  }

  function collect(hits: Hit[]): Found[] {
    const found: Found[] = [];
    for (const hit of hits) {
      const record = corpus.recordOf(hit);
      if (!record || (record.stamp !== hit.stamp && !stillMatches(record))) continue;
      const memory = toMemory(record);
      if (query.question !== undefined) memory.score = hit.score;
      if (hit.explanation) memory.explanation = hit.explanation;
      if (hit.supersededAt !== undefined) memory.supersededAt = new Date(hit.supersededAt);
      const position = {
        key: hit.key,
        createdAt: record.createdAt,
        entityId: record.entityId,
        seq: record.seq,
        stamp: record.stamp,
      };
      if (found.push({ memory, position, paging: hit.paging }) === query.limit) break;
    }
    return found;
  }

  try {
    for (let depth = query.limit, reranks = 0; ; now = clock()) {
      const syncs = corpus.syncs(now);
      if (syncs.length > 0) {
        await allEnded(syncs);
        hasWaited = true;
        continue;
      }
      // All the questions that waited for one index go on at once, so after a slow ranking the next gives way.
      if (hasWaited && performance.now() < slowRankingEndedAt + 1) {
        hasWaited = false;
        await giveWay();
        continue;
      }
      const began = performance.now();
      const view = corpus.view();
      for (const index of view.indexes) index.expire(now);
      // The text depends on the indexes, so it is embedded once they are read, and again if a sync changes it.
      const subject = embedder && query.question && ranker.subjectOf(query.question, view.indexes);
      if (subject && subject !== embedded) {
        vector = (await embedder.embed([subject], "query"))[0]?.vector;
        embedded = subject;
        continue;
      }
      const choosing = { ...view.choosing, filter: chosenBy, pageBreak };
      const hits = ranker.rank(view.indexes, { query: view.query, vector, now, depth, choosing });
      if (performance.now() > began + SLOW_RANKING_MS) slowRankingEndedAt = performance.now();
      if (!(await corpus.fetch(hits, now, reranks < MAX_RERANKS))) {
        reranks++;
        continue;
      }
      const matches = query.gather ? hits.filter(({ score }) => score > 0) : hits;
      const found = collect(matches);
      if (found.length === query.limit || matches.length < depth) {
        const memories = found.map(({ memory }) => memory);
        return { found, memories: query.gather ? withCompanions(memories, hits, corpus.recordOf) : memories };
      }
      // Some hits were refused once fetched, as when a port gives its index no attributes to filter by.
      depth *= 4;
    }
  } finally {
    corpus.release();
  }
}

/** Waits for every sync even when one fails, so that each index is at rest when it is released. */
async function allEnded(syncs: Promise<void>[]): Promise<void> {
  for (const outcome of await Promise.allSettled(syncs))
    if (outcome.status === "rejected") throw outcome.reason;
}
