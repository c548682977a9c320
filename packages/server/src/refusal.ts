import { MemoryError } from "@casemem/core";
import { z } from "zod";

/** Names the first field that a schema refused, and never its value. */
export function refusal(what: string, error: z.ZodError): MemoryError {
  const [{ path, message }] = error.issues as [z.core.$ZodIssue];
  const place = path.length > 0 ? `${z.core.toDotPath(path)}: ` : "";
  return new MemoryError("INVALID_INPUT", `${what}. ${`${place}${message}`.slice(0, 300)}.`);
}
