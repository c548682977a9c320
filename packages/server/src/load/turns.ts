import { untilOthersHaveRun } from "@casemem/core/internal";

/** How much of one round of the event loop a tenant may begin work in. */
const SLICE_MS = 5;

/** One tenant's steps, which begin in order and one at a time. */
class Lane {
  readonly #waiting: (() => void)[] = [];
  readonly #onIdle: () => void;
  #spentMs = 0;
  #isRunning = false;
  #isInRound = false;

  constructor(onIdle: () => void) {
    this.#onIdle = onIdle;
  }

  take(): Promise<void> {
    return new Promise((begin) => {
      this.#waiting.push(begin);
      this.#beginNext();
    });
  }

  #beginNext(): void {
    if (this.#isRunning || this.#spentMs >= SLICE_MS) return;
    const begin = this.#waiting.shift();
    if (!begin) return;
    if (!this.#isInRound) setImmediate(() => this.#endRound());
    this.#isInRound = this.#isRunning = true;
    const startedAt = performance.now();
    begin();
    // A tick that a microtask asks for comes after all microtasks: that is, once the step has to wait for something.
    queueMicrotask(() =>
      process.nextTick(() => {
        this.#spentMs += performance.now() - startedAt;
        this.#isRunning = false;
        this.#beginNext();
      }),
    );
  }

  #endRound(): void {
    const renew = (): void => {
      this.#spentMs = 0;
      this.#isInRound = false;
      if (this.#waiting.length > 0) this.#beginNext();
      else this.#onIdle();
    };
    if (this.#spentMs >= SLICE_MS) void untilOthersHaveRun(performance.now() - this.#spentMs).then(renew);
    else renew();
  }
}

/**
 * Shares the event loop between tenants. Work that awaits its turn before each step lets others in between its steps,
 * however many requests its tenant has sent and however seldom the database makes it wait.
 */
export class Turns {
  readonly #lanes = new Map<string, Lane>();

  take(tenantId: string): Promise<void> {
    const lane = this.#lanes.get(tenantId) ?? new Lane(() => this.#lanes.delete(tenantId));
    this.#lanes.set(tenantId, lane);
    return lane.take();
  }
}
