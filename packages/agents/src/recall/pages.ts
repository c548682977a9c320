import type { CaseMemoryStore, Memory, MemoryQuery } from "@casemem/core";
import type { Gather, Wording } from "@casemem/core/internal";
import { everyVersion, queryKinds } from "../stores.js";
import { FACT_KINDS, roleOf, threadOf } from "./memories.js";
import type { Reach } from "./request.js";

/** A service caps its search, and may fetch each hit's text by itself. */
const MOST_ON_SERVICE = 12;
/** The matches whose threads are read, and how far. `save` gives a turn's messages one time, and an import may not. */
const [MOST_READS, NEARBY_MS, NEARBY_LIMIT] = [8, 300_000, 30];
/** The newest memories, among which the profile is looked for. */
const PROFILE_PAGE = 200;

/** Takes memories newest first, with no message of a thread left out between two others. */
function linked(page: Memory[]): Memory[] {
  const latest = new Map<string, string>();
  return page
    .toReversed()
    .map((memory, order) => {
      if (roleOf(memory) === undefined) return { ...memory, gathered: { order } };
      const previousId = latest.get(threadOf(memory));
      latest.set(threadOf(memory), memory.memoryId);
      return { ...memory, gathered: { previousId, order } };
    })
    .reverse();
}

/** The newest memories that the query selects, with the older versions of facts, each linked to the message before it. */
export async function newestPage(store: CaseMemoryStore, query: MemoryQuery): Promise<Memory[]> {
  return linked(await store.query({ ...query, ...everyVersion(store) }));
}

/** A service lists a whole scope to read part of a thread, so there only the matches that were saved together are joined. */
async function turnOf(store: CaseMemoryStore, message: Memory, matches: Memory[]): Promise<Memory[]> {
  const { tenantId, entityId, domain, caseId, createdAt } = message;
  if (store.capabilities.has("scan")) {
    const [since, until] = [new Date(+createdAt - NEARBY_MS), new Date(+createdAt + NEARBY_MS)];
    const nearby = { tenantId, entityIds: [entityId], domain, caseId, since, until, limit: NEARBY_LIMIT };
    const page = await newestPage(store, nearby);
    const isCut = page.length === NEARBY_LIMIT && (page.at(-1) as Memory).createdAt >= createdAt;
    return isCut ? newestPage(store, { ...nearby, since: createdAt, until: new Date(+createdAt + 1) }) : page;
  }
  const saved = matches.filter(
    (match) => threadOf(match) === threadOf(message) && +match.createdAt === +createdAt,
  );
  const placeOf = (memory: Memory): number => ["assistant", "tool", "user"].indexOf(roleOf(memory) ?? "");
  return linked(saved.sort((a, b) => placeOf(a) - placeOf(b)).map(({ score: _, ...memory }) => memory));
}

/** What was said around the best of the messages, each linked to the one before it. */
export async function turnsOf(store: CaseMemoryStore, matches: Memory[]): Promise<Memory[]> {
  const messages = matches.filter(roleOf).slice(0, MOST_READS);
  return (await Promise.all(messages.map((message) => turnOf(store, message, matches)))).flat();
}

async function lastingOf(store: CaseMemoryStore, reach: MemoryQuery, wording: Wording): Promise<Memory[]> {
  const newest = await newestPage(store, { ...reach, limit: PROFILE_PAGE });
  const olderFacts =
    newest.length < PROFILE_PAGE
      ? []
      : await queryKinds(store, { ...reach, limit: PROFILE_PAGE }, FACT_KINDS);
  return [...newest, ...olderFacts].map((memory) => {
    const role = roleOf(memory);
    const said = role ? memory.text : { ...memory, kind: memory.attributes.kind };
    const weight = role === "assistant" || role === "tool" ? 0 : wording.lastingWeightOf(said);
    return {
      ...memory,
      gathered: { ...memory.gathered, lasting: weight > 0 && !memory.supersededAt ? weight : undefined },
    };
  });
}

/**
 * Stands in for `gather` on a store that searches by an engine of its own. It reads exchanges and the profile from
 * pages of the history. It finds no later statements, which takes our index.
 */
export async function gatherFromPages(
  store: CaseMemoryStore,
  reach: Reach,
  { question, limit, gather }: { question: string; limit: number; gather: Gather },
  wording: Wording,
): Promise<Memory[]> {
  const most = store.capabilities.has("scan") ? limit : Math.min(limit, MOST_ON_SERVICE);
  const [matches, lasting] = await Promise.all([
    queryKinds(store, { ...reach, question, limit: most }, gather.kinds),
    gather.lasting > 0 ? lastingOf(store, reach, wording) : [],
  ]);
  return [...matches, ...(await turnsOf(store, matches)), ...lasting];
}
