import { lockMigrationsSql } from "./locks.js";
import { MIGRATIONS, OPTIONAL_MIGRATIONS } from "./migrations.generated.js";
import type { Settings } from "./settings.js";

export const HISTORY_TABLE = "casemem_migrations";

/** The history numbers a migration by its version, and an optional one from here. */
export const FIRST_OPTIONAL: number = 9e12;

export const KNOWN_NUMBERS: readonly number[] = [
  ...MIGRATIONS.map(({ version }) => version),
  ...OPTIONAL_MIGRATIONS.map(({ version }) => FIRST_OPTIONAL + version),
];

export interface PlannedMigration {
  name: string;
  number: number;
  olderCanUse: boolean;
  sql: string;
  /** Only a store that has the migration of this name needs it. */
  follows?: string;
  /** Whether a read-only store can do without it. */
  readersCanSkip: boolean;
}

/** Every migration that `settings` may need, in order. The one for native search is in older histories, and is never run. */
export function planMigrations(settings: Settings): PlannedMigration[] {
  const { schema, rowLevelSecurity } = settings;
  const plan = (migration: (typeof MIGRATIONS)[number], first: number): PlannedMigration => {
    const number = first + migration.version;
    return {
      name: `${migration.name.replace(/^\d+_/, "")}_${`${number}`.padStart(13, "0")}`,
      number,
      olderCanUse: migration.olderCanUse,
      sql: migration.sql.replaceAll("{{schema}}", `"${schema}"`),
      readersCanSkip: first === 0 && number > 1,
    };
  };
  const optional = (ending: string) =>
    OPTIONAL_MIGRATIONS.filter(({ name }) => name.endsWith(ending)).map((migration) =>
      plan(migration, FIRST_OPTIONAL),
    );
  const policies = optional("row_level_security");
  return [
    ...MIGRATIONS.map((migration) => plan(migration, 0)),
    ...(rowLevelSecurity ? policies : []),
    ...optional("hold_policies").map((step) => ({
      ...step,
      follows: policies[0]?.name,
      readersCanSkip: true,
    })),
  ];
}

function stepSql(history: string, { name, number, olderCanUse, sql, follows }: PlannedMigration): string {
  const applied = (migration: string) => `EXISTS (SELECT FROM ${history} WHERE name = '${migration}')`;
  const [column, value] = olderCanUse ? [", older_can_use", ", true"] : ["", ""];
  return `-- Migration ${name}
DO $migration$ BEGIN IF NOT ${applied(name)}${follows ? ` AND ${applied(follows)}` : ""} THEN

${sql}
INSERT INTO ${history} ("timestamp", name${column}) VALUES (${number}, '${name}'${value});

END IF; END $migration$;
`;
}

/**
 * Brings an empty database, or a store of any earlier version, up to date. It must run in one transaction, whose
 * lock makes racing replicas wait for each other: a pooler cannot leak that kind of lock, whatever fails.
 */
export function migrationSteps(settings: Settings): string {
  const { schema } = settings;
  const history = `"${schema}".${HISTORY_TABLE}`;
  const start = `${lockMigrationsSql(schema)};

-- CREATE SCHEMA IF NOT EXISTS needs rights on the database even when the schema is there.
DO $$ BEGIN
  IF to_regnamespace('"${schema}"') IS NULL THEN CREATE SCHEMA "${schema}"; END IF;
END $$;
CREATE TABLE IF NOT EXISTS ${history} (
  id serial PRIMARY KEY,
  "timestamp" bigint NOT NULL,
  name varchar NOT NULL UNIQUE
);
`;
  return [start, ...planMigrations(settings).map((migration) => stepSql(history, migration))].join("\n");
}

/** What opening runs, as a script for `psql`. */
export function migrationScript(settings: Settings): string {
  return `BEGIN ISOLATION LEVEL READ COMMITTED;\n${migrationSteps(settings)}\nCOMMIT;\n`;
}
