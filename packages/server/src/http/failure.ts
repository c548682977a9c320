import { isMemoryError, type MemoryErrorCode } from "@casemem/core";
import type { ContentfulStatusCode } from "hono/utils/http-status";

/** What a client is told of an error. */
export interface Failure {
  status: ContentfulStatusCode;
  code: MemoryErrorCode;
  message: string;
  held?: true;
  headers?: Record<string, string>;
}

/** For a status that no code of a `MemoryError` leads to. */
export class HttpError extends Error implements Failure {
  readonly status: ContentfulStatusCode;
  readonly code: MemoryErrorCode;
  readonly headers?: Record<string, string>;

  constructor(
    status: ContentfulStatusCode,
    code: MemoryErrorCode,
    message: string,
    headers?: Failure["headers"],
  ) {
    super(message);
    this.status = status;
    this.code = code;
    this.headers = headers;
  }
}

export const STATUS: Record<MemoryErrorCode, ContentfulStatusCode> = {
  INVALID_INPUT: 400,
  UNSUPPORTED: 400,
  PERMISSION_DENIED: 403,
  READ_ONLY: 403,
  CONFLICT: 409,
  ERASED: 409,
  RESTRICTED: 409,
  UNAVAILABLE: 503,
  CLOSED: 503,
  NO_BACKEND: 500,
  BAD_CONFIG: 500,
  INCOMPATIBLE_STORE: 500,
};

/** Any other error's message may hold memory text, and is withheld. So are the `addresses` of the server's databases. */
export function failureOf(error: unknown, addresses: readonly string[] = []): Failure {
  if (error instanceof HttpError) return error;
  if (isMemoryError(error)) {
    const { code, held } = error;
    const message = addresses.reduce(
      (text, address) => text.replaceAll(address, "(withheld)"),
      error.message,
    );
    return { status: STATUS[code] ?? 500, code, message, held };
  }
  return {
    status: 500,
    code: "UNAVAILABLE",
    message: "The server failed unexpectedly. Its log shows where.",
  };
}
