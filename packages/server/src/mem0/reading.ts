import { masking } from "@casemem/agents/internal";
import type { Memory, MemoryStore, SearchRequest as StoreSearch } from "@casemem/core";
import { ReplyList } from "@casemem/core/internal";
import type { Caller } from "../access/caller.js";
import { isOutdated, outdatedIn } from "./drawn.js";
import { type Dialect, type Wanted, wantedBy } from "./filters.js";
import { domainOf, type FactRef, notFound, ownerOf } from "./ids.js";
import { type Mem0Record, toRecord } from "./record.js";
import type { SearchRequest } from "./requests.js";
import { searchAll } from "./search-all.js";

const DEFAULT_TOP_K = { hosted: 10, "self-hosted": 20 };
const DEFAULT_THRESHOLD = 0.1;
/** Room for the hits that a search passes over, so that one page mostly does. */
const SPARE_HITS = 10;

function selectionOf({ key }: Caller, { entityIds, caseId }: Wanted): StoreSearch {
  return { tenantId: key.tenantId, entityIds, domains: [domainOf(key)], caseId };
}

/**
 * Clients take scores to run from 0 to 1, so each is a share of the best. Some add a prompt and then search by it:
 * what the query only repeats does not count as the best, and is left out if it is a question.
 */
export async function search(
  caller: Caller,
  dialect: Dialect,
  request: SearchRequest,
): Promise<(Mem0Record & { score: number })[]> {
  const { query: given, threshold } = request;
  const wanted = wantedBy(request, dialect);
  const topK = request.top_k ?? request.limit ?? DEFAULT_TOP_K[dialect];
  const query = masking(caller)(given);
  const asked = { question: query, match: "loose", limit: topK + SPARE_HITS } as const;
  const results = new ReplyList<Mem0Record & { score: number }>("Ask for a smaller top_k.");
  let best: number | undefined;
  for await (const hit of searchAll(caller, { ...selectionOf(caller, wanted), ...asked })) {
    const record = toRecord(hit);
    const isEcho = query.includes(hit.text.trim());
    if (!wanted.matches(record) || (isEcho && /[?？؟]\s*$/.test(hit.text))) continue;
    if (await isOutdated(caller.store, hit)) continue;
    if (!isEcho) best ??= hit.score;
    const score = best && hit.score ? hit.score / best : 1;
    if (score < (threshold ?? DEFAULT_THRESHOLD)) break;
    if (results.push({ ...record, score }) === topK) break;
  }
  return results.items;
}

async function hasRestrictions(caller: Caller, { entityIds }: Wanted): Promise<boolean> {
  if (!caller.store.capabilities.has("restriction")) return false;
  const store = caller.storeThatCan("hold");
  for (const entityId of entityIds) {
    const holds = await store.listHolds({ tenantId: caller.key.tenantId, entityId });
    if (holds.some(({ restrict }) => restrict)) return true;
  }
  return false;
}

/** Newest first. `count` is of all that match. */
export async function list(
  caller: Caller,
  wanted: Wanted,
  { skip, take }: { skip: number; take: number },
): Promise<{ count: number; results: Mem0Record[] }> {
  const selection = selectionOf(caller, wanted);
  const outdated = await outdatedIn(caller, selection);
  const limit = wanted.isWhole ? skip + take : undefined;
  const results = new ReplyList<Mem0Record>("Ask for smaller pages.");
  let count = 0;
  for await (const memory of searchAll(caller, { ...selection, limit })) {
    const record = toRecord(memory);
    if (!wanted.matches(record) || outdated.has(record.id)) continue;
    if (++count > skip && results.items.length < take) results.push(record);
    // The store's count includes restricted memories, which a list leaves out.
    if (count === limit && !(await hasRestrictions(caller, wanted)))
      return { count: (await caller.store.count(selection)) - outdated.size, results: results.items };
  }
  return { count, results: results.items };
}

function versionsRequest({ tenantId, entityId, domain, factId }: FactRef): StoreSearch {
  return { tenantId, entityIds: [entityId], domains: [domain], factId };
}

export async function currentVersion(store: MemoryStore, ref: FactRef): Promise<Memory> {
  const [current] = (await store.search({ ...versionsRequest(ref), limit: 1 })).memories;
  if (!current) throw notFound();
  return current;
}

/** Oldest first, so the last is the current one. Without any, it is a 404. */
export async function versionsOf(
  caller: Caller,
  ref: FactRef,
): Promise<{ older: Memory[]; current: Memory }> {
  const request = { ...versionsRequest(ref), includeSuperseded: true, order: "oldest" } as const;
  const versions = new ReplyList<Memory>("They are this memory's versions. Delete it, and add it again.");
  for await (const version of searchAll(caller, request)) versions.push(version);
  const current = versions.items.pop();
  if (!current) throw notFound();
  return { older: versions.items, current };
}

/** With the fields of both dialects. */
export async function historyOf(caller: Caller, ref: FactRef): Promise<object[]> {
  const { older, current } = await versionsOf(caller, ref);
  return [...older, current].map((version, at) => {
    const { id, memory, user_id, role, metadata, created_at, updated_at } = toRecord(version);
    return {
      id: version.memoryId,
      memory_id: id,
      event: at === 0 ? "ADD" : "UPDATE",
      old_memory: older[at - 1]?.text ?? null,
      new_memory: memory,
      input: [{ role: role ?? "user", content: memory }],
      user_id,
      role,
      metadata,
      actor_id: null,
      is_deleted: false,
      created_at,
      updated_at,
    };
  });
}

export async function entitiesOf({ key: { tenantId }, store }: Caller): Promise<object[]> {
  const entities = new ReplyList<object>("List the entities page by page, with the route listEntities.");
  let cursor: string | undefined;
  do {
    const page = await store.listEntities({ tenantId, cursor });
    for (const id of page.entityIds) {
      const { field, name } = ownerOf(id);
      entities.push({ id, name, type: field.replace("_id", "") });
    }
    cursor = page.cursor;
  } while (cursor !== undefined);
  return entities.items;
}
