import { compareUtf8, type StoragePort, type WalkRequest } from "@casemem/core";
import { binder, type Database } from "./database.js";
import { bytesSql, PAGE_BYTES, toRecord } from "./format.js";
import { unrestrictedInSql } from "./holds.js";
import { checkPolicies } from "./policies.js";

type Bind = ReturnType<typeof binder>;
type Walker = Required<StoragePort>;

/** Bounds the work of a page that few rows meet, so that `timeoutMs` is enough for a tenant of any size. */
const ROWS_EXAMINED = 20_000;
const START = { entityId: "", seq: 0 };

/** The rows after `$2, $3` in order, along one index. reads.ts explains the odd conditions. */
function candidatesSql(db: Database, request: WalkRequest, bind: Bind): string {
  const { entityIds, memoryId, after = START } = request;
  const rows = `SELECT * FROM ${db.memories} WHERE tenant_id = $1`;
  const limit = `LIMIT (SELECT ${ROWS_EXAMINED})`;
  if (memoryId !== undefined) {
    const among = entityIds ? `AND entity_id = ANY(${bind(entityIds)})` : "";
    return `${rows} AND memory_id = ${bind(memoryId)} AND entity_id >= $2
      AND ((entity_id, seq) > ($2, $3) ${among}) IS TRUE ORDER BY entity_id ${limit}`;
  }
  if (!entityIds)
    return `${rows} AND seq > 0 AND (entity_id, seq) > ($2, $3) ORDER BY entity_id, seq ${limit}`;
  // A lateral join keeps the order of its loops. Sorting again would read a whole entity for each page.
  const left = entityIds.filter((entityId) => compareUtf8(entityId, after.entityId) >= 0);
  return `SELECT found.* FROM unnest(${bind(left)}::text[]) wanted, LATERAL (
      ${rows} AND entity_id = wanted AND seq > 0 AND seq > CASE WHEN wanted = $2 THEN $3::bigint ELSE 0 END
      ORDER BY seq ${limit}
    ) found ${limit}`;
}

function conditionsSql({ domain, caseId, due = {} }: WalkRequest, bind: Bind): string {
  const comparisons = Object.entries({
    "domain =": domain,
    "case_id =": caseId,
    "expires_at <=": due.expiredAt,
    "created_at <": due.createdBefore,
    "stored_at <": due.storedBefore,
    "importance <": due.importanceBelow,
  }).flatMap(([comparison, value]) => (value === undefined ? [] : `${comparison} ${bind(value)}`));
  return comparisons.join(" AND ") || "true";
}

/** A page ends at `limit` rows, at `PAGE_BYTES`, or at the last row examined, which comes along to mark where it stopped. */
export async function walk(db: Database, request: WalkRequest): ReturnType<Walker["walk"]> {
  const { tenantId, limit, after = START } = request;
  const values: [string, ...unknown[]] = [tenantId, after.entityId, after.seq];
  const bind = binder(values);
  const record = db.format.walked(request);
  const bytes = bytesSql(request);
  const usable = request.withoutRestricted ? unrestrictedInSql(db, "candidates") : "true";
  const rows = await db.read(
    `SELECT ${record.sql}, entity_id, meets, is_last OR bytes_so_far >= ${PAGE_BYTES} FROM (
       SELECT *, sum(${bytes}) OVER (ROWS UNBOUNDED PRECEDING) AS bytes_so_far FROM (
         SELECT *, ${conditionsSql(request, bind)} AND ${usable} AS meets,
           row_number() OVER (ROWS UNBOUNDED PRECEDING) = ${ROWS_EXAMINED} AS is_last
         FROM (${candidatesSql(db, request, bind)}) candidates
       ) examined WHERE meets OR is_last LIMIT ${bind(limit)}
     ) page WHERE bytes_so_far - (${bytes}) < ${PAGE_BYTES}`,
    values,
  );
  if (db.rowSecurity || rows.length === 0) await checkPolicies(db, db.query);
  const found = rows.map((row) => {
    const [entityId, meets, isCut] = row.slice(record.width) as [string, boolean | null, boolean];
    return { meets, isCut, row: toRecord(record, { tenantId, entityId }, row) };
  });
  const records = found.flatMap(({ meets, row }) => (meets ? row : []));
  const last = found.at(-1);
  if (!last || (!last.isCut && found.length < limit)) return { records };
  return { records, next: { entityId: last.row.entityId, seq: last.row.seq } };
}

export async function listVersions(
  db: Database,
  tenantId: string,
  { entityIds, after = "", limit }: Parameters<Walker["listVersions"]>[1],
): ReturnType<Walker["listVersions"]> {
  const versions = `SELECT entity_id, stamp, ${db.format.epoch} FROM ${db.entities} WHERE tenant_id = $1`;
  const selected = entityIds
    ? `SELECT found.* FROM unnest($4::text[]) wanted, LATERAL (${versions} AND entity_id = wanted LIMIT 1) found WHERE`
    : `${versions} AND`;
  const rows = await db.read<[string, number, number]>(
    `${selected} entity_id > $2 ORDER BY entity_id LIMIT (SELECT $3::int)`,
    [tenantId, after, limit, ...(entityIds ? [entityIds] : [])],
  );
  if (db.rowSecurity || rows.length === 0) await checkPolicies(db, db.query);
  return rows.map(([entityId, stamp, epoch]) => ({ entityId, version: { stamp, epoch } }));
}
