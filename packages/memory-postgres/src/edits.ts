import {
  type EntityKey,
  type EntityVersion,
  encodeVector,
  logEdit,
  type Removal,
  type RemoveResult,
  type RowRef,
  type Scope,
  type StoredEmbedding,
  ticketPrefix,
} from "@casemem/core";
import { EDIT_LOG_LENGTH, entityDigest, heldConflict, roundVector } from "@casemem/core/internal";
import { binder, type Database, type Query } from "./database.js";
import { ENTITY, keyStartsWith, lockExisting } from "./entity-locks.js";
import { CURRENT } from "./format.js";
import { holdsOnSql } from "./holds.js";
import { checkPolicies } from "./policies.js";
import { signsOf } from "./terms.js";
import { deleteTicketsSql, lockTickets } from "./tickets.js";

type Bind = ReturnType<typeof binder>;
/** Conditions on an entity's rows, any of which selects one. With `OR`, they would not each use their index. */
type Selection = (bind: Bind) => string[];

const ROWS_AT_ONCE = 500;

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

function selections(removal: Removal): Selection[] {
  switch (removal.by) {
    case "entity":
      return [() => ["seq > 0"]];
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

/** Runs `work` with the entity locked, and gives it the version. An entity with no memories has none. */
function edit<T>(
  db: Database,
  entity: EntityKey,
  work: (query: Query, version: EntityVersion | undefined, isLocked: boolean) => Promise<T>,
): Promise<T> {
  return db.mutate("edit", [entity], async (query, rowSecurity) => {
    const { version, isLocked } = await lockExisting(db, query, entity);
    if (rowSecurity) await checkPolicies(db, query);
    return work(query, version, isLocked);
  });
}

async function refuseIfHeld(db: Database, query: Query, key: string[], selected: Selection[]): Promise<void> {
  for (const selection of selected) {
    const values = [...key];
    const probes = selection(binder(values)).map(
      (
        condition,
      ) => `(SELECT held.* FROM (SELECT domain, case_id FROM ${db.memories} WHERE ${ENTITY} AND ${condition}) m,
        LATERAL (${holdsOnSql(db)}) held LIMIT 1)`,
    );
    const [held] = await query<[holdId: string, reference: string]>(probes.join(" UNION ALL "), values);
    if (held) throw heldConflict({ holdId: held[0], reference: held[1] });
  }
}

export function remove(
  db: Database,
  entity: EntityKey,
  removal: Removal,
  stamp: number,
): Promise<RemoveResult> {
  const key = [entity.tenantId, entity.entityId];
  const selected = selections(removal);
  return edit(db, entity, async (query, version, isLocked) => {
    const values = [...key];
    const prefix = isLocked ? ticketPrefix(entity, removal) : undefined;
    let tickets = "false";
    if (prefix !== undefined) {
      const [bind, blank] = [binder(values), entityDigest(entity)];
      await lockTickets(db, query, entity.tenantId, [blank]);
      tickets = `${keyStartsWith(bind(blank))} AND (key = ${bind(blank)} OR ${keyStartsWith(bind(prefix))})`;
    }
    // A refusal rolls the tickets back.
    const holds = await query(
      `WITH holds AS (SELECT FROM ${db.holds} WHERE ${ENTITY} LIMIT 1),
         tickets AS (${deleteTicketsSql(db, `tenant_id = $1 AND ${tickets}`)})
       TABLE holds`,
      values,
    );
    const spared = holds.length > 0 && removal.by === "rows" ? `AND NOT EXISTS (${holdsOnSql(db)})` : "";
    if (holds.length > 0 && !spared) await refuseIfHeld(db, query, key, selected);
    if (removal.by !== "entity")
      return removeSelected(db, query, key, { selected, spared, before: version, stamp });
    // With no lock, a write may commit at any moment. Only rows that have lost their entity can go.
    const [ofVersion, ofRows] = version
      ? ["true", "true"]
      : ["false", `NOT EXISTS (SELECT FROM ${db.entities} WHERE ${ENTITY})`];
    const [row] = await query<[number]>(
      `WITH version AS (DELETE FROM ${db.entities} WHERE ${ENTITY} AND ${ofVersion}),
         gone AS (DELETE FROM ${db.memories} WHERE ${ENTITY} AND seq > 0 AND ${ofRows} RETURNING 1)
       SELECT count(*) FROM gone`,
      key,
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
  const key = [scope.tenantId, scope.entityId];
  return edit(db, scope, async (query, before) => {
    await refuseIfHeld(db, query, key, [selection]);
    return removeSelected(db, query, key, { selected: [selection], before, stamp });
  });
}

/** `spared` is a further condition on the rows, which it names `m`. */
async function removeSelected(
  db: Database,
  query: Query,
  key: string[],
  {
    selected,
    spared = "",
    before,
    stamp,
  }: { selected: Selection[]; spared?: string; before: EntityVersion | undefined; stamp: number },
): Promise<RemoveResult> {
  if (!before) return { count: 0, seqs: [] };
  let seqs: number[] = [];
  for (const selection of selected) {
    const values = [...key];
    const deletes = selection(binder(values)).map(
      (condition, i) =>
        `gone${i} AS (DELETE FROM ${db.memories} m WHERE ${ENTITY} AND ${condition} ${spared} RETURNING seq)`,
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
       UPDATE ${db.entities} e SET stamp = $3, epoch_stamp = $3, edits = ${appendEditSql("$4::text")}
       WHERE ${ENTITY} AND ${anyLeft} IS NOT NULL RETURNING 1`,
    [...key, stamp, logEdit("", { from: before.epoch, to: stamp, removed: seqs })],
  );
  return { count: seqs.length, seqs, before, after: kept.length > 0 ? { stamp, epoch: stamp } : undefined };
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
    rows.map(({ embedding }) => signsOf(entity.tenantId, embedding)),
    rows.map(({ embedding }) => roundVector(embedding.vector).record),
  ];
  const { condition, position } = matchRows(rows, binder(values));
  return edit(db, entity, async (query, version) => {
    if (!version) return 0;
    const updated = await query<[seq: number]>(
      `UPDATE ${db.memories} SET embedder_id = ($3::text[])[${position}], embedding = ($4::bytea[])[${position}],
         signs = CASE WHEN terms IS NOT NULL THEN ($5::text[])[${position}]::varbit END,
         rounded = CASE WHEN terms IS NOT NULL THEN ($6::bytea[])[${position}] END
       WHERE ${ENTITY} AND ${condition} RETURNING seq`,
      values,
    );
    if (updated.length === 0) return 0;
    const entry = logEdit("", { from: version.epoch, to: stamp, changed: updated.flat() });
    await query(
      `UPDATE ${db.entities} e SET stamp = $3, epoch_stamp = $3, edits = ${appendEditSql("$4::text")} WHERE ${ENTITY}`,
      [...key, stamp, entry],
    );
    return updated.length;
  });
}
