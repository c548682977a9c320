import { isMemoryError, MemoryError, type MemoryErrorCode, redactError, toMemoryError } from "@casemem/core";
import { isCertificateError, sqlMisconfiguration, sqlState } from "@casemem/core/internal";

/**
 * Whether the server ended the statement. The severity's value cannot tell, as it is translated.
 * Class 08 is also how a pooler reports a server that it lost.
 */
export function isServerAnswer(error: Error): boolean {
  return "severity" in error && !sqlState(error).startsWith("08");
}

const BY_STATE: Record<string, [MemoryErrorCode, string]> = {
  "25006": [
    "READ_ONLY",
    "Postgres is read-only here. Connect to the primary, outside a read-only transaction.",
  ],
  "40P01": [
    "CONFLICT",
    "This transaction and another each wait for an entity that the other has changed. Roll it back, and try again.",
  ],
  "42501": [
    "BAD_CONFIG",
    "The Postgres role lacks a right on the casemem tables. Grant it SELECT, INSERT, UPDATE and DELETE, and check any row-level policies.",
  ],
  "42P01": ["INCOMPATIBLE_STORE", 'The casemem tables are gone. Restore them, or run "casemem migrate".'],
  "42883": [
    "INCOMPATIBLE_STORE",
    'A casemem function is gone. If an older backup was restored, run "casemem migrate"; otherwise restore it from the SQL of the migrations.',
  ],
  "3F000": ["INCOMPATIBLE_STORE", 'The casemem schema is gone. Restore it, or run "casemem migrate".'],
  "42703": [
    "INCOMPATIBLE_STORE",
    'A casemem table lacks a column. If an older backup was restored, run "casemem migrate"; otherwise run "casemem doctor".',
  ],
  "53100": ["UNAVAILABLE", "The disk of the Postgres server is full. Free some space, then try again."],
  "53200": [
    "UNAVAILABLE",
    "Postgres is out of memory, or of room for locks. Send fewer large batches at once, or raise max_locks_per_transaction.",
  ],
  "53300": ["UNAVAILABLE", "Postgres has too many connections. Lower poolSize, or put PgBouncer in front."],
  "57014": [
    "UNAVAILABLE",
    "Postgres cancelled a statement that took too long. Try again, or raise timeoutMs.",
  ],
};

/** For calls on an open store, where the driver's error may quote a row. */
export function callError(error: unknown): MemoryError {
  const known = BY_STATE[sqlState(error)];
  return known ? new MemoryError(...known, { cause: redactError(error) }) : toMemoryError(error, "Postgres");
}

/** For opening, which handles no memory, so the driver's own error can be shown. */
export function openError(error: unknown, location: string): MemoryError {
  if (isMemoryError(error)) return error;
  const cause = error as Error;
  const problem = `Cannot open Postgres at ${location}: ${cause.message || sqlState(cause)}.`;
  const remedy = sqlMisconfiguration(
    cause,
    'Grant that right, or run "casemem migrate" as a role that has it.',
  );
  if (!remedy)
    return new MemoryError("UNAVAILABLE", `${problem} Check that it is running and reachable.`, { cause });
  const option = isCertificateError(cause) ? " The option ssl: { ca } does the same." : "";
  return new MemoryError("BAD_CONFIG", `${problem} ${remedy}${option}`, { cause });
}
