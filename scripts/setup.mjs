// Installs and builds what is missing or out of date. With --command, only what the casemem command needs.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PNPM, run } from "./programs.mjs";
import { root, workspacePackages } from "./workspace.mjs";

const modules = join(root, "node_modules");
const stamps = join(modules, ".casemem-setup");

const digest = (parts) => createHash("sha256").update(parts.join("\0")).digest("hex");
const isDone = (name, state) =>
  existsSync(join(stamps, name)) && readFileSync(join(stamps, name), "utf8") === state;

// Leaves a current stamp alone, since a run beside this one would read it as empty while it is rewritten.
function markDone(name, state) {
  if (isDone(name, state)) return;
  mkdirSync(stamps, { recursive: true });
  writeFileSync(join(stamps, name), state);
}

function sourceState() {
  const folders = [
    join(root, "migrations"),
    join(root, "scripts"),
    ...workspacePackages().map(({ path }) => join(path, "src")),
  ];
  const files = folders.flatMap((folder) =>
    readdirSync(folder, { recursive: true }).map((file) => join(folder, file)),
  );
  return digest(
    files
      .filter((file) => /(?<!generated)\.\w+$/.test(file))
      .map((file) => `${file} ${statSync(file).mtimeMs}`),
  );
}

// Native addons are built for one version of Node's binary interface, and pnpm rebuilds none that is in place.
if (existsSync(join(stamps, "node")) && !isDone("node", process.versions.modules)) {
  console.error("This checkout was set up with another version of Node.");
  for (const name of readdirSync(modules))
    if (name !== ".cache") rmSync(join(modules, name), { recursive: true });
}
markDone("node", process.versions.modules);

const commandOnly = process.argv.includes("--command");
const dependencies = digest([readFileSync(join(root, "pnpm-lock.yaml"))]);
const install = commandOnly ? "install-command" : "install-all";
if (!isDone("install-all", dependencies) && !isDone(install, dependencies)) {
  console.error("Installing dependencies. Where SQLite must be compiled, this takes a few minutes, once.");
  const scope = commandOnly ? ["--filter", "casemem"] : [];
  run("npx", "--yes", PNPM, "install", "--frozen-lockfile", "--config.confirmModulesPurge=false", ...scope);
  markDone(install, dependencies);
}

const sources = sourceState();
if (!isDone("bundle", sources) || !existsSync(join(root, "dist", "casemem.js"))) {
  run(process.execPath, "scripts/bundle.mjs");
  markDone("bundle", sources);
}
if (!commandOnly) {
  run(process.execPath, "node_modules/typescript/bin/tsc", "-b");
  const state = digest([sources, dependencies]);
  if (!isDone("commonjs", state) || !existsSync(join(root, "packages/core/dist/cjs"))) {
    run(process.execPath, "scripts/build-commonjs.mjs");
    markDone("commonjs", state);
  }
}
