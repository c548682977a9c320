import type { BackendDescriptor, OpenOptions } from "../spi/descriptor.js";
import { MemoryError } from "../spi/errors.js";
import { redactUrl } from "../spi/url.js";
import { unknownOptions } from "../validate/options.js";
import type { Discovered } from "./discovery.js";

export type LadderOptions = OpenOptions & {
  /** Pins the backend by its scheme. Defaults to `CASEMEM_URL`. */
  url?: string;
  /** Replaces discovery, for bundled applications. */
  backends?: readonly BackendDescriptor[];
  /** The folder of the application's package.json. Defaults to the nearest one from the working folder up. */
  appDir?: string;
  /** Walks down the ladder when the winner cannot be opened. A store reached that way rejects erasures. */
  fallback?: boolean;
  /** Defaults to `process.env`. */
  env?: Readonly<Record<string, string | undefined>>;
};

export const LADDER_OPTIONS: readonly string[] = ["url", "backends", "appDir", "env", "fallback"];

/** A backend with its address, or with the reason why it cannot be opened. */
export interface Rung {
  descriptor: BackendDescriptor;
  packageName?: string;
  url?: string;
  error?: MemoryError;
}

export interface Ladder {
  /** Highest priority first. */
  rungs: Rung[];
  /** Packages that failed to load. Their priority is unknown, so any of them might have won. */
  broken: { packageName?: string; error: MemoryError }[];
  winner?: Rung;
  pinned: boolean;
  reason: string;
  /** Why there is no winner. */
  error?: MemoryError;
  warnings: string[];
}

/** The address of a backend, installed or not. */
const ADDRESS_VARIABLE = /^CASEMEM_[A-Z\d]+_URL$/;

const badConfig = (message: string): MemoryError => new MemoryError("BAD_CONFIG", message);
const variableOf = ({ name }: BackendDescriptor): string =>
  `CASEMEM_${name.toUpperCase().replace(/\W/g, "_")}_URL`;

function handles({ schemes }: BackendDescriptor, url: string): boolean {
  return schemes.some((scheme) => url.slice(0, scheme.length + 1).toLowerCase() === `${scheme}:`);
}

function addressed(
  descriptor: BackendDescriptor,
  env: NonNullable<LadderOptions["env"]>,
): Pick<Rung, "url" | "error"> {
  const variable = variableOf(descriptor);
  const url = env[variable] ?? descriptor.defaultUrl;
  if (url !== undefined && handles(descriptor, url)) return { url };
  const schemes = descriptor.schemes.map((scheme) => `${scheme}:`).join(" or ");
  return {
    error: badConfig(
      `The ${descriptor.name} backend has no usable address. Set ${variable} to a URL that starts with ${schemes}, or pin another backend with CASEMEM_URL.`,
    ),
  };
}

function byPriority(found: Discovered[], env: NonNullable<LadderOptions["env"]>): Rung[] {
  return found
    .flatMap(({ descriptor, packageName }) =>
      descriptor ? { descriptor, packageName, ...addressed(descriptor, env) } : [],
    )
    .sort((a, b) => b.descriptor.priority - a.descriptor.priority);
}

type Choice = Pick<Ladder, "winner" | "reason" | "error">;

const failure = (error: MemoryError): Choice => ({ reason: error.message, error });

/** The error for a backend that shares its priority with another of `rungs`. */
export function tieWith(rung: Rung, rungs: Rung[]): MemoryError | undefined {
  const { name, priority } = rung.descriptor;
  const rival = rungs.find((other) => other !== rung && other.descriptor.priority === priority);
  return (
    rival &&
    badConfig(
      `The backends ${name} and ${rival.descriptor.name} both have priority ${priority}. Remove one, or pin one with CASEMEM_URL.`,
    )
  );
}

function choosePinned(rungs: Rung[], broken: Ladder["broken"], url: string, source: string): Choice {
  if (typeof url !== "string" || url.trim() === "")
    return failure(badConfig(`${source} is empty. Give it a URL, or leave it unset.`));
  const matching = rungs.filter(({ descriptor }) => handles(descriptor, url));
  const [rung] = matching;
  if (!rung) {
    if (broken[0]) return failure(broken[0].error);
    const scheme = /^[a-z][a-z\d+.-]*:/i.exec(url)?.[0];
    const known =
      rungs.flatMap(({ descriptor }) => descriptor.schemes.map((name) => `${name}:`)).join(" ") || "none";
    if (!scheme)
      return failure(
        badConfig(`The address has no scheme. Start it with a backend's (installed: ${known}).`),
      );
    return failure(
      new MemoryError(
        "NO_BACKEND",
        `No installed backend handles ${scheme} (installed: ${known}). Add its package to the application's dependencies.`,
      ),
    );
  }
  const tie = tieWith(rung, matching);
  if (tie) return failure(tie);
  return { winner: { ...rung, url, error: undefined }, reason: `pinned by ${source} to ${redactUrl(url)}` };
}

function chooseHighest(rungs: Rung[], broken: Ladder["broken"], fallback: boolean): Choice {
  const [top] = rungs;
  if (broken[0] && !(fallback && top)) return failure(broken[0].error);
  if (!top) {
    return failure(
      new MemoryError(
        "NO_BACKEND",
        "No backend is installed. Add one of the @casemem/memory-* packages to the application's dependencies, or pass the backends option.",
      ),
    );
  }
  const tie = tieWith(top, rungs);
  return tie
    ? failure(tie)
    : { winner: top, reason: `the highest priority installed (${top.descriptor.priority})` };
}

function warningsAbout(
  winner: BackendDescriptor,
  rungs: Rung[],
  pinned: boolean,
  options: LadderOptions,
): string[] {
  const { env = process.env } = options;
  const installed = rungs.map(({ descriptor }) => variableOf(descriptor));
  const warnings = Object.keys(env)
    .filter((variable) => env[variable] && variable !== variableOf(winner))
    .filter((variable) => installed.includes(variable) || ADDRESS_VARIABLE.test(variable))
    .map(
      (variable) =>
        `${variable} is set, but the ${winner.name} backend won. Memories stored there are neither recalled nor erased.`,
    );
  if (!pinned && winner.ephemeral && env.NODE_ENV === "production") {
    warnings.push(
      `The ${winner.name} backend won in production, and it forgets everything on exit. Install a durable backend.`,
    );
  }
  // A winner that does not list its options may know any.
  if (!winner.options) return warnings;
  const known = [...LADDER_OPTIONS, ...rungs.flatMap(({ descriptor }) => descriptor.options ?? [])];
  return [...warnings, ...unknownOptions(options, known, "every installed backend")];
}

/** Picks one of the backends found, without connecting to anything. */
export function buildLadder(found: Discovered[], options: LadderOptions): Ladder {
  const { env = process.env } = options;
  const rungs = byPriority(found, env);
  const broken = found.flatMap(({ packageName, error }) => (error ? [{ packageName, error }] : []));
  const pin = options.url === undefined ? env.CASEMEM_URL : options.url;
  const pinned = pin !== undefined;
  const choice = pinned
    ? choosePinned(rungs, broken, pin, options.url === undefined ? "CASEMEM_URL" : "the url option")
    : chooseHighest(rungs, broken, options.fallback === true);
  const warnings = choice.winner ? warningsAbout(choice.winner.descriptor, rungs, pinned, options) : [];
  return { rungs, broken, pinned, warnings, ...choice };
}
