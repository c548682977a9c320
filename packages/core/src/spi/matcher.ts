import { Context } from "mingo/core";
import { $eq, $gt, $gte, $lt, $lte, $ne } from "mingo/operators/query/comparison";
import { $exists } from "mingo/operators/query/element";
import * as logical from "mingo/operators/query/logical";
import { Query } from "mingo/query";
import { resolve } from "mingo/util";
import type { Filter } from "./search.js";

type Attributes = Record<string, unknown>;
type Operator = typeof $eq;

/** What equality looks at: a path may lead through a list at each of its steps. */
function valuesAt(path: string): (attributes: Attributes) => unknown[] {
  const steps = path.split(".").length;
  return (attributes) => [resolve(attributes, path, { unwrapArray: true })].flat(steps);
}

/** The library's ranges miss a list inside a list of objects. */
function throughLists(range: Operator): Operator {
  return (path, bound, options) => {
    const [valuesOf, test] = [valuesAt(path), range("values", bound, options)];
    return (attributes) => test({ values: valuesOf(attributes) });
  };
}

/** Equal to any of them. The library's own disagrees with its `$eq`, and hashes the whole list for every memory. */
const $in: Operator = (path, list, options) => {
  const valuesOf = valuesAt(path);
  const scalars = new Set((list as unknown[]).filter((each) => typeof each !== "object"));
  const others = (list as unknown[]).flatMap((each) => (scalars.has(each) ? [] : $eq(path, each, options)));
  return (attributes) =>
    valuesOf(attributes).some((value) => scalars.has(value)) || others.some((test) => test(attributes));
};

const $nin: Operator = (path, list, options) => {
  const isIn = $in(path, list, options);
  return (attributes) => !isIn(attributes);
};

const context = Context.init({
  query: {
    ...logical,
    ...{ $eq, $ne, $in, $nin, $exists },
    $gt: throughLists($gt),
    $gte: throughLists($gte),
    $lt: throughLists($lt),
    $lte: throughLists($lte),
  },
});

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

/** Likewise for each top-level equality or `$in`. A list or an object is left to the library. */
function equalityTests(where: Filter): ((attributes: Attributes) => boolean)[] {
  return Object.entries(where).flatMap(([name, condition]) => {
    const wanted: unknown = typeof condition === "object" ? (condition as Filter | null)?.$in : [condition];
    if (!Array.isArray(wanted) || wanted.includes(null) || name.includes(".")) return [];
    const among = new Set(wanted);
    return ({ [name]: value }: Attributes) => typeof value === "object" || among.has(value);
  });
}

export function matcherOf(where: Filter): (attributes: Attributes) => boolean {
  const query = new Query(inMongoTerms(where), { context });
  const quickTests = [...rangeTests(where), ...equalityTests(where)];
  return (attributes) => quickTests.every((mayMatch) => mayMatch(attributes)) && query.test(attributes);
}
