import { copyFileSync } from "node:fs";
import { expect, test } from "vitest";
import { memory, workspace } from "./support.js";

const MENTIONS = "mentions Moreau alice@x.org --tenant acme --except alice";

test("one request goes from erasure to proof, and through a restore", async () => {
  const cli = workspace({ CASEMEM_LEDGER: "ledger" });
  await cli.seed(memory("alice", "I am Ms Moreau"), memory("bob", "Ask MOREAU\x1b[2J, alice@x.org"));
  copyFileSync(cli.path("casemem.db"), cli.path("backup.db"));
  await cli.json("erase-entity alice --tenant acme --reference DSR-1 --yes");
  expect(await cli.json(MENTIONS)).toMatchObject({ mentions: [{ entityId: "bob" }], redacted: 0 });
  expect((await cli.run(`${MENTIONS} --redact`)).code).toBe(2);
  expect((await cli.run(`${MENTIONS} --redact --dry-run`)).stdout).toContain(
    "+ Ask [redacted]\\u001b[2J, [redacted]",
  );
  expect(await cli.json(`${MENTIONS} --redact --yes`)).toMatchObject({
    mentions: [{ entityId: "bob" }],
    redacted: 1,
  });
  expect(await cli.run("prove alice --tenant acme")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/ PROVED: .*eraseEntity +DSR-1 +erased 1 memory.*redacted 1 memory/s),
  });

  const restored = "--url sqlite:backup.db --ledger copy";
  await cli.json("ledger copy --to copy");
  const { code, stdout } = await cli.run(`prove alice --tenant acme --json ${restored}`);
  expect([code, JSON.parse(stdout).present]).toMatchObject([1, { covered: 1, unredacted: 1 }]);
  await cli.json(`ledger replay --yes ${restored} --ledger ledger`);
  expect(await cli.texts("backup.db")).toEqual(await cli.texts());
}, 180_000);

test("a redaction that a hold keeps from a memory fails, and names the hold", async () => {
  const cli = workspace();
  await cli.seed(memory("bob", "Ask Moreau"), memory("cy", "Ask Moreau"));
  await cli.withStore((store) => store.hold({ tenantId: "acme", entityId: "bob", reference: "MATTER-1" }));
  expect(await cli.run(`${MENTIONS} --redact --yes`)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("MATTER-1"),
    stderr: expect.stringContaining("No ledger is set"),
  });
  expect(await cli.texts()).toEqual(["Ask Moreau", "Ask [redacted]"]);
});

test("a name in an id is shown, and a redaction that must leave it fails", async () => {
  const { run, seed } = workspace();
  await seed(memory("bob", "my boss", { factId: "boss-lind" }));
  expect((await run("mentions Lind --tenant acme")).stdout).toContain('(in its factId "boss-lind") my boss');
  expect(await run("mentions Lind --tenant acme --redact --yes")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("The words stay in an id of 1 memory"),
  });
});

test("rectify replaces a text, and names what was drawn from it", async () => {
  const cli = workspace({ CASEMEM_LEDGER: "ledger" });
  await cli.seed(memory("ann", "Graz", { memoryId: "m" }));
  await cli.seed(memory("ann", "From Graz", { memoryId: "f", sourceId: "m" }));
  expect(await cli.run("rectify m Linz --tenant acme --entity ann --reference DSR-2")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/"f" was drawn from it.*DSR-2.*ledger head +2:/s),
  });
  expect(await cli.texts()).toEqual(["Linz", "From Graz"]);
});
