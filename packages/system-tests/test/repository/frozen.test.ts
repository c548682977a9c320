import { hash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { root } from "../../../../scripts/workspace.mjs";

// As `sha256sum` prints it. It is no snapshot, so that `vitest -u` cannot hide an edit.
const listed = readFileSync(join(import.meta.dirname, "fixtures/frozen.sha256"), "utf8")
  .trimEnd()
  .split("\n")
  .map((line) => line.split("  "));

test("no released migration or sample has been edited", () => {
  const edited = listed.filter(([digest, file]) => hash("sha256", readFileSync(join(root, file))) !== digest);
  expect(edited.map(([, file]) => file)).toEqual([]);
});

test("every migration is on that list", () => {
  const migrations = readdirSync(join(root, "migrations"), { recursive: true })
    .filter((file) => file.endsWith(".sql"))
    .map((file) => `migrations/${file}`);
  expect(listed.map(([, file]) => file)).toEqual(expect.arrayContaining(migrations));
});
