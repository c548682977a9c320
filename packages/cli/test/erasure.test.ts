import { spawn, spawnSync } from "node:child_process";
import { copyFileSync, existsSync, readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { BIN, memory, SCOPE, workspace } from "./support.js";

const SEED = [
  memory("alice", "a-case", { caseId: "c1" }),
  memory("alice", "a-id", { memoryId: "m1", importance: 0.1 }),
  memory("alice", "a-crm", { domain: "crm", expiresAt: new Date(1) }),
  memory("bob", "b", { createdAt: new Date(0) }),
  memory("alice", "a-beta", { tenantId: "beta" }),
];

test.each([
  [`erase ${SCOPE} --case c1`, ["a-case"]],
  [`erase ${SCOPE}`, ["a-case", "a-id"]],
  ["erase-id m1 --tenant acme --entity alice", ["a-id"]],
  ["erase-entity alice --tenant acme", ["a-case", "a-id", "a-crm"]],
  ["erase-entity alice --all-tenants", ["a-case", "a-id", "a-crm", "a-beta"]],
  ["erase-entity alice --tenant beta --tenant gamma", ["a-beta"]],
  ["erase-tenant --tenant beta", ["a-beta"]],
  ["purge --all-tenants --expired", ["a-crm"]],
  ["purge --tenant acme --older-than 1y", ["b"]],
  ["purge --tenant acme --entity alice --importance-below 0.5", ["a-id"]],
])("`%s` counts, then erases %j", async (line, gone) => {
  const cli = workspace({ CASEMEM_LEDGER: "ledger" });
  await cli.seed(...SEED);
  const before = await cli.texts();
  expect(await cli.json(`${line} --dry-run`)).toMatchObject({ erased: gone.length, dryRun: true });
  expect([await cli.texts(), existsSync(cli.path("ledger"))]).toEqual([before, false]);
  expect(await cli.json(`${line} --yes --reference DSR-1 --actor dana`)).toMatchObject({
    erased: gone.length,
    location: expect.stringContaining("casemem.db"),
    receipt: {
      actor: "dana",
      reference: "DSR-1",
      backend: "sqlite",
      erased: gone.length,
      ledgerHead: expect.stringMatching(/^\d+:/),
    },
  });
  expect(await cli.texts()).toEqual(before.filter((text) => !gone.includes(text)));
});

const hasScript = spawnSync("script", ["--version"]).stdout?.includes("util-linux");
const withScript = test.runIf(hasScript || process.env.CI === "true");

function onTerminal(cli, line) {
  const child = spawn("script", ["-qec", `"$NODE" "$BIN" ${line}`, "/dev/null"], {
    cwd: cli.folder,
    env: { ...cli.env, NODE: process.execPath, BIN },
  });
  const terminal = {
    screen: "",
    keys: child.stdin,
    code: new Promise((resolve) => child.on("close", resolve)),
  };
  child.stdout.on("data", (chunk) => (terminal.screen += chunk));
  return terminal;
}

withScript("a list typed at the terminal leaves no input for the question, and so needs --yes", async () => {
  const cli = workspace();
  await cli.seed(...SEED);
  const terminal = onTerminal(cli, "erase-entity --from - --tenant acme");
  terminal.keys.write("alice\n\x04");
  expect([await terminal.code, terminal.screen]).toEqual([2, expect.stringContaining("--yes")]);
});

withScript.each([
  ["n", 1, 5],
  ["y", 0, 2],
])("on a terminal it asks first, and takes %s", async (answer, code, left) => {
  const cli = workspace();
  await cli.seed(...SEED);
  const terminal = onTerminal(cli, "erase-entity alice --tenant acme");
  await vi.waitFor(
    () =>
      expect(terminal.screen).toMatch(
        /casemem\.db.*counting 3.*Erase 3 memories of entity "alice".*\[y\/N\]/s,
      ),
    30_000,
  );
  terminal.keys.write(`${answer}\n`);
  expect(await terminal.code).toBe(code);
  expect(await cli.texts()).toHaveLength(left);
});

test("a list gives a result for each row, and one that finds nobody fails", async () => {
  const cli = workspace();
  await cli.seed(...SEED);
  cli.write("list.csv", "\ufeffsep=;\r\nTenant;Entity ID\r\nacme;bob\r\nbeta;alice\r\nacme;*\r\n");
  expect((await cli.run("erase-entity --from list.csv --dry-run")).stdout).toMatch(
    /3 +acme +bob +1 +would erase\n.*\n5 +acme +\* +0 +none found/,
  );
  expect(await cli.json("erase-entity --from list.csv --yes")).toMatchObject({
    erased: 2,
    notFound: ["*"],
    failed: [],
  });
  expect(await cli.run("erase-entity --from list.csv --yes")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("--allow-none"),
  });
  expect(
    await cli.json("erase-entity --from - --tenant acme --yes --allow-none", { input: "bob\n" }),
  ).toMatchObject({ erased: 0, notFound: ["bob"] });
});

test("a bad last row, or a ledger with no key, erases nothing", async () => {
  const cli = workspace();
  await cli.seed(...SEED);
  cli.write("list.csv", "alice\nbob\n9.0072E+15\n");
  expect(await cli.run("erase-entity --from list.csv --tenant acme --yes")).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/row 3.*scientific/),
  });
  const keyless = await cli.run("erase-entity bob --tenant acme --yes --ledger ledger", {
    env: { CASEMEM_LEDGER_KEY: "" },
  });
  expect(keyless).toMatchObject({ code: 1, stderr: expect.stringContaining("CASEMEM_LEDGER_KEY") });
  expect(await cli.texts()).toHaveLength(5);
});

test("an erasure outlasts a restore, and spares what came after it", async () => {
  const cli = workspace({ CASEMEM_LEDGER: "ledger" });
  await cli.seed(memory("alice", "old"), memory("bob", "bob's"));
  copyFileSync(cli.path("casemem.db"), cli.path("backup.db"));
  cli.write("backup.jsonl", (await cli.run("export --tenant acme")).stdout);
  const { receipt } = await cli.json("erase-entity alice --tenant acme --yes");
  expect(await cli.json("import backup.jsonl")).toMatchObject({ imported: 1, skipped: 1 });
  expect((await cli.run("copy --url sqlite:backup.db --to json:clean.json")).stdout).toMatch(
    /Copied 1 memory.*\nSkipped 1 memory that had been erased, rectified or restricted.\n.*they match/,
  );

  copyFileSync(cli.path("backup.db"), cli.path("casemem.db"));
  await cli.seed(memory("alice", "new"));
  expect(await cli.run("ledger verify")).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/acme +alice +1/),
  });
  expect(await cli.json("ledger replay --yes")).toMatchObject({ erased: 1 });
  expect(await cli.texts()).toEqual(["new", "bob's"]);
  expect(await cli.json(`ledger verify --head ${receipt.ledgerHead}`)).toMatchObject({
    ok: true,
    erasures: 1,
  });
});

test("verify and replay fail on a wrong key and on a missing, edited or truncated ledger", async () => {
  const cli = workspace({ CASEMEM_LEDGER: "ledger" });
  await cli.seed(...SEED);
  const { receipt } = await cli.json("erase-entity bob --tenant acme --yes");
  const ledger = readFileSync(cli.path("ledger"), "utf8");
  cli.write("edited", ledger.replace('"erased":1', '"erased":0'));
  cli.write("short", `${ledger.split("\n")[0]}\n`);
  const faults = [
    ["", { CASEMEM_LEDGER_KEY: "another key" }, /Wrong key/],
    ["--ledger missing", {}, /does not exist/],
    ["--ledger edited", {}, /edited/],
    [`--ledger short --head ${receipt.ledgerHead}`, {}, /truncated/],
  ];
  for (const [flags, env, message] of faults) {
    const results = await Promise.all(
      ["verify", "replay --yes"].map((command) => cli.run(`ledger ${command} ${flags}`, { env })),
    );
    for (const result of results)
      expect(result).toMatchObject({ code: 1, stderr: expect.stringMatching(message) });
  }
});

test("a batch killed half way finishes on rerun, beside another job, and the ledger verifies", async () => {
  const cli = workspace({ CASEMEM_LEDGER: "ledger" });
  const ids = Array.from({ length: 1500 }, (_, i) => `u${i}`);
  await cli.seed(...[...ids, "kept"].map((id) => memory(id, id)));
  cli.write("all.txt", ids.join("\n"));
  cli.write("reversed.txt", ids.toReversed().join("\n"));
  // The job kills itself at its third sync, just after the second chunk's intents.
  cli.write(
    "kill.mjs",
    `import { open } from "node:fs/promises";
     const file = await open("all.txt"), handle = Object.getPrototypeOf(file), { datasync } = handle;
     await file.close();
     let syncs = 0;
     handle.datasync = function () { return ++syncs === 3 ? process.kill(process.pid, "SIGKILL") : datasync.call(this); };`,
  );
  expect(
    (await cli.run("erase-entity --from all.txt --tenant acme --yes", { node: ["--import", "./kill.mjs"] }))
      .code,
  ).toBe(null);
  expect((await cli.run("ledger verify")).code).toBe(1);
  const reruns = await Promise.all(
    ["all.txt", "reversed.txt"].map((list) =>
      cli.json(`erase-entity --from ${list} --tenant acme --yes --allow-none`),
    ),
  );
  expect(reruns[0].erased + reruns[1].erased).toBe(1000);
  expect(await cli.texts()).toEqual(["kept"]);
  expect(await cli.json("ledger verify")).toMatchObject({ ok: true, erasures: 4000 });
});

test("--scrub takes the erased bytes out of the file", async () => {
  const cli = workspace();
  await cli.seed(memory("canary-entity", "canary text"), memory("bob", "kept"));
  expect(readFileSync(cli.path("casemem.db")).includes("canary")).toBe(true);
  expect(await cli.json("erase-entity canary-entity --tenant acme --yes --scrub")).toMatchObject({
    erased: 1,
    scrub: { status: "done" },
  });
  expect(readFileSync(cli.path("casemem.db")).includes("canary")).toBe(false);
  expect(await cli.run("scrub")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/Scrub done.*Beyond its reach/s),
  });
});

test("before the first erasure doctor only warns of the missing ledger, and that erasure says it starts one", async () => {
  const cli = workspace({ CASEMEM_LEDGER: "ledger" });
  await cli.seed(...SEED);
  expect(await cli.json("doctor")).toMatchObject({ ok: true, findings: [{ severity: "warning" }] });
  expect((await cli.run("doctor --ledger ledger")).code).toBe(1);
  expect((await cli.run("erase-entity bob --tenant acme --yes")).stderr).toContain("new ledger");
  expect((await cli.run("erase-entity bob --tenant acme --yes")).stderr).not.toContain("new ledger");
});

test("an erasure that finds nothing says to check the ids", async () => {
  const cli = workspace();
  await cli.seed(...SEED);
  expect(await cli.run("erase-entity Alice --tenant acme --yes")).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("Nothing matched"),
  });
});

test("a purge does not take 6m for minutes, since months may be meant", async () => {
  const cli = workspace();
  await cli.seed(memory("alice", "an hour old", { createdAt: new Date(Date.now() - 3_600_000) }));
  expect(await cli.run("purge --tenant acme --older-than 6m --yes")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("6min"),
  });
  expect(await cli.json("purge --tenant acme --older-than 6min --yes")).toMatchObject({ erased: 1 });
});

test("says in the report itself that the erasure found nothing under the id", async () => {
  const { run, seed } = workspace({ CASEMEM_LEDGER: "erasures.ledger" });
  await seed({ tenantId: "acme", entityId: "u-17", domain: "chat", text: "hello" });
  const reportOn = async (id) => {
    await run(`erase-entity ${id} --tenant acme --yes`);
    return run(`prove ${id} --tenant acme`);
  };
  expect(await reportOn("U-17")).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/NOTHING FOUND.*"u-17" differs/s),
  });
  expect(await reportOn("u-17")).toMatchObject({ code: 0, stdout: expect.stringContaining("PROVED") });
});

test.each(["erase-entity u-17 --tenant acme --yes", "copy --to sqlite:other.db"])(
  "warns of a ledger's key with no ledger: %s",
  async (line) => {
    const { run, seed } = workspace();
    await seed({ tenantId: "acme", entityId: "u-17", domain: "chat", text: "hello" });
    expect(await run(line)).toMatchObject({ code: 0, stderr: expect.stringContaining("no ledger is named") });
    expect((await run(line, { env: { CASEMEM_LEDGER_KEY: "" } })).stderr).not.toContain("no ledger is named");
  },
);
