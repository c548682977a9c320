import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { fakeGraphiti, KEY, serve } from "@casemem/test-support/services";
import { describe, expect, test, vi } from "vitest";
import { BIN, memory, SCOPE, workspace } from "./support.js";

const onLinux = test.runIf(process.platform === "linux");

function inShell(cli, line) {
  return spawnSync("bash", ["--norc", "-c", `"$NODE" "$BIN" ${line}`], {
    cwd: cli.folder,
    env: { ...cli.env, NODE: process.execPath, BIN },
    encoding: "utf8",
  });
}

describe("arguments", () => {
  test.each([
    "--reference --dry-run --yes",
    "--reference --scrub --yes",
    "--actor --json --dry-run --yes",
    "--ledger -y --yes",
  ])("in `%s` a flag is not taken for the missing value", async (flags) => {
    const cli = workspace();
    await cli.seed(memory("alice", "kept"));
    expect(await cli.run(`erase-entity alice --tenant acme ${flags}`)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(`${flags.split(" ")[0]} needs a value`),
    });
    expect(await cli.texts()).toEqual(["kept"]);
  });

  test("an id may start with a dash, and is never taken for --version", async () => {
    const cli = workspace();
    const ids = ["-Vx1", "-100123", "--x", "-Vx2"];
    await cli.seed(...ids.map((id) => memory(id, id)));
    expect(await cli.run("erase-entity -Vx2 --tenant acme --yes")).toMatchObject({ code: 2, stdout: "" });
    for (const entity of ["--entity -Vx1", "--entity -100123", "--entity=--x"])
      expect(await cli.json(`erase --tenant acme ${entity} --domain chat --yes`)).toMatchObject({
        erased: 1,
      });
    expect((await cli.run("erase-entity --tenant acme --yes -- -Vx2")).code).toBe(0);
    expect(await cli.texts()).toEqual([]);
  });

  onLinux("ids that are not UTF-8 get a warning, since different ones would read alike", async () => {
    const cli = workspace();
    await cli.seed(memory("Zo\ufffd", "someone else"));
    expect(inShell(cli, "erase-entity $'Zo\\xeb' --tenant acme --dry-run").stderr).toMatch(
      /^warning: .*UTF-8/,
    );
    expect((await cli.run("erase-entity Zoë --tenant acme --dry-run")).stderr).not.toContain("UTF-8");
    expect(await cli.json("erase-entity Zo\ufffd --tenant acme --yes")).toMatchObject({ erased: 1 });
  });

  test("a number that would lose digits is refused", async () => {
    expect(await workspace().run(`remember x ${SCOPE} --attr order:=9007199254740993`)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("too long"),
    });
  });
});

describe("export --output", () => {
  test.each(["casemem.db", "link", "store.json", "ledger"])("does not overwrite %s", async (name) => {
    const cli = workspace();
    await cli.seed(memory("alice", "kept"));
    await cli.json("copy --to json:store.json");
    await cli.json("erase-entity bob --tenant acme --yes --ledger ledger");
    symlinkSync("casemem.db", cli.path("link"));
    const before = readFileSync(cli.path(name));
    expect(await cli.run(`export --tenant acme -o ${name}`)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("not overwritten"),
    });
    expect(readFileSync(cli.path(name)).equals(before)).toBe(true);
  });

  test("through a link, makes a private file and keeps the link", async () => {
    const cli = workspace();
    await cli.seed(memory("alice", "private"));
    cli.write("old", "old");
    for (const target of ["old", "new"]) {
      symlinkSync(target, cli.path(`to-${target}`));
      await cli.json(`export --tenant acme -o to-${target}`);
      expect(JSON.parse(readFileSync(cli.path(target), "utf8")).text).toBe("private");
      expect(statSync(cli.path(target)).mode & 0o077).toBe(0);
      expect(lstatSync(cli.path(`to-${target}`)).isSymbolicLink()).toBe(true);
    }
  });

  test("- is standard output", async () => {
    const cli = workspace();
    await cli.seed(memory("alice", "shown"));
    expect(JSON.parse((await cli.run("export --tenant acme -o -")).stdout).text).toBe("shown");
    expect(readdirSync(cli.folder)).toEqual(["casemem.db"]);
  });

  onLinux.each([
    ["-o /dev/full", "/dev/full"],
    ["> /dev/full", "standard output"],
  ])("a full disk behind `%s` is named, once", async (output, name) => {
    const cli = workspace();
    await cli.seed(memory("alice", "text"));
    const { status, stderr } = inShell(cli, `export --tenant acme ${output}`);
    expect([status, stderr.trimEnd().split("\n")]).toEqual([1, [expect.stringMatching(`${name}.*ENOSPC`)]]);
  });
});

describe("an interrupted job leaves no copy of the memories", () => {
  test.each(["SIGINT", "SIGTERM"])("export, on %s", async (signal) => {
    const cli = workspace();
    await cli.seed(memory("alice", "private"));
    // Holds the export just before its file would be put in place.
    cli.write(
      "hold.cjs",
      `require("node:fs/promises").rename = () => new Promise((go) => { console.log("held"); setTimeout(go, 60_000); });
       require("node:module").syncBuiltinESMExports();`,
    );
    const child = cli.start("export --tenant acme -o out.jsonl", { node: ["--require", "./hold.cjs"] });
    await once(child.stdout, "data");
    const written = () => readdirSync(cli.folder).filter((name) => name.startsWith("out.jsonl"));
    expect(written()).toHaveLength(1);
    child.kill(signal);
    expect(await once(child, "close")).toEqual([null, signal]);
    expect(written()).toEqual([]);
  });

  test("import from a pipe, even on SIGKILL", async () => {
    const cli = workspace();
    const child = cli.start("import -");
    // More than a pipe holds, so the command has begun to save it by the time it is sent.
    child.stdin.write(`${JSON.stringify(memory("alice", "private"))}\n`.repeat(50_000));
    await vi.waitUntil(() => child.stdin.writableLength === 0, 30_000);
    child.kill("SIGKILL");
    await once(child, "close");
    expect(readdirSync(cli.folder)).toEqual([]);
  });
});

test("a temporary folder that is missing is named as the cause", async () => {
  const cli = workspace();
  expect(await cli.run("import -", { input: "", env: { TMPDIR: cli.path("missing") } })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("TMPDIR"),
  });
});

test.each(["sqlite", "json"])("copy refuses a link to its own %s source", async (scheme) => {
  const cli = workspace({ CASEMEM_URL: `${scheme}:store` });
  await cli.json(`remember only ${SCOPE}`);
  symlinkSync(".", cli.path("here"));
  symlinkSync("store", cli.path("link"));
  for (const target of ["link", "here/store"]) {
    expect(await cli.run(`copy --to ${scheme}:${target}`)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("are both"),
    });
  }
});

test("writing to SQLite in memory warns that nothing is kept", async () => {
  expect((await workspace().run(`remember x ${SCOPE} --url sqlite::memory:`)).stderr).toMatch(/keeps none/);
});

test("Graphiti, which can lose its queue, is not said to end with the command", async () => {
  const { url } = await serve(fakeGraphiti());
  const env = { CASEMEM_GRAPHITI_API_KEY: KEY };
  const { stdout, stderr } = await workspace(env).run(`doctor --url graphiti+${url}?domains=chat`);
  expect(stdout).toContain("loses its queue");
  expect(stdout + stderr).not.toContain("process");
});

test("an erasure that finds its ledger emptied says that it starts a new one", async () => {
  const cli = workspace({ CASEMEM_LEDGER: "ledger" });
  await cli.seed(memory("alice", "gone"));
  cli.write("ledger", "");
  expect((await cli.run("erase-entity alice --tenant acme --yes")).stderr).toContain("Started a new ledger");
});

test("a dry run fails on a ledger that would stop the erasure", async () => {
  const cli = workspace({ CASEMEM_LEDGER: "ledger" });
  await cli.seed(memory("alice", "kept"));
  await cli.json("erase-entity bob --tenant acme --yes");
  const env = { CASEMEM_LEDGER_KEY: "another key" };
  expect(await cli.run("erase-entity alice --tenant acme --dry-run", { env })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Wrong key"),
  });
});

test("a message names the flag that would help", async () => {
  const { run, seed, write } = workspace();
  await seed(memory("alice", "kept"));
  write("list.txt", Buffer.concat([Buffer.from("entityId,text\nzoë,a\n"), Buffer.from([0xe9])]));
  for (const command of ["erase-entity --from list.txt --yes", "import list.txt"])
    expect((await run(`${command} --tenant acme`)).stderr).toContain("name its encoding with --encoding.");
});
