import { isMemoryError, MemoryError, type MemoryErrorCode, redactError } from "@casemem/core";

export function codeOf(error: unknown): string {
  const { code, name } = redactError(error);
  return String(code ?? name);
}

function describe(code: string, when: "opening" | "reading" | "writing"): [MemoryErrorCode, string] {
  if (["ENOSPC", "EDQUOT", "EFBIG"].includes(code)) {
    return [
      "UNAVAILABLE",
      "needs more room: the disk is full. Free some space and try again; earlier data is whole.",
    ];
  }
  if (code === "RangeError") return ["UNAVAILABLE", "has outgrown one JSON file. Copy the store to SQLite."];
  if (when === "opening")
    return ["BAD_CONFIG", `cannot be opened (${code}). Check the path, its folder and the rights to both.`];
  if (code === "ENOENT")
    return ["UNAVAILABLE", "was deleted or moved while open. Put it back, or open a new store."];
  if (when === "writing" && ["EACCES", "EPERM", "EROFS"].includes(code)) {
    return ["READ_ONLY", "cannot be written. Allow writing to it and its folder, or open it with readOnly."];
  }
  return ["UNAVAILABLE", `failed while ${when} (${code}). Check the disk and the rights to the file.`];
}

export function translate(
  error: unknown,
  path: string,
  when: "opening" | "reading" | "writing",
): MemoryError {
  if (isMemoryError(error)) return error;
  const [code, problem] = describe(codeOf(error), when);
  return new MemoryError(code, `${path} ${problem}`, {
    cause: when === "opening" ? error : redactError(error),
  });
}
