import { readFileSync, writeFileSync } from "node:fs";
import { inspect } from "node:util";
import {
  checkHealth,
  copyLedger,
  eraseEntities,
  eraseWithReceipt,
  openLedger,
  verifyLedger,
} from "@casemem/admin";
import { inMemoryStore } from "@casemem/memory-inmem";
import { postgresStore } from "@casemem/memory-postgres";
import { temporaryPath } from "@casemem/test-support/json";
import { optionalServer, startLocalPostgres, startPgBouncer } from "@casemem/testkit/servers";
import pg from "pg";
import { afterAll, describe, expect, it, onTestFinished } from "vitest";

const key = "a key that is only for tests";
const principal = { tenantId: "ops", crossTenantAdmin: true };
const server = await optionalServer(() => startLocalPostgres({ settings: { synchronous_commit: "off" } }));
afterAll(() => server?.stop());

const store = inMemoryStore({ principal });
const people = (count) => Array.from({ length: count }, (_, i) => ({ tenantId: "acme", entityId: `u${i}` }));
const erase = (ledger, entityId = "ann", reference = undefined) =>
  eraseWithReceipt(store, { kind: "eraseEntity", tenantId: "acme", entityId }, { ledger, reference });
const at = (schema) => ({ url: `${server.url}?schema=${schema}`, key });

async function sql(text, url = server.url) {
  const client = new pg.Client(url);
  await client.connect();
  return client.query(text).finally(() => client.end());
}

describe.skipIf(!server)("a ledger in Postgres", () => {
  it("is created once by writers that race, who keep one chain", async () => {
    const ledgers = await Promise.all(people(8).map(() => openLedger(at("race"))));
    const receipts = await Promise.all(people(160).map(({ entityId }, i) => erase(ledgers[i % 8], entityId)));
    const head = receipts.map(({ ledgerHead }) => ledgerHead);
    expect(await verifyLedger(store, ledgers[0], { head })).toMatchObject({ erasures: 160 });
  });

  it("opens the sample of its table, line for line, and adds to it", async () => {
    const sample = (name) =>
      readFileSync(new URL(`../../admin/test/fixtures/${name}`, import.meta.url), "utf8");
    await sql("CREATE DATABASE sample");
    const url = server.url.replace(/postgres$/, "sample");
    await sql(sample("ledger-v1-facts.sql"), url);
    const ledger = await openLedger({ url, key, create: false });
    const file = { path: temporaryPath(), key };
    await copyLedger(ledger, file);
    expect(readFileSync(file.path, "utf8")).toBe(sample("ledger-v1-facts.jsonl"));
    const { head } = ledger;
    await erase(ledger);
    expect(await verifyLedger(store, ledger, { head })).toMatchObject({ ok: true, erasures: 7 });
  });

  it("takes a released file line for line, resumes, and gives it back as a backup", async () => {
    const released = readFileSync(
      new URL("../../admin/test/fixtures/ledger-v1.jsonl", import.meta.url),
      "utf8",
    );
    const path = temporaryPath();
    writeFileSync(path, released.replaceAll("\n", "\r\n"));
    const file = await openLedger({ path, key });
    const { receipt } = await eraseEntities(store, people(1100), { ledger: file });
    const onProgress = () => {
      throw new Error("interrupted");
    };
    await expect(copyLedger(file, at("moved"), { onProgress })).rejects.toThrow("interrupted");
    expect(await copyLedger(file, at("moved"))).toMatchObject({ moved: true, head: file.head });
    const moved = await openLedger({ ...at("moved"), create: false });
    await erase(moved, "ann", '\'); \\ {"Zoë"} \0');
    expect(await copyLedger(file, at("moved"))).toMatchObject({ copied: 0 });
    expect(await verifyLedger(store, moved, { head: receipt.ledgerHead })).toMatchObject({ erasures: 1109 });
    await expect(erase(file, "bob")).rejects.toThrow(`has moved to ${moved.path}`);

    const back = { path: temporaryPath(), key };
    expect(await copyLedger(moved, back)).toMatchObject({ moved: false });
    expect(readFileSync(back.path, "utf8").startsWith(released)).toBe(true);
    expect((await openLedger(back)).head).toBe(moved.head);

    const other = await openLedger({ path: temporaryPath(), key });
    await expect(copyLedger(other, at("moved"))).rejects.toMatchObject({ code: "CONFLICT" });
    for (const ledger of [other, moved]) await erase(ledger, "bob");
  });

  it("takes racing writers in a database that defaults to serializable, behind PgBouncer", async ({
    skip,
  }) => {
    await sql("CREATE DATABASE strict");
    await sql("ALTER DATABASE strict SET default_transaction_isolation = serializable");
    const pooler = await optionalServer(() => startPgBouncer(server.url.replace(/postgres$/, "strict")));
    skip(!pooler);
    onTestFinished(() => pooler.stop());
    const ledgers = await Promise.all(people(8).map(() => openLedger({ url: pooler.url, key })));
    await Promise.all(
      ledgers.map(async (ledger) => {
        for (const { entityId } of people(10)) await erase(ledger, entityId);
      }),
    );
    expect(await verifyLedger(store, ledgers[0])).toMatchObject({ erasures: 80 });
  });

  it.each([
    ["edited", "UPDATE TABLE SET line = replace(line, 'inmem', 'other') WHERE seq = 1", /breaks at line 2/],
    ["holed", "DELETE FROM TABLE WHERE seq = 2", /breaks at line 3/],
    ["cut", "DELETE FROM TABLE WHERE seq > 2", /truncated/],
    ["emptied", "DELETE FROM TABLE", /is empty/],
    ["dropped", "DROP TABLE TABLE", /does not exist/],
  ])("shows that it was %s", async (schema, statement, message) => {
    const ledger = await openLedger(at(schema));
    for (const id of ["ann", "bob"]) await erase(ledger, id);
    await sql(statement.replace(/TABLE(?! TABLE)/, `${schema}.casemem_ledger`));
    await expect(verifyLedger(store, ledger, { head: ledger.head })).rejects.toThrow(message);
    if (!["edited", "holed"].includes(schema))
      await expect(erase(ledger)).rejects.toThrow(/truncated|not exist/);
  });

  it("works for a role that may only read and insert, and names each failure without the password", async () => {
    await openLedger(at("roles"));
    await sql(`CREATE ROLE app LOGIN; CREATE ROLE guest LOGIN; GRANT USAGE ON SCHEMA roles TO app;
      GRANT SELECT, INSERT ON roles.casemem_ledger TO app`);
    const as = (role) => at("roles").url.replace("postgres@", `${role}:hunter2@`);
    const ledger = await openLedger({ url: as("app"), key });
    expect((await erase(ledger)).ledgerHead).toMatch(/^2:/);
    expect(ledger.path).not.toContain("hunter2");
    for (const [options, message] of [
      [{ url: as("guest") }, /SELECT and INSERT/],
      [{ url: as("nobody") }, /login was refused/],
      [{ url: as("app").replace("/postgres?", "/missing?") }, /database does not exist/],
      [{ url: as("app").replace("=roles", "=none"), create: false }, /does not exist/],
      [{ url: as("app").replace("=roles", '=a"b') }, /plain name/],
      [{ url: as("app").replace("postgres:", "mysql:") }, /postgres:\/\//],
      [{ url: as("app").replace("hunter2", "hunter2/#") }, /percent-encode/],
      [{ url: as("app"), key: "another" }, /Wrong key/],
      [{ url: as("app"), path: "file" }, /not both/],
    ]) {
      const error = await openLedger({ key, ...options }).catch((reason) => reason);
      expect(error).toMatchObject({ code: "BAD_CONFIG", message: expect.stringMatching(message) });
      expect(inspect(error)).not.toContain("hunter2");
    }
  });

  it("draws an error from checkHealth in the store's database, under any address", async () => {
    await sql("CREATE DATABASE apart");
    const own = await postgresStore({ url: server.url, principal });
    onTestFinished(() => own.close());
    const errorsWith = async (url) =>
      (await checkHealth(own, { ledger: await openLedger({ url, key }) })).findings.filter(
        ({ severity }) => severity === "error",
      );
    expect(await errorsWith(server.url.replace("127.0.0.1", "localhost"))).toMatchObject([
      { problem: expect.stringContaining("shares its database") },
    ]);
    expect(await errorsWith(server.url.replace(/postgres$/, "apart"))).toEqual([]);
    const { findings } = await checkHealth(own, { ledger: at("uncreated") });
    expect(findings).toContainEqual(expect.objectContaining({ problem: expect.stringContaining("shares") }));
  });

  it("keeps what it acknowledged through a crash, though the server's commits are not synchronous", async () => {
    const ledger = await openLedger(at("crash"));
    await sql("ALTER SYSTEM SET wal_writer_delay = '10s'");
    await sql("SELECT pg_reload_conf()");
    const { ledgerHead: head } = await erase(ledger);
    await server.crash();
    await expect(erase(ledger)).rejects.toMatchObject({ code: "UNAVAILABLE" });
    await server.start();
    await erase(ledger);
    expect(await verifyLedger(store, ledger, { head })).toMatchObject({ erasures: 2 });
  });
});
