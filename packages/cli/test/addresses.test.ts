import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { memory, SCOPE, workspace } from "./support.js";

const ADDRESS = "postgres://app:hunter2@127.0.0.1:1/db";

test.each([
  [`erase-entity --tenant acme --yes --from ${ADDRESS}`, {}],
  [`export --tenant acme --output ${ADDRESS}`, {}],
  [`import ${ADDRESS}`, {}],
  [`import ${ADDRESS} --format markdown ${SCOPE}`, {}],
])("`%s` with %j refuses an address for a path, and hides its password", async (line, env) => {
  const cli = workspace(env);
  await cli.seed(memory("alice", "kept"));
  const { code, stdout, stderr } = await cli.run(line);
  expect(stdout + stderr).not.toContain("hunter2");
  expect(stdout + stderr).toContain("not a URL");
  expect([code === 0, await cli.texts()]).toEqual([false, ["kept"]]);
});

test.each([
  [`erase-entity alice --tenant acme --yes --ledger ${ADDRESS}`, {}],
  [`erase-entity alice --tenant acme --dry-run --ledger ${ADDRESS}`, {}],
  [`ledger verify --ledger ${ADDRESS}`, {}],
  [`mcp ${SCOPE} --ledger ${ADDRESS}`, {}],
  ["erase-entity alice --tenant acme --yes", { CASEMEM_LEDGER: ADDRESS }],
  ["doctor --json", { CASEMEM_LEDGER: ADDRESS }],
  ["copy --to json:copy.json", { CASEMEM_LEDGER: ADDRESS }],
  [`prove alice --tenant acme --ledger ${ADDRESS}`, {}],
  [`ledger verify --ledger ${ADDRESS.replace("postgres", "mysql")}`, {}],
  [`ledger verify --ledger ${ADDRESS.replace("hunter2", "hunter2/?#%")}`, {}],
  ["ledger verify --ledger postgres://127.0.0.1:1/db?password=hunter2", {}],
])("`%s` with %j fails on a ledger that is out of reach, and hides its password", async (line, env) => {
  const cli = workspace(env);
  await cli.seed(memory("alice", "kept"));
  const { code, stdout, stderr } = await cli.run(line);
  expect(stdout + stderr).not.toContain("hunter2");
  expect(stdout + stderr).toMatch(/ledger/);
  expect([code === 0, await cli.texts()]).toEqual([false, ["kept"]]);
});

const WITH_OPTIONS = "postgres://127.0.0.1:1/one?schema=elsewhere&rowLevelSecurity=true&user=app@corp";

test.each([
  [`--url ${WITH_OPTIONS}`, {}],
  ["", { CASEMEM_URL: WITH_OPTIONS }],
  ["", { CASEMEM_POSTGRES_URL: WITH_OPTIONS }],
])("migrate --print %s with %j keeps the address's options", async (flags, env) => {
  const cli = workspace(env);
  cli.write("package.json", JSON.stringify({ dependencies: { "@casemem/memory-postgres": "*" } }));
  mkdirSync(cli.path("node_modules/@casemem"), { recursive: true });
  symlinkSync(
    join(import.meta.dirname, "../../memory-postgres"),
    cli.path("node_modules/@casemem/memory-postgres"),
  );
  const { sql } = await cli.json(`migrate --print ${flags}`);
  expect(sql).toContain("elsewhere");
  expect(sql).toContain("CREATE POLICY");
});
