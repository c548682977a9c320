import { readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { expect, test } from "vitest";
import { workspacePackages } from "../../../../scripts/workspace.mjs";

/** The declarations that a package's entry points can reach, without their comments. */
function publicTypes(path, exports) {
  const files = new Map(Object.values(exports).map(({ types }) => [join(path, types), ""]));
  for (const file of files.keys()) {
    const source = readFileSync(file, "utf8").replace(/^ *\/\*\*[\s\S]*?\*\/\n/gm, "");
    files.set(file, source);
    for (const [, specifier] of source.matchAll(/"(\.[^"]+)\.js"/g)) {
      const next = join(dirname(file), `${specifier}.d.ts`);
      if (!files.has(next)) files.set(next, "");
    }
  }
  const sections = [...files].map(([file, source]) => `// ${relative(join(path, "dist"), file)}\n${source}`);
  return [`// Entry points: ${Object.keys(exports).join(" ")}\n`, ...sections.sort()].join("\n");
}

// A difference here is a change to the public API. docs/compatibility.md says which are allowed.
test.each(workspacePackages().filter(({ manifest }) => manifest.exports))(
  "$folder keeps its public types",
  async ({ folder, path, manifest }) => {
    await expect(publicTypes(path, manifest.exports)).toMatchFileSnapshot(`fixtures/${folder}.txt`);
  },
);
