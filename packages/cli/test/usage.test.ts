import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { buildProgram } from "../src/program.js";
import { VERSION } from "../src/version.js";
import { memory, SCOPE, workspace } from "./support.js";

test("the commands and their flags are as released", async () => {
  const describe = (command, path) => [
    [
      ...path,
      ...command.registeredArguments.map((each) => (each.required ? `<${each.name()}>` : `[${each.name()}]`)),
    ].join(" "),
    ...command.options.map(
      ({ flags, mandatory, argChoices }) =>
        `  ${flags}${mandatory ? " (required)" : ""}${argChoices ? ` ${argChoices.join("|")}` : ""}`,
    ),
    ...command.commands
      .filter((each) => each.description())
      .flatMap((each) => describe(each, [...path, each.name()])),
  ];
  await expect(`${describe(buildProgram(), ["casemem"]).join("\n")}\n`).toMatchFileSnapshot(
    "fixtures/flags.txt",
  );
});

test("the manual names every flag", () => {
  const manual = readFileSync(join(import.meta.dirname, "../../../docs/cli.md"), "utf8");
  const flags = (command) => [...command.options.map(({ long }) => long), ...command.commands.flatMap(flags)];
  expect(flags(buildProgram()).filter((flag) => !manual.includes(flag))).toEqual([]);
});

test("the version is the package's", () => {
  expect(VERSION).toBe(
    JSON.parse(readFileSync(join(import.meta.dirname, "../package.json"), "utf8")).version,
  );
});

test("--help loads no package but commander", async () => {
  const cli = workspace();
  cli.write(
    "hooks.mjs",
    'import { appendFileSync } from "node:fs"; export const load = (url, c, next) => (appendFileSync("loaded", url + "\\n"), next(url, c));',
  );
  cli.write(
    "register.mjs",
    'import { register } from "node:module"; register("./hooks.mjs", import.meta.url);',
  );
  // Unbundled, so that each file shows its package.
  const bin = `${import.meta.dirname}/../dist/bin.js`;
  expect(await cli.run("--help", { bin, node: ["--import", "./register.mjs"] })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("erase-entity"),
  });
  const files = readFileSync(cli.path("loaded"), "utf8")
    .split("\n")
    .filter((url) => url.startsWith("file:"));
  expect(files.length).toBeGreaterThan(1);
  expect(files.filter((url) => !/\/cli\/dist\/|\/commander\//.test(url))).toEqual([]);
});

test.each([
  ["", /Usage/],
  ["forget", /unknown command/],
  ["erase --tenant acme --entity alice --yes", /--domain/],
  [`erase ${SCOPE} --case= --yes`, /blank/],
  [`erase ${SCOPE} --tenant other --yes`, /only once/],
  [`erase ${SCOPE}`, /--yes/],
  ["erase-entity alice bob --tenant acme --yes", /too many/],
  ["erase-entity alice --from list.csv --tenant acme --yes", /either/],
  ["erase-entity alice --yes", /--tenant/],
  ["purge --tenant acme --yes", /condition/],
  [`recall ${SCOPE} --limit 0`, /whole number/],
  [`recall ${SCOPE} --since 01/02/2024`, /ISO 8601/],
  [`remember x ${SCOPE} --ttl 30`, /duration/],
  ["import MEMORY.md --tenant acme", /--entity/],
])("`%s` is wrong usage", async (line, message) => {
  const cli = workspace();
  expect(await cli.run(line)).toEqual({ code: 2, stdout: "", stderr: expect.stringMatching(message) });
  expect(readdirSync(cli.folder)).toEqual([]);
});

test.each([
  `recall ${SCOPE}`,
  "export --tenant acme -o out.jsonl",
  "erase-entity alice --tenant acme --yes --ledger ledger",
  "scrub",
  "copy --to sqlite:other.db",
  "doctor",
])("`%s` fails on a missing store, and creates nothing", async (line) => {
  const cli = workspace();
  const { code, stdout, stderr } = await cli.run(line);
  expect([code, stdout + stderr]).toEqual([1, expect.stringContaining("casemem.db")]);
  expect(readdirSync(cli.folder)).toEqual([]);
});

test("inmem is an error to read or erase, and so is an empty CASEMEM_URL", async () => {
  const cli = workspace();
  expect(await cli.run("erase-tenant --tenant acme --yes --url inmem:")).toEqual({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining("inmem"),
  });
  expect(await cli.run(`remember x ${SCOPE}`, { env: { CASEMEM_URL: "" } })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("empty"),
  });
});

test("the store is --url, else CASEMEM_URL, else the application's, else SQLite", async () => {
  const cli = workspace();
  cli.write("package.json", "{}");
  expect(await cli.json("backends")).toMatchObject({
    winner: "sqlite",
    url: "sqlite:casemem.db",
    candidates: { length: 10 },
  });
  cli.write("package.json", JSON.stringify({ dependencies: { "@casemem/memory-json": "*" } }));
  mkdirSync(cli.path("node_modules/@casemem"), { recursive: true });
  symlinkSync(join(import.meta.dirname, "../../memory-json"), cli.path("node_modules/@casemem/memory-json"));
  await cli.json(`remember application ${SCOPE}`);
  const env = { CASEMEM_URL: "sqlite:env.db" };
  await cli.json(`remember env ${SCOPE}`, { env });
  await cli.json(`remember flag ${SCOPE} --url sqlite:flag.db`, { env });
  expect(readFileSync(cli.path("casemem.json"), "utf8")).toContain('"application"');
  expect([await cli.texts("env.db"), await cli.texts("flag.db")]).toEqual([["env"], ["flag"]]);
});

test("remember and recall carry every field", async () => {
  const cli = workspace();
  const flags = `${SCOPE} --case c1 --id m1 --ttl 30d --importance 0.5 --attr code=007 --attr n:=3`;
  expect(await cli.run(`remember ${flags}`, { more: ["The codename is Orchid"] })).toEqual({
    code: 0,
    stdout: "m1\n",
    stderr: "",
  });
  await cli.seed(memory("alice", "Another codename", { createdAt: new Date(0) }));
  const [found, ...rest] = await cli.json(`recall codename ${SCOPE} --attr n:=3 --since 2020-01-01`);
  expect([found, rest]).toMatchObject([
    {
      memoryId: "m1",
      caseId: "c1",
      importance: 0.5,
      attributes: { code: "007", n: 3 },
      score: expect.any(Number),
    },
    [],
  ]);
  expect((Date.parse(found.expiresAt) - Date.parse(found.createdAt)) / 86_400_000).toBeCloseTo(30, 2);
  expect((await cli.run(`recall orchid ${SCOPE} --explain`)).stdout).toMatch(
    /The codename is Orchid\n\s+matched: orchid\n\s+score: +\w+ \d/,
  );
  expect(await cli.run(`recall ??? ${SCOPE} --explain --json`)).toEqual({
    code: 0,
    stdout: "[]\n",
    stderr: expect.stringContaining("no searchable terms"),
  });
});

test("stored text cannot send control codes", async () => {
  const cli = workspace();
  const text = "a\x1b[2J\x9b31m\r\u202eb\nc";
  await cli.seed(memory("alice", text, { caseId: "\x1b]0;x\x07" }));
  const outputs = await Promise.all(
    [`recall ${SCOPE}`, `recall ${SCOPE} --json`, "export --tenant acme"].map((line) => cli.run(line)),
  );
  for (const { stdout } of outputs) expect(stdout.replaceAll("\n", "")).toMatch(/^[^\p{Cc}\u202e]+$/u);
  expect(JSON.parse(outputs[1].stdout)[0].text).toBe(text);
});

test("the demo passes on its own temporary store, and leaves nothing", async () => {
  const cli = workspace({ CASEMEM_URL: "sqlite:production.db" });
  const { code, stdout } = await cli.run("demo --smoke");
  expect([code, stdout.trimEnd().split("\n").at(-1)]).toEqual([
    0,
    'AGENT_LAB_RESULT {"v":1,"scenario":"memory","ok":true,"checks":{"durable_id":true,"fact_recalled":true,"reconnect":true}}',
  ]);
  expect(readdirSync(cli.folder)).toEqual([]);
});

test("the demo fails on inmem", async () => {
  const { code, stdout } = await workspace().run("demo --smoke --url inmem:");
  expect([code, stdout.trimEnd().split("\n").at(-1)]).toEqual([
    1,
    'AGENT_LAB_RESULT {"v":1,"scenario":"memory","ok":false,"checks":{"durable_id":false,"fact_recalled":false,"reconnect":false}}',
  ]);
});

test("on a given store, the demo touches only its own entity", async () => {
  const cli = workspace();
  await cli.seed(memory("alice", "kept", { tenantId: "casemem-demo" }));
  expect(await cli.json("demo --url sqlite:casemem.db")).toMatchObject({ ok: true });
  expect(await cli.texts()).toEqual(["kept"]);
});

test.each([
  "doctor --uri=postgres://app:hunter2@db.invalid/app",
  "postgres://app:hunter2@db.invalid/app",
  "doctor --timeout redis://:hunter2@db.invalid",
])("wrong usage in `%s` does not repeat the password", async (line) => {
  const { code, stderr } = await workspace().run(line);
  expect([code, stderr]).toEqual([2, expect.stringMatching(/^error: /)]);
  expect(stderr).not.toContain("hunter2");
});
