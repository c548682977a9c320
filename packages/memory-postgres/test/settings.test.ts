import fc from "fast-check";
import { expect, it } from "vitest";
import { setTenantSql } from "../src/database.js";
import { postgresStore } from "../src/index.js";
import { entityNumber, lockMigrationsSql } from "../src/locks.js";
import { readSettings } from "../src/settings.js";
import { locationOf } from "../src/url.js";

const anyText = fc.oneof(fc.string(), fc.string({ unit: "binary" }));

it("reads options from the URL, and lets an option win", () => {
  const url = "postgres://app@/db?host=/run/sockets&schema=mem&migrate=false&search=native&poolSize=3";
  expect(readSettings({ url })).toMatchObject({
    schema: "mem",
    migrate: false,
    isNative: true,
    poolSize: 3,
  });
  expect(readSettings({ url, migrate: true }).migrate).toBe(true);
});

it.for([
  { schema: 'a"; DROP' },
  { schema: "" },
  { migrate: "no" },
  { search: "fast" },
  { poolSize: 0 },
  { ssl: "require" },
  { url: "mysql://x" },
])("refuses %o by name", (options) => {
  expect(() => readSettings(options)).toThrow(`option ${Object.keys(options)[0]} must be`);
});

it.for([
  [{ row_level_security: true }, "Write rowLevelSecurity"],
  [{ url: "postgres://db.invalid/x?Schema=mem" }, "Write schema"],
  [{ url: "postgres://db.invalid/x?readonly=true" }, "readOnly cannot be a URL parameter"],
])("does not ignore %o", ([options, message]) => {
  expect(() => readSettings(options)).toThrow(message);
});

it.for([
  ["postgres://host/one?schema=m&rowLevelSecurity=true&user=app@corp", "postgres://host/one?schema=m"],
  ["postgres://host:5433/two?user=app@corp&password=hunter2", "postgres://host:5433/two"],
  ["postgresql://app:hun@ter2@[::1]:5433/one?sslmode=disable", "postgresql://app:***@[::1]:5433/one"],
  ["postgres://app:12/hunter2@host/one", "postgres://app:***@host/one"],
  ["postgres://app:hunter2@/one?host=/run/pg&port=5433", "postgres://app:***@/one?host=/run/pg&port=5433"],
])("gives %s the location %s", ([url, location]) => {
  expect(locationOf(url, readSettings({ url }).schema)).toBe(location);
});

it.for([
  [
    { url: "postgres://h/x?rowLevelSecurty=hunter2&sslmode=require&schema=m" },
    "parameter rowLevelSecurty is",
  ],
  [{ url: "postgres://app:1?hunter2@h/x" }, "malformed"],
  [{ rowLevelSecurty: "hunter2" }, "rowLevelSecurty"],
  [{ dataSource: {}, ssl: true }, "ssl is ignored"],
])("warns once of what it ignores in %o, and quotes no value", ([options, expected]) => {
  const warnings = [];
  readSettings({ ...options, onWarning: (message) => warnings.push(message) });
  expect(warnings).toEqual([expect.stringContaining(expected)]);
  expect(warnings[0]).not.toContain("hunter2");
});

it.for([{}, { url: "postgres://h/x", pool: {} }, { pool: {} }])(
  "needs one source of connections, unlike %o",
  async (options) => {
    await expect(postgresStore(options)).rejects.toMatchObject({ code: "BAD_CONFIG" });
  },
);

it("turns any URL into plain settings or a BAD_CONFIG that does not quote it", () => {
  const name = fc.constantFrom("schema", "migrate", "search", "poolSize", "other");
  fc.assert(
    fc.property(name, anyText, (parameter, value) => {
      let schema: string;
      try {
        ({ schema } = readSettings({
          url: `postgres://u:hunter2@db.invalid/x?${parameter}=${value}`,
          onWarning() {},
        }));
      } catch (error) {
        expect(error).toMatchObject({ code: "BAD_CONFIG", message: expect.not.stringContaining("hunter2") });
        return;
      }
      expect(schema).toMatch(/^[\w-]+$/);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

it("writes any tenant id into SQL as hex digits alone", () => {
  fc.assert(
    fc.property(anyText, (id) => {
      const [, hex] =
        /^SELECT set_config\('casemem.tenant_id', convert_from\(decode\('([0-9a-f]*)', 'hex'\), 'UTF8'\), true\)$/.exec(
          setTenantSql(id),
        );
      expect(Buffer.from(hex, "hex").toString()).toBe(id);
    }),
    { seed: 1 },
  );
});

it("takes the locks that the stored format fixes", () => {
  expect(lockMigrationsSql("casemem")).toMatchInlineSnapshot(`"SELECT pg_advisory_xact_lock(177976631, -1)"`);
  expect(entityNumber("casemem", { tenantId: "acme", entityId: "ann" })).toMatchInlineSnapshot(`136842954`);
});
