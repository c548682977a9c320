import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export const root = join(import.meta.dirname, "..");

export function workspacePackages() {
  return readdirSync(join(root, "packages"), { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => {
      const path = join(root, "packages", name);
      return { folder: name, path, manifest: JSON.parse(readFileSync(join(path, "package.json"), "utf8")) };
    });
}

/** Maps each import specifier that the workspace exports to its TypeScript source. */
export function sourceEntries() {
  return Object.fromEntries(
    workspacePackages().flatMap(({ path, manifest }) =>
      Object.entries(manifest.exports ?? {}).map(([subpath, target]) => [
        manifest.name + subpath.slice(1),
        join(path, target.default.replace("dist", "src").replace(/\.js$/, ".ts")),
      ]),
    ),
  );
}
