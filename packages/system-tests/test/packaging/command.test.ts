import { execFile, spawn } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { hasChromium, launchChromium } from "@casemem/test-support/browser";
import { whenListening } from "@casemem/test-support/serve";
import { afterAll, beforeAll, expect, test } from "vitest";
import { root } from "../../../../scripts/workspace.mjs";

const PASSED =
  'AGENT_LAB_RESULT {"v":1,"scenario":"memory","ok":true,"checks":{"durable_id":true,"fact_recalled":true,"reconnect":true}}';
const SLOW = 600_000;
const folder = mkdtempSync(join(tmpdir(), "casemem-command-"));
const repository = join(folder, "repository");

const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(npm_(lifecycle|package|command|config_local_prefix)|NODE_PATH|CASEMEM_)/.test(name),
    ),
  ),
  // Unoptimised, SQLite compiles in a fraction of the time.
  CFLAGS: "-O0",
  CXXFLAGS: "-O0",
};
const run = async (cwd, command, ...args) =>
  (await promisify(execFile)(command, args, { cwd, env, maxBuffer: 2 ** 26 })).stdout;
const lastLine = (output) => output.trimEnd().split("\n").at(-1);

async function demoAfterInstalling(name, source) {
  const app = join(folder, name);
  mkdirSync(app);
  writeFileSync(join(app, "package.json"), "{}");
  await run(app, "npm", "install", source);
  return lastLine(await run(app, join(app, "node_modules", ".bin", "casemem"), "demo", "--smoke"));
}

beforeAll(async () => {
  // A repository of the working tree, so that uncommitted changes are tested too.
  const files = (
    await run(root, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
  ).split("\0");
  for (const file of files.filter((name) => name && existsSync(join(root, name))))
    cpSync(join(root, file), join(repository, file));
  await run(repository, "git", "init", "--quiet");
  await run(repository, "git", "add", ".");
  await run(
    repository,
    "git",
    "-c",
    "user.name=test",
    "-c",
    "user.email=test@example.invalid",
    "-c",
    "commit.gpgsign=false",
    "commit",
    "--quiet",
    "-m",
    "Test",
  );
});
afterAll(() => rmSync(folder, { recursive: true }));

test.concurrent("the demo runs after npm install from git", { timeout: SLOW }, async () => {
  expect(await demoAfterInstalling("from-git", `git+${pathToFileURL(repository)}`)).toBe(PASSED);
});

test.concurrent("a fresh clone starts, and its packed tarball runs the demo and serves the inspector", {
  timeout: SLOW,
}, async ({ onTestFinished }) => {
  const clone = join(folder, "clone");
  await run(folder, "git", "clone", "--quiet", repository, clone);
  // Without the flags: pnpm keeps what it compiles in a store that real installs share.
  const { CFLAGS: _c, CXXFLAGS: _cxx, ...optimised } = env;
  const start = () =>
    promisify(execFile)("npm", ["start", "--silent", "--", "demo", "--smoke"], {
      cwd: clone,
      env: optimised,
      maxBuffer: 2 ** 26,
    });
  const [first, second] = [await start(), await start()];
  expect([lastLine(first.stdout), lastLine(second.stdout)]).toEqual([PASSED, PASSED]);
  expect([first.stderr.includes("Installing"), second.stderr.includes("Installing")]).toEqual([true, false]);

  const tarball = lastLine(await run(clone, "npm", "pack", "--silent"));
  expect(await demoAfterInstalling("from-tarball", join(clone, tarball))).toBe(PASSED);

  const cwd = join(folder, "from-tarball");
  const command = join(cwd, "node_modules", ".bin", "casemem");
  const server = await whenListening(spawn(command, ["serve", "--port", "0"], { cwd, env }));
  try {
    const key = lastLine(await run(cwd, command, "keys", "create", "--tenant", "acme", "--can", "read"));
    const reply = await fetch(`${server.url}/casemem/v1/describe`, {
      method: "POST",
      headers: { "x-api-key": key },
    });
    expect(await reply.json()).toMatchObject({ result: { backend: "sqlite" } });
  } finally {
    await server.stop();
  }

  if (!hasChromium()) return;
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const demo = await whenListening(
    spawn(command, ["demo", "--serve"], { cwd, env: { ...env, TMPDIR: cwd } }),
  );
  onTestFinished(demo.stop);
  const page = await browser.newPage();
  await page.goto(demo.url);
  await page.getByRole("link", { name: "marta-quill" }).click();
  expect(await page.locator("article", { hasText: "Porto" }).textContent()).toContain("Moved to Porto");
});
