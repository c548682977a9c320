import type { MemoryInput } from "@casemem/core";
import { type Said, Words } from "../mentions/words.js";
import type { HashedTerm, LedgerCodec } from "./format.js";
import type { Cover, LedgerRecord } from "./records.js";
import type { Standing } from "./standing.js";

interface Taken {
  words: HashedTerm[];
  storedThrough: number;
  /** `"spared"`: the redaction left this memory as it was, since it was held or refused, or the job was stopped. */
  fate: Cover | "spared";
}

/** What one ledger's redactions cover: these words, in these memories, as they were stored until then. */
export class Redactions {
  readonly #codec: LedgerCodec;
  readonly #standing: Standing;
  readonly #tenants = new Set<string>();
  /** By the hashes of the entity and then of the memory. */
  readonly #entities = new Map<string, Map<string, Taken[]>>();

  constructor(codec: LedgerCodec, standing: Standing) {
    this.#codec = codec;
    this.#standing = standing;
  }

  add({ intent: { redaction }, outcome, at }: LedgerRecord): void {
    if (redaction === undefined) return;
    const [spared, unsure] = [new Set(outcome?.spared), new Set(outcome?.unsure)];
    const seenThrough = outcome?.storedThrough ?? redaction.storedThrough;
    const isBehind = outcome !== undefined && this.#standing.isBehind(outcome.seq);
    this.#tenants.add(redaction.tenant);
    for (const [place, { entity, memory }] of redaction.memories.entries()) {
      const fate = spared.has(place) ? "spared" : !outcome || unsure.has(place) ? "unsure" : "sure";
      // Where the redaction has yet to happen, an edit since does not let the words stay.
      const storedThrough = !seenThrough
        ? at
        : isBehind || fate === "unsure"
          ? Infinity
          : Date.parse(seenThrough);
      const taken: Taken = { words: redaction.words, storedThrough, fate };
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

  /** The words that were taken out of the memory, and that it has again. */
  wordsBackIn(memory: MemoryInput & Said): { words: Words; cover: Cover }[] {
    const { storedAt = 0 } = memory;
    return (["sure", "unsure"] as const).flatMap((cover) => {
      const words = this.#wordsIn(
        memory,
        ({ fate, storedThrough }) => fate === cover && +storedAt <= storedThrough,
      );
      return words ? { words, cover } : [];
    });
  }

  leftWordsIn(memory: MemoryInput & Said): boolean {
    return this.#wordsIn(memory, ({ fate }) => fate === "spared") !== undefined;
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
