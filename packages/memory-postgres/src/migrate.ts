import { MemoryError, type StoreOptions } from "@casemem/core";
import { type DataSource, MigrationExecutor, type MigrationInterface, type QueryRunner } from "typeorm";
import { type Database, endIfIdleSql } from "./database.js";
import { lockMigrationsSql } from "./locks.js";
import {
  bootstrapSql,
  FIRST_OPTIONAL,
  HISTORY_TABLE,
  type PlannedMigration,
  planMigrations,
} from "./migration-plan.js";
import { MIGRATIONS } from "./migrations.generated.js";
import type { Settings } from "./settings.js";

const LOCK_TIMEOUT_MS = 60_000;
const KNOWN_VERSION = Math.max(...MIGRATIONS.map(({ version }) => version));

/** The applied migrations, and the schema's version: 0 where there is no store. */
export async function readHistory(db: Database): Promise<{ names: string[]; version: number }> {
  const history = `"${db.schema}".${HISTORY_TABLE}`;
  const tables = await db.query("SELECT 1 FROM pg_tables WHERE schemaname = $1 AND tablename = $2", [
    db.schema,
    HISTORY_TABLE,
  ]);
  const rows =
    tables.length === 0 ? [] : await db.query<[string, number]>(`SELECT name, "timestamp" FROM ${history}`);
  const versions = rows.map(([, number]) => number).filter((number) => number < FIRST_OPTIONAL);
  return { names: rows.map(([name]) => name), version: Math.max(0, ...versions) };
}

/** Checks the schema, and migrates it if it is behind and the options allow. */
export async function prepareSchema(db: Database, settings: Settings, options: StoreOptions): Promise<void> {
  const where = `The schema "${settings.schema}" at ${db.location}`;
  const { names, version } = await readHistory(db);
  if (version > KNOWN_VERSION) {
    throw new MemoryError(
      "INCOMPATIBLE_STORE",
      `${where} has version ${version}, newer than the ${KNOWN_VERSION} known here. Upgrade @casemem/memory-postgres.`,
    );
  }
  const pending = planMigrations(settings).filter(({ name }) => !names.includes(name));
  if (pending.length === 0) return;
  const mayMigrate = settings.migrate && !options.readOnly;
  if (version === 0 && (!mayMigrate || options.create === false)) {
    throw new MemoryError(
      "BAD_CONFIG",
      `${where} holds no casemem store. Check the address, or run "casemem migrate".`,
    );
  }
  if (!mayMigrate) {
    throw new MemoryError(
      "INCOMPATIBLE_STORE",
      `${where} lacks the migration ${pending.map(({ name }) => name).join(", ")}. Run "casemem migrate" with the same options.`,
    );
  }
  await migrate(db, pending);
}

/** One transaction under a transaction-level lock: a pooler cannot leak that kind, whatever fails. */
async function migrate(
  { dataSource, schema, timeoutMs }: Database,
  pending: PlannedMigration[],
): Promise<void> {
  const runner = dataSource.createQueryRunner("master");
  try {
    await runner.startTransaction("READ COMMITTED");
    await runner.query(
      `SET LOCAL lock_timeout = ${LOCK_TIMEOUT_MS}; SET LOCAL statement_timeout = 0; ${endIfIdleSql(timeoutMs)}`,
    );
    await runner.query(lockMigrationsSql(schema));
    await runner.query(bootstrapSql(schema));
    await new MigrationExecutor(
      withMigrations(dataSource, schema, pending),
      runner,
    ).executePendingMigrations();
    await runner.commitTransaction();
  } catch (error) {
    // A failed rollback means a lost connection, which the first error already reports.
    await runner.rollbackTransaction().catch(() => {});
    throw error;
  } finally {
    await runner.release();
  }
}

/** A view of `dataSource` that has our migrations and history in place of the application's. */
function withMigrations(dataSource: DataSource, schema: string, planned: PlannedMigration[]): DataSource {
  const view = <T extends object>(original: T, changes: object): T =>
    Object.create(original, Object.getOwnPropertyDescriptors(changes));
  const options = { ...dataSource.options, schema, migrationsTableName: HISTORY_TABLE };
  const migrations = planned.map(
    ({ name, sql }): MigrationInterface => ({
      name,
      up: (runner) => runner.query(sql),
      down: () => Promise.reject(new Error("casemem migrations cannot be reverted.")),
    }),
  );
  return view(dataSource, {
    options,
    migrations,
    // A history read from the application's query cache would have a migration run twice.
    manager: view(dataSource.manager, {
      createQueryBuilder: (runner: QueryRunner) => dataSource.createQueryBuilder(runner).cache(false),
    }),
    // Otherwise the executor would add TypeORM's metadata table for the application's entities.
    driver: view(dataSource.driver, { options, createSchemaBuilder: () => undefined }),
    logger: view(dataSource.logger, { logMigration: () => {}, logSchemaBuild: () => {} }),
  });
}
