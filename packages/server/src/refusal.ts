import { MemoryError } from "@casemem/core";
import { z } from "zod";

/** Names the first field that a schema refused, and never its value. */
export function refusal(what: string, error: z.ZodError): MemoryError {
  // A misspelt field is the cause of the missing one.
  const unknown = error.issues.find(({ code }) => code === "unrecognized_keys");
  const { path, message } = unknown ?? (error.issues[0] as z.core.$ZodIssue);
  const place = path.length > 0 ? `${z.core.toDotPath(path)}: ` : "";
  return new MemoryError("INVALID_INPUT", `${what}. ${`${place}${message}`.slice(0, 300)}.`);
}
