import { AsyncLocalStorage } from "node:async_hooks";
import type { Extractor, SaveReceipt } from "@casemem/agents";
import { drawFacts, type StoredTurn } from "@casemem/agents/internal";
import { type MemoryStore, toMemoryError } from "@casemem/core";

/** What became of one turn's facts. It holds no text or entity id. */
export interface ExtractionLog {
  /** `"dropped"`: the turn was erased or restricted first. `"skipped"`: the queue was full, or the server stopped. */
  outcome: "done" | "failed" | "dropped" | "skipped";
  /** The key that saved the turn. */
  keyId: string;
  /** How many were stored. */
  facts: number;
  /** Why it failed or was skipped, and why each fact that was refused was. */
  errors: string[];
}

interface Job {
  turn: StoredTurn;
  keyId: string;
  /** Confined to the key, and able to read. */
  store: MemoryStore;
  /** Runs it in the context of its request, so that it joins that request's trace. */
  inContext<T>(work: () => T): T;
}

const AT_ONCE = 4;
const MOST_WAITING = { inAll: 10_000, ofTenant: 2000, ofEntity: 500 };

const entityOf = ({ turn: { place } }: Job): string => `${place.tenantId}\0${place.entityId}`;

function reportOf(receipts: SaveReceipt[]): Omit<ExtractionLog, "keyId"> {
  const facts = receipts.flatMap(({ memoryIds = [] }) => memoryIds).length;
  const isDropped = ({ erased, restricted }: SaveReceipt): boolean => Boolean(erased ?? restricted);
  const errors = receipts.flatMap((receipt) => (isDropped(receipt) ? [] : (receipt.error ?? [])));
  if (facts > 0 || receipts.length === 0) return { outcome: "done", facts, errors };
  return { outcome: receipts.some(isDropped) ? "dropped" : "failed", facts, errors };
}

/**
 * Draws facts from saved turns, after their requests have been answered. Tenants take turns. An entity's turns go one
 * at a time and in order, since each may change a fact that the one before it gave.
 */
export class FactQueue {
  readonly #extract: Extractor;
  readonly #report: (log: ExtractionLog) => void;
  /** By tenant, with the one that was served last at the end. */
  readonly #waiting = new Map<string, Job[]>();
  /** By entity. */
  readonly #running = new Map<string, Promise<void>>();

  constructor(extract: Extractor, report: (log: ExtractionLog) => void) {
    this.#extract = extract;
    this.#report = report;
  }

  get waiting(): number {
    return [...this.#waiting.values()].reduce((sum, jobs) => sum + jobs.length, 0);
  }

  add(given: Omit<Job, "inContext">): void {
    const job = { ...given, inContext: AsyncLocalStorage.snapshot() };
    const { tenantId, entityId } = job.turn.place;
    const jobs = this.#waiting.get(tenantId) ?? [];
    const isFull =
      this.waiting >= MOST_WAITING.inAll ||
      jobs.length >= MOST_WAITING.ofTenant ||
      jobs.filter(({ turn }) => turn.place.entityId === entityId).length >= MOST_WAITING.ofEntity;
    if (isFull) {
      this.#skip(job, "Too many turns are waiting for the extractor.");
      return;
    }
    jobs.push(job);
    this.#waiting.set(tenantId, jobs);
    this.#beginNext();
  }

  /** Waits until no turn is left. After `graceMs`, those that have not begun are skipped. */
  async drain(graceMs: number): Promise<void> {
    const deadline = setTimeout(() => {
      const left = [...this.#waiting.values()].flat();
      this.#waiting.clear();
      for (const job of left) this.#skip(job, "The server stopped first.");
    }, graceMs);
    while (this.#running.size > 0) await Promise.all(this.#running.values());
    clearTimeout(deadline);
  }

  #skip({ keyId }: Job, reason: string): void {
    this.#report({ outcome: "skipped", keyId, facts: 0, errors: [reason] });
  }

  #takeNext(): Job | undefined {
    for (const [tenantId, jobs] of this.#waiting) {
      const at = jobs.findIndex((job) => !this.#running.has(entityOf(job)));
      if (at === -1) continue;
      this.#waiting.delete(tenantId);
      if (jobs.length > 1) this.#waiting.set(tenantId, jobs);
      return jobs.splice(at, 1)[0];
    }
    return undefined;
  }

  #beginNext(): void {
    const job = this.#running.size < AT_ONCE ? this.#takeNext() : undefined;
    if (!job) return;
    const ended = job
      .inContext(() => this.#run(job))
      .finally(() => {
        this.#running.delete(entityOf(job));
        this.#beginNext();
      });
    this.#running.set(entityOf(job), ended);
  }

  async #run({ store, turn, keyId }: Job): Promise<void> {
    const receipts = await drawFacts(store, this.#extract, turn).catch((error) => [
      { ok: false, error: toMemoryError(error, "Reading the turn").message },
    ]);
    this.#report({ ...reportOf(receipts), keyId });
  }
}
