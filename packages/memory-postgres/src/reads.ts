import type {
  EntityVersion,
  IndexRow,
  NewestRequest,
  PageRequest,
  Scope,
  StoragePort,
  StoredRecord,
} from "@casemem/core";
import { type Database, setTenantSql } from "./database.js";
import { checkPolicies } from "./policies.js";
import {
  binder,
  EMBEDDING_COLUMNS,
  type EmbeddingRow,
  IMPORTANCE,
  RECORD_COLUMNS,
  type RecordRow,
  toEmbedding,
  toImportance,
  toRecord,
} from "./rows.js";

// The planner has no statistics for ids, so these queries leave it no choice:
// - `seq > 0`, and plain comparisons on `created_at` or `case_id`, each admit one partial index.
// - A limit in a subquery is unknown when planning, which favours an ordered walk over a sort.

const ENTITY = "tenant_id = $1 AND entity_id = $2";

export async function fetch(db: Database, scope: Scope, seqs: number[]): ReturnType<StoragePort["fetch"]> {
  const rows = await db.query<[...RecordRow, stamp: number, epoch: number]>(
    `SELECT ${RECORD_COLUMNS}, entity_stamp, epoch FROM "${db.schema}".casemem_fetch($1, $2, $3, $4)`,
    [scope.tenantId, scope.entityId, scope.domain, seqs],
  );
  const [first] = rows;
  return {
    version: first && { stamp: first[11], epoch: first[12] },
    records: first?.[0] == null ? [] : rows.map((row) => toRecord(scope, row)),
  };
}

type ChangeRow = [
  seq: number,
  stamp: number,
  createdAt: number,
  text: string,
  caseId: string | null,
  importance: string | null,
  expiresAt: number | null,
  ...EmbeddingRow,
];

export async function readChanges(
  db: Database,
  scope: Scope,
  request: Parameters<StoragePort["readChanges"]>[1],
): ReturnType<StoragePort["readChanges"]> {
  const [embedding, noEmbedding] = request.includeEmbeddings
    ? [`, ${EMBEDDING_COLUMNS}`, ", NULL, NULL"]
    : ["", ""];
  // The version travels as row 0, so that it shares the snapshot without being repeated in every row.
  const found = await db.read<ChangeRow>(
    `SELECT 0, stamp, epoch, NULL, NULL, NULL, NULL${noEmbedding} FROM ${db.entities} WHERE ${ENTITY}
     UNION ALL
     (SELECT seq, stamp, created_at, text, case_id, ${IMPORTANCE}, expires_at${embedding} FROM ${db.memories}
      WHERE ${ENTITY} AND seq > 0 AND seq >= $4 AND domain = $3 ORDER BY seq LIMIT (SELECT $5::int))`,
    [scope.tenantId, scope.entityId, scope.domain, request.fromSeq, request.limit],
  );
  let version: EntityVersion | undefined;
  const rows: IndexRow[] = [];
  for (const row of found) {
    if (row[0] === 0) version = { stamp: row[1], epoch: row[2] };
    else {
      rows.push({
        seq: row[0],
        stamp: row[1],
        createdAt: row[2],
        text: row[3],
        caseId: row[4] ?? undefined,
        importance: toImportance(row[5]),
        expiresAt: row[6] ?? undefined,
        embedding: toEmbedding(row[7], row[8]),
      });
    }
  }
  return { version, rows: rows.sort((a, b) => a.seq - b.seq) };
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
  const rows = await db.read<[...RecordRow, ...EmbeddingRow]>(
    `SELECT ${RECORD_COLUMNS}${request.includeEmbeddings ? `, ${EMBEDDING_COLUMNS}` : ""} FROM ${db.memories}
     WHERE ${conditions.join(" AND ")} ORDER BY seq LIMIT (SELECT ${bind(request.limit)}::int)`,
    values,
  );
  if (db.rowSecurity || (rows.length === 0 && request.afterSeq === 0)) await checkPolicies(db, db.query);
  return rows.map((row) => toRecord(request, row, toEmbedding(row[11], row[12])));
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
  const rows = await db.read<RecordRow>(
    `SELECT ${RECORD_COLUMNS} FROM ${db.memories} WHERE ${conditions.join(" AND ")}
     ORDER BY created_at DESC, seq DESC LIMIT (SELECT ${bind(request.limit)}::int)`,
    values,
  );
  return rows.map((row) => toRecord(request, row));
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
