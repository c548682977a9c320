import type { EntityKey, HoldRecord } from "@casemem/core";
import type { Database, Query } from "./database.js";
import { ENTITY, lockWithoutAdding } from "./entity-locks.js";
import { checkPolicies } from "./policies.js";

/**
 * Runs SQL that adds or removes one of the entity's holds, and resolves to whether it did. If that hold restricts, the
 * entity gets the version `$3`, with no entry in its edit log, so that every index reads it anew.
 */
function changeHold(
  db: Database,
  entity: EntityKey,
  stamp: number,
  sql: string,
  values: unknown[],
): Promise<boolean> {
  const { tenantId, entityId } = entity;
  return db.mutate("edit", [entity], async (query) => {
    await lockWithoutAdding(db, query, tenantId, [entityId]);
    const changed = await query(
      `WITH changed AS (${sql} RETURNING restricts), renewed AS (
         UPDATE ${db.entities} SET stamp = $3, epoch_stamp = $3 WHERE ${ENTITY} AND (TABLE changed)
       ) TABLE changed`,
      [tenantId, entityId, stamp, ...values],
    );
    return changed.length > 0;
  });
}

export async function addHold(db: Database, hold: HoldRecord, stamp: number): Promise<void> {
  const { holdId, domain, caseId, reference, createdAt, restrict = false } = hold;
  const sql = `INSERT INTO ${db.holds} (tenant_id, entity_id, id, domain, case_id, reference, created_at, restricts)
    VALUES ($1, $2, $4, $5, $6, $7, $8, $9) ON CONFLICT DO NOTHING`;
  await changeHold(db, hold, stamp, sql, [holdId, domain, caseId, reference, createdAt, restrict]);
}

export function removeHold(db: Database, entity: EntityKey, holdId: string, stamp: number): Promise<boolean> {
  return changeHold(db, entity, stamp, `DELETE FROM ${db.holds} WHERE ${ENTITY} AND id = $4`, [holdId]);
}

/** Those of the entities, or else of the whole tenant. */
export async function selectHolds(
  db: Database,
  query: Query,
  tenantId: string,
  entityIds?: string[],
): Promise<HoldRecord[]> {
  const { holdId, restricts = "false" } = db.format;
  const rows = await query(
    `SELECT entity_id, ${holdId}, domain, case_id, reference, created_at, nullif(${restricts}, false) FROM ${db.holds}
     WHERE tenant_id = $1 ${entityIds ? "AND entity_id = ANY($2)" : ""}`,
    entityIds ? [tenantId, entityIds] : [tenantId],
  );
  return rows.map((row) => {
    const [entityId, holdId, domain, caseId, reference, createdAt, restrict] = row.map(
      (cell) => cell ?? undefined,
    );
    return { tenantId, entityId, holdId, domain, caseId, reference, restrict, createdAt } as HoldRecord;
  });
}

export async function readHolds(
  db: Database,
  { tenantId, entityId }: { tenantId: string; entityId?: string },
): Promise<HoldRecord[]> {
  if (!db.format.holdId) return [];
  const entityIds = entityId === undefined ? undefined : [entityId];
  const holds = await selectHolds(db, db.read.bind(db) as Query, tenantId, entityIds);
  if (db.rowSecurity) await checkPolicies(db, db.query);
  return holds;
}

/**
 * The condition that no hold restricts a row of the tenant `$1`, as core's `restrictionsOn` decides. Each read for use
 * has it, and casemem_fetch_3 repeats it. With parameters for `entity` and `domain`, the holds are read once. With
 * columns, which must name their table, they are read for each row.
 */
export function unrestrictedSql(db: Database, entity: string, domain: string): string {
  if (!db.format.restricts) return "true";
  return `NOT ARRAY['', case_id] && ARRAY(SELECT coalesce(h.case_id, '') FROM ${db.holds} h
    WHERE h.tenant_id = $1 AND h.entity_id = ${entity} AND h.restricts AND (h.domain IS NULL OR h.domain = ${domain}))`;
}

/** As `unrestrictedSql`, for rows of `table` from any scope. A tenant with no restriction pays nothing for each row. */
export function unrestrictedInSql(db: Database, table: string): string {
  if (!db.format.restricts) return "true";
  return `(NOT EXISTS (SELECT FROM ${db.holds} h WHERE h.tenant_id = $1 AND h.restricts)
    OR ${unrestrictedSql(db, `${table}.entity_id`, `${table}.domain`)})`;
}

/** Selects the holds on a row of the memories, which the statement names `m`. */
export function holdsOnSql(db: Database): string {
  return `SELECT h.id, h.reference FROM ${db.holds} h WHERE h.tenant_id = $1 AND h.entity_id = $2
    AND (h.domain IS NULL OR h.domain = m.domain) AND (h.case_id IS NULL OR h.case_id = m.case_id)`;
}
