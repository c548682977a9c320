import type { CaseMemoryStore, MemoryInput } from "@casemem/core";
import { heldPages } from "../job.js";
import { DigestTable, digestOf } from "./digest-table.js";
import { contentOf } from "./exchange.js";

const BATCH_INPUTS = 1000;
/** In UTF-16 units, so a batch stays well inside the byte limit of `storeAll`. */
const BATCH_SIZE = 4 * 1024 * 1024;

/** Writes a stream of memories in order and in bounded batches. Writing the same stream again adds nothing. */
export class BatchWriter {
  /** The number of memories known to be in the store. */
  written = 0;
  readonly #store: CaseMemoryStore;
  readonly #onWritten: (written: number) => void;
  #batch: MemoryInput[] = [];
  #size = 0;
  /** For a backend that picks its own ids: the domains read so far, and how often each content is there. */
  readonly #present = new DigestTable();
  readonly #offered = new DigestTable();

  constructor(store: CaseMemoryStore, onWritten: (written: number) => void) {
    this.#store = store;
    this.#onWritten = onWritten;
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
    if (this.#batch.length > 0) await this.#store.storeAll(this.#batch);
    this.written += this.#batch.length;
    this.#batch = [];
    this.#size = 0;
    this.#onWritten(this.written);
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
