import { type CaseMemoryStore, type Memory, MemoryError, scanPages } from "@casemem/core";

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
  const now = new Date();
  const currentByFact = new Map<string, Counted>();
  let entity: [string, Counted[]] | undefined;
  let done = 0;
  for await (const page of scanPages(store, { ...where, includeExpired: true })) {
    for (const stored of page) {
      const { entityId, createdAt, expiresAt } = stored;
      // Copied, since an id may be a slice of its whole record, and would keep that in memory.
      const [domain, caseId, factId] = structuredClone([
        stored.domain,
        stored.caseId,
        stored.factId ?? stored.memoryId,
      ] as const);
      if (entity?.[0] !== entityId) {
        if (entity) yield entity;
        entity = [entityId, []];
        currentByFact.clear();
      }
      const memory: Counted = { domain, caseId, createdAt, state: "current" };
      entity[1].push(memory);
      const fact = `${domain}\0${factId}`;
      const earlier = currentByFact.get(fact);
      if (expiresAt && expiresAt <= now) memory.state = "expired";
      else if (earlier && earlier.createdAt > createdAt) memory.state = "superseded";
      else {
        if (earlier) earlier.state = "superseded";
        currentByFact.set(fact, memory);
      }
    }
    done += page.length;
    onPage(page, done);
  }
  if (entity) yield entity;
}
