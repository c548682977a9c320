import { isMemoryError, MemoryError, type MemoryErrorCode, redactError } from "@casemem/core";

/** The primary result code, such as `SQLITE_BUSY` for `SQLITE_BUSY_RECOVERY`, or a system error's code. */
export function codeOf(error: unknown): string {
  return String((error as { code?: unknown } | undefined)?.code)
    .split("_", 2)
    .join("_");
}

export function isBusy(error: unknown): boolean {
  return ["SQLITE_BUSY", "SQLITE_PROTOCOL"].includes(codeOf(error));
}

function describe(error: unknown): [MemoryErrorCode, string] {
  switch (codeOf(error)) {
    case "SQLITE_BUSY":
    case "SQLITE_PROTOCOL":
      return ["UNAVAILABLE", "stayed locked by another connection. End its transaction, or raise timeoutMs."];
    case "SQLITE_FULL":
    case "ENOSPC":
      return [
        "UNAVAILABLE",
        "needs more room: the disk is full. Free some space and try again; earlier data is whole.",
      ];
    case "SQLITE_IOERR":
      return ["UNAVAILABLE", "met an I/O error. Check whether the disk is full, over quota or failing."];
    case "SQLITE_NOTADB":
      return ["INCOMPATIBLE_STORE", "is not a SQLite database. It was left untouched: choose another path."];
    case "SQLITE_CORRUPT":
      return ["INCOMPATIBLE_STORE", "is damaged. Restore it from a backup."];
    case "SQLITE_READONLY":
      return [
        "READ_ONLY",
        "cannot be written. Allow writing to it and its folder, or open it with readOnly.",
      ];
    case "SQLITE_CANTOPEN":
    case "EACCES":
    case "ENOENT":
    case "ENOTDIR":
      return ["BAD_CONFIG", "cannot be opened. Check the path and the rights to the file and its folder."];
  }
  if (/(within|inside) a transaction/.test(String(error))) {
    return [
      "UNAVAILABLE",
      "is in a transaction of the application. End it, or give the store its own connection.",
    ];
  }
  const broken = /error in ((?:view|trigger) [^:]{1,100}):/.exec(String(error))?.[1];
  if (broken) {
    return [
      "INCOMPATIBLE_STORE",
      `has the broken ${broken}, and SQLite alters no table while it is there. Nothing was changed. Mend or drop it.`,
    ];
  }
  if (/no such (table|column)|has no column/.test(String(error))) {
    return [
      "INCOMPATIBLE_STORE",
      "lacks a table or a column. If an older backup was restored, close the store and open it again.",
    ];
  }
  const { code, name } = redactError(error);
  return ["UNAVAILABLE", `failed (${code ?? name}). Check that it is open and whole, then try again.`];
}

/** Only while opening can the driver's own error be the cause: later it may quote a row. */
export function translate(error: unknown, location: string, when: "opening" | "open"): MemoryError {
  if (isMemoryError(error)) return error;
  const [code, problem] = describe(error);
  return new MemoryError(code, `${location} ${problem}`, {
    cause: when === "opening" ? error : redactError(error),
  });
}
