import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import ts from "typescript-api";
import { expect, test } from "vitest";
import { root, workspacePackages } from "../../../../scripts/workspace.mjs";

/** A folder of core imports only from those before it. */
const CORE_FOLDERS = [
  "spi",
  "validate",
  "tenancy",
  "pipeline",
  "recall",
  "embedding",
  "storage",
  "container",
  "service",
];
const core = join(root, "packages/core/src");

/** Every source and test file, with the files that it imports by path, for types or for values. */
const graph = new Map(
  workspacePackages()
    .flatMap(({ path }) =>
      readdirSync(path)
        .filter((name) => name === "src" || name === "test")
        .map((name) => join(path, name)),
    )
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => join(folder, file)))
    .filter((file) => file.endsWith(".ts"))
    .map((file) => [
      file,
      ts
        .preProcessFile(readFileSync(file, "utf8"))
        .importedFiles.filter(({ fileName }) => fileName.startsWith("."))
        .map(({ fileName }) => join(dirname(file), fileName.replace(/\.js$/, ".ts"))),
    ]),
);

test("imports between core's folders point one way", () => {
  const folderOf = (file) => relative(core, file).split(sep)[0];
  const files = [...graph.keys()].filter((file) => file.startsWith(core) && dirname(file) !== core);
  expect(new Set(files.map(folderOf))).toEqual(new Set(CORE_FOLDERS));
  const rankOf = (file) => (dirname(file) === core ? Infinity : CORE_FOLDERS.indexOf(folderOf(file)));
  const upward = files.flatMap((file) =>
    graph
      .get(file)
      .filter((other) => rankOf(other) > rankOf(file))
      .map((other) => `${relative(core, file)} imports ${relative(core, other)}`),
  );
  expect(upward).toEqual([]);
});

test("no file imports itself, by any route", () => {
  const cycles = [];
  const cleared = new Set();
  function visit(file, route) {
    if (route.includes(file))
      return cycles.push(
        [...route.slice(route.indexOf(file)), file].map((each) => relative(root, each)).join(" > "),
      );
    if (cleared.has(file)) return;
    for (const next of graph.get(file) ?? []) visit(next, [...route, file]);
    cleared.add(file);
  }
  for (const file of graph.keys()) visit(file, []);
  expect(cleared.size).toBeGreaterThan(200);
  expect(cycles).toEqual([]);
});

test("core's code names no backend", () => {
  const names = workspacePackages()
    .filter(({ manifest }) => manifest.casemem?.backend)
    .map(({ folder }) => folder.replace("memory-", ""));
  // JSON is also a format that core speaks.
  const named = new RegExp(names.filter((name) => name !== "json").join("|"), "i");
  const naming = [...graph.keys()].filter(
    (file) =>
      file.startsWith(core) && named.test(readFileSync(file, "utf8").replace(/\/\*\*[\s\S]*?\*\//g, "")),
  );
  expect(naming).toEqual([]);
});
