import { Context } from "mingo/core";
import * as comparison from "mingo/operators/query/comparison";
import { $exists } from "mingo/operators/query/element";
import * as logical from "mingo/operators/query/logical";
import { Query } from "mingo/query";
import type { Filter } from "./search.js";

const context = Context.init({ query: { ...comparison, ...logical, $exists } });

/** MongoDB has `$not` only under a path, and says `$nor` for a whole filter. */
function inMongoTerms({ $not, $and, $or, ...paths }: Filter): Record<string, unknown> {
  const each = (filters: unknown): object[] => (filters as Filter[]).map(inMongoTerms);
  return {
    ...paths,
    ...($and ? { $and: each($and) } : {}),
    ...($or ? { $or: each($or) } : {}),
    ...($not ? { $nor: each([$not]) } : {}),
  };
}

type Attributes = Record<string, unknown>;
type Bound = string | number;

/** A test for each range on a top-level number or string, which rules a memory out several times quicker than the library. */
function rangeTests(where: Filter): ((attributes: Attributes) => boolean)[] {
  return Object.entries(where).flatMap(([name, condition]) => {
    const { $gt, $gte, $lt, $lte } = (condition ?? {}) as Record<string, Bound | undefined>;
    const [low, high] = [$gt ?? $gte, $lt ?? $lte];
    if ((low ?? high) === undefined || name.includes(".")) return [];
    return ({ [name]: value }: Attributes) =>
      !(typeof value === typeof low && (value as Bound) < (low as Bound)) &&
      !(typeof value === typeof high && (value as Bound) > (high as Bound));
  });
}

export function matcherOf(where: Filter): (attributes: Attributes) => boolean {
  const query = new Query(inMongoTerms(where), { context });
  const ranges = rangeTests(where);
  return (attributes) => ranges.every((mayMatch) => mayMatch(attributes)) && query.test(attributes);
}
