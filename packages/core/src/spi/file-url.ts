import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { MemoryError } from "./errors.js";

/**
 * The path in a file backend's URL: all after the scheme, taken literally but for a leading `~/`, which no shell
 * expands there. Forms that other tools read otherwise are refused, with the message `advice`.
 */
export function pathInUrl(url: string, advice: string): string {
  const path = url.slice(url.indexOf(":") + 1);
  if (/^\/\/[^/]|^\/*$|\?\w+=/.test(path)) throw new MemoryError("BAD_CONFIG", advice);
  // Release 0.1.0 could make a store in a folder that is really named "~".
  return /^~[/\\]/.test(path) && !existsSync(path) ? join(homedir(), path.slice(2)) : path;
}
