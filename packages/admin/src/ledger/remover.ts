import { type CaseMemoryStore, type Memory, type RetentionPolicy, runErasure } from "@casemem/core";

type Times = [storedAt: number, createdAt: number, expiresAt: number];

/** One domain of the entity that is being walked. */
interface Group {
  doomed: Pick<Memory, "memoryId" | "storedAt">[];
  /** The latest times of those, and the earliest of the memories that stay. */
  latest: Times;
  earliestSpared: Times;
}

const timesOf = ({
  storedAt,
  createdAt,
  expiresAt = Infinity,
}: Omit<Memory, "expiresAt"> & { expiresAt?: Date | number }): Times => [+storedAt, +createdAt, +expiresAt];

/**
 * Removes the memories that a replay has found, and no others. It is shown all of an entity's, so it can tell when a
 * time divides those that go from those that stay, and one purge will do.
 */
export class Remover {
  erased = 0;
  readonly #store: CaseMemoryStore;
  readonly #began = Date.now();
  readonly #groups = new Map<string, Group>();
  #entity: Pick<Memory, "tenantId" | "entityId"> | undefined;

  constructor(store: CaseMemoryStore) {
    this.#store = store;
  }

  /** Memories must come entity by entity. Call `flush` after the last. */
  async add(memory: Memory, isDoomed: boolean): Promise<void> {
    const { tenantId, entityId, domain, memoryId, storedAt } = memory;
    if (this.#entity?.entityId !== entityId || this.#entity.tenantId !== tenantId) {
      await this.flush();
      this.#entity = { tenantId, entityId };
    }
    const group = this.#groups.get(domain) ?? {
      doomed: [],
      latest: [-Infinity, -Infinity, -Infinity],
      earliestSpared: [Infinity, Infinity, Infinity],
    };
    this.#groups.set(domain, group);
    if (isDoomed) group.doomed.push({ memoryId, storedAt });
    const [times, pick] = isDoomed ? [group.latest, Math.max] : [group.earliestSpared, Math.min];
    for (const [i, time] of timesOf(memory).entries()) times[i] = pick(times[i] as number, time);
  }

  async flush(): Promise<void> {
    const entity = this.#entity;
    if (entity === undefined) return;
    for (const [domain, group] of this.#groups) {
      const before = this.erased;
      const conditions = group.doomed.length > 0 && this.#conditionsFor(group);
      if (conditions) this.erased += await this.#store.purge({ ...entity, domain, ...conditions });
      if (this.erased - before >= group.doomed.length) continue;
      for (const { memoryId, storedAt } of group.doomed) {
        // With its time, a purge spares a memory that has been written again meanwhile.
        this.erased += await runErasure(
          this.#store,
          this.#store.capabilities.has("purge")
            ? { kind: "purge", ...entity, memoryId, storedBefore: new Date(+storedAt + 1) }
            : { kind: "eraseById", ...entity, memoryId },
        );
      }
    }
    this.#groups.clear();
  }

  #conditionsFor({ latest, earliestSpared }: Group): Partial<RetentionPolicy> | undefined {
    const { capabilities } = this.#store;
    const [storedAt, createdAt, expiresAt] = latest;
    // A time that has yet to come would also take what is being written now.
    if (!capabilities.has("purge") || storedAt >= this.#began) return undefined;
    const storedBefore = new Date(storedAt + 1);
    if (storedAt < earliestSpared[0]) return { storedBefore };
    if (createdAt < earliestSpared[1]) return { storedBefore, createdBefore: new Date(createdAt + 1) };
    if (expiresAt < earliestSpared[2] && capabilities.has("history"))
      return { storedBefore, expired: true, expiredBy: new Date(expiresAt) };
    return undefined;
  }
}
