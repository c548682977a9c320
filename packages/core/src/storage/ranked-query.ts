import type { Hit, Ranker, RankRequest } from "../recall/ranker.js";
import type { Memory } from "../spi/memory.js";
import type { StoragePort, StoredRecord } from "../spi/port.js";
import { compareUtf8, matchesQuery, toMemory } from "../spi/records.js";
import type { IndexCache } from "./index-cache.js";
import type { ScopeState } from "./scope-state.js";

const FETCH_ROWS = 1_000;
/** How often a query ranks again because its hits changed under it, before it answers with what is left of them. */
const MAX_RERANKS = 4;
/** How many rounds of syncs a query waits out before it keeps other queries from starting more. */
const PATIENT_ROUNDS = 2;

/** By seq: the rows fetched so far, or `null` where the filters refuse one. */
type FetchedRows = Map<number, { stamp: number; record: StoredRecord | null }>;

interface Ranking {
  hits: Hit[];
  /**
   * By scope: the stamp that the backend must still have. An index synced since the call began
   * needs none, or steady writes could starve the query.
   */
  vouchers: (number | undefined)[];
}

/** Returns the way to give the reservation up. */
function reserve(states: ScopeState[]): () => void {
  let end = (): void => {};
  const reserved = new Promise<void>((resolve) => {
    end = resolve;
  });
  for (const state of states) state.reserved = reserved;
  return () => {
    for (const state of states) state.reserved = undefined;
    end();
  };
}

/** Ranks in the local indexes, then fetches the winners together with the version that vouches for them. */
export class RankedQuery {
  readonly #port: StoragePort;
  readonly #ranker: Ranker;
  readonly #cache: IndexCache;
  readonly #request: Omit<RankRequest, "depth">;
  /** In the order that breaks ties. */
  readonly #states: ScopeState[];
  /** By scope: only a later sync than this one is sure to be recent enough. */
  readonly #syncsBefore: number[];
  /** By scope: whether a fetch has shown its index to be behind. */
  readonly #distrusted: boolean[] = [];
  readonly #fetched: FetchedRows[];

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
      const ranking = this.#rankIfReady(depth) ?? (await this.#syncAndRank(depth));
      if (!(await this.#fetch(ranking, reranks < MAX_RERANKS))) {
        reranks++;
        continue;
      }
      const memories = this.#collect(ranking.hits, limit);
      if (memories.length === limit || ranking.hits.length < depth) return memories;
      // The index knows no attributes, so a filter on them is met by going deeper.
      depth *= 4;
    }
  }

  #rankIfReady(depth: number): Ranking | undefined {
    if (this.#states.some((state, scope) => this.#needsSync(state, scope))) return undefined;
    const indexes = this.#states.map(({ index }) => index);
    for (const index of indexes) index.expire(this.#request.now);
    return {
      hits: this.#ranker.rank(indexes, { ...this.#request, depth }),
      vouchers: this.#states.map((state, scope) =>
        this.#isFresh(state, scope) ? undefined : state.version?.stamp,
      ),
    };
  }

  /** Every index must be at rest at one moment, which other queries' syncs could put off for ever. */
  async #syncAndRank(depth: number): Promise<Ranking> {
    let giveUp: (() => void) | undefined;
    try {
      for (let round = 0; ; round++) {
        const rival = giveUp ? undefined : this.#states.find(({ reserved }) => reserved);
        if (!rival && round >= PATIENT_ROUNDS) giveUp ??= reserve(this.#states);
        await (rival?.reserved ??
          Promise.all(this.#states.map((state, scope) => this.#needsSync(state, scope) && state.sync())));
        const ranking = this.#rankIfReady(depth);
        if (ranking) return ranking;
      }
    } finally {
      giveUp?.();
    }
  }

  #isFresh(state: ScopeState, scope: number): boolean {
    return state.filledBy > (this.#syncsBefore[scope] as number);
  }

  #needsSync(state: ScopeState, scope: number): boolean {
    if (state.syncing) return true;
    if (this.#isFresh(state, scope)) return false;
    if (!state.index.isUsableAt(this.#request.now)) state.reset();
    return this.#distrusted[scope] === true || !state.version?.stamp;
  }

  /** Resolves to whether the ranking holds. Where it does not, a sync is due. */
  async #fetch({ hits, vouchers }: Ranking, retryOnLoss: boolean): Promise<boolean> {
    const verdicts = await Promise.all(
      this.#states.map(async (state, scope) => {
        const syncsSoFar = state.syncsStarted;
        if (await this.#fetchScope(scope, hits, vouchers[scope], retryOnLoss)) return true;
        this.#distrusted[scope] = true;
        this.#syncsBefore[scope] = syncsSoFar;
        return false;
      }),
    );
    return !verdicts.includes(false);
  }

  async #fetchScope(
    scope: number,
    hits: Hit[],
    voucher: number | undefined,
    retryOnLoss: boolean,
  ): Promise<boolean> {
    const state = this.#states[scope] as ScopeState;
    const fetched = this.#fetched[scope] as FetchedRows;
    const isLacking = (hit: Hit): boolean => hit.scope === scope && fetched.get(hit.seq)?.stamp !== hit.stamp;
    const wanted = hits.filter(isLacking);
    for (const { seq } of wanted) fetched.delete(seq);
    for (let from = 0; from < wanted.length || (from === 0 && voucher !== undefined); from += FETCH_ROWS) {
      const seqs = wanted.slice(from, from + FETCH_ROWS).map((hit) => hit.seq);
      const { version, records } = await this.#port.fetch(state.scope, seqs);
      if (voucher !== undefined && version?.stamp !== voucher) return false;
      for (const record of records) {
        const accepted = matchesQuery(this.#request.query, record, this.#request.now);
        fetched.set(record.seq, { stamp: record.stamp, record: accepted ? record : null });
      }
    }
    return !retryOnLoss || !wanted.some(isLacking);
  }

  #collect(hits: Hit[], limit: number): Memory[] {
    const memories: Memory[] = [];
    for (const { scope, seq, stamp, score, explanation, supersededAt } of hits) {
      const record = this.#fetched[scope]?.get(seq)?.record;
      if (!record || (record.stamp !== stamp && !this.#sharesTerm(scope, record))) continue;
      const memory = toMemory(record);
      memory.score = score;
      if (explanation) memory.explanation = explanation;
      if (supersededAt !== undefined) memory.supersededAt = new Date(supersededAt);
      if (memories.push(memory) === limit) break;
    }
    return memories;
  }

  /** For a memory that is replaced faster than a query can follow. It keeps the score of its former text. */
  #sharesTerm(scope: number, record: StoredRecord): boolean {
    const alone = (this.#states[scope] as ScopeState).indexOf([record]);
    return this.#ranker.rank([alone], { ...this.#request, depth: 1 }).length > 0;
  }
}
