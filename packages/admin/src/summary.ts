import {
  type CaseMemoryStore,
  compareUtf8,
  type Hold,
  isExpired,
  type Memory,
  restrictionsOn,
} from "@casemem/core";
import { jsonLengthOf, PAGE_BYTES, Wording } from "@casemem/core/internal";
import { type Counted, casesOf, entitiesIn, grouped, Tally } from "./tally.js";

type Counts = Omit<Tally, "add" | "entities">;

export interface EntitySummary extends Counts {
  byDomain: (Counts & { domain: string })[];
  /** The latest active, up to 1,000. */
  byCase: (Counts & { domain: string; caseId: string })[];
  /** Up to 200. No query gives these, and a scan gives them only among all the others. */
  newestExpired: Memory[];
  /** How many a restriction covers, and the newest 200 of those. No query gives these either. */
  restricted: number;
  newestRestricted: Memory[];
}

const MOST_CASES = 1000;
const MOST_LISTED = 200;

/** Large memories make for a shorter list. */
function newestOf(...lists: Memory[][]): Memory[] {
  let weight = 0;
  return lists
    .flat()
    .sort((a, b) => +b.createdAt - +a.createdAt)
    .slice(0, MOST_LISTED)
    .filter((memory) => {
      weight += jsonLengthOf(memory);
      return weight <= PAGE_BYTES;
    });
}

const countsOf = ({ entities: _one, ...counts }: Omit<Tally, "add">): Counts => counts;

export interface SummaryRequest {
  tenantId: string;
  entityId: string;
  domain?: string;
  caseId?: string;
  /** The lists of memories then have only those that share a term with it, as the results of a search do. */
  question?: string;
}

function sharesTermWith(question: string, language: string | undefined): (text: string) => boolean {
  const wording = new Wording(question, { language });
  if (wording.terms.size === 0) return (text) => text.toLowerCase().includes(question.toLowerCase());
  return (text) => wording.termsOf(text).some((term) => wording.terms.has(term));
}

/** What is held about an entity, or in one of its domains or cases, from one scan. */
export async function summarizeEntity(
  store: CaseMemoryStore,
  { question, ...place }: SummaryRequest,
  { holds, signal, language }: { holds: Hold[]; signal?: AbortSignal; language?: string },
): Promise<EntitySummary> {
  const matches = question === undefined ? () => true : sharesTermWith(question, language);
  let newestExpired: Memory[] = [];
  let newestRestricted: Memory[] = [];
  let restricted = 0;
  const isRestricted = (memory: Memory): boolean => restrictionsOn(holds, memory).length > 0;
  function onPage(page: Memory[]): void {
    signal?.throwIfAborted();
    const now = Date.now();
    const listed = page.filter(
      (memory) => (isExpired(memory, now) || isRestricted(memory)) && matches(memory.text),
    );
    newestExpired = newestOf(
      newestExpired,
      listed.filter((memory) => isExpired(memory, now)),
    );
    newestRestricted = newestOf(newestRestricted, listed.filter(isRestricted));
    restricted += page.filter(isRestricted).length;
  }
  let memories: Counted[] = [];
  for await (const [, counted] of entitiesIn(store, place, onPage)) memories = counted;
  return {
    ...countsOf(new Tally().add(memories)),
    byDomain: [...grouped(memories, ({ domain }) => domain)]
      .sort(([a], [b]) => compareUtf8(a, b))
      .map(([domain, group]) => ({ domain, ...countsOf(new Tally().add(group)) })),
    byCase: casesOf(memories)
      .slice(0, MOST_CASES)
      .map(({ tally, ...ids }) => ({ ...ids, ...countsOf(tally) })),
    newestExpired,
    restricted,
    newestRestricted,
  };
}
