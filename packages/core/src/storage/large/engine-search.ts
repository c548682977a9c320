import type { Whole } from "../../recall/board.js";
import { loadParserFor } from "../../recall/dates/meaning.js";
import { DAY_MS } from "../../recall/dates/periods.js";
import type { Sought } from "../../recall/ranker.js";
import { isFunctionTerm } from "../../recall/text/analyzer.js";
import { kindsFilter } from "../../spi/attribute-filter.js";
import type { StoredEmbedding } from "../../spi/backend.js";
import type { Memory } from "../../spi/memory.js";
import { bytesIn } from "../../spi/reply-size.js";
import type { Candidate, RowPosition, SearchIndex, TimeOrder, WantedRows } from "../../spi/search-index.js";
import type { Haul } from "../haul.js";
import type { RankingParts } from "../ranked-query.js";
import { type CountedWord, countWords, likeliest } from "./candidates.js";
import { firstInOrder, mayPass, type Result, readableAtOnce, wantedBy } from "./in-order.js";
import { around, type Question, Sample } from "./sample.js";
import { COUNTED_EXACTLY, type Size } from "./sizes.js";

/** How many candidates are taken: this many, and two for each result. */
const LEAST_CANDIDATES = 30;
/** They may be versions of a few facts, which give one result each. More are then taken, up to this many. */
const MOST_CANDIDATES = 4_000;
/** The rows read on either side of a candidate. The ranker looks two away, and an agent's exchange may be longer. */
const REACH = 2;
const REACH_TO_GATHER = 4;
const LEAST_IN_CONTEXT = 25;
/** For `gather`: the matches whose words are followed forward, and how many of the newest rows and facts are read. */
const FOLLOWED = 4;
const FOLLOWED_CHARACTERS = 300;
const NEWEST_TO_GATHER = 200;
/** A date without a year names a period in each year. */
const MOST_PERIODS = 2;
/** People speak of a day in the week before and after it. */
const AROUND_PERIOD_MS = 7 * DAY_MS;

/** One question of a pool that is too large for the process: the engine gives candidates, and the ranker orders them. */
export class EngineSearch {
  readonly #parts: RankingParts;
  readonly #index: SearchIndex;
  readonly #question: Question;
  readonly #size: Size;
  readonly #haul: Haul;
  readonly #now: number;
  readonly #wanted: Omit<WantedRows, "limit">;
  #reading!: Sought;
  #words: CountedWord[] = [];
  #whole!: Whole;
  #embedding: StoredEmbedding | undefined;

  private constructor(parts: RankingParts, question: Question, size: Size, haul: Haul) {
    this.#haul = haul;
    this.#parts = parts;
    this.#index = parts.indexer.port.searchIndex as SearchIndex;
    this.#question = question;
    this.#size = size;
    this.#now = parts.clock();
    this.#wanted = wantedBy(question, this.#now);
  }

  /** Counts the question's words, which is all that the ranker knows of the rows that it is not shown. */
  static async begin(parts: RankingParts, question: Question, size: Size, haul: Haul): Promise<EngineSearch> {
    await loadParserFor(question.query.question);
    const search = new EngineSearch(parts, question, size, haul);
    search.#reading = parts.ranker.read(question.query, search.#now);
    // Among few rows, one that has expired would move the scores.
    const memories = size.rows <= COUNTED_EXACTLY ? await search.#index.countLive(search.#wanted) : size.rows;
    search.#words = await countWords(search.#index, search.#wanted, search.#reading.terms, {
      ...size,
      rows: memories,
    });
    const holders = new Map(search.#words.map(({ word, holders }) => [word, holders]));
    search.#whole = { memories: Math.max(memories, ...holders.values()), holders };
    return search;
  }

  /** The matches among the likeliest rows, which are enough to choose `count` from. At most `depth` are given. */
  async best(
    count: number,
    depth: number,
    limit: number = LEAST_CANDIDATES + 2 * count,
  ): Promise<{ results: Result[]; memories: Memory[] }> {
    const { query } = this.#question;
    const lists = await Promise.all([this.#byWords(this.#words, { limit }, count), ...this.#byTime(limit)]);
    if (this.#parts.embedder || query.gather) {
      // A first look tells what to embed and what to follow. All is read again after it, so that an erasure counts.
      const scout = await this.#sample(lists, 0, { ...query, gather: undefined, order: "relevance" });
      await this.#embed(scout);
      lists.push(
        ...(await Promise.all([this.#byMeaning(limit), ...(query.gather ? this.#toGather(scout) : [])])),
      );
    }
    const sample = await this.#sample(lists, query.gather ? REACH_TO_GATHER : REACH);
    const ranked = sample.rank(this.#whole, this.#embedding?.vector, depth);
    const hasMore = limit < MOST_CANDIDATES && readableAtOnce(lists[0]).length === limit;
    if (ranked.results.length < count && hasMore)
      return this.best(count, depth, Math.min(8 * limit, MOST_CANDIDATES));
    this.#haul.add(bytesIn(sample.rows));
    return ranked;
  }

  /** The first of all the memories that share a term with the question, in an order of time. */
  async inOrder(
    page: { order: TimeOrder; after?: RowPosition; limit: number },
    isNew: (result: Result) => boolean,
  ): Promise<Result[]> {
    if (this.#words.length === 0) return [];
    await this.#embed();
    return firstInOrder(this.#index, this.#question, this.#now, {
      ...page,
      haul: this.#haul,
      holding: this.#words.flatMap(({ terms }) => terms),
      judge: async (candidates) => {
        const sample = await this.#sample([candidates], 0);
        const { results } = sample.rank(this.#whole, this.#embedding?.vector, Infinity);
        return { rows: sample.rows, results: results.filter(isNew) };
      },
    });
  }

  /** Where there is too much text to read at once, each list keeps its best. */
  #sample(lists: Candidate[][], reach: number, query = this.#question.query): Promise<Sample> {
    const sample = new Sample(this.#parts, { ...this.#question, query }, this.#now);
    const readable = lists.map(readableAtOnce);
    // An agent needs every exchange whole. Otherwise the better half of a list is enough to be read in context.
    const inContext = readable.flatMap((list) =>
      query.gather ? list : list.slice(0, Math.max(LEAST_IN_CONTEXT, list.length / 2)),
    );
    return sample.read(this.#index, readable.flat(), around(inContext, reach));
  }

  #byWords(
    words: CountedWord[],
    narrowed: Partial<WantedRows> & { limit: number },
    least = 1,
  ): Promise<Candidate[]> {
    const filter = this.#question.filter ?? kindsFilter(this.#question.query.gather);
    const passes = (candidate: Candidate): boolean => mayPass(filter, candidate);
    return likeliest(
      this.#index,
      { ...this.#wanted, ...narrowed, includeAttributes: filter !== undefined },
      { words, poolSize: this.#size.rows, passes, least },
    );
  }

  #newest(narrowed: Partial<WantedRows> & { limit: number }): Promise<Candidate[]> {
    return this.#index.inOrder({ ...this.#wanted, ...narrowed, order: "chronological" });
  }

  /** The rows of the time that the question names, and the newest where its words cannot lead to every match. */
  #byTime(limit: number): Promise<Candidate[]>[] {
    const { pool, query } = this.#question;
    const { terms, time, namesOnlyTime } = this.#reading;
    const isLoose = query.match === "loose";
    const within = (from: number, to: number): Partial<WantedRows> & { limit: number } => ({
      since: Math.max(this.#wanted.since, from),
      until: Math.min(this.#wanted.until, to),
      limit,
    });
    const lists = time.periods
      .slice(-MOST_PERIODS)
      .flatMap(({ from, to }) =>
        isLoose && namesOnlyTime
          ? [this.#newest(within(from, to)), this.#newest(within(from - AROUND_PERIOD_MS, from))]
          : this.#byWords(this.#words, within(from, to + AROUND_PERIOD_MS)),
      );
    const mayMiss = this.#parts.embedder !== undefined || this.#words.length < terms.length;
    // In a large pool, only named entities' newest rows are quick to find.
    const wantsNewest =
      (isLoose && time.isLastTime) ||
      terms.every(({ term }) => isFunctionTerm(term)) ||
      (mayMiss && (pool.entityIds !== "all" || this.#size.rows <= COUNTED_EXACTLY));
    return wantsNewest ? [...lists, this.#newest({ limit })] : lists;
  }

  async #embed(scout?: Sample): Promise<void> {
    const { embedder, ranker } = this.#parts;
    if (!embedder || this.#embedding) return;
    const subject = ranker.subjectOf(this.#question.query.question, scout ? [scout.index] : []);
    if (subject) [this.#embedding] = await embedder.embed([subject], "query");
  }

  async #byMeaning(limit: number): Promise<Candidate[]> {
    const embedding = this.#embedding;
    const request = { ...this.#wanted, limit, poolSize: this.#size.rows };
    return (embedding && (await this.#index.nearest?.({ ...request, embedding }))) ?? [];
  }

  /** What may correct the best matches, and what a profile is chosen from. */
  #toGather(scout: Sample): Promise<Candidate[]>[] {
    const followed = scout
      .rank(this.#whole, this.#embedding?.vector, FOLLOWED)
      .results.map(async ({ memory }) => {
        const question = memory.text.slice(0, FOLLOWED_CHARACTERS);
        await loadParserFor(question);
        const { terms } = this.#parts.ranker.read({ question }, this.#now);
        const words = await countWords(this.#index, this.#wanted, terms, this.#size);
        return this.#byWords(words, { since: memory.createdAt.getTime(), limit: LEAST_CANDIDATES / 2 });
      });
    const limit = NEWEST_TO_GATHER;
    const wholeBelow = this.#question.query.gather?.wholeBelow ?? 0;
    // A pool that is short enough to be given whole must be read whole.
    const newest = this.#newest({ limit: this.#whole.memories < wholeBelow ? wholeBelow : limit });
    return [...followed, newest, this.#newest({ limit, onlyFacts: true })];
  }
}
