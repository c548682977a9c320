import { invalid } from "../validate/checks.js";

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
    throw invalid("cursor must be the value that the previous page of the same request returned.");
  }
  return parts as Parts<Shape>;
}
