import { MemoryError } from "../spi/errors.js";
import { type StorageOptions, type StoreHook, type StoreOptions, warn } from "../spi/options.js";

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

export const SHARED_OPTIONS: readonly string[] = Object.keys({
  principal: true,
  clock: true,
  timeoutMs: true,
  readOnly: true,
  create: true,
  acceptResidue: true,
  hooks: true,
  onAccess: true,
  onWarning: true,
  language: true,
  ranking: true,
  embedder: true,
  onEmbedderError: true,
  indexCache: true,
  sealing: true,
} satisfies Record<keyof StorageOptions, true>);

const spelling = (name: string): string => name.toLowerCase().replace(/[_-]/g, "");

/** Refuses a near miss of a known name, such as `readonly`. */
export function checkSpelling(options: object, known: readonly string[]): void {
  for (const name of Object.keys(options)) {
    const meant = known.includes(name)
      ? undefined
      : known.find((option) => spelling(option) === spelling(name));
    if (meant) throw new MemoryError("BAD_CONFIG", `The option ${name} is misspelt. Write ${meant}.`);
  }
}

/** A warning for each option that has a value and is neither shared nor `known`. */
export function unknownOptions(options: object, known: readonly string[], knownTo: string): string[] {
  return Object.entries(options)
    .filter(([name, value]) => value !== undefined && !SHARED_OPTIONS.includes(name) && !known.includes(name))
    .map(
      ([name]) =>
        `The option ${JSON.stringify(name)} is unknown to ${knownTo}, and is ignored. Check its spelling.`,
    );
}

const HOOK_METHODS = ["around", "beforeWrite", "aroundErase"] as const;

function isHook(hook: StoreHook): boolean {
  const methods = HOOK_METHODS.map((name) => hook?.[name]).filter((method) => method !== undefined);
  return methods.length > 0 && methods.every((method) => typeof method === "function");
}

/** Given the backend's `ownOptions`, it also warns of names that are neither those nor shared. */
export function checkStoreOptions(options: StoreOptions, ownOptions?: readonly string[]): void {
  requireOption(typeof options === "object" && options !== null, "argument", "an object");
  checkSpelling(options, [...SHARED_OPTIONS, ...(ownOptions ?? [])]);
  const { hooks = [] } = options;
  requireOption(
    Array.isArray(hooks) && hooks.every(isHook),
    "hooks",
    `a list of objects, each with ${HOOK_METHODS.join(" or ")} as a function`,
  );
  for (const hook of hooks) checkSpelling(hook, HOOK_METHODS);
  for (const name of ["onAccess", "onWarning"] as const)
    requireOption(options[name] === undefined || typeof options[name] === "function", name, "a function");
  for (const warning of ownOptions ? unknownOptions(options, ownOptions, "this backend") : [])
    warn(options, warning);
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
