import type { RankQuery, Whole } from "../../recall/board.js";
import type { ScopeIndex } from "../../recall/index/scope-index.js";
import type { Hit } from "../../recall/ranker.js";
import { kindsFilter } from "../../spi/attribute-filter.js";
import { inSlices } from "../../spi/give-way.js";
import type { Memory } from "../../spi/memory.js";
import type { StoredRecord } from "../../spi/port.js";
import { compareUtf8, toVersion } from "../../spi/records.js";
import type { Candidate, RowFinder, RowKey } from "../../spi/search-index.js";
import { withCompanions } from "../companions.js";
import { scopesOf } from "../index-cache.js";
import type { RankingParts } from "../ranked-query.js";
import { type Asked, accepts, nameOf, type Result, wantedBy } from "./in-order.js";

export interface Question extends Asked {
  query: RankQuery & { question: string };
}

/** The rows on either side of the candidates that have a case. */
export function around(candidates: Candidate[], reach: number): RowKey[] {
  return candidates.flatMap(({ entityId, seq, hasCase }) =>
    hasCase ? Array.from({ length: 2 * reach + 1 }, (_, i) => ({ entityId, seq: seq - reach + i })) : [],
  );
}

const distinct = <Row extends RowKey>(rows: Row[]): Map<string, Row> =>
  new Map(rows.map((row) => [nameOf(row), row]));

/** Some rows of a large pool, in an index that serves one question and is then let go. */
export class Sample {
  readonly index: ScopeIndex;
  readonly #parts: RankingParts;
  readonly #question: Question;
  readonly #now: number;
  /** By slot. */
  #rows: StoredRecord[] = [];

  constructor(parts: RankingParts, question: Question, now: number) {
    const { gather } = question.query;
    this.index = parts.indexer.newIndex({ attributes: !!gather?.kinds, statements: gather !== undefined });
    this.index.isInWriteOrder = scopesOf(question.pool)?.length === 1;
    this.#parts = parts;
    this.#question = question;
    this.#now = now;
  }

  get rows(): readonly StoredRecord[] {
    return this.#rows;
  }

  /** Reads the candidates, and the rows beside them. */
  async read(finder: RowFinder, candidates: Candidate[], beside: RowKey[]): Promise<this> {
    if (candidates.length === 0) return this;
    const keys = distinct(candidates);
    const context = distinct(beside.filter((key) => key.seq > 0 && !keys.has(nameOf(key))));
    const rows = await finder.read(wantedBy(this.#question, this.#now), {
      keys: [...keys.values()],
      context: [...context.values()],
      includeEmbeddings: this.#parts.indexer.withVectors,
    });
    this.#rows = [...distinct(rows).values()].sort(
      (a, b) => compareUtf8(a.entityId, b.entityId) || a.seq - b.seq,
    );
    await inSlices(this.#filling((key) => keys.has(nameOf(key)) || context.has(nameOf(key))));
    return this;
  }

  /** The first `depth` matches in the query's order, and with them all else that `gather` asks for. */
  rank(
    whole: Whole,
    vector: Float32Array | undefined,
    depth: number,
  ): { results: Result[]; memories: Memory[] } {
    const { query, filter } = this.#question;
    const at = (slot: number): StoredRecord => this.#rows[slot] as StoredRecord;
    const hits = this.#parts.ranker.rank([this.index], {
      ...{ whole, vector, depth, now: this.#now },
      // The index knows cases and facts by other names.
      query: { ...query, caseId: undefined, factId: undefined },
      choosing: {
        entityOf: (_scope, slot) => at(slot).entityId,
        seqOf: (_scope, slot) => at(slot).seq,
        accepts: (slot) => accepts(this.#question, at(slot), this.#now),
        filter: filter ? undefined : kindsFilter(query.gather),
      },
    });
    const rowOf = ({ seq }: Hit): StoredRecord => ({ ...at(seq - 1), embedding: undefined });
    const results = (query.gather ? hits.filter(({ score }) => score > 0) : hits).map((hit) => {
      const memory = { ...toVersion(rowOf(hit), hit.supersededAt), score: hit.score };
      if (hit.explanation) memory.explanation = hit.explanation;
      return { memory, row: at(hit.seq - 1) };
    });
    const memories = results.map(({ memory }) => memory);
    if (!query.gather) return { results, memories };
    for (const { companion } of hits)
      if (companion?.previousSeq) companion.previousSeq = at(companion.previousSeq - 1).seq;
    const usable = (hit: Hit): StoredRecord | undefined =>
      accepts(this.#question, rowOf(hit), this.#now) ? rowOf(hit) : undefined;
    return { results, memories: withCompanions(memories, hits, usable) };
  }

  *#filling(wasAskedFor: (key: RowKey) => boolean): Generator<void> {
    const { index } = this;
    for (const [slot, row] of this.#rows.entries()) {
      // Equal ids in two scopes are different cases, and different facts.
      const [memoryId, factId, caseId] = [row.memoryId, row.factId, row.caseId].map(
        (id) => id && `${row.entityId}\0${row.domain}\0${id}`,
      );
      yield* index.readingAhead(row.text, () =>
        index.append({ ...row, seq: slot + 1, memoryId, factId, caseId }),
      );
      // Two rows of a case are neighbours only if no unread row lies between them.
      const before = this.#rows[index.cases.previous[slot] as number]?.seq ?? row.seq;
      let seq = before + 1;
      while (seq < row.seq && wasAskedFor({ entityId: row.entityId, seq })) seq++;
      if (seq < row.seq) index.cutBefore(slot);
    }
    index.settle();
  }
}
