import { setTimeout as sleep } from "node:timers/promises";
import { StoredTerms } from "../../recall/stored-terms.js";
import type { Analyzer } from "../../recall/text/analyzer.js";
import { toMemoryError } from "../../spi/errors.js";
import type { SearchIndex } from "../../spi/search-index.js";
import { pacer } from "../walk.js";

const ROWS_AT_ONCE = 500;
/** Lets another process's writer take SQLite's one lock. */
const PAUSE_MS = 5;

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
  #isClosed = false;

  constructor(index: SearchIndex, settings: Settings) {
    this.#index = index;
    this.#settings = settings;
  }

  get canAddTerms(): boolean {
    return !this.#settings.readOnly && this.#index.addTerms !== undefined;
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

  /** Whether every row of the tenant has its terms. If more are lacking than one step adds, it goes on in the background. */
  async isComplete(tenantId: string): Promise<boolean> {
    if (this.#underWay.has(tenantId)) return false;
    let outcome = await this.#step(tenantId);
    if (outcome === "added") outcome = await this.#step(tenantId);
    if (outcome === "added" && !this.#underWay.has(tenantId))
      this.#underWay.set(
        tenantId,
        this.#finish(tenantId).finally(() => this.#underWay.delete(tenantId)),
      );
    return outcome === "complete";
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all(this.#underWay.values());
  }

  /** It is stuck if it may not write, or if others have those rows locked. */
  async #step(tenantId: string): Promise<"complete" | "added" | "stuck"> {
    const rows = await this.#index.unindexed(tenantId, this.canAddTerms ? ROWS_AT_ONCE : 1);
    if (rows.length === 0) return "complete";
    const added = this.canAddTerms && (await this.#index.addTerms?.(tenantId, await this.withTerms(rows)));
    return added ? "added" : "stuck";
  }

  async #finish(tenantId: string): Promise<void> {
    try {
      do await sleep(PAUSE_MS);
      while (!this.#isClosed && (await this.#step(tenantId)) === "added");
    } catch (error) {
      const { message } = toMemoryError(error, "The database");
      this.#settings.warn(
        `Indexing a tenant's earlier memories stopped, until its next large search. ${message}`,
      );
    }
  }
}
