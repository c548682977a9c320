import { isMemoryError, MemoryError } from "@casemem/core";

export function badFile(place: string, problem: string): MemoryError {
  return new MemoryError("INVALID_INPUT", `${place}: ${problem}`);
}

export function unreadable(name: string, cause: unknown): MemoryError {
  if (isMemoryError(cause)) return cause;
  const { code = "unknown error" } = cause as NodeJS.ErrnoException;
  const reason = { ENOENT: "there is no such file", EISDIR: "it is a folder" }[code] ?? code;
  return new MemoryError("INVALID_INPUT", `Cannot read ${name}: ${reason}. Check the path and its rights.`, {
    cause,
  });
}
