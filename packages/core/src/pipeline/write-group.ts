import type { MemoryWrite } from "../spi/backend.js";
import { isMemoryError } from "../spi/errors.js";

const MAX_WRITES = 1_000;
const MAX_CHARACTERS = 4_000_000;

interface Call {
  writes: MemoryWrite[];
  refusal?: unknown;
}

/** Calls that wait for the same entity's turn, sent as one write so that they share its commit. */
export class WriteGroup {
  readonly #calls: Call[] = [];
  readonly #ids = new Set<string>();
  #characters = 0;

  /** Returns the call's record, or `undefined` if it repeats an id or does not fit. A first call always fits. */
  join(writes: MemoryWrite[]): Call | undefined {
    const characters = writes.reduce(
      (sum, { text, attributes }) => sum + text.length + attributes.length,
      this.#characters,
    );
    const fits = this.#ids.size + writes.length <= MAX_WRITES && characters <= MAX_CHARACTERS;
    if (this.#calls.length > 0 && (!fits || writes.some(({ memoryId }) => this.#ids.has(memoryId))))
      return undefined;
    this.#characters = characters;
    for (const { memoryId } of writes) this.#ids.add(memoryId);
    const call = { writes };
    this.#calls.push(call);
    return call;
  }

  /** Rejects if the outcome is unknown. A refusal is noted on the one call that caused it. */
  async send(write: (writes: MemoryWrite[]) => Promise<unknown>): Promise<void> {
    const isRefusal = (error: unknown): boolean => isMemoryError(error) && error.code !== "UNAVAILABLE";
    try {
      await write(this.#calls.flatMap(({ writes }) => writes));
    } catch (error) {
      if (this.#calls.length === 1 || !isRefusal(error)) throw error;
      // The write was atomic, so none of it happened.
      for (const call of this.#calls) {
        try {
          await write(call.writes);
        } catch (refusal) {
          if (!isRefusal(refusal)) throw refusal;
          call.refusal = refusal;
        }
      }
    }
  }
}
