import { setTimeout as sleep } from "node:timers/promises";
import { internalsOf } from "../../pipeline/create-store.js";
import { StoredTerms } from "../../recall/stored-terms.js";
import type { Analyzer } from "../../recall/text/analyzer.js";
import { MemoryError, toMemoryError } from "../../spi/errors.js";
import { inSlices } from "../../spi/give-way.js";
import type { SearchIndex } from "../../spi/search-index.js";
import type { CaseMemoryStore } from "../../spi/store.js";

const ROWS_AT_ONCE = 500;
/** Lets another process's writer take SQLite's one lock. */
const PAUSE_MS = 5;
/** A step adds nothing while others have its rows locked. */
const IDLE_PAUSE_MS = 200;
const MOST_IDLE_STEPS = 50;
/** A failure may last, as on a standby or under a role that may only read. */
const RETRY_MS = 60_000;

interface Settings {
  language: Analyzer | undefined;
  readOnly: boolean;
  warn(message: string): void;
}

function* withTerms<Row extends { text: string }>(
  rows: Row[],
  reader: StoredTerms,
): Generator<void, (Row & { terms: number[] })[]> {
  const read: (Row & { terms: number[] })[] = [];
  for (const row of rows) read.push({ ...row, terms: yield* reader.of(row.text) });
  return read;
}

/** Gives each write its terms for the engine's index, and adds those of the rows that an earlier release stored. */
export class TermUpkeep {
  readonly #index: SearchIndex;
  readonly #settings: Settings;
  /** By tenant. */
  readonly #underWay = new Map<string, Promise<number>>();
  readonly #closing = new AbortController();
  #failedAt = -Infinity;

  constructor(index: SearchIndex, settings: Settings) {
    this.#index = index;
    this.#settings = settings;
  }

  get canAddTerms(): boolean {
    const hasJustFailed = performance.now() < this.#failedAt + RETRY_MS;
    return !this.#settings.readOnly && this.#index.addTerms !== undefined && !hasJustFailed;
  }

  withTerms<Row extends { text: string }>(rows: Row[]): Promise<(Row & { terms: number[] })[]> {
    return inSlices(withTerms(rows, new StoredTerms(this.#settings.language)));
  }

  async lacksAny(tenantId: string): Promise<boolean> {
    return (await this.#index.unindexed(tenantId, 1)).length > 0;
  }

  /** Whether every row of the tenant has its terms. If not, they are added in the background. */
  async isComplete(tenantId: string): Promise<boolean> {
    if (this.#underWay.has(tenantId)) return false;
    if (!(await this.lacksAny(tenantId))) return true;
    if (this.canAddTerms && !this.#underWay.has(tenantId))
      this.#begin(tenantId).catch((error) => this.#noteFailure(error));
    return false;
  }

  /** Adds all that the tenant lacks, and resolves to the number of rows. */
  async complete(tenantId: string): Promise<number> {
    // The pauses of the work keep no process alive, but one that waits for it must stay.
    const keepAlive = setInterval(() => {}, RETRY_MS);
    return this.#begin(tenantId).finally(() => clearInterval(keepAlive));
  }

  /** Waits for the step under way, so that even a short-lived process adds some. */
  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.allSettled(this.#underWay.values());
  }

  /** Or joins the work under way. */
  #begin(tenantId: string): Promise<number> {
    let work = this.#underWay.get(tenantId);
    if (work) return work;
    work = this.#addAll(tenantId).finally(() => this.#underWay.delete(tenantId));
    this.#underWay.set(tenantId, work);
    return work;
  }

  #noteFailure(error: unknown): void {
    if (this.#closing.signal.aborted) return;
    this.#failedAt = performance.now();
    const { message } = toMemoryError(error, "The database");
    this.#settings.warn(
      `Indexing a tenant's earlier memories stopped. A large question tries again after a minute. ${message}`,
    );
  }

  async #addAll(tenantId: string): Promise<number> {
    const { signal } = this.#closing;
    signal.throwIfAborted();
    for (let total = 0, idleSteps = 0; idleSteps < MOST_IDLE_STEPS; ) {
      const rows = await this.#index.unindexed(tenantId, ROWS_AT_ONCE);
      if (rows.length === 0) return total;
      const added = (await this.#index.addTerms?.(tenantId, await this.withTerms(rows))) ?? 0;
      total += added;
      idleSteps = added > 0 ? 0 : idleSteps + 1;
      await sleep(added > 0 ? PAUSE_MS : IDLE_PAUSE_MS, undefined, { signal, ref: false });
    }
    throw new MemoryError(
      "UNAVAILABLE",
      "Another transaction or process keeps the next memories to index locked. Try again when it has ended.",
    );
  }
}

/** Gives the engine's index, if there is one, every memory that an earlier release stored. Resolves to their number. */
export async function indexEarlierMemories(
  store: CaseMemoryStore,
  onTenant: (tenantId: string) => void,
): Promise<number> {
  const upkeep = internalsOf(store).dispatcher.backend.termUpkeep;
  let count = 0;
  if (!upkeep) return count;
  for (const tenantId of await store.listTenants()) {
    if (!(await upkeep.lacksAny(tenantId))) continue;
    onTenant(tenantId);
    count += await upkeep.complete(tenantId);
  }
  return count;
}
