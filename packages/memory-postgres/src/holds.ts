import type { EntityKey, HoldRecord } from "@casemem/core";
import type { Database, Query } from "./database.js";
import { ENTITY, lockWithoutAdding } from "./entity-locks.js";
import { checkPolicies } from "./policies.js";

type Where = { tenantId: string; entityId?: string };

export function addHold(db: Database, hold: HoldRecord): Promise<void> {
  const { tenantId, entityId, holdId, domain, caseId, reference, createdAt } = hold;
  return db.mutate("edit", [hold], async (query) => {
    await lockWithoutAdding(db, query, tenantId, [entityId]);
    await query(
      `INSERT INTO ${db.holds} (tenant_id, entity_id, id, domain, case_id, reference, created_at)
       VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING`,
      [tenantId, entityId, holdId, domain, caseId, reference, createdAt],
    );
  });
}

export function removeHold(db: Database, entity: EntityKey, holdId: string): Promise<boolean> {
  return db.mutate("edit", [entity], async (query) => {
    const sql = `DELETE FROM ${db.holds} WHERE ${ENTITY} AND id = $3 RETURNING 1`;
    return (await query(sql, [entity.tenantId, entity.entityId, holdId])).length > 0;
  });
}

export async function selectHolds(
  db: Database,
  query: Query,
  { tenantId, entityId }: Where,
): Promise<HoldRecord[]> {
  const rows = await query(
    `SELECT entity_id, ${db.format.holdId}, domain, case_id, reference, created_at FROM ${db.holds}
     WHERE ${entityId === undefined ? "tenant_id = $1" : ENTITY}`,
    entityId === undefined ? [tenantId] : [tenantId, entityId],
  );
  return rows.map((row) => {
    const [entityId, holdId, domain, caseId, reference, createdAt] = row.map((cell) => cell ?? undefined);
    return { tenantId, entityId, holdId, domain, caseId, reference, createdAt } as HoldRecord;
  });
}

export async function readHolds(db: Database, where: Where): Promise<HoldRecord[]> {
  if (!db.format.holdId) return [];
  const holds = await selectHolds(db, db.read.bind(db) as Query, where);
  if (db.rowSecurity) await checkPolicies(db, db.query);
  return holds;
}

/** Selects the holds on a row of the memories, which the statement names `m`. */
export function holdsOnSql(db: Database): string {
  return `SELECT h.id, h.reference FROM ${db.holds} h WHERE h.tenant_id = $1 AND h.entity_id = $2
    AND (h.domain IS NULL OR h.domain = m.domain) AND (h.case_id IS NULL OR h.case_id = m.case_id)`;
}
