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

export function matcherOf(where: Filter): (attributes: Record<string, unknown>) => boolean {
  const query = new Query(inMongoTerms(where), { context });
  return (attributes) => query.test(attributes);
}
