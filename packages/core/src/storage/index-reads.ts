import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import type { Extras, ScopeIndex } from "../recall/index/scope-index.js";
import { giveWay, inSlices } from "../spi/give-way.js";
import type { EntityVersion, IndexRow, RowRef, StoragePort } from "../spi/port.js";
import type { Builds } from "./builds.js";

/** Pages start small and grow towards this much text, so that long memories cannot make one page huge. */
const PAGE_CHARACTERS = 1_000_000;
export const FIRST_PAGE_ROWS = 256;
export const MAX_PAGE_ROWS = 1_500;
const STEP_CHARACTERS = 8_000;
/** As much text as may be indexed without letting other work run. */
export const EAGER_CHARACTERS = 100_000;

/** What a store builds its indexes with. */
export interface Indexer {
  port: StoragePort;
  newIndex(extras: Extras): ScopeIndex;
  withVectors: boolean;
}

export interface IndexSettings {
  extras: Extras;
  builds: Builds;
}

/** One entity's rows in an index, by `seq`. They may be the whole index, or a part of a pooled one. */
export interface IndexedRows<Row> {
  /** The highest that was ever appended, even if that row has gone. */
  readonly lastSeq: number;
  holds(seq: number): boolean;
  newestExcept(seqs: ReadonlySet<number>): RowRef | undefined;
  readingAhead: ScopeIndex["readingAhead"];
  append(row: Row): void;
  replace(rows: Row[]): void;
  remove(seqs: number[]): void;
}

export interface Page<Row> {
  /** The rows are of this version or a later one. */
  version: EntityVersion | undefined;
  rows: Row[];
  /** The entity's edit log, if `knownEpoch` is over. */
  edits?: string;
  /** Its rows were too large for it to reach its limit. */
  isCut?: boolean;
}

/** The stored rows of one entity that belong in an index. */
export interface StoredRows<Row> {
  /** In write order. It gives fewer than `limit` only at the end, or with `isCut`. */
  from(seq: number, limit: number, knownEpoch?: number): Promise<Page<Row>>;
  at(seqs: number[]): AsyncIterable<Row[]>;
}

/** Stands for the work of indexing the rows. A dimension counts as a character. */
export function charactersIn(rows: IndexRow[]): number {
  return rows.reduce(
    (sum, { text, attributes = "", embedding, rounded }) =>
      sum + text.length + attributes.length + (rounded?.dimensions ?? embedding?.vector.length ?? 0) + 16,
    0,
  );
}

function* appending<Row extends IndexRow>(indexed: IndexedRows<Row>, rows: Row[]): Generator<void> {
  let characters = 0;
  for (const row of rows) {
    if (row.text.length < STEP_CHARACTERS) indexed.append(row);
    else yield* indexed.readingAhead(row.text, () => indexed.append(row));
    characters += row.text.length + 16;
    if (characters < STEP_CHARACTERS) continue;
    characters = 0;
    yield;
  }
}

async function append<Row extends IndexRow>(indexed: IndexedRows<Row>, rows: Row[]): Promise<void> {
  await inSlices(appending(indexed, rows));
  // A synchronous driver would otherwise run page after page without a break.
  if (rows.length >= FIRST_PAGE_ROWS || charactersIn(rows) > EAGER_CHARACTERS) await giveWay();
}

/**
 * Appends `page`, which was read with `limit`, less the `known` rows at its start, and then every page after it.
 * Resolves to the last page's version.
 */
export async function appendPages<Row extends IndexRow>(
  indexed: IndexedRows<Row>,
  stored: Pick<StoredRows<Row>, "from">,
  { page, limit, known = 0 }: { page: Page<Row>; limit: number; known?: number },
  roomToGrow?: () => Promise<void>,
): Promise<EntityVersion | undefined> {
  let unread = page.rows.slice(known);
  while (page.rows.length >= limit || page.isCut) {
    await roomToGrow?.();
    const rowsPerPage = Math.round((page.rows.length * PAGE_CHARACTERS) / charactersIn(page.rows));
    limit = Math.max(16, Math.min(MAX_PAGE_ROWS, rowsPerPage));
    // The server gathers the next page while this one is indexed. The pause lets the request leave.
    const next = stored.from((page.rows.at(-1) as Row).seq + 1, limit);
    // Its failure is raised below.
    next.catch(() => {});
    await yieldToEventLoop();
    await append(indexed, unread);
    page = await next;
    unread = page.rows;
  }
  await append(indexed, unread);
  return page.version;
}
