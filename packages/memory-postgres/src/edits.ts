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
import { binder, type Database, type Query } from "./database.js";
import { CURRENT } from "./format.js";
import { writersSql } from "./locks.js";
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

/** Waits for the writes under way to the entity, or else to the tenant. Their callers may have given up. */
export async function awaitWriters(
  db: Database,
  query: Query,
  tenantId: string,
  entityId?: string,
): Promise<void> {
  for (const lock of await query(writersSql(db.schema, tenantId, entityId)))
    await query("SELECT pg_advisory_xact_lock_shared($1, $2)", lock);
}

/** Runs `work` with the entity's row locked, and gives it the version. An entity with no memories has neither. */
function edit<T>(
  db: Database,
  entity: EntityKey,
  work: (query: Query, version: EntityVersion | undefined) => Promise<T>,
): Promise<T> {
  const { tenantId, entityId } = entity;
  return db.mutate("edit", [entity], async (query, rowSecurity) => {
    const lock = async (): Promise<[stamp: number, epoch: number] | undefined> => {
      const sql = `SELECT stamp, epoch FROM ${db.entities} WHERE ${ENTITY} FOR UPDATE`;
      return (await query<[number, number]>(sql, [tenantId, entityId]))[0];
    };
    // Inserting a row to lock would also wait for a first write, but would put the erased id on disk again.
    const row = (await lock()) ?? (await awaitWriters(db, query, tenantId, entityId).then(lock));
    if (rowSecurity) await checkPolicies(db, query);
    return work(query, row && { stamp: row[0], epoch: row[1] });
  });
}

export function remove(
  db: Database,
  entity: EntityKey,
  removal: Removal,
  stamp: number,
): Promise<RemoveResult> {
  if (removal.by !== "entity") return removeSelected(db, entity, selections(removal), stamp);
  return edit(db, entity, async (query, version) => {
    // With no lock, a write may commit at any moment. Only rows that have lost their entity can go.
    const [ofVersion, ofRows] = version
      ? ["true", "true"]
      : ["false", `NOT EXISTS (SELECT FROM ${db.entities} WHERE ${ENTITY})`];
    const [row] = await query<[number]>(
      `WITH version AS (DELETE FROM ${db.entities} WHERE ${ENTITY} AND ${ofVersion}),
         gone AS (DELETE FROM ${db.memories} WHERE ${ENTITY} AND seq > 0 AND ${ofRows} RETURNING 1)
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
  return edit(db, entity, async (query, before) => {
    if (!before) return { count: 0, seqs: [] };
    let seqs: number[] = [];
    for (const selection of selected) {
      const values = [...key];
      const deletes = selection(binder(values)).map(
        (condition, i) =>
          `gone${i} AS (DELETE FROM ${db.memories} WHERE ${ENTITY} AND ${condition} RETURNING seq)`,
      );
      const gone = deletes.map((_, i) => `TABLE gone${i}`).join(" UNION ALL ");
      const [row] = await query<[seqs: string]>(
        `WITH ${deletes.join(", ")} SELECT to_json(ARRAY(${gone} ORDER BY seq))`,
        values,
      );
      seqs = seqs.concat(JSON.parse((row as [string])[0]));
    }
    if (seqs.length === 0) return { count: 0, seqs, before, after: before };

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
  return edit(db, entity, async (query, version) => {
    if (!version) return 0;
    const updated = await query<[seq: number]>(
      `UPDATE ${db.memories} SET embedder_id = ($3::text[])[${position}], embedding = ($4::bytea[])[${position}]
       WHERE ${ENTITY} AND ${condition} RETURNING seq`,
      values,
    );
    if (updated.length === 0) return 0;
    const entry = logEdit("", { from: version.epoch, to: stamp, changed: updated.flat() });
    await query(
      `UPDATE ${db.entities} e SET stamp = $3, epoch = $3, edits = ${appendEditSql("$4::text")} WHERE ${ENTITY}`,
      [...key, stamp, entry],
    );
    return updated.length;
  });
}
