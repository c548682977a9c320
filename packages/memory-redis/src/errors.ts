import { isMemoryError, MemoryError, type MemoryErrorCode, redactError, toMemoryError } from "@casemem/core";

/** The word that starts an error reply, such as `MOVED`. */
export function replyCode(error: unknown): string | undefined {
  return /^[A-Z]{3,}(?= |$)/.exec((error as Error | undefined)?.message ?? "")?.[0];
}

const LOGIN: [MemoryErrorCode, string] = [
  "BAD_CONFIG",
  "Redis refused the login. Check the user and password.",
];

const BY_REPLY: Record<string, [MemoryErrorCode, string]> = {
  DAMAGED: [
    "INCOMPATIBLE_STORE",
    "Redis has lost one of this entity's two keys, probably to eviction. Erase it with eraseEntity or restore a backup, and set maxmemory-policy to noeviction.",
  ],
  OOM: ["UNAVAILABLE", "Redis is out of memory. Raise maxmemory, or erase memories."],
  MISCONF: [
    "UNAVAILABLE",
    "Redis cannot write to its disk, which may be full, and refuses changes. See its log.",
  ],
  READONLY: [
    "UNAVAILABLE",
    "This Redis server is a replica. Connect to the primary, or try again after the failover.",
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
    BY_REPLY[code ?? ""] ??
    (code === "ERR"
      ? (["BAD_CONFIG", "Check the URL and the options."] as const)
      : (["UNAVAILABLE", "Check that it is running and reachable."] as const));
  const problem = (cause.message || `${cause.code}`).replace(/\.$/, "");
  return new MemoryError(kind, `Cannot open Redis at ${location}: ${problem}. ${remedy}`, { cause });
}
