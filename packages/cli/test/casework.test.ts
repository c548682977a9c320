import { describe, expect, it } from "vitest";
import { memory, workspace } from "./support.js";

const day = (n) => new Date(Date.UTC(2025, 0, n));
const ALL = "--tenant acme --all-entities --all-domains";

async function seeded() {
  const space = workspace();
  await space.seed(
    memory("ann", "The kettle leaks", {
      caseId: "t1",
      createdAt: day(1),
      attributes: { level: 3, tag: "a" },
    }),
    memory("ann", "Lives in Porto", { factId: "city", caseId: "t2", createdAt: day(5) }),
    memory("ann", "Lives in Lyon", { factId: "city", caseId: "t1", createdAt: day(2) }),
    memory("ann", "Lives in Oslo", { factId: "city", createdAt: day(6), expiresAt: day(7) }),
    memory("bob\x1b[2J", "Kettle \x07refunded", {
      domain: "mail",
      createdAt: day(3),
      attributes: { level: 1 },
    }),
    memory("ann", "A kettle elsewhere", { tenantId: "globex", createdAt: day(9) }),
  );
  return space;
}

describe("search", () => {
  it("asks loosely across entities and domains, and shows stored text as text", async () => {
    const { stdout } = await (await seeded()).run(`search ketle ${ALL} --order oldest`);
    expect(stdout.trimEnd().split("\n")).toEqual([
      expect.stringMatching(/ENTITY +DOMAIN +CASE/),
      expect.stringMatching(/ann +chat +t1 .* The kettle leaks$/),
      expect.stringMatching(/bob\\u001b\[2J +mail .* Kettle \\u0007refunded$/),
    ]);
  });

  it("filters, and pages by the cursor that it names", async () => {
    const { run, json } = await seeded();
    const texts = async (flags) => (await json(`search ${ALL} ${flags}`)).memories.map(({ text }) => text);
    expect(await texts('--where {"level":{"$gte":1}} --attr tag=a')).toEqual(["The kettle leaks"]);
    const { stderr } = await run(`search ${ALL} --limit 2`);
    expect(await texts(`--limit 2 ${/--cursor \S+/.exec(stderr)}`)).toEqual(["The kettle leaks"]);
  });

  it.for([
    ["--tenant acme --all-domains", 2, "--entity or --all-entities"],
    [`${ALL} --domain chat`, 2, "cannot be used with"],
    [`${ALL} --where level=3`, 2, "JSON object"],
    [`${ALL} --where {"a":{"$regex":"b"}}`, 1, "$regex"],
  ])("refuses %s", async ([flags, code, cause]) => {
    const result = await (await seeded()).run(`search ${flags}`);
    expect(result).toMatchObject({ code, stdout: "", stderr: expect.stringContaining(cause) });
  });
});

it("stats counts a store, a tenant and an entity", async () => {
  const { json, run } = await seeded();
  const [store, tenant, entity] = await Promise.all(
    ["", "--tenant acme", "--tenant acme --entity ann"].map((flags) => json(`stats ${flags}`)),
  );
  const acme = {
    entities: 2,
    cases: 2,
    memories: 5,
    current: 3,
    superseded: 1,
    expired: 1,
    last: day(6).toJSON(),
  };
  expect(store).toMatchObject({
    memories: 6,
    byTenant: [acme, { tenantId: "globex", first: day(9).toJSON() }],
  });
  expect(tenant).toMatchObject({ ...acme, byDomain: [{ memories: 4 }, { domain: "mail", memories: 1 }] });
  expect(entity.byCase).toMatchObject([
    { caseId: "t2", current: 1, superseded: 0 },
    { caseId: "t1", current: 1, superseded: 1 },
  ]);
  expect(await run("stats --entity ann")).toMatchObject({ code: 2, stdout: "" });
});

it("entities lists a tenant's, and refuses a missing store", async () => {
  const { json, run } = await seeded();
  expect((await run("entities --tenant acme")).stdout.split("\n")).toEqual([
    "  CASES  MEMORIES  CURRENT  SUPERSEDED  EXPIRED  FIRST (UTC)       LAST (UTC)        ENTITY",
    "      2         4        2           1        1  2025-01-01 00:00  2025-01-06 00:00  ann",
    "      0         1        1           0        0  2025-01-03 00:00  2025-01-03 00:00  bob\\u001b[2J",
    "",
  ]);
  expect(await json("entities --tenant acme")).toMatchObject([{ memories: 4 }, { entityId: "bob\x1b[2J" }]);
  expect(await json("entities --tenant nobody")).toEqual([]);
  expect(await workspace().run("entities --tenant acme")).toMatchObject({ code: 1, stdout: "" });
});
