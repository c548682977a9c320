import type {
  EntityVersion,
  IndexRow,
  NewestRequest,
  PageRequest,
  Scope,
  StoragePort,
  StoredRecord,
} from "@casemem/core";
import { binder, type Database, setTenantSql } from "./database.js";
import { toRecord } from "./format.js";
import { checkPolicies } from "./policies.js";

// The planner has no statistics for ids, so these queries leave it no choice:
// - `seq > 0`, and plain comparisons on `created_at` or `case_id`, each admit one partial index.
// - A limit in a subquery is unknown when planning, which favours an ordered walk over a sort.

const ENTITY = "tenant_id = $1 AND entity_id = $2";

export async function fetch(db: Database, scope: Scope, seqs: number[]): ReturnType<StoragePort["fetch"]> {
  const { record, fetchFunction } = db.format;
  const rows = await db.query(
    `SELECT ${record.sql}, entity_stamp, epoch FROM "${db.schema}".${fetchFunction}($1, $2, $3, $4)`,
    [scope.tenantId, scope.entityId, scope.domain, seqs],
  );
  const [stamp, epoch] = (rows[0]?.slice(record.width) ?? []) as [number, number];
  const records = rows.map((row) => toRecord(record, scope, row));
  return { version: rows[0] && { stamp, epoch }, records: records[0]?.seq === undefined ? [] : records };
}

export async function readChanges(
  db: Database,
  scope: Scope,
  request: Parameters<StoragePort["readChanges"]>[1],
): ReturnType<StoragePort["readChanges"]> {
  const { format } = db;
  const { sql, width, read } = request.includeEmbeddings ? format.indexRowWithVector : format.indexRow;
  // The version travels in a row of its own, so that it shares the snapshot without being repeated in every row.
  const found = await db.read(
    `SELECT ${"NULL, ".repeat(width)} json_build_array(stamp, epoch, CASE WHEN epoch <> $6 THEN ${format.edits} END)
     FROM ${db.entities} WHERE ${ENTITY}
     UNION ALL
     (SELECT ${sql}, NULL::json FROM ${db.memories}
      WHERE ${ENTITY} AND seq > 0 AND seq >= $4 AND domain = $3 ORDER BY seq LIMIT (SELECT $5::int))`,
    [scope.tenantId, scope.entityId, scope.domain, request.fromSeq, request.limit, request.knownEpoch],
  );
  let version: EntityVersion | undefined;
  let edits: string | undefined;
  const rows: IndexRow[] = [];
  for (const row of found) {
    if (row[width] === null) rows.push(read(row));
    else {
      const [stamp, epoch, log] = JSON.parse(row[width] as string) as [number, number, string | null];
      version = { stamp, epoch };
      edits = log ?? undefined;
    }
  }
  return { version, edits, rows: rows.sort((a, b) => a.seq - b.seq) };
}

export async function readFacts(db: Database, scope: Scope, factIds: string[]): Promise<StoredRecord[]> {
  const { record, ofFact } = db.format;
  // `OFFSET 0` forces one index probe for each id, whatever the planner estimates.
  const probes = ofFact.map(
    (condition) =>
      `(SELECT ${record.sql} FROM ${db.memories} WHERE ${ENTITY} AND ${condition("wanted")} AND domain = $3 OFFSET 0)`,
  );
  const rows = await db.read(
    `SELECT found.* FROM unnest($4::text[]) wanted, LATERAL (${probes.join(" UNION ALL ")}) found`,
    [scope.tenantId, scope.entityId, scope.domain, [...new Set(factIds)]],
  );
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
  const record = request.includeEmbeddings ? db.format.recordWithVector : db.format.record;
  const rows = await db.read(
    `SELECT ${record.sql} FROM ${db.memories}
     WHERE ${conditions.join(" AND ")} ORDER BY seq LIMIT (SELECT ${bind(request.limit)}::int)`,
    values,
  );
  if (db.rowSecurity || (rows.length === 0 && request.afterSeq === 0)) await checkPolicies(db, db.query);
  return rows.map((row) => toRecord(record, request, row));
}

export async function newest(db: Database, request: NewestRequest): Promise<StoredRecord[]> {
  const { caseId, since = Number.MIN_SAFE_INTEGER, before } = request;
  const values: [string, ...unknown[]] = [request.tenantId, request.entityId, request.domain, since];
  const bind = binder(values);
  const conditions = [
    ENTITY,
    "domain = $3",
    // Comparing rows, not columns, keeps the index by time out of a query by case.
    caseId === undefined ? "created_at >= $4" : `case_id = ${bind(caseId)} AND (created_at, seq) > ($4, 0)`,
  ];
  if (before) conditions.push(`(created_at, seq) < (${bind(before.createdAt)}, ${bind(before.seq)})`);
  const { record } = db.format;
  const rows = await db.read(
    `SELECT ${record.sql} FROM ${db.memories} WHERE ${conditions.join(" AND ")}
     ORDER BY created_at DESC, seq DESC LIMIT (SELECT ${bind(request.limit)}::int)`,
    values,
  );
  return rows.map((row) => toRecord(record, request, row));
}

export async function listEntities(
  db: Database,
  tenantId: string,
  request: { after?: string; limit: number },
): Promise<string[]> {
  const rows = await db.read<[string]>(
    `SELECT entity_id FROM ${db.entities} WHERE tenant_id = $1 AND entity_id > $2
     ORDER BY entity_id LIMIT (SELECT $3::int)`,
    [tenantId, request.after ?? "", request.limit],
  );
  if (db.rowSecurity || rows.length === 0) await checkPolicies(db, db.query);
  return rows.flat();
}

export function listTenants(db: Database): Promise<string[]> {
  // A blank id is no tenant's, so only the listing policy admits rows.
  const prelude = `${setTenantSql(" ")}, set_config('casemem.list_tenants', 'on', true)`;
  return db.transaction(prelude, async (query) => {
    await checkPolicies(db, query);
    // Steps from tenant to tenant, where DISTINCT would read every entity.
    const rows = await query<[string]>(
      `WITH RECURSIVE tenants(id) AS (
         SELECT min(tenant_id) FROM ${db.entities}
         UNION ALL
         SELECT (SELECT min(tenant_id) FROM ${db.entities} WHERE tenant_id > id) FROM tenants WHERE id IS NOT NULL
       ) SELECT id FROM tenants WHERE id IS NOT NULL`,
    );
    return rows.flat();
  });
}
