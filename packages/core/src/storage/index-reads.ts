import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import type { ScopeIndex } from "../recall/index/scope-index.js";
import { editsBetween } from "../spi/edit-log.js";
import type { EntityVersion, IndexRow, Scope, StoragePort } from "../spi/port.js";
import type { Builds } from "./builds.js";
import { rowsAt } from "./paging.js";

/** Pages start small and grow towards this much text, so that long memories cannot make one page huge. */
const PAGE_CHARACTERS = 1_000_000;
const FIRST_PAGE_ROWS = 256;
const MAX_PAGE_ROWS = 1_500;
const WORK_SLICE_MS = 10;
const STEP_CHARACTERS = 8_000;
/** As much text as may be indexed without letting other work run. */
export const EAGER_CHARACTERS = 100_000;

export interface IndexSource {
  port: StoragePort;
  newIndex(withAttributes: boolean): ScopeIndex;
  withVectors: boolean;
}

export interface IndexSettings {
  withAttributes: boolean;
  builds: Builds;
}

/** What an index is known to hold: every row up to its newest, as they were at `epoch`. */
export interface Position {
  epoch: number;
  /** It also holds part of a later epoch, so a backend that is still at `epoch` has been restored. */
  overshot?: boolean;
  /** Rows taken out ahead of the edit log, which must bear them out. */
  removed?: readonly number[];
}

/** The entity's version at the first and the last page of a read. */
export interface Reading {
  first: EntityVersion | undefined;
  last: EntityVersion | undefined;
}

type Page = Awaited<ReturnType<StoragePort["readChanges"]>>;

function weightOf(rows: IndexRow[]): number {
  return rows.reduce(
    (sum, { text, attributes = "", embedding }) =>
      sum + text.length + attributes.length + (embedding?.vector.length ?? 0) + 16,
    0,
  );
}

/** Runs the steps to their end, and lets other work run between slices of them. */
export async function inSlices(steps: Generator<void>): Promise<void> {
  for (let sliceEnd = performance.now() + WORK_SLICE_MS; !steps.next().done; ) {
    if (performance.now() < sliceEnd) continue;
    await yieldToEventLoop();
    sliceEnd = performance.now() + WORK_SLICE_MS;
  }
}

function* appending(index: ScopeIndex, rows: IndexRow[]): Generator<void> {
  let characters = 0;
  for (const row of rows) {
    index.append(row);
    characters += row.text.length + 16;
    if (characters < STEP_CHARACTERS) continue;
    characters = 0;
    yield;
  }
}

function* replacing(index: ScopeIndex, rows: IndexRow[]): Generator<void> {
  for (const row of rows) yield index.replace([row]);
}

/** Reads one scope from its port into an index. At every pause, an index that it was given can be ranked. */
export class IndexReader {
  readonly #source: IndexSource;
  readonly #scope: Scope;
  readonly #settings: IndexSettings;

  constructor(source: IndexSource, scope: Scope, settings: IndexSettings) {
    this.#source = source;
    this.#scope = scope;
    this.#settings = settings;
  }

  async build(): Promise<Reading & { index: ScopeIndex }> {
    const index = this.#source.newIndex(this.#settings.withAttributes);
    const page = await this.#read(0);
    const last = await this.#settings.builds.run(index, async (roomToGrow) => {
      const version = await this.#appendFrom(index, page, page.rows, FIRST_PAGE_ROWS, roomToGrow);
      await inSlices(index.compact());
      return version;
    });
    // A first ranking follows at once, and is the slowest.
    if (index.slots > MAX_PAGE_ROWS) await yieldToEventLoop();
    return { index, first: page.version, last };
  }

  /** Applies what has happened since `position`. Resolves to nothing, having changed nothing, if that cannot be told. */
  async catchUp(index: ScopeIndex, position: Position): Promise<Reading | undefined> {
    const newest = index.newest;
    if (!newest) return undefined;
    let page = await this.#read(newest.seq, FIRST_PAGE_ROWS, position.epoch);
    const first = page.version;
    if (!first || (position.overshot && first.epoch === position.epoch)) return undefined;
    const edits = editsBetween(page.edits ?? "", position.epoch, first.epoch);
    if (!edits || position.removed?.some((seq) => !edits.removed.includes(seq))) return undefined;

    // A backup restored within the epoch would have lost this row, or given its number to another.
    const anchor = index.newestExcept(new Set([...edits.changed, ...edits.removed]));
    if (!anchor) return undefined;
    const lastSeq = index.seqs[index.slots - 1] as number;
    const firstLimit = FIRST_PAGE_ROWS + (anchor.seq === newest.seq ? 0 : edits.changed.length);
    if (anchor.seq !== newest.seq) page = await this.#read(anchor.seq, firstLimit);
    const known = page.rows.filter(({ seq }) => seq <= lastSeq);
    if (known[0]?.seq !== anchor.seq || known[0].stamp !== anchor.stamp) return undefined;
    if (!known.every(({ seq }) => index.holds(seq))) return undefined;
    // Likewise an edited row that is missing here: its number has gone to another domain.
    const knownSeqs = new Set(known.map(({ seq }) => seq));
    if (edits.changed.some((seq) => seq > anchor.seq && index.holds(seq) && !knownSeqs.has(seq)))
      return undefined;

    index.remove(edits.removed.filter((seq) => index.holds(seq)));
    await inSlices(replacing(index, known.slice(1)));
    await this.#replace(
      index,
      edits.changed.filter((seq) => seq < anchor.seq && index.holds(seq)),
    );
    return { first, last: await this.#appendFrom(index, page, page.rows.slice(known.length), firstLimit) };
  }

  #read(fromSeq: number, limit: number = FIRST_PAGE_ROWS, knownEpoch?: number): Promise<Page> {
    const { port, withVectors: includeEmbeddings } = this.#source;
    const { withAttributes: includeAttributes } = this.#settings;
    return port.readChanges(this.#scope, {
      fromSeq,
      limit,
      includeEmbeddings,
      knownEpoch,
      includeAttributes,
    });
  }

  async #replace(index: ScopeIndex, seqs: number[]): Promise<void> {
    for await (const rows of rowsAt(this.#source.port, this.#scope, seqs, this.#source.withVectors))
      await inSlices(
        replacing(
          index,
          rows.filter(({ domain }) => domain === this.#scope.domain),
        ),
      );
  }

  /** Appends `unread`, the rest of `page`, and every page after it. Resolves to the last page's version. */
  async #appendFrom(
    index: ScopeIndex,
    page: Page,
    unread: IndexRow[],
    limit: number,
    roomToGrow?: () => Promise<void>,
  ): Promise<EntityVersion | undefined> {
    while (page.rows.length >= limit) {
      await roomToGrow?.();
      const rowsPerPage = Math.round((page.rows.length * PAGE_CHARACTERS) / weightOf(page.rows));
      limit = Math.max(16, Math.min(MAX_PAGE_ROWS, rowsPerPage));
      // The server gathers the next page while this one is indexed. The pause lets the request leave.
      const next = this.#read((page.rows.at(-1) as IndexRow).seq + 1, limit);
      // Its failure is raised below.
      next.catch(() => {});
      await yieldToEventLoop();
      await this.#append(index, unread);
      page = await next;
      unread = page.rows;
    }
    await this.#append(index, unread);
    index.settle();
    return page.version;
  }

  async #append(index: ScopeIndex, rows: IndexRow[]): Promise<void> {
    await inSlices(appending(index, rows));
    // A synchronous driver would otherwise run page after page without a break.
    if (rows.length >= FIRST_PAGE_ROWS || weightOf(rows) > EAGER_CHARACTERS) await yieldToEventLoop();
  }
}
