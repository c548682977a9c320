import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import type { ScopeIndex } from "../recall/index/scope-index.js";
import type { MemoryWrite } from "../spi/backend.js";
import type {
  EntityVersion,
  IndexRow,
  RemoveResult,
  Scope,
  StoragePort,
  VersionChange,
  WriteResult,
} from "../spi/port.js";

/** Pages start small and grow towards this much text, so that long memories cannot make one page huge. */
const PAGE_CHARACTERS = 1_000_000;
const FIRST_PAGE_ROWS = 256;
const MAX_PAGE_ROWS = 1_500;
const WORK_SLICE_MS = 10;
/** A write with more text than this is left to the next query, which yields while it indexes. */
const EAGER_CHARACTERS = 100_000;

export interface IndexSource {
  port: StoragePort;
  newIndex(): ScopeIndex;
  withVectors: boolean;
}

function weightOf(row: IndexRow): number {
  return row.text.length + (row.embedding?.vector.length ?? 0) + 16;
}

function nextPageRows(rows: IndexRow[]): number {
  const characters = rows.reduce((sum, row) => sum + weightOf(row), 0);
  return Math.max(16, Math.min(MAX_PAGE_ROWS, Math.round((rows.length * PAGE_CHARACTERS) / characters)));
}

/** Runs the steps to their end, and lets other work run between slices of them. */
async function inSlices<T>(steps: Generator<void, T>): Promise<T> {
  for (let sliceEnd = performance.now() + WORK_SLICE_MS; ; ) {
    const step = steps.next();
    if (step.done) return step.value;
    if (performance.now() < sliceEnd) continue;
    await yieldToEventLoop();
    sliceEnd = performance.now() + WORK_SLICE_MS;
  }
}

/** One scope's index, and how far it is known to match the backend. */
export class ScopeState {
  readonly scope: Scope;
  index: ScopeIndex;
  /** `undefined` before the first sync, and while the entity has no memories. */
  version: EntityVersion | undefined;
  /** Settles when the sync under way ends. Until then the index is not to be read. */
  syncing: Promise<void> | undefined;
  syncsStarted = 0;
  /** Which of those filled the index, or 0 once it is reset. A query knows by it whether that was after its call. */
  filledBy = 0;
  /** Settles when the query that has the sole right to start a sync gives it up. */
  reserved: Promise<void> | undefined;
  readonly #source: IndexSource;

  constructor(scope: Scope, source: IndexSource) {
    this.scope = scope;
    this.#source = source;
    this.index = source.newIndex();
  }

  /** Catches up with the backend, or rebuilds. Concurrent callers share one run. */
  sync(): Promise<void> {
    if (!this.syncing) {
      this.syncsStarted++;
      this.syncing = this.#read()
        .catch((error: unknown) => {
          this.reset();
          throw error;
        })
        .finally(() => {
          this.syncing = undefined;
        });
    }
    return this.syncing;
  }

  reset(): void {
    this.version = undefined;
    this.filledBy = 0;
    this.index = this.#source.newIndex();
  }

  /** An index of these rows alone. */
  indexOf(rows: IndexRow[]): ScopeIndex {
    const index = this.#source.newIndex();
    for (const row of rows) index.append(row);
    return index;
  }

  /** Follows a write made by this process. */
  applyWrite(writes: MemoryWrite[], result: WriteResult, stamp: number): void {
    if (!this.#canFollow(result)) return;
    const changes = result.outcomes.flatMap(({ change, seq, createdAt }, i) => {
      const write = writes[i] as MemoryWrite;
      if (change === "unchanged" || write.domain !== this.scope.domain) return [];
      return { change, row: { ...write, seq, stamp, createdAt } };
    });
    const small = changes.reduce((sum, { row }) => sum + row.text.length, 0) <= EAGER_CHARACTERS;
    const replaced = changes.filter(({ change }) => change === "replaced").map(({ row }) => row);
    const current = this.version?.stamp === result.before?.stamp;
    // While the index is behind, its newest row is its proof of sharing the backend's history.
    const losesProof = !current && replaced.some(({ seq }) => seq === this.index.newest?.seq);
    if (losesProof || (!small && replaced.length > 1)) return void this.reset();

    this.index.replace(replaced);
    if (current && small) {
      for (const { change, row } of changes) if (change === "added") this.index.append(row);
    }
    this.index.settle();
    this.#advance(result, current && small);
  }

  /** Follows a removal made by this process. Returns false if the index may still hold what was removed. */
  applyRemoval(result: RemoveResult): boolean {
    const { before, after, seqs } = result;
    if (!after || !seqs || !this.#canFollow({ before, after })) return false;
    this.index.remove(seqs);
    this.#advance({ before, after }, this.version?.stamp === before?.stamp);
    return true;
  }

  /** Within one epoch the index can only lack rows at its end. */
  #canFollow({ before }: VersionChange): boolean {
    return !this.syncing && before !== undefined && before.epoch === this.version?.epoch;
  }

  #advance({ after }: VersionChange, complete: boolean): void {
    // No stamp is 0, so an index that lacks rows is sure to catch up.
    this.version = after && { epoch: after.epoch, stamp: complete ? after.stamp : 0 };
  }

  async #read(): Promise<void> {
    const { port, withVectors: includeEmbeddings } = this.#source;
    const read = (fromSeq: number, limit: number): ReturnType<StoragePort["readChanges"]> =>
      port.readChanges(this.scope, { fromSeq, limit, includeEmbeddings });

    const anchor = this.index.newest;
    let limit = FIRST_PAGE_ROWS;
    let page = await read(anchor?.seq ?? 0, limit);
    // The same epoch and the same newest row prove that only additions have happened since.
    const continues =
      anchor && page.version?.epoch === this.version?.epoch && page.rows[0]?.stamp === anchor.stamp;
    if (!continues) {
      this.reset();
      if (anchor) page = await read(0, limit);
    }
    const first = page.version;
    let unread = page.rows.slice(continues ? 1 : 0);
    while (page.rows.length >= limit) {
      limit = nextPageRows(page.rows);
      // The server gathers the next page while this one is indexed. The pause lets the request leave.
      const next = read((page.rows.at(-1) as IndexRow).seq + 1, limit);
      // Its failure is raised below, once the index is at rest.
      next.catch(() => {});
      await yieldToEventLoop();
      await this.#append(unread);
      page = await next;
      unread = page.rows;
    }
    await this.#append(unread);
    this.index.settle();
    if (!continues) await this.#compact();
    // After a removal between pages the index is good for the queries now waiting, and stale for the next.
    this.version = page.version?.epoch === first?.epoch ? page.version : first && { epoch: 0, stamp: 0 };
    this.filledBy = this.syncsStarted;
  }

  async #compact(): Promise<void> {
    await inSlices(this.index.compact());
    // A first ranking follows at once, and is the slowest.
    if (this.index.slots > MAX_PAGE_ROWS) await yieldToEventLoop();
  }

  async #append(rows: IndexRow[]): Promise<void> {
    const characters = await inSlices(this.#appendInSteps(rows));
    // A synchronous driver would otherwise run page after page without a break.
    if (rows.length >= FIRST_PAGE_ROWS || characters > EAGER_CHARACTERS) await yieldToEventLoop();
  }

  *#appendInSteps(rows: IndexRow[]): Generator<void, number> {
    let characters = 0;
    let stepEnd = 0;
    for (const row of rows) {
      this.index.append(row);
      characters += weightOf(row);
      if (characters < stepEnd) continue;
      stepEnd = characters + 8_000;
      yield;
    }
    return characters;
  }
}
