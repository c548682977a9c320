import { MemoryError } from "@casemem/core";
import type { Database, Query } from "./database.js";

/**
 * Rejects if row-level security could hide a tenant's own rows from this role: our policies dropped or
 * edited, or a restrictive one added. An erasure would then report success and remove nothing.
 */
export async function checkPolicies(db: Database, query: Query): Promise<void> {
  const rows = await query<[string]>(
    `SELECT name FROM unnest($1::text[], $2::int[]) tables(name, expected)
     WHERE row_security_active(name) AND (
       EXISTS (SELECT FROM pg_policy WHERE polrelid = name::regclass AND NOT polpermissive)
       OR expected <> (
         SELECT count(*) FROM pg_policy WHERE polrelid = name::regclass AND polroles = '{0}' AND (
           polname = 'casemem_list_tenants' OR
           polname = 'casemem_tenant' AND polcmd = '*' AND replace(pg_get_expr(polqual, polrelid), '"', '') ~ $3
         )
       )
     )`,
    [
      db.tables,
      // Only the table of memories lacks the policy for listing tenants.
      db.tables.map((table) => (table === db.memories ? 1 : 2)),
      String.raw`^\(tenant_id = \( SELECT \S*casemem_tenant\(\) AS casemem_tenant\)\)$`,
    ],
  );
  if (rows.length === 0) return;
  throw new MemoryError(
    "BAD_CONFIG",
    `The row-level policies on ${rows.join(" and ")} are not casemem's own, so they could hide memories from an erasure. Restore those that the migrations for rowLevelSecurity create, and drop restrictive ones.`,
  );
}
