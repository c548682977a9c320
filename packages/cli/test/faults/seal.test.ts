import { randomBytes } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { memory, workspace } from "../support.js";

const newMaster = () => randomBytes(32).toString("base64");

/** A sealed store that was copied from a plain one. */
async function sealedWorkspace() {
  const master = newMaster();
  const cli = workspace({
    CASEMEM_URL: "sqlite:sealed.db",
    CASEMEM_SEAL_KEYS: "sqlite:keys/keys.db",
    CASEMEM_SEAL_MASTER: master,
  });
  mkdirSync(cli.path("keys"));
  await cli.seed(memory("alice", "green tea"), memory("bob", "black tea"));
  const copied = await cli.run("copy --url sqlite:casemem.db --to sqlite:sealed.db");
  expect(copied.stdout).toMatch(/they match.*The source and its backups are still plain[^\n]*\n$/s);
  return { cli, master };
}

test("a store is sealed by a copy, rotated, and moved to another key store", async () => {
  const { cli, master } = await sealedWorkspace();
  expect(readFileSync(cli.path("sealed.db"), "latin1")).not.toMatch(/alice|green tea/);
  const next = newMaster();
  expect((await cli.run("seal rotate", { env: { CASEMEM_SEAL_NEW_MASTER: master } })).code).toBe(1);
  expect(await cli.json("seal rotate", { env: { CASEMEM_SEAL_NEW_MASTER: next } })).toEqual({ rotated: 2 });

  const env = { CASEMEM_SEAL_MASTER: `${master},${next}`, CASEMEM_SEAL_KEYS: "sqlite:beside.db" };
  const source = { CASEMEM_SEAL_SOURCE_KEYS: "sqlite:keys/keys.db" };
  const moved = await cli.json("copy --to sqlite:moved.db", { env: { ...env, ...source } });
  expect(moved).toMatchObject({ ok: true, copied: 2 });
  expect(await cli.run("doctor --url sqlite:moved.db", { env })).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("kept with the data"),
  });
  const masterAlone = await cli.run("migrate --url sqlite:new.db", { env: { CASEMEM_SEAL_KEYS: undefined } });
  expect(masterAlone).toMatchObject({ code: 1, stderr: expect.stringContaining("needs both") });
});

test("the demo's temporary store leaves the key store alone", async () => {
  const cli = workspace({ CASEMEM_SEAL_KEYS: "sqlite:keys.db", CASEMEM_SEAL_MASTER: newMaster() });
  expect([(await cli.json("demo")).ok, existsSync(cli.path("keys.db"))]).toEqual([true, false]);
});

test("recovery needs the ledger, and destroys again the key that a restored key store has", async () => {
  const { cli } = await sealedWorkspace();
  copyFileSync(cli.path("keys/keys.db"), cli.path("keys/backup.db"));
  await cli.json("erase-entity alice --tenant acme --yes --ledger ledger");
  copyFileSync(cli.path("keys/backup.db"), cli.path("keys/keys.db"));

  expect(await cli.run("seal recover")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--without-ledger"),
  });
  expect(await cli.json("seal recover --without-ledger")).toEqual({ destroyed: 0, lost: [] });
  const prove = () => cli.run("prove alice --tenant acme --ledger ledger");
  expect(await prove()).toMatchObject({ code: 1, stdout: expect.stringContaining("Not destroyed") });
  expect(await cli.json("seal recover --ledger ledger")).toEqual({ destroyed: 1, lost: [] });
  expect(await prove()).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/Destroyed: .*needs no scrub.*Older copies of the key store/s),
  });
});

test("recovery asks for a replay if an erased person's rows were restored too", async () => {
  const { cli } = await sealedWorkspace();
  const files = ["sealed.db", "keys/keys.db"].map((name) => cli.path(name));
  for (const file of files) copyFileSync(file, `${file}.backup`);
  await cli.json("erase-entity alice --tenant acme --yes --ledger ledger");
  for (const file of files) copyFileSync(`${file}.backup`, file);
  expect(await cli.run("seal recover --ledger ledger")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("casemem ledger replay"),
  });
  await cli.json("ledger replay --ledger ledger --yes");
  expect(await cli.json("prove alice --tenant acme --ledger ledger")).toMatchObject({ key: "destroyed" });
});

/** Carol's key is lost, until `restoreNewerKeys`. */
async function withLostKey() {
  const { cli } = await sealedWorkspace();
  const [keys, older, newer] = ["keys", "older", "newer"].map((name) => cli.path(`keys/${name}.db`));
  copyFileSync(keys, older);
  await cli.json("remember coffee --tenant acme --entity carol --domain chat");
  copyFileSync(keys, newer);
  copyFileSync(older, keys);
  expect((await cli.run("seal recover --without-ledger")).code).toBe(1);
  return { cli, restoreNewerKeys: () => copyFileSync(newer, keys) };
}

test("a hold keeps the rows of a person whose key is lost, and no copy leaves them behind", async () => {
  const { cli, restoreNewerKeys } = await withLostKey();
  await cli.json("hold add carol --tenant acme --reference SUIT --ledger ledger");
  for (const erasure of ["erase-entity carol --yes", "erase-tenant --dry-run", "erase-tenant --yes"])
    expect((await cli.run(`${erasure} --tenant acme --ledger ledger`)).stderr).toContain('"SUIT" may cover');
  expect(readFileSync(cli.path("ledger"), "utf8")).not.toContain('"revoke"');
  const env = { CASEMEM_SEAL_KEYS: undefined, CASEMEM_SEAL_SOURCE_KEYS: "sqlite:keys/keys.db" };
  expect(await cli.run("copy --to sqlite:plain.db", { env })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Nothing was copied"),
  });

  restoreNewerKeys();
  await cli.run("seal recover --ledger ledger");
  expect((await cli.run("export --tenant acme --entity carol")).stdout).toContain("coffee");
});

test("a person who is erased while their key is lost stays erased when a newer backup has it", async () => {
  const { cli, restoreNewerKeys } = await withLostKey();
  const exportCarol = () => cli.run("export --tenant acme --entity carol");
  expect((await exportCarol()).stderr).toContain("keys are lost");
  await cli.json("erase-entity carol --tenant acme --yes --ledger ledger");
  const { beyondReach } = JSON.parse(
    (await cli.run("prove carol --tenant acme --ledger ledger --json")).stdout,
  );
  expect(beyondReach[0]).toContain("keys are lost");

  restoreNewerKeys();
  for (const command of ["seal recover", "export --tenant acme --entity carol"])
    expect((await cli.run(command, { env: { CASEMEM_LEDGER: "ledger" } })).stderr).toContain(
      "casemem ledger replay",
    );
  expect(await cli.json("ledger replay --ledger ledger --yes")).toMatchObject({ erased: 1 });
  expect((await cli.json("seal recover --ledger ledger")).lost).toEqual([]);
  expect(await exportCarol()).toMatchObject({
    stdout: "",
    stderr: expect.not.stringContaining("keys are lost"),
  });
  // Only the keys of Alice and Bob are left.
  expect(await cli.json("seal rotate", { env: { CASEMEM_SEAL_NEW_MASTER: newMaster() } })).toEqual({
    rotated: 2,
  });
});

test("a new key store names the folder that it lacks", async () => {
  const cli = workspace({ CASEMEM_SEAL_KEYS: "sqlite:keys/keys.db", CASEMEM_SEAL_MASTER: newMaster() });
  expect((await cli.run("migrate --url sqlite:new.db")).stderr).toMatch(/folder \S+keys does not exist/);
});
