import { DEFAULT_TIMEOUT_MS, MemoryError, type StorageOptions } from "@casemem/core";
import type { Address } from "./connection.js";
import type { WrappedClient } from "./node-redis.js";

/** An ioredis `Redis` or `Cluster`, described by shape so that any copy of that package will do. */
export interface IoredisClient {
  readonly isCluster: boolean;
  readonly options: object;
  duplicate(): unknown;
}

/** `keyPrefix` and `minReplicas` can also be query parameters of `url`. */
export interface RedisOptions extends StorageOptions {
  url?: string;
  /** In place of `url`: an ioredis client, or a node-redis client through `fromNodeRedis`. Never closed. */
  client?: IoredisClient | WrappedClient;
  /** Starts every key, after the client's own `keyPrefix`. */
  keyPrefix?: string;
  /** An erasure resolves only once this many replicas have it. Defaults to 0. */
  minReplicas?: number;
}

export interface ParsedUrl {
  cluster: boolean;
  tls: boolean;
  /** The URL's own host, then each `node` parameter. */
  nodes: [Address, ...Address[]];
  username?: string;
  password?: string;
  db: number;
  keyPrefix?: string;
  minReplicas?: string;
}

export interface Settings {
  url: ParsedUrl | undefined;
  keyPrefix: string;
  minReplicas: number;
  timeoutMs: number;
  readOnly: boolean;
}

const SCHEMES = new Map([
  ["redis:", { tls: false, cluster: false }],
  ["rediss:", { tls: true, cluster: false }],
  ["redis+cluster:", { tls: false, cluster: true }],
  ["rediss+cluster:", { tls: true, cluster: true }],
]);
const PARAMETERS = ["keyPrefix", "minReplicas", "node"];

function refuse(problem: string): never {
  throw new MemoryError("BAD_CONFIG", problem);
}

// No message quotes the URL: in a malformed one, any part may be the password.
function toUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.hostname && url.hash === "") return url;
  refuse(
    "The Redis URL is malformed. Write redis://[user:password@]host[:port][/db], with the password percent-encoded.",
  );
}

function toAddress({ hostname, port }: URL): Address {
  return { host: hostname.replace(/^\[(.*)\]$/, "$1"), port: Number(port || 6379) };
}

function decode(text: string): string | undefined {
  try {
    return decodeURIComponent(text) || undefined;
  } catch {
    refuse("The Redis URL has a stray % in its user or password. Write it as %25.");
  }
}

export function parseUrl(text: string): ParsedUrl {
  const url = toUrl(text);
  const scheme = SCHEMES.get(url.protocol);
  if (!scheme) refuse("A Redis URL starts with redis://, rediss://, redis+cluster:// or rediss+cluster://.");
  const { cluster, tls } = scheme;
  // A misspelt keyPrefix would silently address another store.
  const unknown = [...url.searchParams.keys()].find((name) => !PARAMETERS.includes(name));
  if (unknown !== undefined) {
    // What comes before an @ may be the end of a password that holds a question mark.
    const named = url.search.includes("@") ? "" : `, ${JSON.stringify(unknown)}`;
    refuse(`The Redis URL has an unknown parameter${named}. The known ones are ${PARAMETERS.join(", ")}.`);
  }
  if (!/^(\/\d{0,9})?$/.test(url.pathname))
    refuse("The path of a Redis URL must be a database number, such as /0.");
  const db = Number(url.pathname.slice(1));
  const others = url.searchParams.getAll("node").map((node) => toAddress(toUrl(`redis://${node}`)));
  if (cluster && db !== 0) refuse("Redis Cluster has only database 0. Use keyPrefix to keep stores apart.");
  if (!cluster && others.length > 0) refuse("The node parameter needs a redis+cluster:// URL.");
  return {
    cluster,
    tls,
    nodes: [toAddress(url), ...others],
    username: decode(url.username),
    password: decode(url.password),
    db,
    keyPrefix: url.searchParams.get("keyPrefix") ?? undefined,
    minReplicas: url.searchParams.get("minReplicas") ?? undefined,
  };
}

/** An option wins over the URL's parameter of the same name. */
export function readSettings(options: RedisOptions): Settings {
  if ((options.url === undefined) === (options.client === undefined))
    refuse("Give the Redis store either url or client.");
  const url = options.url === undefined ? undefined : parseUrl(options.url);
  const keyPrefix = options.keyPrefix ?? url?.keyPrefix ?? "";
  if (typeof keyPrefix !== "string" || !keyPrefix.isWellFormed())
    refuse("The Redis option keyPrefix must be a string with no lone surrogate.");
  const minReplicas = String(options.minReplicas ?? url?.minReplicas ?? 0);
  if (!/^\d{1,4}$/.test(minReplicas)) refuse("The Redis option minReplicas must be a whole number from 0.");
  return {
    url,
    keyPrefix,
    minReplicas: Number(minReplicas),
    timeoutMs: options.timeoutMs ?? DEFAULT_TIMEOUT_MS,
    readOnly: options.readOnly ?? false,
  };
}
