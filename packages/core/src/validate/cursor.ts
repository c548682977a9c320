import { hash } from "node:crypto";
import type { CheckedSearch } from "../spi/backend.js";
import { invalid } from "./checks.js";

export function foreignCursor(): Error {
  return invalid("cursor must be the value that the previous page of the same request returned.");
}

/** Ties a cursor to its search. The size of a page, and whether it is explained, may change between pages. */
export function requestDigest({
  cursor: _cursor,
  limit: _limit,
  explain: _explain,
  ...request
}: CheckedSearch): string {
  return hash("sha256", JSON.stringify(request), "base64url").slice(0, 11);
}

export function encodeCursor(parts: readonly (string | number)[]): string {
  return Buffer.from(JSON.stringify(parts)).toString("base64url");
}

type Parts<Shape> = { -readonly [I in keyof Shape]: Shape[I] extends "string" ? string : number };

function fits(part: unknown, type: "string" | "number"): boolean {
  if (type === "number") return Number.isSafeInteger(part);
  return typeof part === "string" && part.isWellFormed() && !part.includes("\0");
}

/** Throws `INVALID_INPUT` unless the cursor holds well-formed strings and integers in the given shape. */
export function decodeCursor<const Shape extends readonly ("string" | "number")[]>(
  cursor: string,
  shape: Shape,
): Parts<Shape> {
  let parts: unknown;
  try {
    parts = JSON.parse(Buffer.from(cursor, "base64url").toString());
  } catch {
    // Refused below, with every other malformed cursor.
  }
  if (
    !Array.isArray(parts) ||
    parts.length !== shape.length ||
    !shape.every((type, i) => fits(parts[i], type))
  ) {
    throw foreignCursor();
  }
  return parts as Parts<Shape>;
}
