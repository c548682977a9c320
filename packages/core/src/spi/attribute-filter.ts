import type { Gather } from "./gather.js";
import { matcherOf } from "./matcher.js";
import type { MemoryQuery } from "./memory.js";
import type { Filter } from "./search.js";

/** A test of a memory's attributes. */
export interface AttributeFilter {
  /** Pieces of JSON that all matching attributes hold, which rule most memories out without parsing. */
  needles: readonly string[];
  matches(attributes: Record<string, unknown>): boolean;
}

const isScalar = (value: unknown): boolean => value !== null && typeof value !== "object";

function needlesOf(filter: Filter): string[] {
  return Object.entries(filter).flatMap(([path, condition]) => {
    if (path === "$and") return (condition as Filter[]).flatMap(needlesOf);
    const value = isScalar(condition) ? condition : (condition as Filter | null)?.$eq;
    return !path.startsWith("$") && value !== undefined && isScalar(value) ? JSON.stringify(value) : [];
  });
}

export function whereFilter(where: Filter | undefined): AttributeFilter | undefined {
  if (where === undefined || Object.keys(where).length === 0) return undefined;
  return { needles: needlesOf(where), matches: matcherOf(where) };
}

/** A query's `attributes`: top-level, and strictly equal. */
export function equalityFilter(wanted: NonNullable<MemoryQuery["attributes"]>): AttributeFilter {
  const entries = Object.entries(wanted);
  return {
    needles: entries.map(([, value]) => JSON.stringify(value)),
    matches: (attributes) =>
      entries.every(([key, value]) => Object.hasOwn(attributes, key) && attributes[key] === value),
  };
}

/** Passes the kinds that `gather` chooses among. Nothing if it names none. */
export function kindsFilter(gather: Gather | undefined): AttributeFilter | undefined {
  const kinds: readonly unknown[] | undefined = gather?.kinds;
  return kinds && { needles: [], matches: ({ kind }) => kinds.includes(kind) };
}

export function passes(
  filter: AttributeFilter | undefined,
  json: string,
  parse: () => Record<string, unknown> = () => JSON.parse(json),
): boolean {
  return !filter || (filter.needles.every((needle) => json.includes(needle)) && filter.matches(parse()));
}
