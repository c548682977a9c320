import { thisMoment } from "../spi/erased-since.js";
import type { IndexRow, Scope, StoredRecord } from "../spi/port.js";
import { charactersIn } from "./index-reads.js";

/** Beyond this much text, fetching a few hits again costs little beside the build. */
const MOST_CHARACTERS = 2_000_000;

/**
 * The rows that a build has read, so that the questions which waited for it need not fetch their hits. They are given
 * out only until the event loop turns, and only if this process has erased nothing since the build began.
 */
export class JustRead {
  readonly #scope: Scope;
  readonly #began = thisMoment();
  readonly #rows = new Map<number, IndexRow>();
  #characters = 0;

  constructor(scope: Scope) {
    this.#scope = scope;
  }

  add(rows: IndexRow[]): void {
    if (this.#characters > MOST_CHARACTERS) return;
    this.#characters += charactersIn(rows);
    for (const row of rows) this.#rows.set(row.seq, row);
  }

  /** Nothing if the port gave only a part of the row. */
  recordAt(seq: number): StoredRecord | undefined {
    const row = this.#rows.get(seq);
    if (row?.storedAt === undefined || row.attributes === undefined || thisMoment() !== this.#began)
      return undefined;
    return { ...row, ...this.#scope, embedding: undefined } as StoredRecord;
  }
}
