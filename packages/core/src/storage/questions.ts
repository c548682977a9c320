import { hasSearchableTerms } from "../recall/question.js";
import type { Analyzer } from "../recall/text/analyzer.js";
import { equalityFilter, whereFilter } from "../spi/attribute-filter.js";
import type { CheckedQuery, CheckedSearch } from "../spi/backend.js";
import type { MemoryError } from "../spi/errors.js";
import type { Memory } from "../spi/memory.js";
import type { SearchPage } from "../spi/search.js";
import type { Pool } from "../spi/search-index.js";
import { browse } from "./browse.js";
import { hauling } from "./haul.js";
import { EngineSearch } from "./large/engine-search.js";
import { type Asked, list, type Result, type Stream } from "./large/in-order.js";
import { operatorsOf } from "./large/operators.js";
import { holdsProgress, nextMatches, pageOf, progressOf, START } from "./large/pages.js";
import type { Question } from "./large/sample.js";
import { Outgrown, type Size, type Sizes } from "./large/sizes.js";
import type { TermUpkeep } from "./large/term-upkeep.js";
import { walkingFinder } from "./large/walking-finder.js";
import { type RankingParts, rankedQuery } from "./ranked-query.js";
import { search } from "./search.js";

export interface QuestionParts extends RankingParts {
  sizes: Sizes;
  /** Only with a port that has a `searchIndex`. */
  upkeep: TermUpkeep | undefined;
  language: Analyzer | undefined;
}

/** The two ways to answer a question. */
interface Ways<T> {
  inProcess(): Promise<T>;
  inEngine(search: EngineSearch): Promise<T>;
  /** A later page goes the way of its first. */
  only?: "process" | "engine";
}

const memoriesOf = (results: Result[]): Memory[] => results.map(({ memory }) => memory);

/** Answers queries and searches: from an index in the process, from the engine's, or with no question from neither. */
export class Questions {
  readonly #parts: QuestionParts;

  constructor(parts: QuestionParts) {
    this.#parts = parts;
  }

  async query(request: CheckedQuery): Promise<Memory[]> {
    const { indexer, clock, language } = this.#parts;
    const { tenantId, entityIds, domain, question, attributes, gather, match, order, limit } = request;
    if (question === undefined) return browse(indexer.port, request, clock());
    if (!gather && !hasSearchableTerms(question)) return [];
    const takesOperators = indexer.port.searchIndex?.isPreferred && match !== "loose" && !gather;
    const operators = takesOperators ? operatorsOf(question, language) : undefined;
    const asked = {
      pool: { tenantId, entityIds, domains: [domain] },
      query: { ...request, question: operators?.question ?? question },
      filter: attributes && equalityFilter(attributes),
      acceptsText: operators?.acceptsText,
    };
    if (operators?.question === "") {
      const listed = await this.#list(asked, {
        order: order === "salience" ? order : "chronological",
        limit,
      });
      return memoriesOf(listed).map((memory) => ({ ...memory, score: 0 }));
    }
    return this.#answer(asked, {
      inProcess: async () => (await rankedQuery(this.#parts, asked)).memories,
      inEngine: async (search) =>
        gather
          ? (await search.best(limit, limit)).memories
          : memoriesOf(await nextMatches(search, request, START)),
    });
  }

  async search(request: CheckedSearch): Promise<SearchPage> {
    const { question, cursor, order } = request;
    const asked = { pool: request, query: request, filter: whereFilter(request.where) };
    // One more than the page needs tells whether another page follows.
    const limit = request.limit + 1;
    if (question === undefined) {
      const progress = progressOf(request);
      const page = { order: order === "relevance" ? "chronological" : order, after: progress.after, limit };
      return pageOf(request, progress, await this.#list(asked, page));
    }
    const isOfProcess = cursor !== undefined && !(this.#parts.upkeep && holdsProgress(cursor));
    const progress = isOfProcess ? START : progressOf(request);
    if (!hasSearchableTerms(question)) return search(request, async () => []);
    return this.#answer(
      { ...asked, query: { ...request, question } },
      {
        inProcess: () => search(request, async (ranking) => (await rankedQuery(this.#parts, ranking)).found),
        inEngine: async (search) =>
          pageOf(request, progress, await nextMatches(search, { order, limit }, progress)),
        only: cursor === undefined ? undefined : isOfProcess ? "process" : "engine",
      },
    );
  }

  #list(asked: Asked, page: Pick<Stream, "order" | "after" | "limit">): Promise<Result[]> {
    const { port } = this.#parts.indexer;
    return list(port.searchIndex ?? walkingFinder(port, asked), asked, this.#parts.clock(), page);
  }

  async #answer<T>(question: Question, { inProcess, inEngine, only }: Ways<T>): Promise<T> {
    const { sizes, upkeep } = this.#parts;
    const { pool } = question;
    let size = sizes.known(pool);
    if (!size && (only === "engine" || this.#needsCounting(pool))) size = await sizes.measure(pool);
    for (;;) {
      const wantsEngine = only ? only === "engine" : size?.isLarge;
      if (wantsEngine && (await upkeep?.isComplete(pool.tenantId)))
        return hauling(async (haul) =>
          inEngine(await EngineSearch.begin(this.#parts, question, size as Size, haul)),
        );
      if (only === "engine" || (size && !(await sizes.fits(pool, size)))) {
        if (!wantsEngine || !upkeep?.canAddTerms) throw this.#refusal(only);
        // Only the engine can answer, so the question waits until that has every row.
        await upkeep.complete(pool.tenantId);
        continue;
      }
      try {
        return await inProcess();
      } catch (error) {
        if (!(error instanceof Outgrown)) throw error;
        size = (error.byBytes ? undefined : sizes.known(pool)) ?? (await sizes.measure(pool, error.byBytes));
      }
    }
  }

  #needsCounting(pool: Pool): boolean {
    const { sizes, cache, indexer } = this.#parts;
    if (indexer.port.searchIndex?.isPreferred) return true;
    const isOneScope = [pool.entityIds, pool.domains].every((ids) => ids !== "all" && ids.length === 1);
    return !(isOneScope && sizes.countsDuringBuilds) && !cache.holds(pool);
  }

  #refusal(only: Ways<unknown>["only"]): MemoryError {
    const { sizes, upkeep } = this.#parts;
    if (this.#parts.indexer.port.keyMadeAt)
      return sizes.refusal("search with no question, since no database can search sealed text");
    if (!upkeep)
      return sizes.refusal("use an SQL store of the current format, which has an index of its own");
    if (only === "process") return sizes.refusal("begin the search again, without its cursor");
    return sizes.refusal('run "casemem migrate", which gives the database\'s own index the earlier memories');
  }
}
