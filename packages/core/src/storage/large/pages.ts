import { hash } from "node:crypto";
import type { CheckedSearch } from "../../spi/backend.js";
import { LIMITS } from "../../spi/limits.js";
import type { SearchPage } from "../../spi/search.js";
import type { RowPosition } from "../../spi/search-index.js";
import { decodeCursor, encodeCursor, foreignCursor, requestDigest } from "../../validate/cursor.js";
import type { EngineSearch } from "./engine-search.js";
import { compareRows, nameOf, type Result } from "./in-order.js";

/** How many results are in the order of their scores. The other matches follow, newest first. */
const MOST_RANKED = LIMITS.limit;
const DIGEST = /[\w-]{8}/g;
const POSITION = ["string", "string", "number", "number", "string"] as const;

/**
 * How far the pages so far have got. Scores change with the candidates, so the results that were given by score are
 * named one by one, and none of them can be skipped or repeated. The others are given in an order that lasts.
 */
export interface Progress {
  ranked: ReadonlySet<string>;
  after?: RowPosition;
}

export interface PagedResult extends Result {
  isRanked?: boolean;
}

export const START: Progress = { ranked: new Set() };

const digestOf = ({ row }: Result): string => hash("sha256", nameOf(row), "base64url").slice(0, 8);

/** Whether `pageOf` made it. A cursor of an index in the process has no dot. */
export const holdsProgress = (cursor: string): boolean => cursor.includes(".");

export function progressOf(request: CheckedSearch): Progress {
  if (request.cursor === undefined) return START;
  const [position = "", ranked = ""] = request.cursor.split(".");
  const [madeFor, entityId, seq, createdAt, weight] = decodeCursor(position, POSITION);
  const importance = Number(weight);
  if (madeFor !== requestDigest(request) || !(importance >= 0 && importance <= 1)) throw foreignCursor();
  const after = seq > 0 ? { entityId, seq, createdAt, importance } : undefined;
  return { ranked: new Set(ranked.match(DIGEST)), after };
}

/** `results` has one more than the page needs, if another page follows. */
export function pageOf(request: CheckedSearch, before: Progress, results: PagedResult[]): SearchPage {
  const given = results.slice(0, request.limit);
  const memories = given.map(({ memory }) => memory);
  if (results.length === given.length) return { memories };
  const ranked = [...before.ranked, ...given.filter(({ isRanked }) => isRanked).map(digestOf)];
  const last = given.findLast(({ isRanked }) => !isRanked)?.row;
  const { entityId = "", seq = 0, createdAt = 0, importance = 1 } = last ?? {};
  const position = encodeCursor([requestDigest(request), entityId, seq, createdAt, `${importance}`]);
  return { memories, cursor: `${position}.${ranked.join("")}` };
}

/** The next `limit` matches of a question. */
export async function nextMatches(
  search: EngineSearch,
  { order, limit }: Pick<CheckedSearch, "order" | "limit">,
  { ranked, after }: Progress,
): Promise<PagedResult[]> {
  if (order !== "relevance") {
    // Only among the likeliest rows can a memory match without sharing a term.
    const { results: best } = await search.best(limit, Infinity);
    const sharing = await search.inOrder({ order, after, limit }, () => true);
    const inOrder = compareRows(order);
    return [...new Map([...sharing, ...best].map((result) => [nameOf(result.row), result])).values()]
      .filter(({ row }) => !after || inOrder(row, after) > 0)
      .sort((a, b) => inOrder(a.row, b.row))
      .slice(0, limit);
  }
  const room = after ? 0 : Math.min(limit, MOST_RANKED - ranked.size);
  const depth = ranked.size + room;
  const { results: best } = room > 0 ? await search.best(depth, depth) : { results: [] };
  const next = best.filter((result) => ranked.size === 0 || !ranked.has(digestOf(result))).slice(0, room);
  const results = next.map((result) => ({ ...result, isRanked: true }));
  if (next.length === limit) return results;
  const given = new Set([...ranked, ...next.map(digestOf)]);
  const page = { order: "chronological", after, limit: limit - next.length } as const;
  return [...results, ...(await search.inOrder(page, (result) => !given.has(digestOf(result))))];
}
