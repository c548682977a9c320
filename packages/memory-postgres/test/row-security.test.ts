import { internalsOf } from "@casemem/core/internal";
import { runCaseMemoryStoreContract } from "@casemem/testkit";
import { optionalServer, startLocalPostgres, startPgBouncer } from "@casemem/testkit/servers";
import { afterAll, describe, expect, it } from "vitest";
import { contractFactory, newRole, open, QUERY, SCOPE, sql, texts, uniqueName } from "./support.js";

const server = await optionalServer(() => startLocalPostgres());
const app = server && (await newRole(server.url));
if (app) await sql(server.url, `GRANT CREATE ON DATABASE postgres TO ${app.role}`);
const pooler = app && (await optionalServer(() => startPgBouncer(app.url)));
afterAll(async () => {
  await pooler?.stop();
  await server?.stop();
});

async function seeded(options = { rowLevelSecurity: true }) {
  const schema = uniqueName();
  const store = await open({ url: app.url, schema, ...options });
  await store.storeAll([
    { ...SCOPE, text: "ours" },
    { ...SCOPE, tenantId: "globex", text: "theirs" },
  ]);
  return { store, schema, memories: `${schema}.casemem_memories` };
}

describe.skipIf(!server)("row-level security, as an owner that is no superuser", () => {
  runCaseMemoryStoreContract(
    "postgres with row-level security",
    contractFactory(pooler?.url ?? app?.url, server?.url, { rowLevelSecurity: true }),
    { lacks: [] },
  );

  it("shows plain SQL one tenant, and fails it when none is set", async () => {
    const { memories } = await seeded();
    expect(await sql(app.url, `SET casemem.tenant_id = 'acme'; SELECT text FROM ${memories}`)).toEqual([
      { text: "ours" },
    ]);
    await expect(sql(app.url, `DELETE FROM ${memories}`)).rejects.toThrow("casemem.tenant_id is not set");
    await expect(
      sql(app.url, `SET casemem.tenant_id = 'acme'; UPDATE ${memories} SET tenant_id = 'globex'`),
    ).rejects.toThrow("row-level security");
  });

  it("lists the tenants that have holds, for a copy", async () => {
    const { store } = await seeded();
    for (const tenantId of ["globex", "initech"])
      await store.hold({ tenantId, entityId: "ann", reference: "M-1" });
    expect(await internalsOf(store).dispatcher.backend.listHeldTenants()).toEqual(["globex", "initech"]);
  });

  it("keeps a store working that was opened before the policies came", async () => {
    const { store, schema } = await seeded({});
    await open({ url: app.url, schema, rowLevelSecurity: true });
    expect(texts(await store.query(QUERY))).toEqual(["ours"]);
    expect(await store.eraseEntity("ann", "acme")).toBe(1);
  });

  it.for([
    [
      "a restrictive policy",
      true,
      (table) => `CREATE POLICY keep ON ${table} AS RESTRICTIVE FOR DELETE USING (false)`,
    ],
    ["our policy dropped", true, (table) => `DROP POLICY casemem_tenant ON ${table}`],
    ["our policy edited", true, (table) => `ALTER POLICY casemem_tenant ON ${table} USING (false)`],
    [
      "no policy at all",
      false,
      (table) => `ALTER TABLE ${table} ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY`,
    ],
  ])("refuses every erasure that %s would turn into a no-op", async ([, rowLevelSecurity, change]) => {
    const { store, memories } = await seeded({ rowLevelSecurity });
    await sql(server.url, change(memories));
    for (const erase of [
      () => store.eraseEntity("ann", "acme"),
      () => store.erase(SCOPE),
      () => store.eraseTenant("acme"),
      () => store.purge({ tenantId: "acme", createdBefore: new Date(Date.now() + 1) }),
    ]) {
      await expect(erase()).rejects.toMatchObject({
        code: "BAD_CONFIG",
        message: expect.stringContaining("policies"),
      });
    }
    expect((await store.diagnose()).findings).toMatchObject([{ severity: "error" }]);
  });

  it("does not take memories that a policy hides for an empty search", async () => {
    const { store, memories } = await seeded();
    await sql(server.url, `DROP POLICY casemem_tenant ON ${memories}`);
    await expect(store.search({ tenantId: "acme", entityIds: "all", domains: "all" })).rejects.toMatchObject({
      code: "BAD_CONFIG",
    });
  });

  it("warns of a role that bypasses the policies", async () => {
    const { store, schema } = await seeded();
    expect((await store.diagnose()).findings.map(({ problem }) => problem).join()).not.toContain("bypasses");
    const { findings } = await (await open({ url: server.url, schema })).diagnose();
    expect(findings.map(({ problem }) => problem).join()).toContain("bypasses");
  });
});
