// The releases, built from this repository's history.
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { root } from "../../../scripts/workspace.mjs";
import { childRunner } from "./files.js";

const COMMITS = { "0.1.0": "a4c5dce", "0.2.0": "87f98ad" };
export const RELEASES = Object.keys(COMMITS);

const IMPORTS = `
  import * as admin from "@casemem/admin";
  import * as core from "@casemem/core";
  import { openStore } from "@casemem/core/container";`;

const run = promisify(execFile);

/** The release sets itself up. pnpm takes the compiled addons from its store, where this checkout left them. */
async function build(commit, path) {
  mkdirSync(dirname(path), { recursive: true });
  const draft = mkdtempSync(`${path}-`);
  try {
    const archive = join(draft, "release.tar");
    await run("git", ["archive", "--output", archive, commit], { cwd: root }).catch((cause) => {
      throw new Error(`This test needs git, and a clone whose history reaches ${commit}.`, { cause });
    });
    await run("tar", ["-xf", archive], { cwd: draft });
    await run(process.execPath, ["scripts/setup.mjs"], { cwd: draft });
    // Test files that run side by side may each build it. The first to finish wins.
    renameSync(draft, path);
  } catch (error) {
    if (!existsSync(path)) throw error;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

/**
 * Builds a release, once for each checkout and version of Node.
 * `child(body)` runs `body` in a process of the release, as `childRunner` does, with `openStore`,
 * `core` and `admin` in scope. `bin` is the release's command.
 */
export async function builtRelease(version) {
  const commit = COMMITS[version];
  const path = join(root, "node_modules/.cache", `casemem-${commit}-${process.versions.modules}`);
  if (!existsSync(path)) await build(commit, path);
  return {
    path,
    bin: join(path, "dist/casemem.js"),
    child: childRunner(join(path, "packages/system-tests"), IMPORTS),
  };
}
