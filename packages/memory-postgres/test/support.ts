import { randomBytes } from "node:crypto";
import pg from "pg";
import { onTestFinished } from "vitest";
import { postgresStore } from "../src/index.js";
import { PooledDatabase } from "../src/pooled-database.js";
import { poolOf } from "../src/pools.js";
import { createPort } from "../src/port.js";
import { readSettings } from "../src/settings.js";

export const ADMIN = { tenantId: "acme", crossTenantAdmin: true };
export const SCOPE = { tenantId: "acme", entityId: "ann", domain: "chat" };
export const QUERY = { tenantId: "acme", entityIds: ["ann"], domain: "chat" };

export const uniqueName = () => `t_${randomBytes(6).toString("hex")}`;

/** Runs SQL on a connection of its own, and resolves to the last statement's rows. */
export async function sql(url, text, values?) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return [await client.query(text, values)].flat().at(-1).rows;
  } finally {
    await client.end();
  }
}

/** A connection that stays open until the test ends. */
export async function session(url) {
  const client = new pg.Client(url);
  await client.connect();
  onTestFinished(() => client.end());
  return client;
}

/** A store that is closed when the test ends. */
export async function open(options) {
  const store = await postgresStore({ principal: ADMIN, ...options });
  onTestFinished(() => store.close());
  return store;
}

/** The storage port of a schema that is up to date. */
export function portOn(dataSource, schema) {
  const settings = readSettings({ schema });
  return createPort(new PooledDatabase(poolOf({ dataSource }, settings), settings), settings);
}

/** The URL of a new role that is no superuser and has no rights. */
export async function newRole(url) {
  const role = uniqueName();
  await sql(url, `CREATE ROLE ${role} LOGIN`);
  return { role, url: Object.assign(new URL(url), { username: role }).href };
}

export function contractFactory(url, adminUrl = url, extra = {}) {
  return async (options) => {
    const schema = uniqueName();
    const reopen = (given) => postgresStore({ ...given, ...extra, url, schema });
    return {
      store: await reopen(options),
      reopen,
      async dump() {
        const rows = await sql(
          adminUrl,
          ["memories", "entities", "holds", "tickets"]
            .map((table) => `SELECT m::text FROM ${schema}.casemem_${table} m`)
            .join(" UNION ALL "),
        );
        return rows.map(({ m }) => m).join("\n");
      },
      cleanup: () => sql(adminUrl, `DROP SCHEMA ${schema} CASCADE`),
    };
  };
}

export const texts = (memories) => memories.map(({ text }) => text);
