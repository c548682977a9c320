import type { CaseMemoryStore, MemoryInput } from "@casemem/core";
import { heldPages } from "../job.js";
import { DigestTable, digestOf } from "./digest-table.js";
import { contentOf } from "./exchange.js";
import { type Refusal, Tickets } from "./tickets.js";

const BATCH_INPUTS = 1000;
/** In UTF-16 units, so a batch stays well inside the byte limit of `storeAll`. */
const BATCH_SIZE = 4 * 1024 * 1024;

/** Writes a stream of memories in order and in bounded batches. Writing the same stream again adds nothing. */
export class BatchWriter {
  /** The number of memories known to be in the store. */
  written = 0;
  /** The number left out because their place was erased after `begin`, or is restricted. */
  readonly #refused: Record<Refusal, number> = { ERASED: 0, RESTRICTED: 0 };
  readonly #tickets: Tickets;
  readonly #store: CaseMemoryStore;
  readonly #onWritten: (written: number) => void;
  #batch: MemoryInput[] = [];
  #size = 0;
  /** For a backend that picks its own ids: the domains read so far, and how often each content is there. */
  readonly #present = new DigestTable();
  readonly #offered = new DigestTable();

  constructor(store: CaseMemoryStore, onWritten: (written: number) => void) {
    this.#store = store;
    this.#tickets = new Tickets(store);
    this.#onWritten = onWritten;
  }

  /** From now on, an erasure in any process stops the writes to these memories' places. */
  begin(memories: AsyncIterable<MemoryInput>): Promise<void> {
    return this.#tickets.take(memories);
  }

  async add(input: MemoryInput): Promise<void> {
    if (this.#store.capabilities.has("caller-ids")) this.#batch.push(input);
    else if (await this.#isPresent(input)) this.written++;
    else this.#batch.push({ ...input, memoryId: undefined });
    this.#size +=
      input.text.length +
      JSON.stringify(input.attributes ?? {}).length +
      4 * (input.embedding?.vector.length ?? 0);
    if (this.#batch.length >= BATCH_INPUTS || this.#size >= BATCH_SIZE) await this.flush();
  }

  async flush(): Promise<void> {
    const refusals = await this.#tickets.storeAll(this.#batch);
    for (const refusal of refusals) this.#refused[refusal]++;
    this.written += this.#batch.length - refusals.length;
    this.#batch = [];
    this.#size = 0;
    this.#onWritten(this.written + this.stopped);
  }

  get stopped(): number {
    return this.#refused.ERASED + this.#refused.RESTRICTED;
  }

  /** For the job's `onNotice`: what was left out. */
  get notices(): string[] {
    const { ERASED, RESTRICTED } = this.#refused;
    return [
      ERASED > 0 &&
        `An erasure came while this ran, so ${ERASED} of the records that it covers were not written.`,
      RESTRICTED > 0 &&
        `The store restricts the place of ${RESTRICTED} of the records, so they were not written.`,
    ].filter((notice) => notice !== false);
  }

  async #isPresent(input: MemoryInput): Promise<boolean> {
    const { tenantId, entityId, domain } = input;
    if (this.#present.count(digestOf([tenantId, entityId, domain])) === 1) {
      for await (const page of heldPages(this.#store, { tenantId, entityId, domain })) {
        for (const memory of page) this.#present.count(digestOf(contentOf(memory)));
      }
    }
    const content = digestOf(contentOf(input));
    return this.#offered.count(content) <= this.#present.get(content);
  }
}
