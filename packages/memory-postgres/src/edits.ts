import {
  type EntityKey,
  type EntityVersion,
  encodeVector,
  type Removal,
  type RemoveResult,
  type RowRef,
  type StoredEmbedding,
} from "@casemem/core";
import type { Database } from "./database.js";
import { awaitLockSql, entityLock, heldLocksSql } from "./locks.js";
import { checkPolicies } from "./policies.js";
import { binder } from "./rows.js";

type Bind = ReturnType<typeof binder>;
type PartialRemoval = Exclude<Removal, { by: "entity" }>;

const ROWS_AT_ONCE = 500;

const ENTITY = "tenant_id = $1 AND entity_id = $2";

/** Matches `rows` within their range of the index, and gives each one's position among them. */
function matchRows(rows: RowRef[], bind: Bind): { condition: string; position: string } {
  const seqs = rows.map(({ seq }) => seq);
  const position = `array_position(${bind(seqs)}::bigint[], seq)`;
  const stamps = `${bind(rows.map(({ stamp }) => stamp))}::bigint[]`;
  return {
    condition: `seq > 0 AND seq BETWEEN ${bind(Math.min(...seqs))} AND ${bind(Math.max(...seqs))} AND stamp = (${stamps})[${position}]`,
    position,
  };
}

/** `matchRows` takes time in the square of their number. */
function inParts(removal: PartialRemoval): PartialRemoval[] {
  if (removal.by !== "rows") return [removal];
  return Array.from({ length: Math.ceil(removal.rows.length / ROWS_AT_ONCE) }, (_, i) => ({
    by: "rows",
    rows: removal.rows.slice(i * ROWS_AT_ONCE, (i + 1) * ROWS_AT_ONCE),
  }));
}

function condition(removal: PartialRemoval, bind: Bind): string {
  switch (removal.by) {
    case "domain":
      return `seq > 0 AND domain = ${bind(removal.domain)}`;
    case "case":
      return `domain = ${bind(removal.domain)} AND case_id = ${bind(removal.caseId)}`;
    case "id":
      return `memory_id = ${bind(removal.memoryId)}`;
    case "rows":
      return matchRows(removal.rows, bind).condition;
  }
}

export function remove(
  db: Database,
  entity: EntityKey,
  removal: Removal,
  stamp: number,
): Promise<RemoveResult> {
  const key = [entity.tenantId, entity.entityId];
  return db.mutate([entity], async (query, rowSecurity) => {
    if (rowSecurity) await checkPolicies(db, query);
    if (removal.by === "entity") {
      const [row] = await query<[number]>(
        `WITH version AS (DELETE FROM ${db.entities} WHERE ${ENTITY}),
           gone AS (DELETE FROM ${db.memories} WHERE ${ENTITY} AND seq > 0 RETURNING 1)
         SELECT count(*) FROM gone`,
        key,
      );
      return { count: (row as [number])[0] };
    }

    let before: EntityVersion | undefined;
    let seqs: number[] = [];
    for (const part of inParts(removal)) {
      const values = [...key];
      const [row] = await query<[seqs: string, stamp: number, epoch: number]>(
        `WITH version AS (SELECT stamp, epoch FROM ${db.entities} WHERE ${ENTITY}),
           gone AS (DELETE FROM ${db.memories} WHERE ${ENTITY} AND ${condition(part, binder(values))} RETURNING seq)
         SELECT to_json(ARRAY(SELECT seq FROM gone)), stamp, epoch FROM version`,
        values,
      );
      if (!row) break;
      seqs = seqs.concat(JSON.parse(row[0]));
      before = { stamp: row[1], epoch: row[2] };
    }
    if (seqs.length === 0) return { count: 0, seqs, before, after: before };

    const anyLeft = `(SELECT seq FROM ${db.memories} WHERE ${ENTITY} AND seq > 0 ORDER BY seq DESC LIMIT 1)`;
    const kept = await query(
      `WITH emptied AS (DELETE FROM ${db.entities} WHERE ${ENTITY} AND ${anyLeft} IS NULL)
       UPDATE ${db.entities} SET stamp = $3, epoch = $3 WHERE ${ENTITY} AND ${anyLeft} IS NOT NULL RETURNING 1`,
      [...key, stamp],
    );
    return { count: seqs.length, seqs, before, after: kept.length > 0 ? { stamp, epoch: stamp } : undefined };
  });
}

/** Waits for the changes under way to the entity, or to any. Their callers may have given up. */
export async function awaitChanges(db: Database, entity?: EntityKey): Promise<void> {
  const locks = entity
    ? [entityLock(db.schema, entity)[1]]
    : (await db.query<[number]>(heldLocksSql(db.schema))).flat();
  for (const lock of locks) await db.query(awaitLockSql(db.schema, lock));
}

export function setEmbeddings(
  db: Database,
  entity: EntityKey,
  rows: (RowRef & { embedding: StoredEmbedding })[],
  stamp: number,
): Promise<number> {
  const values = [
    entity.tenantId,
    entity.entityId,
    stamp,
    rows.map(({ embedding }) => embedding.id),
    rows.map(({ embedding }) => encodeVector(embedding.vector)),
  ];
  const { condition, position } = matchRows(rows, binder(values));
  return db.mutate([entity], async (query) => {
    const [row] = await query<[number]>(
      // The first part only takes the tables' locks in their order.
      `WITH entity AS (SELECT FROM ${db.entities} WHERE ${ENTITY}), changed AS (
         UPDATE ${db.memories} SET embedder_id = ($4::text[])[${position}], embedding = ($5::bytea[])[${position}]
         WHERE ${ENTITY} AND ${condition} RETURNING 1
       ), version AS (
         UPDATE ${db.entities} SET stamp = $3, epoch = $3 WHERE ${ENTITY} AND EXISTS (SELECT FROM changed)
       ) SELECT count(*) FROM changed`,
      values,
    );
    return (row as [number])[0];
  });
}
