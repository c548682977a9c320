import { execFile } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { PNPM } from "../../../../scripts/programs.mjs";

export const ROOT = join(import.meta.dirname, "../../../..");
export const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));

/** The published packages. */
export const PACKAGES = readdirSync(join(ROOT, "packages"))
  .map((folder) => ({ folder, manifest: readJson(ROOT, "packages", folder, "package.json") }))
  .filter(({ manifest }) => !manifest.private);

/** Projects see the registry as it was on this day, which pins all that they install. Move it with a version. */
const REGISTRY_DATE = "2026-12-25";

// Nothing of this checkout or this test run may help an application along.
export const CLEAN_ENV = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) =>
      !/^(CASEMEM_|NODE_PATH$|NODE_ENV$|VITEST|npm_(package|lifecycle|config_local_prefix))/.test(name),
  ),
);

export async function run(cwd, [program, ...args], env = {}) {
  try {
    return {
      status: 0,
      ...(await promisify(execFile)(program, args, {
        cwd,
        env: { ...CLEAN_ENV, ...env },
        maxBuffer: 2 ** 26,
      })),
    };
  } catch ({ code, stdout, stderr }) {
    return { status: code, stdout, stderr };
  }
}

export async function mustRun(cwd, command, env = {}) {
  const { status, stdout, stderr } = await run(cwd, command, env);
  if (status !== 0) throw new Error(`${command.join(" ")} ended with ${status}:\n${stdout}\n${stderr}`);
  return stdout;
}

/** The files that a commit of the working tree would hold, so that uncommitted changes are tested too. */
export async function checkoutFiles() {
  const listed = await mustRun(ROOT, "git ls-files -z --cached --others --exclude-standard".split(" "));
  return listed.split("\0").filter((file) => file && existsSync(join(ROOT, file)));
}

export const compile = (app, ...args) =>
  mustRun(app.path, [
    process.execPath,
    join(ROOT, "node_modules/typescript/bin/tsc"),
    ..."--ignoreConfig --strict --module nodenext --target es2023 --types node".split(" "),
    ...args,
  ]);

/** A folder outside the checkout, in which applications install the packed packages. */
export function workshop(tarballs) {
  const folder = mkdtempSync(join(tmpdir(), "casemem-packaging-"));

  function application(name, manager) {
    const path = join(folder, name);
    mkdirSync(path);
    const write = (file, text) => {
      mkdirSync(dirname(join(path, file)), { recursive: true });
      writeFileSync(join(path, file), text);
    };
    write("package.json", JSON.stringify({ name: "app", private: true }));
    // Without hoisting, a package reaches only what it or the application declares.
    const overrides = Object.fromEntries(
      Object.entries(tarballs).map(([id, tarball]) => [id, `file:${tarball}`]),
    );
    const settings = {
      hoist: false,
      overrides,
      onlyBuiltDependencies: ["better-sqlite3"],
      // A native program of over 300 MB, which no test starts.
      ignoredOptionalDependencies: ["@anthropic-ai/claude-agent-sdk-*"],
    };
    write("pnpm-workspace.yaml", JSON.stringify(settings));
    const command =
      manager === "npm" ? ["npm", "install", "--no-audit", "--no-fund"] : ["npx", "--yes", PNPM, "add"];
    const add = (...names) =>
      mustRun(path, [...command, "--prefer-offline", ...names.map((id) => tarballs[id] ?? id)]);
    return { path, write, add };
  }

  /** An npm project of the fixtures' files and the manual's recipes, with the packages installed. */
  async function project(fixtures, recipes, packages) {
    const app = application(fixtures[0], "npm");
    for (const name of fixtures)
      cpSync(join(import.meta.dirname, "fixtures", name), app.path, { recursive: true });
    const manual = readFileSync(join(ROOT, "docs/toolchains.md"), "utf8");
    for (const file of recipes) app.write(file, manual.split(`\n// ${file}\n`)[1].split("\n```")[0]);
    await app.add("--ignore-scripts", `--before=${REGISTRY_DATE}`, ...packages);
    return app;
  }

  return { tarballs, application, project, remove: () => rmSync(folder, { recursive: true }) };
}
