import {
  type EntityKey,
  type EntityVersion,
  LIMITS,
  type NewestRequest,
  type PageRequest,
  type Scope,
  type StoragePort,
  type StoredRecord,
} from "@casemem/core";
import { type Projection, versionsTooLarge } from "@casemem/core/internal";
import { type Routine, type Row, sizeOf, type Value } from "./driver.js";
import { CURRENT, type Format, formatOf } from "./format.js";
import { READ_BYTES } from "./pacing.js";

type Changes = Awaited<ReturnType<StoragePort["readChanges"]>>;

// Positions are built with `|`, never `+`: drivers bind numbers as doubles, which would round the sum.
export const OWNER = "tenant_id = ? AND entity_id = ?";
const FROM_SEQ = "position BETWEEN (e.short_key << 32 | ?) AND (e.short_key << 32 | 4294967295)";

/** The entity's version and `extra` as a first row, padded to `width`. One statement reads from one snapshot. */
function withVersion(format: Format, width: number, rowsSql: string, extra = "NULL"): string {
  const padding = Array.from({ length: width - 3 }, (_, i) => `, NULL AS c${i}`).join("");
  return `SELECT stamp, epoch, ${extra} AS extra${padding} FROM ${format.entities} e WHERE ${OWNER} UNION ALL ${rowsSql}`;
}

const sizeOfAll = (rows: Row[]): number => rows.reduce((bytes, row) => bytes + sizeOf(row), 0);

function toVersion(row: Row | undefined): EntityVersion | undefined {
  return row && { stamp: row[0] as number, epoch: row[1] as number };
}

function toRecords({ read }: Projection<StoredRecord>, owner: EntityKey, rows: Row[]): StoredRecord[] {
  return rows.map((row) => {
    const record = read(row);
    record.tenantId = owner.tenantId;
    record.entityId = owner.entityId;
    return record;
  });
}

function hotStatements(format: Format): { fetch: string; changes: string; changesWithVectors: string } {
  const changes = ({ sql, width }: Format["indexRow"]): string =>
    withVersion(
      format,
      width,
      `SELECT * FROM (SELECT ${sql} FROM ${format.entities} e CROSS JOIN casemem_memories m
       WHERE ${OWNER} AND ${FROM_SEQ} AND domain = ? AND ${format.unrestricted} ORDER BY position LIMIT ?)`,
      `CASE WHEN epoch <> ? THEN ${format.edits} END`,
    );
  return {
    fetch: withVersion(
      format,
      format.record.width,
      `SELECT ${format.record.sql} FROM ${format.entities} e CROSS JOIN json_each(?) wanted CROSS JOIN casemem_memories m
       WHERE ${OWNER} AND position = (e.short_key << 32 | wanted.value) AND domain = ? AND ${format.unrestricted}`,
    ),
    changes: changes(format.indexRow),
    changesWithVectors: changes(format.indexRowWithVector),
  };
}

/** Built once: the driver finds a prepared statement by its text, and hashing a new string is slow. */
const HOT = { 1: hotStatements(formatOf(1)), 2: hotStatements(formatOf(2)), 3: hotStatements(CURRENT) };

const WITH_IDS = `SELECT ${CURRENT.record.sql} FROM json_each(?) wanted CROSS JOIN casemem_memories m
  WHERE entity_key = ? AND memory_id = wanted.value`;

/** `AND` clauses for the conditions whose value is given, and those values. */
export function given(conditions: Record<string, Value | undefined>): [sql: string, values: Value[]] {
  const present = Object.entries(conditions).filter(([, value]) => value !== undefined);
  return [present.map(([sql]) => ` AND ${sql}`).join(""), present.map(([, value]) => value as Value)];
}

export function* readChanges(
  format: Format,
  { tenantId, entityId, domain }: Scope,
  {
    fromSeq,
    limit,
    includeEmbeddings,
    includeAttributes,
    knownEpoch,
  }: Parameters<StoragePort["readChanges"]>[1],
): Routine<Changes> {
  const { read } = includeEmbeddings ? format.indexRowWithVector : format.indexRow;
  const rows = yield [
    HOT[format.version][includeEmbeddings ? "changesWithVectors" : "changes"],
    [
      knownEpoch ?? null,
      tenantId,
      entityId,
      includeAttributes ? 1 : 0,
      tenantId,
      entityId,
      fromSeq,
      domain,
      limit,
    ],
    READ_BYTES,
  ];
  const edits = (rows[0]?.[2] as string | null | undefined) ?? undefined;
  return {
    version: toVersion(rows[0]),
    rows: rows.slice(1).map(read),
    edits,
    isCut: sizeOfAll(rows) >= READ_BYTES,
  };
}

export function* fetch(
  format: Format,
  scope: Scope,
  seqs: number[],
  mayStopShort = false,
): Routine<{ version: EntityVersion | undefined; records: StoredRecord[] }> {
  const { tenantId, entityId, domain } = scope;
  const rows = yield [
    HOT[format.version].fetch,
    [tenantId, entityId, JSON.stringify(seqs), tenantId, entityId, domain],
    mayStopShort ? READ_BYTES : undefined,
  ];
  return { version: toVersion(rows[0]), records: toRecords(format.record, scope, rows.slice(1)) };
}

export function* readFacts(format: Format, scope: Scope, factIds: string[]): Routine<StoredRecord[]> {
  const values = [JSON.stringify([...new Set(factIds)]), scope.tenantId, scope.entityId, scope.domain];
  // The plus sign keeps the index by time, which would walk the whole scope, out of the choice.
  const selects = format.ofFact.map(
    (condition) =>
      `SELECT ${format.record.sql} FROM ${format.entities} e CROSS JOIN json_each(?) wanted CROSS JOIN casemem_memories m
       WHERE ${OWNER} AND entity_key = e.short_key AND ${condition("wanted.value")} AND +domain = ?
         AND ${format.unrestricted}`,
  );
  const rows = yield [selects.join(" UNION ALL "), selects.flatMap(() => values), LIMITS.replyBytes];
  if (sizeOfAll(rows) >= LIMITS.replyBytes) throw versionsTooLarge();
  return toRecords(format.record, scope, rows);
}

/** The entity's rows that have one of the ids, in any domain. */
export function* rowsWithIds(
  owner: EntityKey,
  shortKey: number,
  memoryIds: string[],
): Routine<StoredRecord[]> {
  if (memoryIds.length === 0) return [];
  return toRecords(
    CURRENT.record,
    owner,
    yield [WITH_IDS, [JSON.stringify([...new Set(memoryIds)]), shortKey]],
  );
}

export function* page(format: Format, request: PageRequest): Routine<StoredRecord[]> {
  const { tenantId, entityId, domain, caseId, memoryId, afterSeq, limit } = request;
  const [filters, values] = given({
    "domain = ?": domain,
    "case_id = ?": caseId,
    "entity_key = e.short_key AND memory_id = ?": memoryId,
  });
  const record = request.includeEmbeddings ? format.recordWithVector : format.record;
  const rows = yield [
    `SELECT ${record.sql} FROM ${format.entities} e CROSS JOIN casemem_memories m
     WHERE ${OWNER} AND ${FROM_SEQ}${filters} AND ${request.withoutRestricted ? format.unrestricted : 1}
     ORDER BY position LIMIT ?`,
    [tenantId, entityId, afterSeq + 1, ...values, limit],
  ];
  return toRecords(record, request, rows);
}

function* newestWhere(
  format: Format,
  request: NewestRequest,
  conditions: Record<string, Value | undefined>,
  limit: number,
): Routine<Row[]> {
  const { record } = format;
  const [filters, values] = given({ ...conditions, "case_id = ?": request.caseId });
  const rows = yield [
    `SELECT ${record.sql} FROM ${format.entities} e CROSS JOIN casemem_memories m INDEXED BY casemem_memories_by_time
     WHERE ${OWNER} AND entity_key = e.short_key AND domain = ?${filters} AND ${format.unrestricted}
     ORDER BY created_at DESC, position DESC LIMIT ?`,
    [request.tenantId, request.entityId, request.domain, ...values, limit],
    READ_BYTES,
  ];
  return rows;
}

export function* newest(format: Format, request: NewestRequest): Routine<StoredRecord[]> {
  const { before, since, limit } = request;
  // Two seeks, since a row-value comparison would walk through every memory of the boundary's instant.
  const tied =
    before && before.seq > 1 && before.createdAt >= (since ?? -Infinity)
      ? yield* newestWhere(
          format,
          request,
          {
            "created_at = ?": before.createdAt,
            "position <= (e.short_key << 32 | min(?, 4294967295))": before.seq - 1,
          },
          limit,
        )
      : [];
  const older = { "created_at < ?": before?.createdAt, "created_at >= ?": since };
  const rest =
    sizeOfAll(tied) >= READ_BYTES ? [] : yield* newestWhere(format, request, older, limit - tied.length);
  return toRecords(format.record, request, tied.concat(rest));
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
