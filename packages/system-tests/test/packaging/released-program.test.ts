import { cpSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "@casemem/test-support/files";
import { builtRelease } from "@casemem/test-support/release";
import { expect, it } from "vitest";
import { mustRun, ROOT } from "./applications.js";

const compilerOptions = {
  strict: true,
  skipLibCheck: true,
  module: "nodenext",
  target: "es2023",
  lib: ["es2024", "esnext.disposable"],
  types: ["node"],
  typeRoots: [join(ROOT, "node_modules/@types")],
};

it.for([
  ["0.1.0", (await builtRelease("0.1.0")).path],
  ["0.2.0", (await builtRelease("0.2.0")).path],
  ["today's packages", ROOT],
])("a program written against 0.1.0 compiles and runs with %s", async ([, checkout]) => {
  const app = temporaryFolder();
  cpSync(join(import.meta.dirname, "fixtures/program-0.1"), app, { recursive: true });
  // The one step that the changelog asks of this program.
  if (checkout === ROOT) cpSync(join(import.meta.dirname, "fixtures/upgraded"), app, { recursive: true });
  writeFileSync(join(app, "package.json"), JSON.stringify({ type: "module" }));
  writeFileSync(join(app, "tsconfig.json"), JSON.stringify({ compilerOptions }));
  mkdirSync(join(app, "node_modules/@casemem"), { recursive: true });
  for (const name of ["core", "admin", "agents", "memory-inmem"])
    symlinkSync(join(checkout, "packages", name), join(app, "node_modules/@casemem", name), "junction");

  await mustRun(app, [process.execPath, join(ROOT, "node_modules/typescript/bin/tsc")]);
  expect(await mustRun(app, [process.execPath, "main.js"])).toBe(
    "store list\nport array\nfactory inmem\nopened-store list\nopened-port array\n",
  );
});
