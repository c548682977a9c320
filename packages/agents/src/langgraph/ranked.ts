import { type CaseMemoryStore, LIMITS, type Memory, MemoryError, type MemoryStore } from "@casemem/core";
import type { Item, SearchItem } from "@langchain/langgraph-checkpoint";
import { queryByMessage } from "../stores.js";
import { asQuestion } from "../text.js";
import { narrowing } from "./filter.js";

export interface RankedSearch {
  tenantId: string;
  domain: string;
  question: string;
  timeZone: string | undefined;
  /** What every wanted item has. */
  attributes: Record<string, string | boolean>;
  filter: Record<string, unknown> | undefined;
  wanted: number;
  /** The memory's item, if it passes the filter. */
  accept(memory: Memory): Item | undefined;
}

function accepted(memories: Memory[], { accept }: RankedSearch): (SearchItem & { score: number })[] {
  return memories.flatMap((memory) => {
    const item = accept(memory);
    return item ? { ...item, score: memory.score ?? 0 } : [];
  });
}

/** At least the best `wanted` items, ranked as one collection. */
export async function bySearch(
  store: MemoryStore,
  entityIds: string[] | "all",
  search: RankedSearch,
): Promise<SearchItem[]> {
  const { tenantId, domain, timeZone, attributes, filter, wanted } = search;
  const request = {
    ...{ tenantId, entityIds, domains: [domain], question: asQuestion(search.question) },
    ...(store.capabilities.has("loose-match") && ({ match: "loose", timeZone } as const)),
    where: { ...attributes, ...narrowing(filter ?? {}) },
  };
  const hits: SearchItem[] = [];
  let cursor: string | undefined;
  do {
    const page = await store.search({
      ...request,
      limit: cursor ? LIMITS.limit : Math.min(wanted, LIMITS.limit),
      cursor,
    });
    hits.push(...accepted(page.memories, search));
    cursor = page.cursor;
  } while (cursor !== undefined && hits.length < wanted);
  return hits;
}

/** For a store that has no search. Scores of more than 100 owners come from several queries, and compare only roughly. */
export async function byQueries(
  store: CaseMemoryStore,
  owners: string[],
  search: RankedSearch,
): Promise<SearchItem[]> {
  const { tenantId, domain, question, timeZone, attributes, filter, wanted } = search;
  const limit = filter ? LIMITS.limit : Math.min(wanted, LIMITS.limit);
  const hits: (SearchItem & { score: number })[] = [];
  for (let from = 0; from < owners.length; from += LIMITS.entityIds) {
    const entityIds = owners.slice(from, from + LIMITS.entityIds);
    const memories = await queryByMessage(store, {
      tenantId,
      entityIds,
      domain,
      question,
      timeZone,
      attributes,
      limit,
    });
    const passed = accepted(memories, search);
    if (memories.length === LIMITS.limit && passed.length < wanted) {
      throw new MemoryError(
        "UNSUPPORTED",
        `A search with a query looks at the best ${LIMITS.limit} items, and this one needs more. Narrow the namespace or the query.`,
      );
    }
    hits.push(...passed);
  }
  return hits.sort((a, b) => b.score - a.score);
}
