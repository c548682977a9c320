export type MemoryErrorCode =
  | "INVALID_INPUT"
  | "PERMISSION_DENIED"
  | "UNSUPPORTED"
  | "CONFLICT"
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

  constructor(code: MemoryErrorCode, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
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

/** A copy with the name and code alone: drivers put rows and parameters in messages and fields. */
export function redactError(error: unknown): Error & { code?: string | number } {
  const { name, code } = (error ?? {}) as { name?: unknown; code?: unknown };
  const copy: Error & { code?: string | number } = new Error("message withheld: it may hold memory text");
  if (typeof name === "string") copy.name = name;
  if (typeof code === "string" || typeof code === "number") copy.code = code;
  return copy;
}

/** Passes a `MemoryError` through, and turns anything else into a redacted `UNAVAILABLE`. */
export function toMemoryError(error: unknown, source: string): MemoryError {
  if (isMemoryError(error)) return error;
  const cause = redactError(error);
  return new MemoryError(
    "UNAVAILABLE",
    `${source} failed (${cause.code ?? cause.name}). Check that it is running and reachable, then try again.`,
    { cause },
  );
}

export function unsupported(
  backend: string,
  what: string,
  remedy = "Check store.capabilities, or use a backend that does.",
): MemoryError {
  return new MemoryError("UNSUPPORTED", `The ${backend} backend does not offer ${what}. ${remedy}`);
}
