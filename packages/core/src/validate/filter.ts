import { LIMITS } from "../spi/limits.js";
import type { Filter } from "../spi/search.js";
import { checkAttributes } from "./attributes.js";
import { checkSize, invalid, isPlainObject } from "./checks.js";

const FILTER_BYTES = 65_536;
const OPERATORS = "$eq $ne $gt $gte $lt $lte $in $nin $exists $and $or $not";

type Fields = Record<string, unknown>;

const isOperator = (key: string): boolean => key.startsWith("$");
const sumOf = (counts: number[]): number => counts.reduce((sum, count) => sum + count, 0);
const quoted = (key: string): string => JSON.stringify(key.slice(0, 40));

function misplaced(operator: string): Error {
  return invalid(
    OPERATORS.split(" ").includes(operator)
      ? `where has ${operator} in the wrong place. Write { path: { $gt: 1 } } to compare, and { $or: [{ … }] } to combine.`
      : `where has the unknown operator ${quoted(operator)}. The operators are ${OPERATORS}.`,
  );
}

/** An operator inside a value would be compared as data, and match nothing. */
function checkValue(value: unknown): void {
  if (typeof value !== "object" || value === null) return;
  for (const [key, inner] of Object.entries(value)) {
    if (isOperator(key)) throw misplaced(key);
    checkValue(inner);
  }
}

function checkCondition(condition: unknown): void {
  if (!isPlainObject(condition) || !Object.keys(condition).some(isOperator)) {
    checkValue(condition);
    return;
  }
  for (const [operator, operand] of Object.entries(condition)) {
    const need = (holds: boolean, what: string): void => {
      if (!holds) throw invalid(`${operator} in where takes ${what}.`);
    };
    if (!isOperator(operator))
      throw invalid(`where mixes operators with the field ${quoted(operator)}. Use a dotted path.`);
    if (operator === "$not") {
      need(isPlainObject(operand) && Object.keys(operand).some(isOperator), "an object of operators");
      checkCondition(operand);
      continue;
    }
    if (operator === "$exists") need(typeof operand === "boolean", "true or false");
    else if (operator === "$in" || operator === "$nin") need(Array.isArray(operand), "a list");
    else if (/^\$[gl]te?$/.test(operator))
      need(["number", "string"].includes(typeof operand), "a number or a string");
    else if (operator !== "$eq" && operator !== "$ne") throw misplaced(operator);
    checkValue(operand);
  }
}

function checkClauses(filter: unknown): void {
  if (!isPlainObject(filter))
    throw invalid("where, and each part of $and, $or and $not, must be a plain object.");
  for (const [key, value] of Object.entries(filter)) {
    if (key === "$not") checkClauses(value);
    else if (key === "$and" || key === "$or") {
      if (!Array.isArray(value) || value.length === 0)
        throw invalid(`${key} in where takes a list of at least one filter.`);
      for (const part of value) checkClauses(part);
    } else if (isOperator(key)) throw misplaced(key);
    else if (key.split(".").some((step) => step === "" || step === "__proto__"))
      throw invalid(`where has the unusable path ${quoted(key)}.`);
    else checkCondition(value);
  }
}

/** The tests that a filter makes of each memory. The plain values of `$in` and `$nin` are all found by one. */
function conditionsIn(filter: unknown): number {
  if (!isPlainObject(filter)) return 1;
  const counts = Object.entries(filter).map(([key, value]) => {
    if (key === "$in" || key === "$nin")
      return 1 + (value as unknown[]).filter((each) => each !== null && typeof each === "object").length;
    if (key === "$and" || key === "$or") return sumOf((value as unknown[]).map(conditionsIn));
    const hasParts = key === "$not" || (isPlainObject(value) && Object.keys(value).some(isOperator));
    return hasParts ? conditionsIn(value) : 1;
  });
  return Math.max(1, sumOf(counts));
}

export function checkConditionCount(count: number, field: string): void {
  if (count <= LIMITS.filterConditions) return;
  const remedy =
    field === "where" ? "For many values of one path, use $in, which counts as one." : "Give fewer.";
  throw invalid(`${field} is over the limit of ${LIMITS.filterConditions} conditions. ${remedy}`);
}

/** Returns a copy. A value that is `undefined` is refused, since leaving it out would select more. */
export function checkFilter(where: unknown): Filter {
  checkAttributes(where, "where");
  const json = JSON.stringify(where, (key, value) => {
    if (value === undefined)
      throw invalid(`where has no value for ${quoted(key)}. Give it one, or leave it out.`);
    return value;
  });
  checkSize(json, "where", FILTER_BYTES);
  const copy: Fields = JSON.parse(json);
  checkClauses(copy);
  checkConditionCount(conditionsIn(copy), "where");
  return copy as Filter;
}
