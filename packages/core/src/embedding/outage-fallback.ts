import { isOutage } from "../spi/errors.js";

const WARN_EVERY_MS = 300_000;
/** After a slow failure, calls go without the embedder for this many times as long as it took. */
const REST_FACTOR = 3;

/** Carries out `onEmbedderError: "keywords"`. */
export class OutageFallback {
  readonly #slowMs: number;
  readonly #onOutage: (error: unknown) => void;
  #warnedAt = -Infinity;
  /** Set while the last failure was a slow one. A quick failure costs nothing, so the next call just tries. */
  #restUntil: number | undefined;

  constructor(timeoutMs: number, onOutage: (error: unknown) => void) {
    this.#slowMs = Math.min(1000, timeoutMs / 2);
    this.#onOutage = onOutage;
  }

  /** Resolves to `undefined` during an outage. Any other failure passes through. */
  async attempt<T>(call: () => Promise<T>): Promise<T | undefined> {
    const started = performance.now();
    if (this.#restUntil !== undefined) {
      if (started < this.#restUntil) return undefined;
      // This call alone finds out whether the outage is over.
      this.#restUntil = Infinity;
    }
    let restUntil: number | undefined;
    try {
      return await call();
    } catch (error) {
      if (!isOutage(error)) throw error;
      const now = performance.now();
      if (now - started >= this.#slowMs) restUntil = now + REST_FACTOR * (now - started);
      if (now - this.#warnedAt >= WARN_EVERY_MS) {
        this.#warnedAt = now;
        this.#onOutage(error);
      }
      return undefined;
    } finally {
      this.#restUntil = restUntil;
    }
  }
}
