import { MemoryError, type StoreOptions } from "@casemem/core";
import { type Database, REWRITE_TIMEOUT_MS } from "./database.js";
import {
  FIRST_OPTIONAL,
  HISTORY_TABLE,
  KNOWN_NUMBERS,
  migrationSteps,
  planMigrations,
} from "./migration-plan.js";
import type { Settings } from "./settings.js";

const LOCK_TIMEOUT_MS = 60_000;

export interface History {
  names: string[];
  /** 0 where there is no store. */
  version: number;
  /** The migrations of newer releases that say that this one cannot use the store. */
  barring: string[];
}

export async function readHistory(db: Database): Promise<History> {
  const tables = await db.query("SELECT 1 FROM pg_tables WHERE schemaname = $1 AND tablename = $2", [
    db.schema,
    HISTORY_TABLE,
  ]);
  if (tables.length === 0) return { names: [], version: 0, barring: [] };
  // Through JSON, because the history of version 1 lacks the column.
  const rows = await db.query<[name: string, number: number, olderCanUse: string | null]>(
    `SELECT name, "timestamp", to_json(h) ->> 'older_can_use' FROM "${db.schema}".${HISTORY_TABLE} h`,
  );
  return {
    names: rows.map(([name]) => name),
    version: Math.max(0, ...rows.map(([, number]) => number).filter((number) => number < FIRST_OPTIONAL)),
    barring: rows.flatMap(([name, number, olderCanUse]) =>
      KNOWN_NUMBERS.includes(number) || olderCanUse === "true" ? [] : name,
    ),
  };
}

/** Checks the schema, and migrates it if it is behind and the options allow. Resolves to its version. */
export async function prepareSchema(
  db: Database,
  settings: Settings,
  options: StoreOptions,
): Promise<number> {
  const where = `The schema "${settings.schema}" at ${db.location}`;
  const { names, version, barring } = await readHistory(db);
  if (barring.length > 0) {
    throw new MemoryError(
      "INCOMPATIBLE_STORE",
      `${where} has version ${version}, with the migration ${barring.join(", ")} of a newer release. Upgrade @casemem/memory-postgres.`,
    );
  }
  const pending = planMigrations(settings).filter(
    ({ name, follows, readersCanSkip }) =>
      !names.includes(name) && (!follows || names.includes(follows)) && !(options.readOnly && readersCanSkip),
  );
  if (pending.length === 0) return version;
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
  await db.transaction(
    `SET LOCAL lock_timeout = ${LOCK_TIMEOUT_MS}; SET LOCAL statement_timeout = 0`,
    (query) => query(migrationSteps(settings)),
    REWRITE_TIMEOUT_MS,
  );
  // A newer release may have won the race.
  return prepareSchema(db, { ...settings, migrate: false }, options);
}
