export type MemoryErrorCode =
  | "INVALID_INPUT"
  | "PERMISSION_DENIED"
  | "UNSUPPORTED"
  | "CONFLICT"
  /** Only for a write that has a `ticket`. */
  | "ERASED"
  /** Only for a write to a place that a hold restricts. */
  | "RESTRICTED"
  | "READ_ONLY"
  | "UNAVAILABLE"
  | "NO_BACKEND"
  | "BAD_CONFIG"
  | "INCOMPATIBLE_STORE"
  | "CLOSED";

/** Every failure of a store. Its message gives a remedy and never holds memory text or a password. */
export class MemoryError extends Error {
  override readonly name = "MemoryError";
  readonly code: MemoryErrorCode;
  /** Set on a `CONFLICT` that is a legal hold's refusal. */
  declare readonly held?: true;

  constructor(code: MemoryErrorCode, message: string, options?: { cause?: unknown; held?: boolean }) {
    super(message, options);
    this.code = code;
    if (options?.held) this.held = true;
  }

  /** Goes by fields, so that `instanceof` holds across copies of this package. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return isMemoryError(value);
  }
}

export function isMemoryError(value: unknown, code?: MemoryErrorCode): value is MemoryError {
  const error = value as Partial<MemoryError> | null | undefined;
  return (
    error?.name === "MemoryError" && typeof error.code === "string" && (code ?? error.code) === error.code
  );
}

/** Where the error arose, without its message, which may span lines. */
function framesOf({ stack, message }: Partial<Error>): string {
  const at = typeof stack === "string" && typeof message === "string" ? stack.indexOf(message) : -1;
  if (at === -1) return "";
  return (
    (stack as string)
      .slice(at + (message as string).length)
      .match(/\n {4}at .*/g)
      ?.join("") ?? ""
  );
}

/** A copy with the name, code and stack frames alone: drivers put rows and parameters in messages and fields. */
export function redactError(error: unknown): Error & { code?: string | number } {
  const { name, code } = (error ?? {}) as { name?: unknown; code?: unknown };
  const copy: Error & { code?: string | number } = new Error("message withheld: it may hold memory text");
  if (typeof name === "string") copy.name = name;
  if (typeof code === "string" || typeof code === "number") copy.code = code;
  copy.stack = `${copy.name}: ${copy.message}${framesOf(error ?? {})}`;
  return copy;
}

/** What the language throws at a mistake in a program. `fetch` wraps a network's failure in one, with a cause. */
function isDefect(error: unknown): boolean {
  const { name = "", cause } = (error ?? {}) as Partial<Error>;
  return /^(Type|Range|Reference|Syntax)Error$/.test(name) && cause === undefined;
}

/** Whether the next call is likely to fail in the same way. */
export function isOutage(error: unknown): boolean {
  if (!isMemoryError(error)) return !isDefect(error);
  return error.code === "UNAVAILABLE" && !isDefect(error.cause);
}

/** Passes a `MemoryError` through, and turns anything else into a redacted `UNAVAILABLE`: its outcome is unknown. */
export function toMemoryError(error: unknown, source: string): MemoryError {
  if (isMemoryError(error)) return error;
  const cause = redactError(error);
  // `isOutage` tells a network's failure from a bug by this.
  const inner = (error as Partial<Error> | undefined)?.cause;
  if (inner !== undefined) cause.cause = redactError(inner);
  const message = isDefect(error)
    ? `${source} threw a ${cause.name}, which points to a bug in its code. The stack of this error's cause shows where.`
    : `${source} failed (${cause.code ?? cause.name}). Check that it is running and reachable, then try again.`;
  return new MemoryError("UNAVAILABLE", message, { cause });
}

export function unsupported(
  backend: string,
  what: string,
  remedy = "Check store.capabilities, or use a backend that does.",
): MemoryError {
  return new MemoryError("UNSUPPORTED", `The ${backend} backend does not offer ${what}. ${remedy}`);
}

/** Whether Node refused a server's TLS certificate. */
export function isCertificateError(error: unknown): boolean {
  return /CERT|LEAF_SIGNATURE/.test(String((error as { code?: unknown } | undefined)?.code));
}
