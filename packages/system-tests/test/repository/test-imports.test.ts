import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { expect, test } from "vitest";
import { root, workspacePackages } from "../../../../scripts/workspace.mjs";

const isInside = (folder, path) => !relative(folder, path).startsWith("..");

function relativeImportsIn(folder) {
  return readdirSync(folder, { recursive: true })
    .filter((file) => file.endsWith(".ts"))
    .map((file) => join(folder, file))
    .flatMap((file) =>
      [...readFileSync(file, "utf8").matchAll(/\b(?:from |import\(?\s*)"(\.\.\/[^"]+)"/g)].map(
        ([, specifier]) => ({ file: relative(root, file), target: join(dirname(file), specifier) }),
      ),
    );
}

// What two packages' tests share belongs in @casemem/test-support.
test("no import reaches into another package by its path", () => {
  const imports = workspacePackages().flatMap(({ path }) =>
    readdirSync(path)
      .filter((name) => ["src", "test", "helpers"].includes(name))
      .flatMap((name) => relativeImportsIn(join(path, name)))
      .filter(({ target }) => !isInside(path, target)),
  );
  expect(imports.length).toBeGreaterThan(0);
  expect(imports.filter(({ target }) => !isInside(join(root, "scripts"), target))).toEqual([]);
});
