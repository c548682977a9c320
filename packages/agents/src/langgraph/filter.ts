import { isDeepStrictEqual } from "node:util";
import { type Filter, MemoryError } from "@casemem/core";

// LangGraph's filters are not MongoDB's: equality does not look inside a list, and "5" is greater than 4.

type Test = (actual: unknown) => boolean;

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date);
/** As it would have been stored. */
const asJson = (value: unknown): unknown =>
  typeof value === "object" ? JSON.parse(JSON.stringify(value)) : value;
const equals = (actual: unknown, operand: unknown): boolean =>
  actual === operand || isDeepStrictEqual(actual, asJson(operand));
const isAmong = (actual: unknown, operand: unknown): boolean =>
  Array.isArray(operand) && operand.some((each) => equals(actual, each));

/** An ISO 8601 date counts as its time, so that it compares with a `Date` and across offsets. */
const asNumber = (value: unknown): number =>
  typeof value === "string" && /^\d{4}-\d\d/.test(value) ? Date.parse(value) : Number(value);

const OPERATORS: Record<string, (actual: unknown, operand: unknown) => boolean> = {
  $eq: equals,
  $ne: (actual, operand) => !equals(actual, operand),
  $gt: (actual, operand) => asNumber(actual) > asNumber(operand),
  $gte: (actual, operand) => asNumber(actual) >= asNumber(operand),
  $lt: (actual, operand) => asNumber(actual) < asNumber(operand),
  $lte: (actual, operand) => asNumber(actual) <= asNumber(operand),
  $in: isAmong,
  $nin: (actual, operand) => !isAmong(actual, operand),
};

/** A field of that very name wins over a dotted path. */
function fieldOf(value: unknown, name: string): unknown {
  if (typeof value !== "object" || value === null) return undefined;
  if (Object.hasOwn(value, name)) return (value as Record<string, unknown>)[name];
  const dot = name.indexOf(".");
  return dot === -1 ? undefined : fieldOf(fieldOf(value, name.slice(0, dot)), name.slice(dot + 1));
}

/** Throws for an unknown operator, which would otherwise match nothing. A top-level field may be named like `$id`. */
export function filterTest(wanted: unknown, isOfFields = true): Test {
  if (!isRecord(wanted)) return (actual) => equals(actual, wanted);
  const tests = Object.entries(wanted).map(([name, operand]): Test => {
    if (Object.hasOwn(OPERATORS, name)) return (actual) => OPERATORS[name]?.(actual, operand) === true;
    if (name.startsWith("$") && !(isOfFields && typeof operand !== "object")) throw unknownOperator(name);
    const test = filterTest(operand, false);
    return (actual) => test(fieldOf(actual, name));
  });
  return (actual) => tests.every((test) => test(actual));
}

function unknownOperator(name: string): MemoryError {
  return new MemoryError(
    "INVALID_INPUT",
    `A LangGraph filter has no operator ${JSON.stringify(name.slice(0, 40))}. The operators are ${Object.keys(OPERATORS).join(" ")}.`,
  );
}

/** The filter's plain equalities, which the store can apply in its index. They rule out no item that passes the whole. */
export function narrowing(filter: Record<string, unknown>): Filter {
  const plain = Object.entries(filter).filter(
    ([name, value]) =>
      /^(?!__proto__$)\w+$/.test(name) &&
      (["string", "boolean"].includes(typeof value) || Number.isFinite(value)),
  );
  return Object.fromEntries(
    plain.map(([name, value]) => [`value.${name}`, value as string | number | boolean]),
  );
}
