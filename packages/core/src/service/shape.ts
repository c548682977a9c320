// Released exports, so they stay. Add none: a driver checks replies with a schema library's type guard.

/** A check of a service's reply. Fields that it does not name are allowed. */
export type Shape<T> = (value: unknown) => value is T;
export type ShapeOf<S> = S extends Shape<infer T> ? T : never;

export const aString: Shape<string> = (value) => typeof value === "string";
export const aNumber: Shape<number> = (value): value is number => Number.isFinite(value);
export const anything: Shape<unknown> = (_value): _value is unknown => true;

export function exactly<const T>(expected: T): Shape<T> {
  return (value): value is T => value === expected;
}

export function maybe<T>(shape: Shape<T>): Shape<T | null | undefined> {
  return (value) => value === null || value === undefined || shape(value);
}

export function arrayOf<T>(item: Shape<T>): Shape<T[]> {
  return (value): value is T[] => Array.isArray(value) && value.every(item);
}

export function objectOf<T extends object>(fields: { [K in keyof T]: Shape<T[K]> }): Shape<T> {
  const checks = Object.entries<Shape<unknown>>(fields);
  return (value): value is T =>
    typeof value === "object" &&
    value !== null &&
    checks.every(([key, check]) => check((value as Record<string, unknown>)[key]));
}
