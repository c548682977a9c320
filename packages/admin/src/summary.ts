import { type CaseMemoryStore, compareUtf8, isExpired, type Memory } from "@casemem/core";
import { type Counted, casesOf, entitiesIn, grouped, Tally } from "./tally.js";

type Counts = Omit<Tally, "add" | "entities">;

export interface EntitySummary extends Counts {
  byDomain: (Counts & { domain: string })[];
  /** The latest active, up to 1,000. */
  byCase: (Counts & { domain: string; caseId: string })[];
  /** Up to 200. No query gives these, and a scan gives them only among all the others. */
  newestExpired: Memory[];
}

const MOST_CASES = 1000;
const MOST_EXPIRED = 200;

const countsOf = ({ entities: _one, ...counts }: Omit<Tally, "add">): Counts => counts;

/** What is held about an entity, from one scan. */
export async function summarizeEntity(
  store: CaseMemoryStore,
  entity: { tenantId: string; entityId: string },
  signal?: AbortSignal,
): Promise<EntitySummary> {
  let newestExpired: Memory[] = [];
  function onPage(page: Memory[]): void {
    signal?.throwIfAborted();
    newestExpired = [...newestExpired, ...page.filter((memory) => isExpired(memory, Date.now()))]
      .sort((a, b) => +b.createdAt - +a.createdAt)
      .slice(0, MOST_EXPIRED);
  }
  let memories: Counted[] = [];
  for await (const [, counted] of entitiesIn(store, entity, onPage)) memories = counted;
  return {
    ...countsOf(new Tally().add(memories)),
    byDomain: [...grouped(memories, ({ domain }) => domain)]
      .sort(([a], [b]) => compareUtf8(a, b))
      .map(([domain, group]) => ({ domain, ...countsOf(new Tally().add(group)) })),
    byCase: casesOf(memories)
      .slice(0, MOST_CASES)
      .map(({ tally, ...ids }) => ({ ...ids, ...countsOf(tally) })),
    newestExpired,
  };
}
