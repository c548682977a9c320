import { LIMITS, type PageRequest, type Scope, type StoredRecord } from "@casemem/core";
import { versionsTooLarge } from "@casemem/core/internal";
import { binder, type Database, setTenantSql } from "./database.js";
import { ENTITY } from "./entity-locks.js";
import { bytesSql, toRecord } from "./format.js";
import { unrestrictedInSql, unrestrictedSql } from "./holds.js";
import { checkPolicies } from "./policies.js";

// The planner has no statistics for ids, so these queries leave it no choice:
// - `seq > 0`, and plain comparisons on `created_at` or `case_id`, each admit one partial index.
// - A limit in a subquery is unknown when planning, which favours an ordered walk over a sort.

export async function readFacts(db: Database, scope: Scope, factIds: string[]): Promise<StoredRecord[]> {
  const { record, ofFact } = db.format;
  // `OFFSET 0` forces one index probe for each id, whatever the planner estimates.
  const probes = ofFact.map(
    (condition) =>
      `(SELECT * FROM ${db.memories} WHERE ${ENTITY} AND ${condition("wanted")} AND domain = $3 OFFSET 0)`,
  );
  const rows = await db.read(
    `SELECT ${record.sql}, all_bytes > ${LIMITS.replyBytes} FROM (
       SELECT found.*, sum(${bytesSql({ includeEmbeddings: false })}) OVER () AS all_bytes, row_number() OVER () AS nth
       FROM unnest($4::text[]) wanted, LATERAL (${probes.join(" UNION ALL ")}) found
       WHERE ${unrestrictedSql(db, "$2", "$3")}
     ) versions WHERE all_bytes <= ${LIMITS.replyBytes} OR nth = 1`,
    [scope.tenantId, scope.entityId, scope.domain, [...new Set(factIds)]],
  );
  if (rows[0]?.[record.width] === true) throw versionsTooLarge();
  return rows.map((row) => toRecord(record, scope, row));
}

export async function page(db: Database, request: PageRequest): Promise<StoredRecord[]> {
  const values: [string, ...unknown[]] = [request.tenantId, request.entityId];
  const bind = binder(values);
  const conditions = [ENTITY, `seq > ${bind(request.afterSeq)}`];
  // `IS TRUE` hides a condition from the choice of index.
  if (request.memoryId === undefined) conditions.push("seq > 0");
  else conditions.splice(1, 1, `memory_id = ${bind(request.memoryId)}`, "(seq > $3) IS TRUE");
  if (request.domain !== undefined) conditions.push(`domain = ${bind(request.domain)}`);
  if (request.caseId !== undefined) conditions.push(`(case_id = ${bind(request.caseId)}) IS TRUE`);
  if (request.withoutRestricted) conditions.push(unrestrictedInSql(db, "casemem_memories"));
  const record = db.format.walked(request);
  const rows = await db.read(
    `SELECT ${record.sql} FROM ${db.memories}
     WHERE ${conditions.join(" AND ")} ORDER BY seq LIMIT (SELECT ${bind(request.limit)}::int)`,
    values,
  );
  if (db.rowSecurity || (rows.length === 0 && request.afterSeq === 0)) await checkPolicies(db, db.query);
  return rows.map((row) => toRecord(record, request, row));
}

function tenantsIn(db: Database, table: string): Promise<string[]> {
  // A blank id is no tenant's, so only the listing policy admits rows.
  const prelude = `${setTenantSql(" ")}, set_config('casemem.list_tenants', 'on', true)`;
  return db.transaction(prelude, async (query) => {
    await checkPolicies(db, query);
    // Steps from tenant to tenant, where DISTINCT would read every row.
    const rows = await query<[string]>(
      `WITH RECURSIVE tenants(id) AS (
         SELECT min(tenant_id) FROM ${table}
         UNION ALL
         SELECT (SELECT min(tenant_id) FROM ${table} WHERE tenant_id > tenants.id) FROM tenants WHERE id IS NOT NULL
       ) SELECT id FROM tenants WHERE id IS NOT NULL`,
    );
    return rows.flat();
  });
}

export function listTenants(db: Database): Promise<string[]> {
  return tenantsIn(db, db.entities);
}

export async function listHeldTenants(db: Database): Promise<string[]> {
  return db.format.holdId ? tenantsIn(db, db.holds) : [];
}
