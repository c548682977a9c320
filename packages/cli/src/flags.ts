import { InvalidArgumentError, Option } from "commander";

/** Wrong usage: exit code 2. */
export class UsageError extends Error {}

export interface GlobalFlags {
  url?: string;
  json?: boolean;
  timeout?: number;
  embedder?: string;
}

export interface ScopeFlags {
  tenant: string;
  entity: string;
  domain: string;
}

export interface LedgerFlags {
  ledger?: string;
}

export interface ErasingFlags extends GlobalFlags, LedgerFlags {
  dryRun?: boolean;
  yes?: boolean;
  scrub?: boolean;
  reference?: string;
  actor?: string;
  acceptResidue?: boolean;
}

export type Scalar = string | number | boolean | null;

/** An unset shell variable arrives as a blank, and must not pass for an absent flag. */
export function notBlank(value: string): string {
  if (value.trim() === "") throw new InvalidArgumentError("It must not be blank.");
  return value;
}

/** Messages quote a path, and an address given in its place may hold a password. `C://` is a drive. */
export function refuseAddress(source: string, path: string): void {
  if (path.indexOf("://") > 1) throw new UsageError(`${source} takes the path of a file, not a URL.`);
}

/** A flag with one value. Letting the last of two win could act on the wrong data. */
export function single<T>(flags: string, help: string, parse?: (value: string) => T): Option {
  return new Option(flags, help).argParser((value: string, previous: unknown) => {
    if (previous !== undefined) throw new UsageError(`${flags.split(" <")[0]} may be given only once.`);
    return parse ? parse(notBlank(value)) : notBlank(value);
  });
}

export function repeatable(flags: string, help: string): Option {
  return new Option(flags, `${help} (repeatable)`).argParser((value, previous: string[] | undefined) => [
    ...(previous ?? []),
    notBlank(value),
  ]);
}

export function oneOf(flags: string, help: string, choices: string[]): Option {
  return new Option(flags, help).choices(choices);
}

export function wholeNumber(max: number): (value: string) => number {
  return (value) => {
    if (/^[1-9]\d*$/.test(value) && Number(value) <= max) return Number(value);
    throw new InvalidArgumentError(`It must be a whole number from 1 to ${max}.`);
  };
}

export function fraction(value: string): number {
  if (/^\d*\.?\d+$/.test(value) && Number(value) <= 1) return Number(value);
  throw new InvalidArgumentError("It must be a number from 0 to 1, such as 0.5.");
}

const DAY_MS = 86_400_000;
const UNIT_MS: Record<string, number> = {
  ms: 1,
  s: 1000,
  m: 60_000,
  min: 60_000,
  h: 3_600_000,
  d: DAY_MS,
  w: 7 * DAY_MS,
  y: 365 * DAY_MS,
};

export function duration(value: string): number {
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?) ?(ms|min|[smhdwy])$/.exec(value) ?? [];
  const ms = Math.round(Number(amount) * (UNIT_MS[unit] ?? Number.NaN));
  if (ms > 0 && ms <= 1000 * 365 * DAY_MS) return ms;
  throw new InvalidArgumentError(
    "It must be a duration such as 30d. The units are ms, s, min, h, d, w and y.",
  );
}

/** An age for erasing by. Taking 6m for minutes where months were meant would erase nearly everything. */
export function age(value: string): number {
  if (!/\d ?m$/.test(value)) return duration(value);
  throw new InvalidArgumentError(`Write ${value}in for minutes, or give months in days, such as 180d.`);
}

function exactJson(text: string, ifInvalid: string): Scalar {
  let isRounded = false;
  let parsed: Scalar;
  try {
    parsed = JSON.parse(text, (_key, value) => {
      isRounded ||= Number.isInteger(value) && !Number.isSafeInteger(value) && /\d{16}/.test(text);
      return value;
    });
  } catch {
    throw new InvalidArgumentError(ifInvalid);
  }
  if (isRounded)
    throw new InvalidArgumentError("The number is too long to be kept exactly. Give it as a string.");
  return parsed;
}

export function jsonObject(text: string): object {
  const value: unknown = text.trimStart().startsWith("{")
    ? exactJson(text, "It is not valid JSON.")
    : undefined;
  if (value) return value;
  throw new InvalidArgumentError(`It must be a JSON object, such as '{"priority":{"$gte":3}}'.`);
}

/** `K=V` gives a string and `K:=V` a JSON value, so that 007 never turns into a number. */
export function attributes(help: string): Option {
  return new Option("--attr <key=value>", `${help}; key:=3 for a number or boolean (repeatable)`).argParser(
    (pair, previous: Record<string, Scalar> | undefined) => {
      const [, key, typed, value = ""] = /^([^=]+?)(:?)=(.*)$/s.exec(pair) ?? [];
      if (key === undefined) throw new InvalidArgumentError("It must have the form key=value.");
      if (previous && Object.hasOwn(previous, key))
        throw new InvalidArgumentError("That key is given twice.");
      return { ...previous, [key]: typed ? exactJson(value, "What follows := must be JSON.") : value };
    },
  );
}
