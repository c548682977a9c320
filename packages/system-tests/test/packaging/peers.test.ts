import { join } from "node:path";
import { optionalServer, startLocalPostgres, startLocalRedis } from "@casemem/testkit/servers";
import { afterAll, beforeAll, describe, expect, inject, it, onTestFinished } from "vitest";
import { compile, mustRun, PACKAGES, ROOT, readJson, workshop } from "./applications.js";

const packed = workshop(inject("tarballs"));
afterAll(() => packed.remove());

const LIBRARIES = PACKAGES.map(({ manifest }) => manifest.name).filter(
  (name) => !/cli|embed-local/.test(name),
);

// npm refuses to install beside a peer that is out of range, so the installation is the first check.
describe.for(["oldest", "newest"])("beside the %s peers", { timeout: 300_000 }, (end) => {
  let app: Awaited<ReturnType<typeof packed.project>>;
  async function runner(name, ...args) {
    await mustRun(app.path, [join(app.path, "node_modules/.bin", name), ...args, `--outputFile=${name}.out`]);
    return readJson(app.path, `${name}.out`);
  }
  beforeAll(async () => {
    app = await packed.project([end, "peers"], ["memory.test.js"], LIBRARIES);
  }, 600_000);

  it("Jest passes with no configuration", async () => {
    expect(await runner("jest", "--json", "--runInBand")).toMatchObject({ success: true, numPassedTests: 6 });
  });

  it("vitest runs the contract suite", async () => {
    const { success, numPassedTests } = await runner("vitest", "run", "--reporter=json", "-t", "eras");
    expect([success, numPassedTests > 10]).toEqual([true, true]);
  });

  it("the application's own clients compile and work", async ({ skip }) => {
    const servers = [await optionalServer(startLocalPostgres), await optionalServer(startLocalRedis)];
    onTestFinished(() => Promise.all(servers.map((server) => server?.stop())));
    skip(servers.includes(undefined));
    await compile(app, "peers.mts", "--skipLibCheck");
    const output = await mustRun(app.path, [process.execPath, "peers.mjs", ...servers.map(({ url }) => url)]);
    expect(output.trim().split("\n")).toEqual([
      ...["inversify", "typeorm", "redis", "ai"].map((peer) => `${peer} likes tea`),
      "saved 2",
      "mcp likes tea",
      // Beside zod 3, the SDK cannot read the descriptions of arguments.
      `described ${end === "newest"}`,
    ]);
  });

  // ts-jest and older NestJS projects resolve in this way, which ignores exports. TypeScript 7 no longer can.
  it("types are found by node10 resolution", async () => {
    app.write(
      "old.ts",
      'import { runAs } from "@casemem/core";\nimport { openStore } from "@casemem/core/container";\nimport "@casemem/agents/skills";\nrunAs({ tenantId: "acme" }, openStore);',
    );
    const tsc = join(ROOT, "packages/system-tests/node_modules/typescript-api/bin/tsc");
    const flags =
      "--module commonjs --moduleResolution node10 --ignoreDeprecations 6.0 --skipLibCheck --noEmit";
    expect(await mustRun(app.path, [process.execPath, tsc, ...flags.split(" "), "old.ts"])).toBe("");
  });
});
