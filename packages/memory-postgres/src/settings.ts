import type { ConnectionOptions } from "node:tls";
import { checkStorageOptions, DEFAULT_TIMEOUT_MS, MemoryError, type StorageOptions } from "@casemem/core";
import { isPlainSqlName, warn } from "@casemem/core/internal";
import { DRIVER_PARAMETERS, parseUrl } from "./url.js";

// biome-ignore lint/suspicious/noTsIgnore: it fails only in a program that has no TypeORM.
/** @ts-ignore TypeORM is optional. In this form, the comment reaches the declarations. */
type DataSource = import("typeorm").DataSource;

/** `schema`, `migrate`, `rowLevelSecurity`, `search` and `poolSize` can also be query parameters of `url`. */
export interface PostgresOptions extends StorageOptions {
  url?: string;
  /** The application's own, initialised, in place of `url`. The store never changes or closes it. */
  dataSource?: DataSource;
  /** The application's own `pg.Pool`, in place of `url`. The store never changes or closes it. */
  pool?: { connect(): Promise<unknown>; readonly totalCount: number };
  /** Holds the tables and their migration history. Defaults to `"casemem"`. */
  schema?: string;
  /** With `false`, opening runs no DDL, and a schema that is missing or behind is an error. */
  migrate?: boolean;
  /** Adds the migration that makes Postgres check the tenant of every row. */
  rowLevelSecurity?: boolean;
  /** `"native"` takes every question's candidates from Postgres, and builds no index in the process. Defaults to `"shared"`. */
  search?: "shared" | "native";
  /** The most connections opened for `url`. Defaults to 10. */
  poolSize?: number;
  /** TLS for `url`, as `pg` takes it. It replaces all of the URL's TLS parameters. */
  ssl?: boolean | ConnectionOptions;
}

export interface Settings {
  schema: string;
  migrate: boolean;
  rowLevelSecurity: boolean;
  isNative: boolean;
  /** Whether it may build pgvector's index, which takes DDL and a connection to spare. */
  mayBuild: boolean;
  warn(message: string): void;
  poolSize: number;
  ssl: PostgresOptions["ssl"];
  timeoutMs: number;
}

function refuse(name: string, expected: string): never {
  throw new MemoryError("BAD_CONFIG", `The Postgres option ${name} must be ${expected}.`);
}

const PARAMETERS = ["schema", "migrate", "rowLevelSecurity", "search", "poolSize"];
export const OPTIONS: readonly string[] = ["url", "dataSource", "pool", "ssl", ...PARAMETERS];
const OPTIONS_ONLY = ["readOnly", "create", "language", "timeoutMs"];

/** `pg` ignores a parameter that it does not know, so one that was meant for us must not get that far. */
function checkParameters(parameters: URLSearchParams, options: StorageOptions): void {
  for (const given of new Set(parameters.keys())) {
    if (PARAMETERS.includes(given) || DRIVER_PARAMETERS.includes(given)) continue;
    const spelling = given.toLowerCase().replace(/[_-]/g, "");
    const meant = [...PARAMETERS, ...OPTIONS_ONLY].find((name) => name.toLowerCase() === spelling);
    if (meant === undefined) {
      // Anything but a plain word may be the rest of a password that was not percent-encoded.
      const name = /^[\w.-]+$/.test(given) ? given : "with a malformed name";
      warn(options, `The Postgres URL's parameter ${name} is unknown to casemem and to pg, and is ignored.`);
      continue;
    }
    throw new MemoryError(
      "BAD_CONFIG",
      PARAMETERS.includes(meant)
        ? `The Postgres URL's parameter ${given} is misspelt. Write ${meant}.`
        : `${meant} cannot be a URL parameter. Give it as an option.`,
    );
  }
}

/** An option wins over the URL's parameter of the same name. */
export function readSettings(options: PostgresOptions): Settings {
  checkStorageOptions(options, OPTIONS);
  const { url, ssl } = options;
  if (url !== undefined && (typeof url !== "string" || !/^postgres(ql)?:\/\//i.test(url))) {
    refuse("url", "a string that starts with postgres:// or postgresql://");
  }
  const parameters = url === undefined ? new URLSearchParams() : parseUrl(url).searchParams;
  checkParameters(parameters, options);
  const read = (name: keyof PostgresOptions, fallback: unknown): unknown =>
    options[name] ?? parameters.get(name) ?? fallback;
  const flag = (name: keyof PostgresOptions, fallback: boolean): boolean => {
    const value = String(read(name, fallback));
    return value === "true" || (value !== "false" && refuse(name, "true or false"));
  };

  // The schema is written into SQL, so it is held to a plain word.
  const schema = read("schema", "casemem");
  if (!isPlainSqlName(schema)) {
    refuse(
      "schema",
      "at most 63 letters, digits, underscores and hyphens, starting with a letter or underscore",
    );
  }
  const search = read("search", "shared");
  if (search !== "shared" && search !== "native") refuse("search", '"shared" or "native"');
  const poolSize = Number(read("poolSize", 10));
  if (!Number.isInteger(poolSize) || poolSize < 1) refuse("poolSize", "a whole number from 1");
  if (ssl === null || !["undefined", "boolean", "object"].includes(typeof ssl))
    refuse("ssl", "true, false or an object of TLS options");
  if (ssl !== undefined && (options.dataSource ?? options.pool))
    warn(options, "The Postgres option ssl is ignored beside dataSource or pool. Set it there.");

  return {
    schema,
    migrate: flag("migrate", true),
    rowLevelSecurity: flag("rowLevelSecurity", false),
    isNative: search === "native",
    mayBuild: flag("migrate", true) && !options.readOnly && poolSize > 1,
    warn: (message) => warn(options, message),
    poolSize,
    ssl,
    timeoutMs: options.timeoutMs ?? DEFAULT_TIMEOUT_MS,
  };
}
