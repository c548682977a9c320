import "reflect-metadata";
import { Container } from "inversify";
import type { BackendDescriptor, OpenOptions } from "../spi/descriptor.js";
import { MemoryError } from "../spi/errors.js";
import { redactUrl } from "../spi/url.js";
import { checkDescriptor, type Discovered, discoverBackends } from "./discovery.js";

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
  /** Defaults to `process.emitWarning`. */
  onWarning?: (message: string) => void;
};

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

const BACKEND = Symbol("casemem.backend");
const ADDRESS_VARIABLE = /^CASEMEM_(?:JSON|SQLITE|POSTGRES|REDIS|MEM0|HONCHO|HINDSIGHT|GRAPHITI)_URL$/;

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
  const container = new Container();
  const bound = new Set<BackendDescriptor>();
  for (const { descriptor, packageName } of found) {
    if (!descriptor || bound.has(descriptor)) continue;
    bound.add(descriptor);
    container.bind<Rung>(BACKEND).toConstantValue({ descriptor, packageName, ...addressed(descriptor, env) });
  }
  return container.getAll<Rung>(BACKEND).sort((a, b) => b.descriptor.priority - a.descriptor.priority);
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
    if (!scheme)
      return failure(
        badConfig(`The address has no scheme. Write it like sqlite:casemem.db or postgres://host/database.`),
      );
    const known =
      rungs.flatMap(({ descriptor }) => descriptor.schemes.map((name) => `${name}:`)).join(" ") || "none";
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
        "No backend is installed. Add one, such as @casemem/memory-sqlite, to the application's dependencies, or pass the backends option.",
      ),
    );
  }
  const tie = tieWith(top, rungs);
  return tie
    ? failure(tie)
    : { winner: top, reason: `the highest priority installed (${top.descriptor.priority})` };
}

/** Finds the backends and picks one, without connecting to anything. */
export async function buildLadder(options: LadderOptions): Promise<Ladder> {
  const { env = process.env, backends } = options;
  const found =
    backends?.map((backend) => checkDescriptor(backend)) ?? (await discoverBackends(options.appDir));
  const rungs = byPriority(found, env);
  const broken = found.flatMap(({ packageName, error }) => (error ? [{ packageName, error }] : []));
  const pin = options.url === undefined ? env.CASEMEM_URL : options.url;
  const choice =
    pin === undefined
      ? chooseHighest(rungs, broken, options.fallback === true)
      : choosePinned(rungs, broken, pin, options.url === undefined ? "CASEMEM_URL" : "the url option");

  const warnings: string[] = [];
  const winner = choice.winner?.descriptor;
  if (winner) {
    const installed = rungs.map(({ descriptor }) => variableOf(descriptor));
    for (const [variable, value] of Object.entries(env)) {
      if (
        value &&
        variable !== variableOf(winner) &&
        (installed.includes(variable) || ADDRESS_VARIABLE.test(variable))
      ) {
        warnings.push(
          `${variable} is set, but the ${winner.name} backend won. Memories stored there are neither recalled nor erased.`,
        );
      }
    }
    if (pin === undefined && winner.name === "inmem" && env.NODE_ENV === "production") {
      warnings.push(
        "The inmem backend won in production, and it forgets everything on exit. Install a durable backend.",
      );
    }
  }
  return { rungs, broken, pinned: pin !== undefined, warnings, ...choice };
}
