import type { Lift, PageBreak, Position } from "../recall/stages/select.js";
import { whereFilter } from "../spi/attribute-filter.js";
import type { CheckedSearch } from "../spi/backend.js";
import type { SearchPage } from "../spi/search.js";
import { decodeCursor, encodeCursor, foreignCursor, requestDigest } from "../validate/cursor.js";
import type { Found, Ranking } from "./ranked-query.js";

const POSITION = ["string", "number", "string", "number", "number"] as const;
type Parts = [key: string, createdAt: number, entityId: string, seq: number, stamp: number];

function partsOf({ position: { key, createdAt, entityId, seq, stamp } }: Found): Parts {
  return [String(key), createdAt, entityId, seq, stamp];
}

function positionOf([key, createdAt, entityId, seq, stamp]: Parts): Position {
  if (Number.isNaN(Number(key))) throw foreignCursor();
  return { key: Number(key), createdAt, entityId, seq, stamp };
}

const LIFTS = /^(?:\d{1,16} \d{1,16} \d{1,16};){0,10}$/;

function liftsIn(text: string): Lift[] {
  if (!LIFTS.test(text)) throw foreignCursor();
  return text
    .split(";")
    .slice(0, -1)
    .map((lift) => {
      const [entity, seq, parts] = lift.split(" ").map(Number) as [number, number, number];
      return { entity, seq, parts };
    });
}

function pageBreakIn(cursor: string, digest: string): PageBreak {
  const [madeFor, lifts, sizeWithout, ...parts] = decodeCursor(cursor, [
    "string",
    "string",
    "string",
    ...POSITION,
    ...POSITION,
  ]);
  if (madeFor !== digest) throw foreignCursor();
  const [last, next] = [parts.slice(0, POSITION.length), parts.slice(POSITION.length)] as [Parts, Parts];
  return { last: positionOf(last), next: positionOf(next), lifts: liftsIn(lifts), sizeWithout };
}

/** A page of a search. Its cursor is a position in the order, so writes between pages shift nothing. */
export async function search(
  request: CheckedSearch,
  rank: (ranking: Ranking) => Promise<Found[]>,
): Promise<SearchPage> {
  const { cursor, limit } = request;
  const pageBreak = cursor === undefined ? undefined : pageBreakIn(cursor, requestDigest(request));
  const filter = whereFilter(request.where);
  // One more than the page needs tells whether another page follows.
  const found = await rank({ pool: request, query: { ...request, limit: limit + 1 }, filter, pageBreak });
  const memories = found.slice(0, limit).map(({ memory }) => memory);
  if (found.length <= limit) return { memories };
  const { paging } = found[limit - 1] as Found;
  const lifts = paging.lifts.map(({ entity, seq, parts }) => `${entity} ${seq} ${parts};`).join("");
  return {
    memories,
    cursor: encodeCursor([
      requestDigest(request),
      lifts,
      paging.sizeWithout,
      ...found.slice(-2).flatMap(partsOf),
    ]),
  };
}
