import { mkdirSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { KEY as API_KEY, fakeMem0, serve } from "@casemem/test-support/services";
import { describe, expect, onTestFinished, test } from "vitest";
import { memory, SCOPE, workspace } from "./support.js";

const PACKAGES = join(import.meta.dirname, "../..");

test("a blocked scrub exits 1, and the erasure and its receipt stand", async () => {
  const cli = workspace();
  await cli.seed(memory("alice", "gone"), memory("bob", "kept"));
  const Database = createRequire(join(PACKAGES, "memory-sqlite/package.json"))("better-sqlite3");
  const reader = new Database(cli.path("casemem.db"));
  onTestFinished(() => reader.close());
  reader.exec("BEGIN; SELECT count(*) FROM sqlite_master");

  const { code, stdout, stderr } = await cli.run(
    "erase-entity alice --tenant acme --yes --scrub --json --timeout 500ms",
  );
  expect(JSON.parse(stdout)).toMatchObject({
    erased: 1,
    receipt: { erased: 1 },
    scrub: { status: "blocked" },
  });
  expect([code, stderr]).toEqual([1, expect.stringContaining("The erasure stands")]);
  expect(await cli.run("scrub --timeout 500ms")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("Scrub blocked"),
  });
  reader.exec("COMMIT");
  expect([await cli.json("scrub"), await cli.texts()]).toMatchObject([{ status: "done" }, ["kept"]]);
});

test("a scheme that the command does not carry is served by the application's own backend", async () => {
  const cli = workspace();
  expect(await cli.run(`remember one ${SCOPE} --url vault:notes`)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("vault:"),
  });
  mkdirSync(cli.path("node_modules/@casemem"), { recursive: true });
  mkdirSync(cli.path("node_modules/vault"));
  for (const name of ["core", "memory-json"])
    symlinkSync(join(PACKAGES, name), cli.path(`node_modules/@casemem/${name}`));
  cli.write("package.json", JSON.stringify({ dependencies: { vault: "*" } }));
  cli.write(
    "node_modules/vault/package.json",
    JSON.stringify({ name: "vault", type: "module", exports: "./index.js", casemem: { backend: true } }),
  );
  cli.write(
    "node_modules/vault/index.js",
    `import { defineBackend } from "@casemem/core";
     import { jsonStore } from "@casemem/memory-json";
     const open = (url, options) => url === "vault:stuck" ? new Promise(() => {}) : jsonStore({ ...options, path: url.slice(6) + ".vault" });
     export default defineBackend({ name: "vault", priority: 5, schemes: ["vault"], open });`,
  );
  await cli.json(`remember one ${SCOPE} --url vault:notes`);
  expect(await cli.json("copy --url vault:notes --to sqlite:casemem.db")).toMatchObject({
    ok: true,
    copied: 1,
  });
  for (const url of ["vault:missing", "vault:stuck"])
    expect((await cli.run(`erase-entity alice --tenant acme --yes --url ${url}`)).code, url).toBe(1);
  expect(
    await cli.json("erase-entity alice --tenant acme --yes", { env: { CASEMEM_URL: "vault:notes" } }),
  ).toMatchObject({
    erased: 1,
    location: expect.stringContaining("notes.vault"),
  });
});

describe("on a fake of Mem0", () => {
  async function connect() {
    const { url } = await serve(fakeMem0());
    return workspace({ CASEMEM_URL: `mem0+${url}`, CASEMEM_MEM0_API_KEY: API_KEY });
  }

  test("erasing takes --accept-residue, and the receipt says what is left", async () => {
    const cli = await connect();
    await cli.json(`remember one ${SCOPE}`);
    for (const line of ["erase-entity alice --tenant acme --yes", `demo --url ${cli.env.CASEMEM_URL}`]) {
      expect(await cli.run(line)).toMatchObject({
        code: 1,
        stderr: expect.stringContaining("--accept-residue"),
      });
    }
    expect(await cli.json(`recall ${SCOPE}`)).toHaveLength(1);
    expect((await cli.run("erase-entity alice --tenant acme --yes --accept-residue")).stdout).toMatch(
      /Erased 1 memory.*residue +the backend may keep a readable copy/s,
    );
    expect(await cli.json(`recall ${SCOPE}`)).toEqual([]);
  });

  test("doctor warns once of the readable copy, and shows no key", async () => {
    const report = await (await connect()).json("doctor");
    expect(report.findings).toMatchObject([
      { severity: "warning", problem: expect.stringContaining("history") },
    ]);
    expect(JSON.stringify(report)).not.toContain(API_KEY);
  });
});
