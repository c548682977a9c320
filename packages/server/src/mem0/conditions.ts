import { isDeepStrictEqual } from "node:util";
import type { JsonValue } from "@casemem/core";
import { invalid } from "./ids.js";
import { checked, type JsonObject, time } from "./requests.js";

export type Test<T> = (value: T) => boolean;
type Comparison = (value: JsonValue, operand: JsonValue) => boolean;

/** As in Mem0, a value equals a list that has it. */
const equals: Comparison = (value, operand) =>
  isDeepStrictEqual(value, operand) || (Array.isArray(value) && value.includes(operand));
const isAmong: Comparison = (value, list) => (list as JsonValue[]).some((each) => equals(value, each));
const ordered =
  (holds: (value: string | number, operand: string | number) => boolean): Comparison =>
  (value, operand) =>
    (typeof value === "string" || typeof value === "number") &&
    typeof value === typeof operand &&
    holds(value, operand as string | number);
const contains =
  (fold: (text: string) => string): Comparison =>
  (value, part) =>
    typeof value === "string" ? fold(value).includes(fold(String(part))) : equals(value, part);

const COMPARISONS = new Map<string, Comparison>([
  ["eq", equals],
  ["ne", (value, operand) => !equals(value, operand)],
  ["in", isAmong],
  ["nin", (value, list) => !isAmong(value, list)],
  ["gt", ordered((value, operand) => value > operand)],
  ["gte", ordered((value, operand) => value >= operand)],
  ["lt", ordered((value, operand) => value < operand)],
  ["lte", ordered((value, operand) => value <= operand)],
  ["contains", contains((text) => text)],
  ["icontains", contains((text) => text.toLowerCase())],
]);

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export const quoted = (name: string): string => JSON.stringify(name.slice(0, 40));

/** A condition is `{ operator: operand }`, or a list for `in`, or a value for `eq`. */
export function operatorsOf(condition: JsonValue): [operator: string, operand: JsonValue][] {
  if (!isObject(condition)) return [[Array.isArray(condition) ? "in" : "eq", condition]];
  if (Object.keys(condition).length === 0) throw invalid("filters has a condition with no operator.");
  return Object.entries(condition);
}

function comparisonOf(operator: string, operand: JsonValue): Comparison {
  const comparison = COMPARISONS.get(operator);
  if (!comparison) {
    const known = [...COMPARISONS.keys()].join(", ");
    throw invalid(`casemem does not support the operator ${quoted(operator)} in filters. Use ${known}.`);
  }
  const takesList = operator === "in" || operator === "nin";
  if (takesList !== Array.isArray(operand) || isObject(operand))
    throw invalid(`${operator} in filters takes ${takesList ? "a list" : "one plain value"}.`);
  return comparison;
}

/** `"*"` asks only that there is a value. */
export function valueTest(condition: JsonValue): Test<JsonValue> {
  const tests = operatorsOf(condition === "*" ? { ne: null } : condition).map(([operator, operand]) => {
    const compare = comparisonOf(operator, operand);
    return (value: JsonValue) => compare(value, operand);
  });
  return (value) => tests.every((test) => test(value));
}

/** For times in ISO 8601. Where either side is a bare day, the days are compared. */
export function timeTest(condition: JsonValue): Test<string | null> {
  const tests = operatorsOf(condition).map(([operator, operand]): Test<string | null> => {
    const compare = comparisonOf(operator, operand);
    const bounds = [operand].flat().map((given) => {
      const instant = checked(time, given, "A time in the request").toISOString();
      return instant.startsWith(`${given}T`) ? String(given) : instant;
    });
    return (value) => {
      const length = Math.min(...[value ?? [], bounds].flat().map((each) => each.length));
      const cut = bounds.map((bound) => bound.slice(0, length));
      return compare(value?.slice(0, length) ?? null, Array.isArray(operand) ? cut : String(cut[0]));
    };
  });
  return (value) => tests.every((test) => test(value));
}
