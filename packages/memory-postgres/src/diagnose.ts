import { type Diagnosis, type Finding, isMemoryError } from "@casemem/core";
import { columnsOf } from "./columns.js";
import type { Database } from "./database.js";
import { readHistory } from "./migrate.js";
import { checkPolicies } from "./policies.js";

const anyTable = (condition: string): string =>
  `(SELECT bool_or(${condition}) FROM pg_class t WHERE t.oid = ANY($1::regclass[]))`;
const MAY_CHANGE = "has_table_privilege(t.oid, 'INSERT') AND has_table_privilege(t.oid, 'DELETE')";

/** Each finding applies where its SQL is true. `$1` lists the tables. */
const CHECKS: (Finding & { sql: string })[] = [
  {
    sql: "current_setting('fsync') = 'off'",
    severity: "error",
    problem: "fsync is off, so a power cut can lose writes, undo erasures or corrupt the database.",
    remedy: "Set fsync = on.",
  },
  {
    sql: "current_setting('synchronous_commit') = 'off'",
    severity: "warning",
    problem: "synchronous_commit is off, so a crash can lose the last writes and undo the last erasures.",
    remedy: "Set synchronous_commit = on, at least for this role.",
  },
  {
    sql: anyTable("relrowsecurity AND NOT row_security_active(t.oid)"),
    severity: "warning",
    problem: "Row-level security is on, but this role bypasses it.",
    remedy:
      "Connect as a role that is no superuser and lacks BYPASSRLS, and keep FORCE ROW LEVEL SECURITY on the tables.",
  },
  {
    sql: anyTable("NOT relrowsecurity AND EXISTS (SELECT FROM pg_policy WHERE polrelid = t.oid)"),
    severity: "warning",
    problem: "A casemem table has row-level policies, but row-level security is disabled.",
    remedy: "Run ALTER TABLE ... ENABLE ROW LEVEL SECURITY on each casemem table.",
  },
  {
    sql: `${anyTable(MAY_CHANGE)} AND ${anyTable(`NOT (${MAY_CHANGE})`)}`,
    severity: "warning",
    problem: "This role may change some of the casemem tables, but not all.",
    remedy: "Grant it SELECT, INSERT, UPDATE and DELETE on each of them but casemem_migrations.",
  },
  {
    sql: `(current_setting('log_statement') IN ('mod', 'all') OR current_setting('log_min_duration_statement') <> '-1'
        OR current_setting('log_min_duration_sample') <> '-1' OR current_setting('log_transaction_sample_rate') <> '0')
      AND current_setting('log_parameter_max_length') <> '0'`,
    severity: "warning",
    problem:
      "The server logs statements, so memory text and ids can reach its log, where no erasure follows.",
    remedy: "Set log_parameter_max_length = 0 for this role.",
  },
  {
    sql: "current_setting('log_parameter_max_length_on_error') <> '0'",
    severity: "warning",
    problem: "The server logs the parameters of failed statements, so memory text and ids can reach its log.",
    remedy: "Set log_parameter_max_length_on_error = 0 for this role.",
  },
];

export async function diagnose(db: Database): Promise<Diagnosis> {
  const { version } = await readHistory(db);
  const [applies] = await db.query<boolean[]>(`SELECT ${CHECKS.map(({ sql }) => sql).join(", ")}`, [
    db.tables,
  ]);
  const findings: Finding[] = CHECKS.filter((_check, i) => applies?.[i]).map(
    ({ sql: _sql, ...finding }) => finding,
  );
  findings.push(...(await columnFindings(db)));
  await checkPolicies(db, db.query).catch((error) => {
    if (!isMemoryError(error, "BAD_CONFIG")) throw error;
    findings.push({
      severity: "error",
      problem: "Row-level policies could hide memories, so erasures are refused.",
      remedy: error.message,
    });
  });
  return { schemaVersion: version, findings };
}

async function columnFindings(db: Database): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const tableName of db.format.tables) {
    const table = `"${db.schema}".${tableName}`;
    const actual = await db.query<[name: string, type: string, sampled: boolean]>(
      `SELECT attname, replace(atttypid::regtype::text, '"', ''), attstattarget IS DISTINCT FROM 0 FROM pg_attribute
       WHERE attrelid = $1::regclass AND attnum > 0 AND NOT attisdropped`,
      [table],
    );
    for (const [name, expected] of Object.entries(columnsOf(tableName, db.format))) {
      if (actual.some(([found, type]) => found === name && type === expected)) continue;
      findings.push({
        severity: "error",
        problem: `${table} has no ${expected} column ${name}.`,
        remedy: "Restore it from the SQL of the migrations.",
      });
    }
    for (const [name, type, sampled] of actual) {
      if (!sampled || !["text", "bytea", "tsvector"].includes(type)) continue;
      findings.push({
        severity: "warning",
        problem: `ANALYZE copies values of ${table}.${name} into pg_stats, where they outlive an erasure.`,
        remedy: `Run ALTER TABLE ${table} ALTER ${name} SET STATISTICS 0, and delete its row from pg_statistic.`,
      });
    }
  }
  return findings;
}
