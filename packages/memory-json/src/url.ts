import { MemoryError } from "@casemem/core";

/** All after `json:` is the path, taken literally. Forms that other tools read otherwise are refused. */
export function pathOf(url: string): string {
  const path = url.slice(url.indexOf(":") + 1);
  if (/^\/\/[^/]|^\/*$|\?\w+=/.test(path)) {
    throw new MemoryError(
      "BAD_CONFIG",
      "A JSON store's URL is a path with no host or parameters: write json:relative/file.json or json:/absolute/file.json.",
    );
  }
  return path;
}
