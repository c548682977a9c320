import { MIGRATIONS, OPTIONAL_MIGRATIONS } from "./migrations.generated.js";
import type { Settings } from "./settings.js";

export const HISTORY_TABLE = "casemem_migrations";

/** TypeORM orders migrations by a 13-digit number at the end of their names. Optional ones start here. */
export const FIRST_OPTIONAL: number = 9e12;

export interface PlannedMigration {
  name: string;
  number: number;
  sql: string;
}

/** Every migration that `settings` need, in order. */
export function planMigrations(settings: Settings): PlannedMigration[] {
  const { schema, rowLevelSecurity, nativeLanguage } = settings;
  const plan = (name: string, number: number, sql: string): PlannedMigration => ({
    name: `${name.replace(/^\d+_/, "")}_${`${number}`.padStart(13, "0")}`,
    number,
    sql: sql.replaceAll("{{schema}}", `"${schema}"`).replaceAll("{{language}}", nativeLanguage ?? ""),
  });
  const optional = (ending: string, variant = "") =>
    OPTIONAL_MIGRATIONS.filter(({ name }) => name.endsWith(ending)).map(({ name, version, sql }) =>
      plan(name + variant, FIRST_OPTIONAL + version, sql),
    );
  return [
    ...MIGRATIONS.map(({ name, version, sql }) => plan(name, version, sql)),
    ...(rowLevelSecurity ? optional("row_level_security") : []),
    ...(nativeLanguage ? optional("native_search", `_${nativeLanguage}`) : []),
  ];
}

/** Makes the schema and the history table, in the shape TypeORM expects. */
export function bootstrapSql(schema: string): string {
  return `-- CREATE SCHEMA IF NOT EXISTS needs rights on the database even when the schema is there.
DO $$ BEGIN
  IF to_regnamespace('"${schema}"') IS NULL THEN CREATE SCHEMA "${schema}"; END IF;
END $$;
CREATE TABLE IF NOT EXISTS "${schema}".${HISTORY_TABLE} (
  id serial PRIMARY KEY,
  "timestamp" bigint NOT NULL,
  name varchar NOT NULL UNIQUE
);
`;
}

/** What opening an empty database runs, as a script for `psql`. */
export function migrationScript(settings: Settings): string {
  const history = `"${settings.schema}".${HISTORY_TABLE}`;
  const steps = planMigrations(settings).map(
    ({ name, number, sql }) =>
      `-- Migration ${name}\n${sql}INSERT INTO ${history} ("timestamp", name) VALUES (${number}, '${name}');\n`,
  );
  return ["BEGIN;\n", bootstrapSql(settings.schema), ...steps, "COMMIT;\n"].join("\n");
}
