import type { MemoryRecord, StoredRecord } from "@casemem/core";
import { giveWay } from "@casemem/core/internal";
import type { Routine } from "./driver.js";

// The driver is synchronous, so these keep each piece of its work to a few hundredths of a second.

/** A read that can go on later stops once its rows have this much. */
export const READ_BYTES = 1_500_000;

export function isLongToWrite(rows: readonly MemoryRecord[]): boolean {
  let bytes = 0;
  for (const { text, attributes, embedding } of rows)
    bytes += text.length + attributes.length + (embedding?.vector.byteLength ?? 0);
  return rows.length > 1_000 || bytes > 500_000;
}

/** From this many on, a delete may rewrite the whole index of words. */
export const MANY_ROWS = 50;

export function isLongToDelete(rows: number, textBytes: number): boolean {
  return rows >= MANY_ROWS || textBytes > 50_000;
}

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
    for (const { text, attributes } of Array.isArray(answer) ? answer : answer.records)
      this.#bytes += text.length + attributes.length;
    if (this.#bytes < READ_BYTES) return answer;
    this.#bytes = 0;
    this.#pause = giveWay().then(() => {
      this.#pause = undefined;
    });
    return answer;
  }
}
