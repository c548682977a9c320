import { MemoryError, type MemoryErrorCode } from "@casemem/core";

/** Messages quote a path, and an address given in its place may hold a password. `C://` is a drive. */
export function refuseAddress(path: string, code: MemoryErrorCode, what: string): void {
  if (path.indexOf("://") > 1) throw new MemoryError(code, `${what} must be a file. Give a path, not a URL.`);
}
