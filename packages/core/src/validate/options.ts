import { MemoryError } from "../spi/errors.js";
import type { StorageOptions, StoreOptions } from "../spi/options.js";

/** The longest delay that a Node timer takes. */
const MAX_DELAY_MS = 2 ** 31 - 1;

export function requireOption(holds: boolean, option: string, expected: string): void {
  if (!holds) throw new MemoryError("BAD_CONFIG", `The option ${option} must be ${expected}.`);
}

export function checkDelayOption(value: unknown, option: string): void {
  requireOption(
    value === undefined || (typeof value === "number" && value > 0 && value <= MAX_DELAY_MS),
    option,
    `a number of milliseconds from 1 to ${MAX_DELAY_MS}`,
  );
}

const SHARED_OPTIONS: (keyof StorageOptions)[] = [
  "principal",
  "clock",
  "timeoutMs",
  "readOnly",
  "create",
  "acceptResidue",
  "language",
  "ranking",
  "embedder",
  "indexCache",
];

const spelling = (name: string): string => name.toLowerCase().replace(/[_-]/g, "");

/** Unknown names pass, since they may be another backend's. A near miss, such as `readonly`, does not. */
function checkSpelling(given: string[], known: readonly string[]): void {
  for (const name of given) {
    const meant = known.includes(name)
      ? undefined
      : known.find((option) => spelling(option) === spelling(name));
    if (meant) throw new MemoryError("BAD_CONFIG", `The option ${name} is misspelt. Write ${meant}.`);
  }
}

export function checkStoreOptions(options: StoreOptions, ownOptions: readonly string[] = []): void {
  requireOption(typeof options === "object" && options !== null, "argument", "an object");
  checkSpelling(Object.keys(options), [...SHARED_OPTIONS, ...ownOptions]);
  const { principal, clock } = options;
  requireOption(
    principal === undefined || typeof principal === "function" || typeof principal?.tenantId === "string",
    "principal",
    "an object with a tenantId, or a function that returns one",
  );
  requireOption(
    clock === undefined || typeof clock === "function",
    "clock",
    "a function that returns a Date",
  );
  checkDelayOption(options.timeoutMs, "timeoutMs");
  for (const flag of ["readOnly", "create", "acceptResidue"] as const) {
    requireOption(options[flag] === undefined || typeof options[flag] === "boolean", flag, "true or false");
  }
}

/** The `clock` option as UTC milliseconds. */
export function clockOf({ clock }: StoreOptions): () => number {
  if (clock === undefined) return () => Date.now();
  return () => {
    const now = clock()?.getTime?.();
    requireOption(Number.isFinite(now), "clock", "a function that returns a valid Date");
    return now;
  };
}
