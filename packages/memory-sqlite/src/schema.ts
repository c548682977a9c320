import { MemoryError } from "@casemem/core";
import { type Routine, transaction } from "./driver.js";
import { MIGRATIONS } from "./migrations.generated.js";
import { hasNamedTickets, moveNamedTickets } from "./safeguards.js";

const LATEST = MIGRATIONS.at(-1)?.version ?? 0;

export interface SchemaPolicy {
  location: string;
  readOnly: boolean;
  create: boolean;
  /** The application handed in its own database, so other tables are expected. */
  shared: boolean;
}

export function noStore(location: string): MemoryError {
  return new MemoryError(
    "BAD_CONFIG",
    `There is no casemem store at ${location}. Check the path, or store a memory there first.`,
  );
}

function* survey(): Routine<{ version: number; empty: boolean }> {
  const [[objects, ours, marked] = []] = yield [
    `SELECT count(*) AS objects, count(*) FILTER (WHERE name = 'casemem_migrations') AS ours,
       (SELECT application_id OR user_version FROM pragma_application_id, pragma_user_version) AS marked
     FROM sqlite_schema`,
    [],
  ];
  return { version: ours ? yield* schemaVersion() : 0, empty: !objects && !marked };
}

export function* schemaVersion(): Routine<number> {
  return Number((yield ["SELECT max(version) FROM casemem_migrations", []])[0]?.[0]);
}

function* lockedOut(): Routine<boolean> {
  const sql = "SELECT 1 FROM casemem_migrations WHERE version > ? AND NOT older_can_use";
  return (yield [sql, [LATEST]]).length > 0;
}

/** Only an application's own connection can fail this. */
export function* checkEngine(): Routine<void> {
  const [[version, hasFts5] = []] = yield [
    "SELECT sqlite_version(), sqlite_compileoption_used('ENABLE_FTS5')",
    [],
  ];
  if (hasFts5 && Number(String(version).split(".")[1]) >= 43) return;
  throw new MemoryError(
    "BAD_CONFIG",
    `The store needs SQLite 3.43 or later with FTS5, and this connection has ${version}${hasFts5 ? "" : " without it"}. Upgrade its driver, or give the store a path.`,
  );
}

/** Throws unless the database may be used. Only reads. */
export function* checkSchema(policy: SchemaPolicy): Routine<{ version: number; empty: boolean }> {
  const found = yield* survey();
  const refuse = (problem: string): never => {
    throw new MemoryError("INCOMPATIBLE_STORE", `${policy.location} ${problem}`);
  };
  if (found.version > LATEST && (yield* lockedOut())) {
    refuse(
      `has schema version ${found.version}, newer than this package's ${LATEST}. Upgrade @casemem/memory-sqlite.`,
    );
  }
  if (found.version === 0) {
    if (policy.readOnly || !policy.create) throw noStore(policy.location);
    if (!found.empty && !policy.shared) {
      refuse("is another application's database. It was left untouched: choose another path.");
    }
  }
  return found;
}

function* applyPending(policy: SchemaPolicy): Routine<void> {
  // Checked again under the write lock: another process may have migrated meanwhile.
  const { version } = yield* checkSchema(policy);
  for (const migration of MIGRATIONS) if (migration.version > version) yield [script(migration)];
  if (yield* hasNamedTickets()) yield* moveNamedTickets();
}

export function* migrate(policy: SchemaPolicy): Routine<void> {
  const { version, empty } = yield* checkSchema(policy);
  // An application's database keeps the journal mode that the application chose.
  if (empty || !policy.shared) yield ["PRAGMA journal_mode = WAL", []];
  yield ["PRAGMA secure_delete = ON", []];
  if (version < LATEST || (yield* hasNamedTickets())) yield* transaction(applyPending(policy));
}

function script({ version, name, olderCanUse, sql }: (typeof MIGRATIONS)[number]): string {
  const [column, value] = olderCanUse ? [", older_can_use", ", 1"] : ["", ""];
  return `${sql}\nINSERT INTO casemem_migrations (version, name${column}) VALUES (${version}, '${name}'${value});\n`;
}

/** SQLite's SQL cannot skip a step, so each migration stands alone for the operator to pick. */
export function migrationSql(): string {
  const steps = MIGRATIONS.map(
    (migration) =>
      `-- Migration ${migration.version}. Leave it out if casemem_migrations lists it.\nBEGIN IMMEDIATE;\n${script(migration)}COMMIT;\n`,
  );
  return ["PRAGMA journal_mode = WAL;\n", ...steps].join("\n");
}
