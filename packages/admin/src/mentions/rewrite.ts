import { type CaseMemoryStore, isMemoryError, type Memory, type MemoryRef } from "@casemem/core";
import { isHeldConflict } from "@casemem/core/internal";
import type { JobOptions } from "../job.js";
import type { Words } from "./words.js";

/** Each try that fails is another writer's edit of the same memory. */
const MAX_TRIES = 20;

/** Unlike `get`, it also finds a memory that has expired. */
export async function readMemory(store: CaseMemoryStore, ref: MemoryRef): Promise<Memory | undefined> {
  const { tenantId, entityId, memoryId } = ref;
  const request = { tenantId, entityId, memoryId, includeExpired: true, includeEmbeddings: true };
  return (await store.scan(request)).memories[0];
}

/** Takes words out of memories, and counts the vectors that the store could not renew. */
export class Rewriter {
  /** The latest `storedAt` of a version that had the words. */
  newest = 0;
  #vectorsLost = 0;
  readonly #store: CaseMemoryStore;

  constructor(store: CaseMemoryStore) {
    this.#store = store;
  }

  /** Resolves to the memory as it is afterwards, or to nothing if it has gone or no longer has the words. */
  async rewrite(ref: MemoryRef, words: Words): Promise<Memory | undefined> {
    let memory = await readMemory(this.#store, ref);
    for (let tries = 1; memory && words.areIn(memory); tries++) {
      const { text, attributes, storedAt, embedding } = memory;
      this.newest = Math.max(this.newest, +storedAt);
      try {
        const patch = { ...words.redact(memory), ifUnchanged: { text, attributes } };
        const updated = await this.#store.update(ref, patch);
        if (updated && embedding && !(await readMemory(this.#store, ref))?.embedding) this.#vectorsLost++;
        return updated;
      } catch (error) {
        if (!isMemoryError(error, "CONFLICT") || isHeldConflict(error) || tries === MAX_TRIES) throw error;
        memory = await readMemory(this.#store, ref);
      }
    }
    return undefined;
  }

  tellOfVectors({ onNotice }: JobOptions): void {
    if (this.#vectorsLost === 0) return;
    onNotice?.(
      `With no embedder at hand, the redacted memories lost their vectors: ${this.#vectorsLost}. Run casemem reembed, or call store.reembed.`,
    );
  }
}
