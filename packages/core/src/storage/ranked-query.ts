import type { Hit, Ranker, RankRequest } from "../recall/ranker.js";
import type { Memory } from "../spi/memory.js";
import type { IndexCache } from "./index-cache.js";
import type { StoragePort, StoredRecord } from "./port.js";
import { compareUtf8, matchesQuery, toMemory } from "./records.js";
import type { ScopeState } from "./scope-state.js";

const FETCH_ROWS = 1_000;
/** How often a query ranks again because its hits were erased under it, before it answers with the rest. */
const MAX_RERANKS = 4;

/** Ranks in the local indexes, then fetches the winners together with the version that vouches for them. */
export class RankedQuery {
  readonly #port: StoragePort;
  readonly #ranker: Ranker;
  readonly #cache: IndexCache;
  readonly #request: Omit<RankRequest, "depth">;
  /** In the order that breaks ties. */
  readonly #states: ScopeState[];
  readonly #syncsBefore: number[];
  /** By stamp and seq: the rows fetched so far, or `null` where the filters refuse one. */
  readonly #fetched: Map<number, { stamp: number; record: StoredRecord | null }>[];

  constructor(
    parts: { port: StoragePort; ranker: Ranker; cache: IndexCache },
    request: Omit<RankRequest, "depth">,
  ) {
    this.#port = parts.port;
    this.#ranker = parts.ranker;
    this.#cache = parts.cache;
    this.#request = request;
    const { tenantId, domain, entityIds } = request.query;
    this.#states = entityIds
      .toSorted(compareUtf8)
      .map((entityId) => parts.cache.acquire({ tenantId, entityId, domain }));
    this.#syncsBefore = this.#states.map((state) => state.syncsStarted);
    this.#fetched = this.#states.map(() => new Map());
  }

  async run(): Promise<Memory[]> {
    try {
      return await this.#search();
    } finally {
      for (const state of this.#states) this.#cache.release(state);
    }
  }

  async #search(): Promise<Memory[]> {
    const { limit } = this.#request.query;
    let depth = limit;
    let reranks = 0;
    for (;;) {
      while (this.#states.some((state, scope) => this.#needsSync(state, scope))) {
        await Promise.all(
          this.#states.map((state, scope) => (this.#needsSync(state, scope) ? state.sync() : undefined)),
        );
      }
      for (const { index } of this.#states) index.expire(this.#request.now);
      const hits = this.#ranker.rank(
        this.#states.map(({ index }) => index),
        { ...this.#request, depth },
      );
      const stale = await this.#fetch(hits, reranks < MAX_RERANKS);
      if (stale.length > 0) {
        reranks++;
        await Promise.all(stale.map((state) => state.sync()));
        continue;
      }
      const memories = this.#collect(hits, limit);
      if (memories.length === limit || hits.length < depth) return memories;
      // The index knows no attributes, so a filter on them is met by going deeper.
      depth *= 4;
    }
  }

  #isFresh(state: ScopeState, scope: number): boolean {
    return state.syncsStarted > (this.#syncsBefore[scope] as number);
  }

  #needsSync(state: ScopeState, scope: number): boolean {
    if (state.syncing) return true;
    if (this.#isFresh(state, scope)) return false;
    if (!state.index.isUsableAt(this.#request.now)) state.reset();
    return !state.version?.stamp;
  }

  /** Returns the scopes whose ranking cannot be trusted. */
  async #fetch(hits: Hit[], retryOnLoss: boolean): Promise<ScopeState[]> {
    const stale: ScopeState[] = [];
    await Promise.all(
      this.#states.map(async (state, scope) => {
        const fetched = this.#fetched[scope] as Map<number, { stamp: number; record: StoredRecord | null }>;
        const wanted = hits.filter((hit) => hit.scope === scope && fetched.get(hit.seq)?.stamp !== hit.stamp);
        // An index synced since the call began needs no version check, or steady writes could starve the query.
        const fresh = this.#isFresh(state, scope);
        const rankedAt = state.version?.stamp;
        for (let from = 0; from < wanted.length || (from === 0 && !fresh); from += FETCH_ROWS) {
          const seqs = wanted.slice(from, from + FETCH_ROWS).map((hit) => hit.seq);
          const { version, records } = await this.#port.fetch(state.scope, seqs);
          if (!fresh && version?.stamp !== rankedAt) return void stale.push(state);
          for (const record of records) {
            const accepted = matchesQuery(this.#request.query, record, this.#request.now);
            fetched.set(record.seq, { stamp: record.stamp, record: accepted ? record : null });
          }
        }
        if (retryOnLoss && wanted.some((hit) => fetched.get(hit.seq)?.stamp !== hit.stamp)) stale.push(state);
      }),
    );
    return stale;
  }

  #collect(hits: Hit[], limit: number): Memory[] {
    const memories: Memory[] = [];
    for (const { scope, seq, stamp, score, explanation } of hits) {
      const row = this.#fetched[scope]?.get(seq);
      if (!row?.record || row.stamp !== stamp) continue;
      const memory = toMemory(row.record);
      memory.score = score;
      if (explanation) memory.explanation = explanation;
      if (memories.push(memory) === limit) break;
    }
    return memories;
  }
}
