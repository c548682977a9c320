import { spawn } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { hasChromium, launchChromium } from "@casemem/test-support/browser";
import { whenListening } from "@casemem/test-support/serve";
import { afterAll, beforeAll, expect, inject, test } from "vitest";
import { CLEAN_ENV, checkoutFiles, mustRun, ROOT, readJson, run } from "./applications.js";

const PASSED =
  'AGENT_LAB_RESULT {"v":1,"scenario":"memory","ok":true,"checks":{"durable_id":true,"fact_recalled":true,"reconnect":true}}';
const SLOW = { timeout: 600_000 };
const SQLITE = "node_modules/better-sqlite3";
const ADDON = "build/Release/better_sqlite3.node";
const tarballs = inject("tarballs");
const folder = mkdtempSync(join(tmpdir(), "casemem-command-"));
const repository = join(folder, "repository");
const lastLine = (output) => output.trimEnd().split("\n").at(-1);

async function commitWorkingTree() {
  for (const file of await checkoutFiles()) cpSync(join(ROOT, file), join(repository, file));
  const author = "-c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false";
  for (const step of ["init", "add .", `${author} commit -m Test`])
    await mustRun(repository, ["git", ...step.split(" ")]);
}

/** Offers this checkout's compiled SQLite as the prebuilt binary that an install would otherwise download. */
async function packPrebuiltSqlite() {
  const { version } = readJson(ROOT, SQLITE, "package.json");
  const name = `better-sqlite3-v${version}-node-v${process.versions.modules}-${process.platform}-${process.arch}`;
  await mustRun(join(ROOT, SQLITE), ["tar", "-czf", join(folder, `${name}.tar.gz`), ADDON]);
}

async function install(name, source) {
  const cwd = join(folder, name);
  mkdirSync(cwd);
  writeFileSync(join(cwd, "package.json"), "{}");
  // A newer version than the checkout's is still compiled. Unoptimised, that takes a fraction of the time.
  const env = { npm_config_better_sqlite3_local_prebuilds: folder, CFLAGS: "-O0", CXXFLAGS: "-O0" };
  await mustRun(cwd, ["npm", "install", "--no-audit", "--no-fund", source], env);
  return { cwd, command: join(cwd, "node_modules/.bin/casemem") };
}

let packed: Awaited<ReturnType<typeof install>>;
beforeAll(async () => {
  await Promise.all([commitWorkingTree(), packPrebuiltSqlite()]);
  packed = await install("from-tarball", tarballs.casemem);
}, SLOW.timeout);
afterAll(() => rmSync(folder, { recursive: true }));

test("npm run pack gives the command and the libraries, and no package that only the project uses", () => {
  const files = readdirSync(dirname(tarballs.casemem));
  expect(files.sort()).toEqual(
    Object.values(tarballs)
      .map((path) => basename(path))
      .sort(),
  );
  expect(files.filter((file) => /bench|examples|inspector|system-tests|test-support/.test(file))).toEqual([]);
});

test.concurrent("the demo runs after npm install from git", SLOW, async () => {
  const { cwd, command } = await install("from-git", `git+${pathToFileURL(repository)}`);
  expect(lastLine(await mustRun(cwd, [command, "demo", "--smoke"]))).toBe(PASSED);
});

test.concurrent(
  "a fresh clone sets itself up once, and again after another version of Node",
  SLOW,
  async () => {
    const clone = join(folder, "clone");
    await mustRun(folder, ["git", "clone", repository, clone]);
    async function start() {
      const { stdout, stderr } = await run(clone, "npm start --silent -- demo --smoke".split(" "));
      expect(lastLine(stdout), stderr).toBe(PASSED);
      return stderr;
    }
    const stamps = join(clone, "node_modules/.casemem-setup");
    const stampTimes = () => readdirSync(stamps).map((name) => statSync(join(stamps, name)).mtimeMs);
    expect(await start()).toContain("Installing");
    const afterFirstStart = stampTimes();
    expect(await start()).not.toContain("Installing");
    expect(stampTimes(), "a run beside this one could read a half-written stamp").toEqual(afterFirstStart);

    const otherNode =
      'data:text/javascript,Object.defineProperty(process.versions, "modules", { value: "1" })';
    await mustRun(clone, [process.execPath, "--import", otherNode, "scripts/setup.mjs", "--command"]);
    // Removed first, since the file is a hard link into pnpm's store.
    rmSync(join(clone, SQLITE, ADDON));
    writeFileSync(join(clone, SQLITE, ADDON), "built for the other version");
    expect(await start()).toContain("another version of Node");
  },
);

// On JSON, since SQLite was compiled for the Node that runs the tests.
const { CASEMEM_TEST_NEWER_NODE: newerNode } = process.env;
test.runIf(newerNode)("the packed command runs the demo on a newer Node", async () => {
  const demo = [newerNode, packed.command, "demo", "--smoke", "--url", "json:demo.json"];
  expect(lastLine(await mustRun(packed.cwd, demo))).toBe(PASSED);
});

test("the packed command runs the demo, and serves the inspector", SLOW, async ({ onTestFinished }) => {
  const { cwd, command } = packed;
  expect(lastLine(await mustRun(cwd, [command, "demo", "--smoke"]))).toBe(PASSED);

  const server = await whenListening(spawn(command, ["serve", "--port", "0"], { cwd, env: CLEAN_ENV }));
  try {
    const key = lastLine(await mustRun(cwd, [command, ..."keys create --tenant acme --can read".split(" ")]));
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
    spawn(command, ["demo", "--serve"], { cwd, env: { ...CLEAN_ENV, TMPDIR: cwd } }),
  );
  onTestFinished(demo.stop);
  const page = await browser.newPage();
  await page.goto(demo.url);
  await page.getByRole("link", { name: "marta-quill" }).click();
  expect(await page.locator("article", { hasText: "Porto" }).textContent()).toContain("Moved to Porto");
});
