import { isMemoryError, MemoryError, redactError, redactUrl } from "@casemem/core";
import {
  isPlainSqlName,
  openSqlPool,
  SERVER_ID_SQL,
  sqlMisconfiguration,
  sqlState,
} from "@casemem/core/internal";
import type { CustomTypesConfig, Pool, PoolClient } from "pg";
import { type Database, noKeyStore, type Query, type Value } from "./database.js";

const NO_TABLE = "42P01";
const INTEGER_TYPES = [20, 23];
const MISSING_RIGHT =
  "The role needs SELECT, INSERT and UPDATE on its tables, and at first the right to create them.";

/** Ours, because an application may have changed the driver's global parsers. */
const TYPES = {
  getTypeParser: (oid: number) => (INTEGER_TYPES.includes(oid) ? Number : String),
} as CustomTypesConfig;

function queryOn(client: Pool | PoolClient): Query {
  return async <Row>(sql: string, ...values: Value[]) => {
    let count = 0;
    const text = sql.replaceAll("?", () => `$${++count}`);
    return (await client.query({ text, values, types: TYPES })).rows as Row[];
  };
}

export async function postgresKeys(url: string, timeoutMs: number): Promise<Database> {
  const location = redactUrl(url);
  const schema = new URLSearchParams(url.split("?")[1]).get("schema") ?? "casemem_keys";
  if (!isPlainSqlName(schema))
    throw new MemoryError(
      "BAD_CONFIG",
      "A key store's schema must be a plain name of at most 63 characters.",
    );
  const { default: pg } = await import("pg").catch((cause) => {
    throw new MemoryError("BAD_CONFIG", "A key store on Postgres needs the package pg. Install it.", {
      cause,
    });
  });
  const settings = { connectionString: url, application_name: "casemem keys", query_timeout: timeoutMs };
  const { pool, close } = openSqlPool(timeoutMs, (common) => new pg.Pool({ ...common, ...settings }));

  function fail(error: unknown): never {
    if (isMemoryError(error)) throw error;
    if (sqlState(error) === NO_TABLE) throw noKeyStore(location);
    // The driver's own message may quote the address.
    const cause = redactError(error);
    const remedy = sqlMisconfiguration(error, MISSING_RIGHT);
    throw new MemoryError(
      remedy ? "BAD_CONFIG" : "UNAVAILABLE",
      `The key store ${location} cannot be used (${cause.code ?? cause.name}). ${remedy ?? "Check that it is running and reachable."}`,
      { cause },
    );
  }

  // A key whose creation a crash undid would take acknowledged memories with it, so no commit is asynchronous.
  const begin = `BEGIN ISOLATION LEVEL READ COMMITTED;
    SET LOCAL idle_in_transaction_session_timeout = ${Math.ceil(timeoutMs)};
    SELECT pg_advisory_xact_lock(hashtext('casemem keys ${schema}')),
      CASE current_setting('synchronous_commit') WHEN 'off' THEN set_config('synchronous_commit', 'on', true) END`;

  async function transaction<T>(work: (query: Query) => Promise<T>): Promise<T> {
    const client = await pool.connect();
    // Unheard, a lost connection would end the process. The query under way rejects as well.
    const ignore = (): void => {};
    client.on("error", ignore);
    let isCommitted = false;
    try {
      await client.query(begin);
      const result = await work(queryOn(client));
      await client.query("COMMIT");
      isCommitted = true;
      return result;
    } finally {
      // Ending the connection rolls back, even if the server has fallen silent.
      if (isCommitted) client.off("error", ignore);
      client.release(!isCommitted);
    }
  }

  // They run one at a time anyway, and waiting here leaves the pool's connections to reads.
  let last: Promise<unknown> = Promise.resolve();
  const query = queryOn(pool);
  return {
    location,
    listSql: "(SELECT json_array_elements_text(?::json))",
    prefix: `"${schema}".`,
    query: <Row>(sql: string, ...values: Value[]) => query<Row>(sql, ...values).catch(fail),
    transaction(work) {
      const result = last.then(() => transaction(work)).catch(fail);
      last = result.catch(() => {});
      return result;
    },
    async prepare(inTransaction) {
      // Asked first, since IF NOT EXISTS takes the right to create even when there is nothing to do.
      const found = await inTransaction("SELECT FROM pg_namespace WHERE nspname = ?", schema);
      if (found.length === 0) await inTransaction(`CREATE SCHEMA "${schema}"`);
    },
    async home() {
      return (await query<{ id: string }>(SERVER_ID_SQL).catch(fail))[0]?.id as string;
    },
    close,
  };
}
