import { withTimeout } from "../spi/timeout.js";

/**
 * A timeout for calls that an embedder may serve one after another, as a model on one machine does. A burst of writes
 * is no outage, so a call whose time is up gets as long again while the line ahead of it is moving.
 */
export class LineTimeout {
  readonly #source: string;
  readonly #timeoutMs: number;
  #calls = 0;
  #lastAnswer = { place: Infinity, at: -Infinity };

  constructor(source: string, timeoutMs: number) {
    this.#source = source;
    this.#timeoutMs = timeoutMs;
  }

  async run<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const place = this.#calls++;
    const controller = new AbortController();
    const answer = work(controller.signal);
    for (;;) {
      let timer: AbortSignal | undefined;
      try {
        const result = await withTimeout(this.#source, this.#timeoutMs, (signal) => {
          timer = signal;
          return answer;
        });
        this.#lastAnswer = { place, at: performance.now() };
        return result;
      } catch (error) {
        if (timer?.aborted && this.#isMovingAheadOf(place)) continue;
        controller.abort(error);
        throw error;
      }
    }
  }

  #isMovingAheadOf(place: number): boolean {
    return this.#lastAnswer.place < place && performance.now() - this.#lastAnswer.at < this.#timeoutMs / 2;
  }
}
