import { type CaseMemoryStore, isExpired, type Memory, MemoryError, scanPages } from "@casemem/core";
import { type FactVersion, FactVersions, factOf } from "@casemem/core/internal";

/** What counting needs of a memory, so that no text is held. */
export interface Counted {
  domain: string;
  caseId?: string;
  createdAt: Date;
  state: "current" | "superseded" | "expired";
}

/** `memories` is the sum of the three states. `first` and `last` are times of creation. */
export class Tally {
  entities = 0;
  cases = 0;
  memories = 0;
  current = 0;
  superseded = 0;
  expired = 0;
  first: Date | null = null;
  last: Date | null = null;

  /** Takes memories of one entity, which it has not had before. */
  add(memories: Counted[]): this {
    const cases = new Set<string>();
    for (const { domain, caseId, createdAt, state } of memories) {
      if (caseId !== undefined) cases.add(`${domain}\0${caseId}`);
      this[state]++;
      if (this.first === null || createdAt < this.first) this.first = createdAt;
      if (this.last === null || createdAt > this.last) this.last = createdAt;
    }
    this.entities++;
    this.cases += cases.size;
    this.memories += memories.length;
    return this;
  }
}

export function grouped(memories: Counted[], keyOf: (memory: Counted) => string): Map<string, Counted[]> {
  const groups = new Map<string, Counted[]>();
  for (const memory of memories)
    if (!groups.get(keyOf(memory))?.push(memory)) groups.set(keyOf(memory), [memory]);
  return groups;
}

/** The latest active first. */
export function casesOf(memories: Counted[]): { domain: string; caseId: string; tally: Tally }[] {
  const inCases = memories.filter(({ caseId }) => caseId !== undefined);
  return [...grouped(inCases, ({ domain, caseId }) => `${domain}\0${caseId}`)]
    .map(([key, group]) => {
      const [domain = "", caseId = ""] = key.split("\0");
      return { domain, caseId, tally: new Tally().add(group) };
    })
    .sort((a, b) => Number(b.tally.last) - Number(a.tally.last));
}

/** One entity's memories, taken in write order. */
class EntityCount {
  readonly entityId: string;
  readonly #now: number;
  readonly #memories: Counted[] = [];
  readonly #versions: FactVersions<string, FactVersion & { memory: Counted }>;

  constructor(entityId: string, now: number) {
    this.entityId = entityId;
    this.#now = now;
    this.#versions = new FactVersions(now);
  }

  add(stored: Memory): void {
    const { createdAt, expiresAt } = stored;
    // Copied, since an id may be a slice of its whole record, and would keep that in memory.
    const [domain, caseId, factId] = structuredClone([stored.domain, stored.caseId, factOf(stored)] as const);
    const state = isExpired(stored, this.#now) ? "expired" : "superseded";
    const memory: Counted = { domain, caseId, createdAt, state };
    const seq = this.#memories.push(memory);
    const version = { createdAt: createdAt.getTime(), seq, expiresAt: expiresAt?.getTime(), memory };
    this.#versions.add(`${domain}\0${factId}`, version);
  }

  /** Only now is it known which versions are current. */
  end(): [entityId: string, memories: Counted[]] {
    for (const { memory } of this.#versions.current()) memory.state = "current";
    return [this.entityId, this.#memories];
  }
}

/** Each entity with its memories, one entity at a time. */
export async function* entitiesIn(
  store: CaseMemoryStore,
  where: { tenantId: string; entityId?: string },
  onPage: (page: Memory[], done: number) => void,
): AsyncGenerator<[entityId: string, memories: Counted[]]> {
  if (!store.capabilities.has("scan"))
    throw new MemoryError(
      "UNSUPPORTED",
      `The ${store.backend} backend cannot list its memories, so they cannot be counted.`,
    );
  const now = Date.now();
  let entity: EntityCount | undefined;
  let done = 0;
  for await (const page of scanPages(store, { ...where, includeExpired: true })) {
    for (const stored of page) {
      if (entity?.entityId !== stored.entityId) {
        if (entity) yield entity.end();
        entity = new EntityCount(stored.entityId, now);
      }
      entity.add(stored);
    }
    done += page.length;
    onPage(page, done);
  }
  if (entity) yield entity.end();
}
