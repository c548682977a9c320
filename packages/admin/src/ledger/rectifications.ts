import type { MemoryInput } from "@casemem/core";
import type { LedgerCodec, Rectification } from "./format.js";
import type { LedgerRecord } from "./records.js";

/** What one ledger's rectifications cover: the versions of a memory before its correction, and what was drawn from them. */
export class Rectifications {
  readonly #codec: LedgerCodec;
  readonly #tenants = new Set<string>();
  /** By the hashes of the entity and then of the memory, oldest first. */
  readonly #entities = new Map<string, Map<string, Rectification[]>>();
  /** The wrong memories met so far. What was drawn from one comes after it in write order. */
  readonly #met = new Set<string>();

  constructor(codec: LedgerCodec) {
    this.#codec = codec;
  }

  add({ intent: { rectification }, refused }: LedgerRecord): void {
    if (rectification === undefined || refused) return;
    const { tenant, entity, memory } = rectification;
    const memories = this.#entities.get(entity) ?? new Map<string, Rectification[]>();
    this.#tenants.add(tenant);
    this.#entities.set(entity, memories.set(memory, [...(memories.get(memory) ?? []), rectification]));
  }

  touchesTenant(tenantId: string): boolean {
    return this.#tenants.has(this.#codec.hashTenant(tenantId));
  }

  touchesEntity(tenantId: string, entityId: string): boolean {
    return this.#of(tenantId, entityId) !== undefined;
  }

  covers(memory: MemoryInput): boolean {
    const { tenantId, entityId, memoryId, sourceId, storedAt = 0 } = memory;
    const memories = this.#of(tenantId, entityId);
    if (memories === undefined || memoryId === undefined) return false;
    const keyOf = (id: string): string => `${tenantId}\0${entityId}\0${id}`;
    const all = memories.get(this.#codec.hashId("memory", tenantId, memoryId)) ?? [];
    const text = this.#codec.hashText({ tenantId, entityId, memoryId }, memory.text);
    // Clocks may disagree, so the corrected text is known by its hash and not by its time.
    if (text === all.at(-1)?.right) return false;
    const isWrong = all.some(({ storedThrough }) => +storedAt <= Date.parse(storedThrough));
    if (isWrong) this.#met.add(keyOf(memoryId));
    return isWrong || (sourceId !== undefined && this.#met.has(keyOf(sourceId)));
  }

  #of(tenantId: string, entityId: string): Map<string, Rectification[]> | undefined {
    if (this.#entities.size === 0) return undefined;
    return this.#entities.get(this.#codec.hashId("entity", tenantId, entityId));
  }
}
