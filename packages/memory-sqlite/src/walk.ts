import type { StoragePort, WalkPosition, WalkRequest } from "@casemem/core";
import { type Routine, sizeOf, type Value } from "./driver.js";
import type { Format } from "./format.js";
import { READ_BYTES } from "./pacing.js";
import { given } from "./reads.js";

type Port = Required<StoragePort>;

/** The driver is synchronous, so one call looks at no more rows than take a few milliseconds. */
const ROWS_EXAMINED = 20_000;
const LAST_SEQ = 4_294_967_295;
const AMONG = "entity_id IN (SELECT value FROM json_each(?))";

const asJson = (ids: readonly string[] | undefined): string | undefined => ids && JSON.stringify(ids);

/** The `FROM` and `WHERE` of the rows after the request's position, up to and including `end`. */
function stretch(
  format: Format,
  { tenantId, entityIds, after }: WalkRequest,
  end?: WalkPosition,
): [sql: string, values: Value[]] {
  const [bounds, values] = given({
    "entity_id >= ?": after?.entityId,
    "entity_id <= ?": end?.entityId,
    [AMONG]: asJson(entityIds),
  });
  return [
    `FROM ${format.entities} e CROSS JOIN casemem_memories m WHERE tenant_id = ?${bounds}
     AND position BETWEEN (e.short_key << 32 | iif(entity_id = ?, ?, 0)) AND (e.short_key << 32 | iif(entity_id = ?, ?, ${LAST_SEQ}))`,
    [
      tenantId,
      ...values,
      after?.entityId ?? null,
      Math.min((after?.seq ?? 0) + 1, LAST_SEQ),
      end?.entityId ?? null,
      end?.seq ?? 0,
    ],
  ];
}

/** Where a call must stop looking, unless the walk ends before that. It counts seqs given out, which spares reading rows. */
function* horizon({ tenantId, entityIds, after }: WalkRequest): Routine<WalkPosition | undefined> {
  const [bounds, values] = given({ "entity_id >= ?": after?.entityId, [AMONG]: asJson(entityIds) });
  const [row] = yield [
    `SELECT entity_id, last_seq - (seqs - ${ROWS_EXAMINED}) FROM (
       SELECT entity_id, last_seq,
         sum(last_seq - iif(entity_id = ?, min(?, last_seq), 0)) OVER (ORDER BY entity_id ROWS UNBOUNDED PRECEDING) seqs
       FROM casemem_entities WHERE tenant_id = ?${bounds}
     ) WHERE seqs > ${ROWS_EXAMINED} LIMIT 1`,
    [after?.entityId ?? null, after?.seq ?? 0, tenantId, ...values],
  ];
  return row && { entityId: row[0] as string, seq: row[1] as number };
}

export function* walk(format: Format, request: WalkRequest): Routine<Awaited<ReturnType<Port["walk"]>>> {
  const { tenantId, due = {}, limit } = request;
  // The plus signs keep the other indexes, which are in another order, out of the choice.
  const [filters, filterValues] = given({
    "+domain = ?": request.domain,
    "case_id = ?": request.caseId,
    "+memory_id = ?": request.memoryId,
    "expires_at <= ?": due.expiredAt,
    "+created_at < ?": due.createdBefore,
    "stored_at < ?": due.storedBefore,
    "importance < ?": due.importanceBelow,
  });
  const usable = request.withoutRestricted ? ` AND ${format.unrestricted}` : "";
  const end = filters === "" ? undefined : yield* horizon(request);
  const [from, values] = stretch(format, request, end);
  const { sql, width, read } = request.includeEmbeddings
    ? format.recordWithVector
    : request.withoutText
      ? format.recordWithoutText
      : format.record;
  const rows = yield [
    `SELECT ${sql}, entity_id ${from}${filters}${usable} ORDER BY entity_id, position LIMIT ?`,
    [...values, ...filterValues, limit],
    READ_BYTES,
  ];
  const records = rows.map((row) => Object.assign(read(row), { tenantId, entityId: row[width] as string }));
  const last = records.at(-1);
  const isFull = rows.length === limit || rows.reduce((bytes, row) => bytes + sizeOf(row), 0) >= READ_BYTES;
  return { records, next: isFull && last ? { entityId: last.entityId, seq: last.seq } : end };
}

export function* listVersions(
  tenantId: string,
  { entityIds, after, limit }: Parameters<Port["listVersions"]>[1],
): Routine<Awaited<ReturnType<Port["listVersions"]>>> {
  const [bounds, values] = given({ "entity_id > ?": after, [AMONG]: asJson(entityIds) });
  const rows = yield [
    `SELECT entity_id, stamp, epoch FROM casemem_entities WHERE tenant_id = ?${bounds} ORDER BY entity_id LIMIT ?`,
    [tenantId, ...values, limit],
  ];
  return rows.map(([entityId, stamp, epoch]) => ({
    entityId: entityId as string,
    version: { stamp: stamp as number, epoch: epoch as number },
  }));
}
