import type { MemoryRecord, MemoryWrite, StoreBackend } from "../spi/backend.js";
import { isExpired } from "../spi/erasure.js";
import { MemoryError } from "../spi/errors.js";
import type { Memory } from "../spi/memory.js";
import { recordOf, toMemory } from "../spi/records.js";
import type { MemoryRef } from "../spi/search.js";
import { resolveWrite, saysTheSame } from "../spi/writes.js";
import type { CheckedPatch } from "../validate/search.js";

/** One call of `update`: it reads the memory, and makes a write that lands only if that has not changed since. */
export class Update {
  /** The memory as it will be once the last write that was made has landed. */
  #result: MemoryRecord | undefined;
  readonly #ref: MemoryRef;
  readonly #patch: CheckedPatch;

  constructor(ref: MemoryRef, patch: CheckedPatch) {
    this.#ref = ref;
    this.#patch = patch;
  }

  get result(): Memory | undefined {
    return this.#result && toMemory({ ...this.#result, embedding: undefined });
  }

  /** Resolves to the write to send: none if the memory has gone, or if the patch changes nothing. */
  async attempt(
    read: Required<StoreBackend>["read"],
    clock: () => number,
    runHooks: (write: MemoryWrite) => Promise<MemoryWrite> | MemoryWrite,
  ): Promise<MemoryWrite[]> {
    const stored = await read(this.#ref);
    const now = clock();
    this.#result = undefined;
    const { ifUnchanged, ...fields } = this.#patch;
    if (!stored || (!ifUnchanged && isExpired(stored, now))) return [];
    if (ifUnchanged && !saysTheSame(stored, ifUnchanged))
      throw new MemoryError("CONFLICT", "The memory has changed since it was read. Read it, and try again.");
    const patched = {
      ...recordOf(stored),
      ...fields,
      storedAt: now,
      embedding: undefined,
      idGiven: true,
      createdAtGiven: true,
    };
    const write: MemoryWrite = { ...(await runHooks(patched)), replaces: stored };
    if (write.text === stored.text) write.embedding ??= stored.embedding;
    const isUnchanged = resolveWrite(stored, write).change === "unchanged";
    this.#result = isUnchanged ? stored : write;
    return isUnchanged ? [] : [write];
  }
}
