import { MemoryError } from "@casemem/core";

/** All after `sqlite:` is the path, taken literally. Forms that other tools read otherwise are refused. */
export function pathOf(url: string): string {
  const path = url.slice(url.indexOf(":") + 1);
  if (/^\/\/[^/]|^\/*$|\?\w+=/.test(path)) {
    throw new MemoryError(
      "BAD_CONFIG",
      "A SQLite URL is a path with no host or parameters: write sqlite:relative/file.db or sqlite:/absolute/file.db.",
    );
  }
  return path;
}
