import { MemoryError } from "@casemem/core";
import { openSqlPool } from "@casemem/core/internal";
import pg from "pg";
import type { DataSource, EntityManager } from "typeorm";
import type { Lease, Pool } from "./pooled-database.js";
import type { PostgresOptions, Settings } from "./settings.js";
import { locationOf, withoutTlsParameters, withParameters } from "./url.js";

export function poolOf({ url, dataSource, pool }: PostgresOptions, settings: Settings): Pool {
  if ([url, dataSource, pool].filter((given) => given !== undefined).length !== 1)
    throw new MemoryError("BAD_CONFIG", "Give the Postgres store one of url, pool and dataSource.");
  if (url !== undefined) return ownPool(url, settings);
  return pool === undefined
    ? borrowedDataSource(dataSource as DataSource, settings)
    : borrowedPool(pool as pg.Pool, settings);
}

/** The connection of the application's transaction. */
export function clientOf(transaction: unknown): Promise<pg.Client> {
  const { queryRunner, escapeLiteral } = Object(transaction) as Partial<EntityManager & pg.Client>;
  if (queryRunner) return queryRunner.connect();
  // A pool and a DataSource have `query` too, but each statement may take another connection.
  if (escapeLiteral) return Promise.resolve(transaction as pg.Client);
  throw new MemoryError(
    "INVALID_INPUT",
    "within() takes the EntityManager of a TypeORM transaction, or a pg client after BEGIN. A pool, a DataSource and its own manager are in no transaction.",
  );
}

async function leaseFrom(pool: pg.Pool): Promise<Lease> {
  const client = await pool.connect();
  return [client, client.release];
}

function locationFrom(
  { url, host, port, database }: { url?: string; host?: string; port?: number; database?: string },
  schema: string,
): string {
  if (url) return locationOf(url, schema);
  // The parts need not make a valid URL: the host may be a socket's folder or a bare IPv6 address.
  return withParameters(`postgres://${host ?? ""}${port ? `:${port}` : ""}/${database ?? ""}`, schema);
}

function borrowedDataSource(dataSource: DataSource, { schema }: Settings): Pool {
  const options = dataSource?.options;
  if (options?.type !== "postgres" || !dataSource.isInitialized) {
    throw new MemoryError(
      "BAD_CONFIG",
      'dataSource must be a TypeORM DataSource of type "postgres". Await its initialize() first.',
    );
  }
  return {
    location: locationFrom(options.replication?.master ?? options, schema),
    size: (dataSource.driver as unknown as { master: pg.Pool }).master.options.max,
    lease: () => dataSource.driver.obtainMasterConnection(),
  };
}

function borrowedPool(pool: pg.Pool, { schema }: Settings): Pool {
  if (typeof pool?.totalCount !== "number") throw new MemoryError("BAD_CONFIG", "pool must be a pg.Pool.");
  const { connectionString: url, host, port, database } = pool.options;
  return {
    location: locationFrom({ url, host, port, database }, schema),
    size: pool.options.max,
    lease: () => leaseFrom(pool),
  };
}

function ownPool(url: string, { schema, ssl, poolSize, timeoutMs }: Settings): Pool {
  const connectionString = ssl === undefined ? url : withoutTlsParameters(url);
  const { pool, close } = openSqlPool(
    timeoutMs,
    (common) => new pg.Pool({ ...common, connectionString, ssl, application_name: "casemem", max: poolSize }),
  );
  return {
    location: locationOf(url, schema),
    size: poolSize,
    lease: () => leaseFrom(pool),
    connect: async () => (await pool.connect()).release(),
    close,
  };
}
