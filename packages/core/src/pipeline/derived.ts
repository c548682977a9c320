import { hash } from "node:crypto";
import { whereFilter } from "../spi/attribute-filter.js";
import { type Backend, type CheckedSearch, callBackend } from "../spi/backend.js";
import { unsupported } from "../spi/errors.js";
import { LIMITS } from "../spi/limits.js";
import type { Memory } from "../spi/memory.js";
import { compareMemories, compareUtf8 } from "../spi/records.js";
import { isReplyTooLarge } from "../spi/reply-size.js";
import { type Reader, scanPages } from "../spi/scan-pages.js";
import type { SearchPage, Selection } from "../spi/search.js";
import { decodeCursor, encodeCursor, foreignCursor, requestDigest } from "../validate/cursor.js";
import { checkQuery, checkScan } from "../validate/reads.js";

// `search` and `count` for a backend that has only queries and perhaps scans.

/** The backend's two reads, with no hook before them: the caller made one call, and hooks see that one. */
function readerOf(backend: Backend): Reader {
  return {
    backend: backend.name,
    capabilities: new Set(backend.capabilities),
    query: (query) => callBackend(backend, "query", checkQuery(query)),
    scan: (request) => callBackend(backend, "scan", checkScan(request)),
  };
}

/** Every selected memory, each scope's in write order. */
async function* selected(store: Reader, selection: Selection): AsyncGenerator<Memory> {
  const { tenantId, entityIds, domains, caseId, since, until } = selection;
  // A scan does not say which version of a fact is current.
  if (store.capabilities.has("history")) throw unsupported(store.backend, '"search"');
  if (selection.factId !== undefined || selection.asOf || selection.includeSuperseded)
    throw unsupported(store.backend, '"history"');
  const filter = whereFilter(selection.where);
  const isWanted = ({ createdAt, attributes }: Memory): boolean =>
    !(since && createdAt < since) && !(until && createdAt >= until) && filter?.matches(attributes) !== false;
  for (const entityId of entityIds === "all" ? [undefined] : entityIds) {
    for (const domain of domains === "all" ? [undefined] : domains)
      for await (const page of scanPages(store, { tenantId, entityId, domain, caseId }))
        yield* page.filter(isWanted);
  }
}

export async function count(selection: Selection, { backend }: { backend: Backend }): Promise<number> {
  if (backend.count) return callBackend(backend, "count", selection);
  let total = 0;
  for await (const _memory of selected(readerOf(backend), selection)) total++;
  return total;
}

async function listed(store: Reader, request: CheckedSearch): Promise<Memory[]> {
  const all: Memory[] = [];
  for await (const memory of selected(store, request)) all.push(memory);
  if (request.order !== "oldest") return all.reverse().sort(compareMemories(request.order));
  return all.sort((a, b) => +a.createdAt - +b.createdAt || compareUtf8(a.entityId, b.entityId));
}

/** At least the first `wanted` answers, or else all. Scores of two queries do not compare, so it must take only one. */
async function answered(store: Reader, request: CheckedSearch, wanted: number): Promise<Memory[]> {
  const { entityIds, domains, where, order, cursor: _cursor, ...query } = request;
  const [domain, ...others] = domains === "all" ? [] : domains;
  if (entityIds === "all" || domain === undefined || others.length > 0 || order === "oldest")
    throw unsupported(
      store.backend,
      '"search"',
      "A question there needs named entities, one domain, and another order than oldest.",
    );
  const filter = whereFilter(where);
  for (let asked = wanted; ; asked *= 4) {
    const limit = Math.min(asked, LIMITS.limit);
    const hits = await store.query({ ...query, entityIds, domain, order, limit });
    const passed = hits.filter(({ attributes }) => filter?.matches(attributes) !== false);
    if (passed.length >= wanted || hits.length < limit) return passed;
    if (limit === LIMITS.limit)
      throw unsupported(store.backend, `a search beyond its best ${limit} hits`, "Narrow it.");
  }
}

/** A page of this many is within the limit on a reply, whatever its memories. */
const SHORT_PAGE = 20;
const MARK_LENGTH = 8;
const markOf = ({ entityId, memoryId }: Memory): string =>
  hash("sha256", `${entityId}\0${memoryId}`, "base64url").slice(0, MARK_LENGTH);

/**
 * A listing's cursor counts memories, so a write between two pages can repeat or skip one. A question's also
 * names those already given, since a service may break ties differently each time.
 */
export async function search(request: CheckedSearch, { backend }: { backend: Backend }): Promise<SearchPage> {
  if (backend.search)
    return callBackend(backend, "search", request).catch((error) =>
      isReplyTooLarge(error) && request.limit > SHORT_PAGE
        ? callBackend(backend, "search", { ...request, limit: SHORT_PAGE })
        : Promise.reject(error),
    );
  const store = readerOf(backend);
  const { cursor, question, limit } = request;
  const digest = requestDigest(request);
  const [madeFor, start, marks] =
    cursor === undefined ? [digest, 0, ""] : decodeCursor(cursor, ["string", "number", "string"]);
  if (madeFor !== digest || start < 0) throw foreignCursor();
  const given = new Set(marks.match(new RegExp(`.{${MARK_LENGTH}}`, "g")));
  const rest =
    question === undefined
      ? (await listed(store, request)).slice(start)
      : (await answered(store, request, start + limit + 1)).filter((memory) => !given.has(markOf(memory)));
  const memories = rest.slice(0, limit);
  if (rest.length <= limit) return { memories };
  const newMarks = question === undefined ? "" : memories.map(markOf).join("");
  return { memories, cursor: encodeCursor([digest, start + limit, marks + newMarks]) };
}
