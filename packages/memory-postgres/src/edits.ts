import {
  type EntityKey,
  type EntityVersion,
  encodeVector,
  type Removal,
  type RemoveResult,
  type RowRef,
  type Scope,
  type StoredEmbedding,
} from "@casemem/core";
import { EDIT_LOG_LENGTH, logEdit } from "@casemem/core/internal";
import { binder, type Database } from "./database.js";
import { CURRENT } from "./format.js";
import { awaitLockSql, entityLock, heldLocksSql } from "./locks.js";
import { checkPolicies } from "./policies.js";

type Bind = ReturnType<typeof binder>;
/** Conditions on an entity's rows, any of which selects one. With `OR`, they would not each use their index. */
type Selection = (bind: Bind) => string[];

const ROWS_AT_ONCE = 500;

const ENTITY = "tenant_id = $1 AND entity_id = $2";

/** The log of the entity `e`, with an entry that `logEdit` made. */
export function appendEditSql(entry: string): string {
  return `right(concat(e.edits, ${entry}), ${EDIT_LOG_LENGTH})`;
}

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

function selections(removal: Exclude<Removal, { by: "entity" }>): Selection[] {
  switch (removal.by) {
    case "domain":
      return [(bind) => [`seq > 0 AND domain = ${bind(removal.domain)}`]];
    case "case":
      return [(bind) => [`domain = ${bind(removal.domain)} AND case_id = ${bind(removal.caseId)}`]];
    case "id":
      return [(bind) => [`memory_id = ${bind(removal.memoryId)}`, `source_id = ${bind(removal.memoryId)}`]];
    case "rows":
      // `matchRows` takes time in the square of their number.
      return Array.from({ length: Math.ceil(removal.rows.length / ROWS_AT_ONCE) }, (_, i) => (bind) => [
        matchRows(removal.rows.slice(i * ROWS_AT_ONCE, (i + 1) * ROWS_AT_ONCE), bind).condition,
      ]);
  }
}

export function remove(
  db: Database,
  entity: EntityKey,
  removal: Removal,
  stamp: number,
): Promise<RemoveResult> {
  if (removal.by !== "entity") return removeSelected(db, entity, selections(removal), stamp);
  return db.mutate([entity], async (query, rowSecurity) => {
    if (rowSecurity) await checkPolicies(db, query);
    const [row] = await query<[number]>(
      `WITH version AS (DELETE FROM ${db.entities} WHERE ${ENTITY}),
         gone AS (DELETE FROM ${db.memories} WHERE ${ENTITY} AND seq > 0 RETURNING 1)
       SELECT count(*) FROM gone`,
      [entity.tenantId, entity.entityId],
    );
    return { count: (row as [number])[0] };
  });
}

export function removeFact(db: Database, scope: Scope, factId: string, stamp: number): Promise<RemoveResult> {
  const selection: Selection = (bind) => {
    const [id, domain] = [bind(factId), bind(scope.domain)];
    const conditions = [...CURRENT.ofFact.map((condition) => condition(id)), `source_id = ${id}`];
    return conditions.map((condition) => `${condition} AND domain = ${domain}`);
  };
  return removeSelected(db, scope, [selection], stamp);
}

function removeSelected(
  db: Database,
  entity: EntityKey,
  selected: Selection[],
  stamp: number,
): Promise<RemoveResult> {
  const key = [entity.tenantId, entity.entityId];
  return db.mutate([entity], async (query, rowSecurity) => {
    if (rowSecurity) await checkPolicies(db, query);
    let before: EntityVersion | undefined;
    let seqs: number[] = [];
    for (const selection of selected) {
      const values = [...key];
      const deletes = selection(binder(values)).map(
        (condition, i) =>
          `gone${i} AS (DELETE FROM ${db.memories} WHERE ${ENTITY} AND ${condition} RETURNING seq)`,
      );
      const gone = deletes.map((_, i) => `TABLE gone${i}`).join(" UNION ALL ");
      const [row] = await query<[seqs: string, stamp: number, epoch: number]>(
        `WITH version AS (SELECT stamp, epoch FROM ${db.entities} WHERE ${ENTITY}), ${deletes.join(", ")}
         SELECT to_json(ARRAY(${gone} ORDER BY seq)), stamp, epoch FROM version`,
        values,
      );
      if (!row) break;
      seqs = seqs.concat(JSON.parse(row[0]));
      before = { stamp: row[1], epoch: row[2] };
    }
    if (!before || seqs.length === 0) return { count: 0, seqs, before, after: before };

    const anyLeft = `(SELECT seq FROM ${db.memories} WHERE ${ENTITY} AND seq > 0 ORDER BY seq DESC LIMIT 1)`;
    const kept = await query(
      `WITH emptied AS (DELETE FROM ${db.entities} WHERE ${ENTITY} AND ${anyLeft} IS NULL)
       UPDATE ${db.entities} e SET stamp = $3, epoch = $3, edits = ${appendEditSql("$4::text")}
       WHERE ${ENTITY} AND ${anyLeft} IS NOT NULL RETURNING 1`,
      [...key, stamp, logEdit("", { from: before.epoch, to: stamp, removed: seqs })],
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
  const key = [entity.tenantId, entity.entityId];
  const values = [
    ...key,
    rows.map(({ embedding }) => embedding.id),
    rows.map(({ embedding }) => encodeVector(embedding.vector)),
  ];
  const { condition, position } = matchRows(rows, binder(values));
  return db.mutate([entity], async (query) => {
    const updated = await query<[seq: number, epoch: number]>(
      `WITH version AS (SELECT epoch FROM ${db.entities} WHERE ${ENTITY})
       UPDATE ${db.memories} SET embedder_id = ($3::text[])[${position}], embedding = ($4::bytea[])[${position}]
       WHERE ${ENTITY} AND ${condition} RETURNING seq, (TABLE version)`,
      values,
    );
    if (!updated[0]) return 0;
    const edit = logEdit("", { from: updated[0][1], to: stamp, changed: updated.map(([seq]) => seq) });
    await query(
      `UPDATE ${db.entities} e SET stamp = $3, epoch = $3, edits = ${appendEditSql("$4::text")} WHERE ${ENTITY}`,
      [...key, stamp, edit],
    );
    return updated.length;
  });
}
