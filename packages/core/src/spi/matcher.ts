import { isDeepStrictEqual } from "node:util";
import type { Filter } from "./search.js";

// A filter is compiled once into closures, since it is run on every memory of a selection. It has passed `checkFilter`.

type Test<T> = (value: T) => boolean;
type Bound = string | number;

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null;

/**
 * Whether `test` holds for anything that the path leads to, or for `undefined` where it leads nowhere. At a list, a
 * step that is a number picks one member, and any other goes into each of its objects.
 */
function someAt(value: unknown, steps: string[], at: number, test: Test<unknown>): boolean {
  const step = steps[at];
  if (step === undefined) return test(value);
  if (Array.isArray(value) && !/^\d+$/.test(step))
    return value.some(
      (member) => isObject(member) && !Array.isArray(member) && someAt(member, steps, at, test),
    );
  return isObject(value) && Object.hasOwn(value, step)
    ? someAt(value[step], steps, at + 1, test)
    : test(undefined);
}

/** The engine's own copy of the name. To look up any other string, it must first search for that copy. */
const asPropertyName = (step: string): string => Object.keys({ [step]: true })[0] as string;

function testAt(steps: string[], test: Test<unknown>): Test<object> {
  const first = steps[0] as keyof object;
  const ifAbsent = test(undefined);
  return (attributes) =>
    Object.hasOwn(attributes, first) ? someAt(attributes[first], steps, 1, test) : ifAbsent;
}

const orAnyMember =
  (test: Test<unknown>): Test<unknown> =>
  (value) =>
    test(value) || (Array.isArray(value) && value.some(test));

/** `null` also stands for an absent value. */
function isAmong(wanted: readonly unknown[]): Test<unknown> {
  const scalars = new Set(wanted.filter((each) => !isObject(each)));
  const objects = wanted.filter(isObject);
  return orAnyMember((value) =>
    isObject(value) ? objects.some((each) => isDeepStrictEqual(each, value)) : scalars.has(value ?? null),
  );
}

const RANGES: Record<string, (value: Bound, bound: Bound) => boolean> = {
  $gt: (value, bound) => value > bound,
  $gte: (value, bound) => value >= bound,
  $lt: (value, bound) => value < bound,
  $lte: (value, bound) => value <= bound,
};

const not =
  <T>(test: Test<T>): Test<T> =>
  (value) =>
    !test(value);

function allOf<T>(tests: Test<T>[]): Test<T> {
  return tests.length === 1 ? (tests[0] as Test<T>) : (value) => tests.every((test) => test(value));
}

function operatorTest(steps: string[], operator: string, operand: unknown): Test<object> {
  const anywhere = (test: Test<unknown>): Test<object> => testAt(steps, test);
  switch (operator) {
    case "$eq":
      return anywhere(isAmong([operand]));
    case "$ne":
      return not(anywhere(isAmong([operand])));
    case "$in":
      return anywhere(isAmong(operand as unknown[]));
    case "$nin":
      return not(anywhere(isAmong(operand as unknown[])));
    case "$not":
      return not(conditionTest(steps, operand));
    case "$exists": {
      const exists = anywhere((value) => value !== undefined);
      return operand ? exists : not(exists);
    }
    default: {
      const holds = RANGES[operator] as (typeof RANGES)[string];
      return anywhere(
        orAnyMember((value) => typeof value === typeof operand && holds(value as Bound, operand as Bound)),
      );
    }
  }
}

function conditionTest(steps: string[], condition: unknown): Test<object> {
  const entries = isObject(condition) ? Object.entries(condition) : [];
  if (!entries[0]?.[0].startsWith("$")) return operatorTest(steps, "$eq", condition);
  return allOf(entries.map(([operator, operand]) => operatorTest(steps, operator, operand)));
}

/** Tests attributes as MongoDB would. */
export function matcherOf(where: Filter): Test<object> {
  return allOf(
    Object.entries(where).map(([key, value]): Test<object> => {
      if (key === "$not") return not(matcherOf(value as Filter));
      if (key !== "$and" && key !== "$or") return conditionTest(key.split(".").map(asPropertyName), value);
      const parts = (value as Filter[]).map(matcherOf);
      return key === "$and" ? allOf(parts) : (attributes) => parts.some((test) => test(attributes));
    }),
  );
}
