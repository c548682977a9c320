import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

export const ROOT = join(import.meta.dirname, "../../../..");
export const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));

/** The published packages. */
export const PACKAGES = readdirSync(join(ROOT, "packages"))
  .map((folder) => ({ folder, manifest: readJson(ROOT, "packages", folder, "package.json") }))
  .filter(({ manifest }) => !manifest.private);

const [PNPM] = /pnpm@[\d.]+/.exec(readFileSync(join(ROOT, "scripts/setup.mjs"), "utf8"));

// Nothing of this checkout or this test run may help an application along.
const CLEAN_ENV = Object.fromEntries(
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

/** Packs the built packages into a folder outside the checkout, where applications can install them. */
export async function packAll() {
  const folder = mkdtempSync(join(tmpdir(), "casemem-packaging-"));
  const filters = PACKAGES.flatMap(({ manifest }) => ["--filter", manifest.name]);
  await mustRun(ROOT, ["npx", "--yes", PNPM, ...filters, "pack", "--pack-destination", folder]);
  const tarballs = Object.fromEntries(
    PACKAGES.map(({ folder: name, manifest }) => [
      manifest.name,
      join(folder, `casemem-${name}-${manifest.version}.tgz`),
    ]),
  );

  function application(name, manager) {
    const path = join(folder, name);
    mkdirSync(path);
    const write = (file, text) => writeFileSync(join(path, file), text);
    write("package.json", JSON.stringify({ name: "app", private: true }));
    // Without hoisting, a package reaches only what it or the application declares.
    const overrides = Object.fromEntries(
      Object.entries(tarballs).map(([id, tarball]) => [id, `file:${tarball}`]),
    );
    write(
      "pnpm-workspace.yaml",
      JSON.stringify({ hoist: false, overrides, onlyBuiltDependencies: ["better-sqlite3"] }),
    );
    const command =
      manager === "npm" ? ["npm", "install", "--no-audit", "--no-fund"] : ["npx", "--yes", PNPM, "add"];
    const add = (...names) =>
      mustRun(path, [...command, "--prefer-offline", ...names.map((id) => tarballs[id] ?? id)]);
    return { path, write, add };
  }

  return { tarballs, application, remove: () => rmSync(folder, { recursive: true }) };
}
