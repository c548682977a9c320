import { setTimeout as sleep } from "node:timers/promises";
import { StoredTerms } from "../../recall/stored-terms.js";
import type { Analyzer } from "../../recall/text/analyzer.js";
import { toMemoryError } from "../../spi/errors.js";
import type { SearchIndex } from "../../spi/search-index.js";
import { pacer } from "../walk.js";

const ROWS_AT_ONCE = 500;
/** Lets another process's writer take SQLite's one lock. */
const PAUSE_MS = 5;
/** A failure may last, as on a standby or under a role that may only read. */
const RETRY_MS = 60_000;

interface Settings {
  language: Analyzer | undefined;
  readOnly: boolean;
  warn(message: string): void;
}

/** Gives each write its terms for the engine's index, and adds those of the rows that an earlier release stored. */
export class TermUpkeep {
  readonly #index: SearchIndex;
  readonly #settings: Settings;
  /** By tenant. */
  readonly #underWay = new Map<string, Promise<void>>();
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

  async withTerms<Row extends { text: string }>(rows: Row[]): Promise<(Row & { terms: number[] })[]> {
    const pause = pacer();
    const reader = new StoredTerms(this.#settings.language);
    const read: (Row & { terms: number[] })[] = [];
    for (const row of rows) {
      read.push({ ...row, terms: reader.of(row.text) });
      if (rows.length > 1) await pause();
    }
    return read;
  }

  /** Whether every row of the tenant has its terms. If not, they are added in the background, so no question waits for a write. */
  async isComplete(tenantId: string): Promise<boolean> {
    if (this.#underWay.has(tenantId)) return false;
    if ((await this.#index.unindexed(tenantId, 1)).length === 0) return true;
    if (this.canAddTerms && !this.#underWay.has(tenantId) && !this.#closing.signal.aborted)
      this.#underWay.set(
        tenantId,
        this.#addAll(tenantId).finally(() => this.#underWay.delete(tenantId)),
      );
    return false;
  }

  /** Waits for the step under way, so that even a short-lived process adds some. */
  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.all(this.#underWay.values());
  }

  /** It also ends if others have the next rows locked. The next large question then begins it again. */
  async #addAll(tenantId: string): Promise<void> {
    const { signal } = this.#closing;
    try {
      for (;;) {
        const rows = await this.#index.unindexed(tenantId, ROWS_AT_ONCE);
        if (rows.length === 0 || !(await this.#index.addTerms?.(tenantId, await this.withTerms(rows))))
          return;
        await sleep(PAUSE_MS, undefined, { signal, ref: false });
      }
    } catch (error) {
      if (signal.aborted) return;
      this.#failedAt = performance.now();
      const { message } = toMemoryError(error, "The database");
      this.#settings.warn(
        `Indexing a tenant's earlier memories stopped. A large question tries again after a minute. ${message}`,
      );
    }
  }
}
