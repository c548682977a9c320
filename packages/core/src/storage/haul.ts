import { giveWay } from "../spi/give-way.js";
import { LIMITS } from "../spi/limits.js";
import type { Scope, StoragePort, StoredRecord } from "../spi/port.js";
import { bytesIn, PAGE_BYTES, replyTooLarge } from "../spi/reply-size.js";

/** A port may count a row's encoding too, or have a smaller page, so far less than a page may have ended its read. */
export function mayBeCut(rows: readonly StoredRecord[]): boolean {
  let length = 0;
  for (const { text, attributes, domain, memoryId, caseId = "", factId = "", sourceId = "" } of rows)
    for (const field of [text, attributes, domain, memoryId, caseId, factId, sourceId])
      length += field.length;
  return length > PAGE_BYTES / 16;
}

/** The rows that one call has read for its answer. */
export class Haul {
  readonly #mostBytes: number;
  #bytes = 0;

  constructor(mostBytes: number) {
    this.#mostBytes = mostBytes;
  }

  get isOver(): boolean {
    return this.#bytes > this.#mostBytes;
  }

  /** Throws once the call holds more than it may. */
  add(bytes: number): void {
    this.#bytes += bytes;
    if (this.isOver) throw replyTooLarge("Give a lower limit.");
  }

  /** As the port's `fetch`, a page at a time. The last version shows whether anything changed between the pages. */
  async fetch(port: StoragePort, scope: Scope, seqs: number[]): ReturnType<StoragePort["fetch"]> {
    const page = await port.fetch(scope, seqs, true);
    this.add(bytesIn(page.records));
    if (page.records.length === seqs.length || !mayBeCut(page.records)) return page;
    await giveWay();
    const read = new Set(page.records.map(({ seq }) => seq));
    const rest = await this.fetch(
      port,
      scope,
      seqs.filter((seq) => !read.has(seq)),
    );
    return { version: rest.version, records: page.records.concat(rest.records) };
  }
}

/** The end of the last heavy read to have been queued. The heap is the process's, so all stores share this. */
let heavyReads: Promise<unknown> = Promise.resolve();

/**
 * Runs a read within the limit on a reply. Any number of light ones run at once. One that turns out to need more than
 * a page lets go of its rows, and begins again when no other heavy one is running.
 */
export async function hauling<T>(read: (haul: Haul) => Promise<T>): Promise<T> {
  const light = new Haul(PAGE_BYTES);
  try {
    return await read(light);
  } catch (error) {
    if (!light.isOver) throw error;
  }
  const heavy = heavyReads.then(giveWay).then(() => read(new Haul(LIMITS.replyBytes)));
  heavyReads = heavy.then(
    () => {},
    () => {},
  );
  return heavy;
}
