import {
  decodeVector,
  type EntityKey,
  type EntityVersion,
  type IndexRow,
  type NewestRequest,
  type PageRequest,
  type Scope,
  type StoredEmbedding,
  type StoredRecord,
} from "@casemem/core";
import type { Routine, Row, Value } from "./driver.js";

// Positions are built with `|`, never `+`: drivers bind numbers as doubles, which would round the sum.
export const SEQ = "position & 4294967295";
const RECORD = `${SEQ} AS seq, m.stamp, domain, memory_id, text, case_id, attributes, importance, created_at, stored_at, expires_at`;
const VECTOR = ", embedder_id, embedding";
export const OWNER = "tenant_id = ? AND entity_id = ?";
const FROM_SEQ = "position BETWEEN (e.key << 32 | ?) AND (e.key << 32 | 4294967295)";

/** The entity's version as a first row, padded to `width`. One statement reads from one snapshot. */
function withVersion(width: number, rowsSql: string): string {
  const padding = Array.from({ length: width - 2 }, (_, i) => `, NULL AS c${i}`).join("");
  return `SELECT stamp, epoch${padding} FROM casemem_entities WHERE ${OWNER} UNION ALL ${rowsSql}`;
}

function changesSql(vector: string): string {
  return withVersion(
    vector ? 9 : 7,
    `SELECT * FROM (SELECT ${SEQ}, m.stamp, text, case_id, importance, created_at, expires_at${vector}
     FROM casemem_entities e CROSS JOIN casemem_memories m
     WHERE ${OWNER} AND ${FROM_SEQ} AND domain = ? ORDER BY position LIMIT ?)`,
  );
}

const CHANGES = changesSql("");
const CHANGES_WITH_VECTORS = changesSql(VECTOR);
const FETCH = withVersion(
  11,
  `SELECT ${RECORD} FROM casemem_entities e CROSS JOIN json_each(?) wanted CROSS JOIN casemem_memories m
   WHERE ${OWNER} AND position = (e.key << 32 | wanted.value) AND domain = ?`,
);

function toVersion(row: Row | undefined): EntityVersion | undefined {
  return row && { stamp: row[0] as number, epoch: row[1] as number };
}

function toEmbedding(id: Value | undefined, bytes: Value | undefined): StoredEmbedding | undefined {
  return bytes ? { id: id as string, vector: decodeVector(bytes as Uint8Array) } : undefined;
}

function toRecord({ tenantId, entityId }: EntityKey, row: Row): StoredRecord {
  return {
    tenantId,
    entityId,
    seq: row[0] as number,
    stamp: row[1] as number,
    domain: row[2] as string,
    memoryId: row[3] as string,
    text: row[4] as string,
    caseId: (row[5] as string | null) ?? undefined,
    attributes: row[6] as string,
    importance: (row[7] as number | null) ?? undefined,
    createdAt: row[8] as number,
    storedAt: row[9] as number,
    expiresAt: (row[10] as number | null) ?? undefined,
    embedding: toEmbedding(row[11], row[12]),
  };
}

function toIndexRow(row: Row): IndexRow {
  return {
    seq: row[0] as number,
    stamp: row[1] as number,
    text: row[2] as string,
    caseId: (row[3] as string | null) ?? undefined,
    importance: (row[4] as number | null) ?? undefined,
    createdAt: row[5] as number,
    expiresAt: (row[6] as number | null) ?? undefined,
    embedding: toEmbedding(row[7], row[8]),
  };
}

/** `AND` clauses for the conditions whose value is given, and those values. */
function given(conditions: Record<string, Value | undefined>): [sql: string, values: Value[]] {
  const present = Object.entries(conditions).filter(([, value]) => value !== undefined);
  return [present.map(([sql]) => ` AND ${sql}`).join(""), present.map(([, value]) => value as Value)];
}

export function* readChanges(
  { tenantId, entityId, domain }: Scope,
  { fromSeq, limit, includeEmbeddings }: { fromSeq: number; limit: number; includeEmbeddings: boolean },
): Routine<{ version: EntityVersion | undefined; rows: IndexRow[] }> {
  const sql = includeEmbeddings ? CHANGES_WITH_VECTORS : CHANGES;
  const rows = yield [sql, [tenantId, entityId, tenantId, entityId, fromSeq, domain, limit]];
  return { version: toVersion(rows[0]), rows: rows.slice(1).map(toIndexRow) };
}

export function* fetch(
  scope: Scope,
  seqs: number[],
): Routine<{ version: EntityVersion | undefined; records: StoredRecord[] }> {
  const { tenantId, entityId, domain } = scope;
  const rows = yield [FETCH, [tenantId, entityId, JSON.stringify(seqs), tenantId, entityId, domain]];
  return { version: toVersion(rows[0]), records: rows.slice(1).map((row) => toRecord(scope, row)) };
}

export function* page(request: PageRequest): Routine<StoredRecord[]> {
  const { tenantId, entityId, domain, caseId, memoryId, afterSeq, limit } = request;
  const [filters, values] = given({
    "domain = ?": domain,
    "case_id = ?": caseId,
    "entity_key = e.key AND memory_id = ?": memoryId,
  });
  const rows = yield [
    `SELECT ${RECORD}${request.includeEmbeddings ? VECTOR : ""}
     FROM casemem_entities e CROSS JOIN casemem_memories m
     WHERE ${OWNER} AND ${FROM_SEQ}${filters} ORDER BY position LIMIT ?`,
    [tenantId, entityId, afterSeq + 1, ...values, limit],
  ];
  return rows.map((row) => toRecord(request, row));
}

function* newestWhere(
  request: NewestRequest,
  conditions: Record<string, Value | undefined>,
  limit: number,
): Routine<StoredRecord[]> {
  const [filters, values] = given({ ...conditions, "case_id = ?": request.caseId });
  const rows = yield [
    `SELECT ${RECORD} FROM casemem_entities e CROSS JOIN casemem_memories m INDEXED BY casemem_memories_by_time
     WHERE ${OWNER} AND entity_key = e.key AND domain = ?${filters}
     ORDER BY created_at DESC, position DESC LIMIT ?`,
    [request.tenantId, request.entityId, request.domain, ...values, limit],
  ];
  return rows.map((row) => toRecord(request, row));
}

export function* newest(request: NewestRequest): Routine<StoredRecord[]> {
  const { before, since, limit } = request;
  // Two seeks, since a row-value comparison would walk through every memory of the boundary's instant.
  const tied =
    before && before.seq > 1 && before.createdAt >= (since ?? -Infinity)
      ? yield* newestWhere(
          request,
          {
            "created_at = ?": before.createdAt,
            "position <= (e.key << 32 | min(?, 4294967295))": before.seq - 1,
          },
          limit,
        )
      : [];
  const older = { "created_at < ?": before?.createdAt, "created_at >= ?": since };
  return tied.concat(yield* newestWhere(request, older, limit - tied.length));
}

export function* listEntities(tenantId: string, after: string, limit: number): Routine<string[]> {
  const rows = yield [
    "SELECT entity_id FROM casemem_entities WHERE tenant_id = ? AND entity_id > ? ORDER BY entity_id LIMIT ?",
    [tenantId, after, limit],
  ];
  return rows.map(([id]) => id as string);
}

export function* listTenants(): Routine<string[]> {
  return (yield ["SELECT DISTINCT tenant_id FROM casemem_entities", []]).map(([id]) => id as string);
}
