import type { StoredRecord } from "@casemem/core";
import { bytesIn, giveWay, PAGE_BYTES } from "@casemem/core/internal";
import type { Routine } from "./driver.js";

export type Records = StoredRecord[] | { records: StoredRecord[] };

/**
 * A question reads all of its scopes at once, and a synchronous driver would answer every one before any answer is
 * looked at. So after each page's worth of rows, the reads that follow wait for the event loop to turn.
 */
export class Pacing {
  #bytes = 0;
  #pause: Promise<void> | undefined;

  async when<T>(read: () => Promise<T>): Promise<T> {
    while (this.#pause) await this.#pause;
    return read();
  }

  *counting<T extends Records>(routine: Routine<T>): Routine<T> {
    const answer = yield* routine;
    this.#bytes += bytesIn(Array.isArray(answer) ? answer : answer.records);
    if (this.#bytes < PAGE_BYTES) return answer;
    this.#bytes = 0;
    this.#pause = giveWay().then(() => {
      this.#pause = undefined;
    });
    return answer;
  }
}
