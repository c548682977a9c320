import type { MemoryInput } from "@casemem/core";
import { type Said, Words } from "../mentions/words.js";
import type { HashedTerm, LedgerCodec } from "./format.js";
import type { LedgerRecord } from "./records.js";

interface Taken {
  words: HashedTerm[];
  storedThrough: number;
  /** The redaction left this memory as it was: it was held or refused, or the job was stopped. */
  isSpared: boolean;
}

/** What one ledger's redactions cover: these words, in these memories, as they were stored until then. */
export class Redactions {
  readonly #codec: LedgerCodec;
  readonly #tenants = new Set<string>();
  /** By the hashes of the entity and then of the memory. */
  readonly #entities = new Map<string, Map<string, Taken[]>>();

  constructor(codec: LedgerCodec) {
    this.#codec = codec;
  }

  add({ intent: { redaction }, outcome, at }: LedgerRecord): void {
    if (redaction === undefined) return;
    const spared = new Set(outcome?.spared);
    this.#tenants.add(redaction.tenant);
    for (const [place, { entity, memory }] of redaction.memories.entries()) {
      const taken = { words: redaction.words, storedThrough: at, isSpared: spared.has(place) };
      const memories = this.#entities.get(entity) ?? new Map<string, Taken[]>();
      this.#entities.set(entity, memories.set(memory, [...(memories.get(memory) ?? []), taken]));
    }
  }

  touchesTenant(tenantId: string): boolean {
    return this.#tenants.has(this.#codec.hashTenant(tenantId));
  }

  touchesEntity(tenantId: string, entityId: string): boolean {
    return this.#of(tenantId, entityId) !== undefined;
  }

  /** The words that were taken out of the memory, if it has any of them again. */
  wordsBackIn(memory: MemoryInput & Said): Words | undefined {
    const { storedAt = 0 } = memory;
    return this.#wordsIn(memory, ({ isSpared, storedThrough }) => !isSpared && +storedAt <= storedThrough);
  }

  leftWordsIn(memory: MemoryInput & Said): boolean {
    return this.#wordsIn(memory, ({ isSpared }) => isSpared) !== undefined;
  }

  #wordsIn(memory: MemoryInput & Said, counts: (taken: Taken) => boolean): Words | undefined {
    const { tenantId, entityId, memoryId } = memory;
    if (memoryId === undefined) return undefined;
    const terms = this.#of(tenantId, entityId)
      ?.get(this.#codec.hashId("memory", tenantId, memoryId))
      ?.filter(counts)
      .flatMap(({ words }) => words);
    if (!terms?.length) return undefined;
    const words = new Words(
      terms.map(({ length }) => length),
      (form) => {
        const hash = this.#codec.hashId("words", tenantId, form);
        return terms.some((term) => term.hash === hash);
      },
    );
    return words.areIn(memory) ? words : undefined;
  }

  #of(tenantId: string, entityId: string): Map<string, Taken[]> | undefined {
    if (this.#entities.size === 0) return undefined;
    return this.#entities.get(this.#codec.hashId("entity", tenantId, entityId));
  }
}
