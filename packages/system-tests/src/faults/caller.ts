import { setTimeout as sleep } from "node:timers/promises";
import { type CaseMemoryStore, type EntityKey, isMemoryError } from "@casemem/core";
import { batchTexts, type Event, Expectation, SINGLE, type Violation } from "./expectation.js";
import type { Random } from "./random.js";

const MOST_BATCHES = 12;

export interface Tally {
  calls: number;
  failed: number;
  slowestFailureMs: number;
  violations: Violation[];
}

export const newTally = (): Tally => ({ calls: 0, failed: 0, slowestFailureMs: 0, violations: [] });

/** Reads through the index when `ranked`, and past it otherwise. */
export async function readTexts(
  store: CaseMemoryStore,
  { tenantId, entityId }: EntityKey,
  ranked: boolean,
): Promise<string[]> {
  const question = ranked ? "note" : undefined;
  const memories = await store.query({
    tenantId,
    entityIds: [entityId],
    domain: "load",
    question,
    limit: 1000,
  });
  return memories.map(({ text }) => text);
}

export function storeBatch(store: CaseMemoryStore, entity: EntityKey, batch: string): Promise<string[]> {
  return store.storeAll(batchTexts(batch).map((text) => ({ ...entity, domain: "load", text })));
}

/** The only writer of one entity: stores, erases and reads at random, and checks every answer. */
export class Caller {
  readonly #expectation = new Expectation();
  #generation = 0;
  #batches = 0;
  #mustErase = false;

  constructor(
    readonly store: CaseMemoryStore,
    readonly entity: EntityKey,
    readonly random: Random,
    readonly tally: Tally,
  ) {}

  /** Resolves to whether the call succeeded. Any failure but `UNAVAILABLE` rejects. */
  step(): Promise<boolean> {
    const roll = this.random(10);
    if (this.#mustErase || roll === 0 || this.#expectation.size >= MOST_BATCHES)
      return this.#count(() => this.#erase());
    return roll < 6 ? this.#count(() => this.#store()) : this.verify(roll < 9);
  }

  verify(ranked: boolean): Promise<boolean> {
    return this.#count(async () => {
      if (this.#mustErase) await this.#erase();
      this.tally.violations.push(
        ...this.#expectation.check(await readTexts(this.store, this.entity, ranked)),
      );
    });
  }

  #store(): Promise<void> {
    const size = this.random(2) === 0 ? SINGLE : "";
    const batch = `${this.entity.tenantId}/${this.entity.entityId}/${this.#generation}/${this.#batches++}${size}`;
    return this.#noted({ kind: "storing", batch }, () => storeBatch(this.store, this.entity, batch), {
      kind: "stored",
      batch,
    });
  }

  async #erase(): Promise<void> {
    this.#mustErase = true;
    await this.#noted(
      { kind: "erasing" },
      () => this.store.eraseEntity(this.entity.entityId, this.entity.tenantId),
      { kind: "erased" },
    );
    this.#mustErase = false;
    this.#generation++;
  }

  async #noted(before: Event, call: () => Promise<unknown>, after: Event): Promise<void> {
    this.#expectation.note(before);
    await call();
    this.#expectation.note(after);
  }

  async #count(call: () => Promise<void>): Promise<boolean> {
    const start = performance.now();
    this.tally.calls++;
    try {
      await call();
      return true;
    } catch (error) {
      if (!isMemoryError(error, "UNAVAILABLE")) throw error;
      this.tally.failed++;
      this.tally.slowestFailureMs = Math.max(
        this.tally.slowestFailureMs,
        Math.round(performance.now() - start),
      );
      await sleep(20);
      return false;
    }
  }
}
