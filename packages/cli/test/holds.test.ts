import { copyFileSync, existsSync, renameSync } from "node:fs";
import { expect, test } from "vitest";
import { memory, workspace } from "./support.js";

test("a hold is placed, obeyed and reported by each erasing command, copied, and released", async () => {
  const { run, json, seed, texts, write } = workspace();
  await seed(memory("alice", "held", { caseId: "c" }), memory("alice", "free"), memory("bob", "bob's"));
  const { holdId, memories } = await json("hold add alice --tenant acme --case c --reference Doe-v-Acme");
  expect(memories).toBe(1);
  write("list.txt", "entityId\nalice\nbob\n");
  const [listed, one, dry] = await Promise.all([
    run("hold list --tenant acme"),
    run("erase-entity alice --tenant acme --yes"),
    run("erase-tenant --tenant acme --dry-run"),
  ]);
  expect(listed.stdout).toMatch(new RegExp(`\n${holdId} +alice +\\(all\\) +c +\\S+ +Doe-v-Acme\n$`));
  for (const refused of [one, dry])
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('"Doe-v-Acme"') });

  const batch = await run("erase-entity --from list.txt --tenant acme --yes");
  expect(batch.stdout).toMatch(/alice +0 +held: .*Doe-v-Acme[\s\S]*1 erased, 0 none found, 1 held, 0 failed/);
  expect(batch).toMatchObject({ code: 1, stderr: expect.stringContaining("Legal holds keep 1 entity") });
  const purged = await run("purge --tenant acme --created-before 2999-01-01 --yes");
  expect(purged.stdout).toContain('The legal hold "Doe-v-Acme" keeps 1 memory of entity "alice"');
  expect([purged.code, await texts()]).toEqual([0, ["held"]]);
  expect((await run("copy --to sqlite:copy.db")).stdout).toContain("Copied 1 legal hold.");

  expect(await json(`hold release ${holdId} --tenant acme`)).toEqual({ released: true });
  expect(await run(`hold release ${holdId} --tenant acme`)).toMatchObject({ code: 1, stdout: "" });
  expect(await json("erase-entity alice --tenant acme --yes")).toMatchObject({ erased: 1 });
});

test("a hold on a mistyped store is refused, and one on a mistyped entity is warned of", async () => {
  const { run, seed, path } = workspace();
  expect((await run("hold add alice --tenant acme --reference R")).code).not.toBe(0);
  expect(existsSync(path("casemem.db"))).toBe(false);
  await seed(memory("alice", "note"));
  expect((await run("hold add alcie --tenant acme --reference R")).stderr).toContain("covers nothing yet");
});

test("after a restore, doctor fails and nothing is recalled until a replay has put back a hold and a revocation", async () => {
  const cli = workspace({ CASEMEM_LEDGER: "ledger" });
  await cli.seed(memory("alice", "evidence"));
  copyFileSync(cli.path("casemem.db"), cli.path("backup.db"));
  const place = () => cli.json("hold add alice --tenant acme --reference MATTER-1");
  expect(await place()).toEqual(await place());
  await cli.json("keys revoke --tenant acme");
  copyFileSync(cli.path("backup.db"), cli.path("casemem.db"));
  const recall = "recall evidence --tenant acme --entity alice --domain chat";
  const refused = [
    "doctor",
    recall,
    "mentions evidence --tenant acme",
    "hold list --tenant acme",
    "remember more --tenant acme --entity alice --domain chat",
  ];
  for (const { code, stdout, stderr } of await Promise.all(refused.map((line) => cli.run(line))))
    expect([code, stdout + stderr]).toEqual([1, expect.stringContaining("casemem ledger replay")]);
  expect((await cli.run("ledger replay --yes")).stdout).toMatch(
    /place a hold +acme +alice +MATTER-1\nrevoke some of the server/,
  );
  expect(await cli.json(recall)).toMatchObject([{ text: "evidence" }]);

  renameSync(cli.path("ledger"), cli.path("elsewhere"));
  expect(await cli.run(recall)).toMatchObject({ code: 1, stderr: expect.stringContaining("does not exist") });
});

test("a restriction is placed, listed as one, and keeps its memories out of a search but not of an export", async () => {
  const { run, seed } = workspace();
  await seed(memory("alice", "disputed note"), memory("bob", "plain note"));
  const placed = await run("hold add alice --tenant acme --reference Objection --restrict");
  expect(placed.stdout).toMatch(/Placed the restriction \S+ on 1 memory/);
  const commands = ["hold list", "search note --all-entities --all-domains", "export"];
  const [listed, found, exported] = await Promise.all(commands.map((each) => run(`${each} --tenant acme`)));
  expect(listed.stdout).toMatch(/RESTRICTS +REFERENCE\n.* yes +Objection\n$/);
  expect(found.stdout.match(/\w+ note/g)).toEqual(["plain note"]);
  expect(exported.stdout).toMatch(/disputed note.*restrictedBy/);
});

test("a release that the ledger missed can be recorded, and no read goes unchecked for want of the key", async () => {
  const { run, json, seed } = workspace();
  await seed(memory("alice", "evidence"));
  const { holdId } = await json("hold add alice --tenant acme --reference R --ledger ledger");
  const unrecorded = await run(`hold release ${holdId} --tenant acme`, { env: { CASEMEM_LEDGER_KEY: "" } });
  expect(unrecorded.stderr).toMatch(/store has a ledger.*nothing is recorded/);
  await run(`hold release ${holdId} --tenant acme --entity alice --ledger ledger`);
  expect((await json("ledger verify --ledger ledger")).head).toMatch(/^2:/);
  const env = { CASEMEM_LEDGER: "ledger", CASEMEM_LEDGER_KEY: "" };
  expect(await run("export --tenant acme", { env })).toMatchObject({ code: 1, stdout: "" });
});
