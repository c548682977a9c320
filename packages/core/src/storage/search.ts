import type { Position } from "../recall/stages/select.js";
import { whereFilter } from "../spi/attribute-filter.js";
import type { CheckedSearch } from "../spi/backend.js";
import type { SearchPage } from "../spi/search.js";
import { decodeCursor, encodeCursor, foreignCursor, requestDigest } from "../validate/cursor.js";
import type { Found, Ranking } from "./ranked-query.js";

function positionIn(cursor: string, digest: string): Position {
  const [madeFor, key, createdAt, entityId, seq] = decodeCursor(cursor, [
    "string",
    "string",
    "number",
    "string",
    "number",
  ]);
  if (madeFor !== digest || Number.isNaN(Number(key))) throw foreignCursor();
  return { key: Number(key), createdAt, entityId, seq };
}

/** A page of a search. Its cursor is the last memory's place in the order, so writes between pages shift nothing. */
export async function search(
  request: CheckedSearch,
  rank: (ranking: Ranking) => Promise<Found[]>,
): Promise<SearchPage> {
  const { cursor, limit } = request;
  const after = cursor === undefined ? undefined : positionIn(cursor, requestDigest(request));
  const filter = await whereFilter(request.where);
  // One more than the page needs tells whether another page follows.
  const found = await rank({ pool: request, query: { ...request, limit: limit + 1 }, filter, after });
  const memories = found.slice(0, limit).map(({ memory }) => memory);
  if (found.length <= limit) return { memories };
  const { key, createdAt, entityId, seq } = (found[limit - 1] as Found).position;
  return { memories, cursor: encodeCursor([requestDigest(request), String(key), createdAt, entityId, seq]) };
}
