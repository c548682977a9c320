import {
  type EntityKey,
  isMemoryError,
  MemoryError,
  type MemoryErrorCode,
  redactError,
  toMemoryError,
} from "@casemem/core";
import { isCertificateError } from "@casemem/core/internal";

/** As Redis 7.0 words it, and as later versions do. */
const FORBIDDEN_IN_SCRIPT = /^ERR (The user executing the script can't|ACL failure in script)/;

/** The word that starts an error reply, such as `MOVED`. */
export function replyCode(error: unknown): string | undefined {
  const message = (error as Error | undefined)?.message ?? "";
  if (FORBIDDEN_IN_SCRIPT.test(message)) return "NOPERM";
  return /^[A-Z]{3,}(?= |$)/.exec(message)?.[0];
}

/** Whether a command failed with no answer from Redis, as when its socket had been closed. */
export function isLost(error: unknown): boolean {
  return !isMemoryError(error) && replyCode(error) === undefined;
}

const LOGIN: [MemoryErrorCode, string] = [
  "BAD_CONFIG",
  "Redis refused the login. Check the user and password.",
];

const UNTRUSTED: [MemoryErrorCode, string] = [
  "BAD_CONFIG",
  "The certificate must name this host. To trust its issuer, set NODE_EXTRA_CA_CERTS=FILE, or pass a client that has tls: { ca }.",
];

const BY_REPLY: Record<string, [MemoryErrorCode, string]> = {
  OOM: ["UNAVAILABLE", "Redis is out of memory. Raise maxmemory, or erase memories."],
  MISCONF: [
    "UNAVAILABLE",
    "Redis cannot write to its disk, which may be full, and refuses changes. See its log.",
  ],
  READONLY: [
    "UNAVAILABLE",
    "This Redis server is a replica. Connect to the primary, or try again after the failover.",
  ],
  NOREPLICAS: [
    "UNAVAILABLE",
    "Redis refuses changes while it has fewer replicas than its min-replicas-to-write. Try again when they are back.",
  ],
  CROSSSLOT: [
    "BAD_CONFIG",
    'The key prefix breaks the hash tags that Redis Cluster needs. Remove "{}" from it.',
  ],
  WRONGTYPE: [
    "INCOMPATIBLE_STORE",
    "A casemem key holds another program's data. Give the store its own keyPrefix.",
  ],
  NOPERM: [
    "BAD_CONFIG",
    "The Redis user lacks a permission. Allow it the casemem keys and the commands in the manual.",
  ],
  NOAUTH: LOGIN,
  WRONGPASS: LOGIN,
};

/** Replies which promise that the command did not run, so that sending it again is safe, and their causes. */
export const NOT_NOW: ReadonlyMap<string, string> = new Map([
  ["TRYAGAIN", "a slot is migrating"],
  ["CLUSTERDOWN", "the cluster is down"],
  ["LOADING", "it is loading its data"],
  ["MASTERDOWN", "it is a replica that has lost its primary"],
  ["BUSY", "it is running a long script"],
]);

export function stillRefused(code: string, timeoutMs: number): MemoryError {
  return new MemoryError(
    "UNAVAILABLE",
    `Redis did not complete the call within ${timeoutMs} ms, and last refused it because ${NOT_NOW.get(code)} (${code}). Try again once that ends, or raise timeoutMs.`,
  );
}

/** Names the entity, since the caller of a tenant-wide call cannot know which one to erase. */
export function damagedEntity({ tenantId, entityId }: EntityKey): MemoryError {
  return new MemoryError(
    "INCOMPATIBLE_STORE",
    `Redis has lost one of the two keys of entity ${JSON.stringify(entityId)} of tenant ${JSON.stringify(tenantId)}, probably to eviction. Erase it with eraseEntity or restore a backup, and set maxmemory-policy to noeviction.`,
  );
}

/** For calls on an open store, where the driver's error holds the command's arguments. */
export function callError(error: unknown): MemoryError {
  if (isMemoryError(error)) return error;
  const code = replyCode(error);
  const safe = { name: (error as Error).name, code: code ?? (error as { code?: unknown }).code };
  const known = BY_REPLY[code ?? ""];
  return known ? new MemoryError(...known, { cause: redactError(safe) }) : toMemoryError(safe, "Redis");
}

/** For opening, which handles no memory, so the driver's own error can be shown. */
export function openError(error: unknown, location: string): MemoryError {
  if (isMemoryError(error)) return error;
  const cause = error as Error & { code?: string; command?: unknown };
  // ioredis attaches the failed command, which for a login includes the password.
  delete cause.command;
  const code = replyCode(cause);
  const [kind, remedy] =
    (isCertificateError(cause) ? UNTRUSTED : BY_REPLY[code ?? ""]) ??
    (code === "ERR" && !cause.message.includes("max number of clients")
      ? (["BAD_CONFIG", "Check the URL and the options."] as const)
      : (["UNAVAILABLE", "Check that it is running and reachable."] as const));
  const problem = (cause.message || `${cause.code}`).replace(/\.$/, "");
  return new MemoryError(kind, `Cannot open Redis at ${location}: ${problem}. ${remedy}`, { cause });
}
