import { FactVersions } from "../../recall/fact-versions.js";
import { type AttributeFilter, passes } from "../../spi/attribute-filter.js";
import { factOf } from "../../spi/erasure.js";
import type { Memory } from "../../spi/memory.js";
import type { StoredRecord } from "../../spi/port.js";
import { compareUtf8, matchesFilters, salienceKey, toVersion } from "../../spi/records.js";
import { bytesIn, PAGE_BYTES } from "../../spi/reply-size.js";
import type { Selection } from "../../spi/search.js";
import type {
  Candidate,
  Pool,
  RowFinder,
  RowKey,
  RowPosition,
  TimeOrder,
  WantedRows,
} from "../../spi/search-index.js";
import { type Haul, hauling } from "../haul.js";
import { pacer } from "../walk.js";

/** The most rows that are asked for at once, and how many are read at once when the first have not been enough. */
const MOST_ROWS = 4_000;
const ROWS_READ = 200;

/** What a query or a search asks for, apart from its question. */
export interface Asked {
  pool: Pool;
  query: Omit<Selection, keyof Pool>;
  filter?: AttributeFilter;
  /** A further test of a memory's text. */
  acceptsText?(text: string): boolean;
}

/** A memory of an answer, with the row that it was made of. */
export interface Result {
  memory: Memory;
  row: StoredRecord;
}

export const nameOf = ({ entityId, seq }: RowKey): string => `${seq} ${entityId}`;

/** Ties go to the newer, then to the lower entity id, then to the later write; under `oldest`, to the earlier. */
export function compareRows(order: TimeOrder): (a: RowPosition, b: RowPosition) => number {
  const direction = order === "oldest" ? -1 : 1;
  const salienceOf = ({ importance, createdAt }: RowPosition): number =>
    order === "salience" ? salienceKey(importance, createdAt) : 0;
  return (a, b) =>
    salienceOf(b) - salienceOf(a) ||
    direction * (b.createdAt - a.createdAt) ||
    compareUtf8(a.entityId, b.entityId) ||
    direction * (b.seq - a.seq);
}

export function accepts({ query, filter, acceptsText }: Asked, record: StoredRecord, now: number): boolean {
  return (
    matchesFilters(query, record, now) &&
    passes(filter, record.attributes) &&
    acceptsText?.(record.text) !== false
  );
}

export function mayPass(filter: AttributeFilter | undefined, { attributes }: Candidate): boolean {
  return attributes === undefined || passes(filter, attributes);
}

export function wantedBy({ pool, query, filter }: Asked, now: number): Omit<WantedRows, "limit"> {
  const { tenantId, entityIds, domains } = pool;
  const asOf = query.asOf?.getTime() ?? Infinity;
  return {
    ...{ tenantId, entityIds, domains, now, caseId: query.caseId, factId: query.factId },
    since: query.since?.getTime() ?? Number.MIN_SAFE_INTEGER,
    until: Math.min(query.until?.getTime() ?? Number.MAX_SAFE_INTEGER, asOf + 1),
    needles: filter?.needles ?? [],
    includeAttributes: filter !== undefined,
  };
}

/** The first candidates, as far as they may be read at once, and at least one. */
export function readableAtOnce(candidates: Candidate[]): Candidate[] {
  let before = 0;
  return candidates.filter(({ bytes }) => {
    before += bytes;
    return before - bytes < PAGE_BYTES;
  });
}

export interface Stream {
  order: TimeOrder;
  after?: RowPosition;
  holding?: readonly number[];
  limit: number;
  haul: Haul;
  /** Reads the candidates with the other versions of their facts, and tells which of those rows belong in the answer. */
  judge(candidates: Candidate[]): Promise<{ rows: readonly RowKey[]; results: Result[] }>;
}

/** The first results in an order of time. It goes through as many candidates as it takes. */
export async function firstInOrder(
  finder: RowFinder,
  asked: Asked,
  now: number,
  { order, after, holding, limit, haul, judge }: Stream,
): Promise<Result[]> {
  const results = new Map<string, Result>();
  // A fact's versions are all judged with the first that is met. To read them all for each would be quadratic.
  const refusedAhead = new Set<string>();
  const mayBelong = (candidate: Candidate): boolean => !refusedAhead.delete(nameOf(candidate));
  const pause = pacer();
  let batchSize = limit;
  for (let most = 2 * limit + 16; ; most = Math.min(most * 8, MOST_ROWS)) {
    const found = await finder.inOrder({ ...wantedBy(asked, now), order, after, holding, limit: most });
    let unread = found.filter((candidate) => mayBelong(candidate) && mayPass(asked.filter, candidate));
    while (unread.length > 0 && results.size < limit) {
      const batch = readableAtOnce(unread.slice(0, batchSize));
      batchSize = Math.max(limit, ROWS_READ);
      const verdict = await judge(batch);
      const judged = new Map(verdict.results.map((result) => [nameOf(result.row), result]));
      for (const name of verdict.rows.map(nameOf)) if (!judged.has(name)) refusedAhead.add(name);
      for (const key of batch) refusedAhead.delete(nameOf(key));
      unread = unread.slice(batch.length).filter(mayBelong);
      const kept = batch.flatMap((key) => judged.get(nameOf(key)) ?? []).slice(0, limit - results.size);
      haul.add(bytesIn(kept.map(({ row }) => row)));
      for (const result of kept) results.set(nameOf(result.row), result);
      await pause();
    }
    if (results.size >= limit || found.length < most)
      return [...results.values()].sort((a, b) => compareRows(order)(a.row, b.row));
    after = found.at(-1);
    await pause();
  }
}

/** Answers a search that has no question, with no index. */
export async function list(
  finder: RowFinder,
  asked: Asked,
  now: number,
  page: Pick<Stream, "order" | "after" | "limit">,
): Promise<Result[]> {
  const factIn = (row: StoredRecord): string => `${row.entityId}\0${row.domain}\0${factOf(row)}`;
  const current = new Map<string, Result>();
  async function judge(keys: Candidate[]): ReturnType<Stream["judge"]> {
    const rows = await finder.read(wantedBy(asked, now), { keys, context: [], includeEmbeddings: false });
    const versions = new FactVersions<string>(now, asked.query.asOf);
    for (const row of rows) versions.add(factIn(row), row);
    const judged = rows
      .filter((row) => accepts(asked, row, now))
      .map((row) => ({ row, memory: toVersion(row, versions.supersededAt(factIn(row), row)) }))
      .filter(({ memory }) => asked.query.includeSuperseded || !memory.supersededAt);
    for (const result of judged) if (!result.memory.supersededAt) current.set(factIn(result.row), result);
    return { rows, results: judged };
  }
  const listed = await hauling((haul) => firstInOrder(finder, asked, now, { ...page, haul, judge }));
  // A fact may get a new version between the listing and the read. That one is no candidate, and must stand in.
  for (const { row } of listed) current.delete(factIn(row));
  const inOrder = compareRows(page.order);
  const unlisted = [...current.values()].filter(({ row }) => !page.after || inOrder(row, page.after) > 0);
  return [...listed, ...unlisted].sort((a, b) => inOrder(a.row, b.row)).slice(0, page.limit);
}
