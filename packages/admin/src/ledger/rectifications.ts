import type { MemoryInput } from "@casemem/core";
import type { LedgerCodec, Rectification } from "./format.js";
import { type Cover, type LedgerRecord, surest } from "./records.js";
import type { Standing } from "./standing.js";

interface Replaced extends Rectification {
  seq: number;
  cover: Cover;
  /** Whether the store may be from before it. */
  isBehind: boolean;
}

/** Oldest first. One that was cut off is sure if a later one found its text. */
function inOrder(all: Replaced[]): Replaced[] {
  return all
    .toSorted((a, b) => a.seq - b.seq)
    .map((each) => {
      if (each.cover === "sure") return each;
      const later = all.find(({ seq, wrong }) => seq > each.seq && wrong === each.right);
      return later ? { ...each, cover: "sure", isBehind: later.isBehind } : each;
    });
}

/** What one ledger's rectifications cover: the versions of a memory before its correction, and what was drawn from them. */
export class Rectifications {
  readonly #codec: LedgerCodec;
  readonly #standing: Standing;
  readonly #tenants = new Set<string>();
  /** By the hashes of the entity and then of the memory, oldest first. */
  readonly #entities = new Map<string, Map<string, Replaced[]>>();
  /** The wrong memories met so far. What was drawn from one comes after it in write order. */
  readonly #met = new Map<string, Cover>();

  constructor(codec: LedgerCodec, standing: Standing) {
    this.#codec = codec;
    this.#standing = standing;
  }

  add({ intent: { rectification }, seq, outcome, done, refused }: LedgerRecord): void {
    if (rectification === undefined || refused) return;
    const { tenant, entity, memory } = rectification;
    const memories = this.#entities.get(entity) ?? new Map<string, Replaced[]>();
    const isBehind = this.#standing.isBehind(outcome?.seq ?? seq);
    const replaced: Replaced = { ...rectification, seq, cover: done ? "sure" : "unsure", isBehind };
    this.#tenants.add(tenant);
    this.#entities.set(entity, memories.set(memory, inOrder([...(memories.get(memory) ?? []), replaced])));
  }

  touchesTenant(tenantId: string): boolean {
    return this.#tenants.has(this.#codec.hashTenant(tenantId));
  }

  touchesEntity(tenantId: string, entityId: string): boolean {
    return this.#of(tenantId, entityId) !== undefined;
  }

  /** `redact` gives the memory as the ledgers' redactions left it, which is how a later rectification saw it. */
  coverOf(memory: MemoryInput, redact: (memory: MemoryInput) => MemoryInput): Cover | undefined {
    const { tenantId, entityId, memoryId, sourceId, storedAt = 0 } = memory;
    const memories = this.#of(tenantId, entityId);
    if (memories === undefined || memoryId === undefined) return undefined;
    const keyOf = (id: string): string => `${tenantId}\0${entityId}\0${id}`;
    const all = memories.get(this.#codec.hashId("memory", tenantId, memoryId)) ?? [];
    const hashOf = ({ text }: MemoryInput): string =>
      this.#codec.hashText({ tenantId, entityId, memoryId }, text);
    const text = hashOf(memory);
    const hasText = (hash: string): boolean => hash === text || hash === hashOf(redact(memory));
    // Clocks may disagree, so the corrected text is known by its hash and not by its time.
    const corrected = all.findLastIndex(({ right }) => right === text);
    const own = surest(
      all
        .slice(corrected + 1)
        // Until it has happened in the store, the wrong text counts whenever it was stored.
        .filter(
          ({ storedThrough, wrong, cover, isBehind }) =>
            +storedAt <= Date.parse(storedThrough) || ((isBehind || cover === "unsure") && hasText(wrong)),
        )
        .map(({ cover }) => cover),
    );
    if (own) this.#met.set(keyOf(memoryId), own);
    return own ?? (corrected < 0 && sourceId !== undefined ? this.#met.get(keyOf(sourceId)) : undefined);
  }

  #of(tenantId: string, entityId: string): Map<string, Replaced[]> | undefined {
    if (this.#entities.size === 0) return undefined;
    return this.#entities.get(this.#codec.hashId("entity", tenantId, entityId));
  }
}
