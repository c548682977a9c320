import {
  type Edit,
  type EntityKey,
  type EntityVersion,
  type EntityWrite,
  encodeVector,
  type HoldRecord,
  logEdit,
  planWrite,
  type Removal,
  type RemoveResult,
  type RowRef,
  readsForWrite,
  type Scope,
  type StoredEmbedding,
  type WritePlan,
  type WriteResult,
} from "@casemem/core";
import { EDIT_LOG_LENGTH, heldConflict } from "@casemem/core/internal";
import { LONG_WORK, type Routine, type Row, type Value } from "./driver.js";
import { CURRENT, SEQ, WRITTEN_COLUMNS, writtenValues } from "./format.js";
import { isLongToDelete, isLongToWrite } from "./pacing.js";
import { OWNER, rowsWithIds } from "./reads.js";
import { readHolds, readTickets, removeTickets } from "./safeguards.js";
import { addToIndex, erasing, type Indexed, tokensIn } from "./terms.js";

// Every routine here runs inside a transaction, and reaches rows only by the key of its tenant and entity.

interface Entity extends EntityKey {
  key: number;
  version: EntityVersion;
  lastSeq: number;
}

const OF_ENTITY = "position BETWEEN (? << 32) AND (? << 32 | 4294967295)";
const AT_SEQ = "position = (? << 32 | ?)";
const AT_ANY_OF = "position IN (SELECT (value ->> 0) << 32 | (value ->> 1) FROM json_each(?))";
const INSERT = `INSERT INTO casemem_memories (position, entity_key, stamp, terms, ${WRITTEN_COLUMNS.join(", ")})
  VALUES (? << 32 | ?, ?, ?, ?${", ?".repeat(WRITTEN_COLUMNS.length)})`;

function* findEntity({ tenantId, entityId }: EntityKey): Routine<Entity | undefined> {
  const [row] = yield [
    `SELECT short_key, stamp, epoch, last_seq FROM casemem_entities WHERE ${OWNER}`,
    [tenantId, entityId],
  ];
  if (!row) return undefined;
  const [key, stamp, epoch, lastSeq] = row as [number, number, number, number];
  return { tenantId, entityId, key, version: { stamp, epoch }, lastSeq };
}

function* saveEntity({ tenantId, entityId, version, lastSeq }: Entity): Routine<void> {
  yield [
    `UPDATE casemem_entities SET stamp = ?, epoch = ?, last_seq = ? WHERE ${OWNER}`,
    [version.stamp, version.epoch, lastSeq, tenantId, entityId],
  ];
}

function* appendEdit(key: number, edit: Edit): Routine<void> {
  yield [
    `INSERT INTO casemem_edits (entity_key, log) VALUES (?, ?)
     ON CONFLICT (entity_key) DO UPDATE SET log = substr(log || excluded.log, -${EDIT_LOG_LENGTH})`,
    [key, logEdit("", edit)],
  ];
}

function* startEpoch(entity: Entity, stamp: number, rows: Pick<Edit, "changed" | "removed">): Routine<void> {
  yield* saveEntity({ ...entity, version: { stamp, epoch: stamp } });
  yield* appendEdit(entity.key, { from: entity.version.epoch, to: stamp, ...rows });
}

/** What a write must know of each entity, by one statement for a whole batch. */
const SURVEY = `SELECT short_key, stamp, epoch, last_seq,
    EXISTS (SELECT 1 FROM casemem_holds h WHERE h.tenant_id = owner.value ->> 0 AND h.entity_id = owner.value ->> 1) AS has_holds
  FROM json_each(?) owner LEFT JOIN casemem_entities e ON e.tenant_id = owner.value ->> 0 AND e.entity_id = owner.value ->> 1`;

function* plan(batch: EntityWrite, surveyed: Row, stamp: number): Routine<WritePlan> {
  const [key, entityStamp, epoch, lastSeq, hasHolds] = surveyed as [
    number | null,
    number,
    number,
    number,
    number,
  ];
  const { memoryIds, ticketKeys } = readsForWrite(batch.writes);
  const stored = key === null ? [] : yield* rowsWithIds(batch, key, memoryIds);
  const state = {
    version: key === null ? undefined : { stamp: entityStamp, epoch },
    lastSeq: key === null ? 0 : lastSeq,
    rows: new Map(stored.map((row) => [row.memoryId, row])),
    holds: hasHolds ? yield* readHolds(CURRENT, batch) : [],
    tickets: yield* readTickets(batch.tenantId, ticketKeys),
  };
  return planWrite(batch.writes, state, stamp);
}

function* addEntity({ tenantId, entityId, key, version, lastSeq }: Entity): Routine<void> {
  yield [
    "INSERT INTO casemem_entities (tenant_id, entity_id, stamp, epoch, last_seq, short_key) VALUES (?, ?, ?, ?, ?, ?)",
    [tenantId, entityId, version.stamp, version.epoch, lastSeq, key],
  ];
}

function* highestKey(): Routine<number> {
  return (yield ["SELECT coalesce(max(short_key), 0) FROM casemem_entities", []])[0]?.[0] as number;
}

export function* write(batches: EntityWrite[], stamp: number): Routine<WriteResult[]> {
  if (isLongToWrite(batches.flatMap(({ writes }) => writes))) yield LONG_WORK;
  const surveyed = yield [
    SURVEY,
    [JSON.stringify(batches.map(({ tenantId, entityId }) => [tenantId, entityId]))],
  ];
  const planned: (WritePlan & Entity)[] = [];
  const results: WriteResult[] = [];
  let lastKey: number | undefined;
  for (const [i, batch] of batches.entries()) {
    const { tenantId, entityId } = batch;
    const made = yield* plan(batch, surveyed[i] as Row, stamp);
    results.push(made.result);
    if (made.rows.length === 0) continue;
    const found = surveyed[i]?.[0] as number | null;
    if (found === null) lastKey = (lastKey ?? (yield* highestKey())) + 1;
    const entity = { ...made, tenantId, entityId, key: found ?? (lastKey as number) };
    yield* found === null ? addEntity(entity) : saveEntity(entity);
    if (made.edit) yield* appendEdit(entity.key, made.edit);
    planned.push(entity);
  }

  // REPLACE would pass the trigger that takes the old terms out of the index.
  const replaced = planned.flatMap(({ key, edit }) => edit?.changed?.map((seq) => [key, seq]) ?? []);
  if (replaced.length > 0) yield* deleteRows([[AT_ANY_OF, [JSON.stringify(replaced)]]]);
  const toIndex: Indexed[] = [];
  for (const { tenantId, key, rows } of planned) {
    const tokensOf = tokensIn(tenantId);
    for (const row of rows) {
      const tokens = row.terms ? tokensOf(row.terms) : null;
      yield [INSERT, [key, row.seq, key, stamp, tokens, ...writtenValues(row)]];
      if (tokens !== null) toIndex.push([key, row.seq, tokens]);
    }
  }
  yield* addToIndex(toIndex);
  return results;
}

/** A condition on the rows of the entity, with its values. */
type Selection = [where: string, values: Value[]];

/** Gives how many were deleted, and adds their seqs to `seqs`. */
function* deleteRows(selected: Selection[], seqs?: number[]): Routine<number> {
  function* deletes(): Routine<void> {
    for (const [where, values] of selected) {
      const rows = yield [
        `DELETE FROM casemem_memories WHERE ${where}${seqs ? ` RETURNING ${SEQ}` : ""}`,
        values,
      ];
      for (const [seq] of rows) seqs?.push(seq as number);
    }
  }
  let [count, bytes] = [0, 0];
  for (const [where, values] of selected) {
    const [size] = yield [
      `SELECT count(*), total(octet_length(text)) FROM casemem_memories WHERE ${where}`,
      values,
    ];
    count += size?.[0] as number;
    bytes += size?.[1] as number;
  }
  if (isLongToDelete(count, bytes)) yield LONG_WORK;
  yield* erasing(count, deletes());
  return count;
}

function* dropEntity({ tenantId, entityId, key }: Entity): Routine<number> {
  const count = yield* deleteRows([[OF_ENTITY, [key, key]]]);
  yield [`DELETE FROM casemem_entities WHERE ${OWNER}`, [tenantId, entityId]];
  return count;
}

function selections(key: number, removal: Removal): Selection[] {
  switch (removal.by) {
    case "entity":
      return [[OF_ENTITY, [key, key]]];
    case "domain":
      return [["entity_key = ? AND domain = ?", [key, removal.domain]]];
    case "case":
      return [[`${OF_ENTITY} AND domain = ? AND case_id = ?`, [key, key, removal.domain, removal.caseId]]];
    case "id":
      return [
        ["entity_key = ? AND memory_id = ?", [key, removal.memoryId]],
        ["entity_key = ? AND source_id = ?", [key, removal.memoryId]],
      ];
    case "rows":
      return removal.rows.map(({ seq, stamp }) => [`${AT_SEQ} AND stamp = ?`, [key, seq, stamp]]);
  }
}

/** The hold on a selected row, if there is one. */
function* holdAmong(holds: HoldRecord[], selected: Selection[]): Routine<HoldRecord | undefined> {
  for (const hold of holds) {
    const { domain = null, caseId = null } = hold;
    for (const [where, values] of selected) {
      const held = yield [
        `SELECT 1 FROM casemem_memories
         WHERE ${where} AND domain = coalesce(?, domain) AND case_id IS coalesce(?, case_id) LIMIT 1`,
        [...values, domain, caseId],
      ];
      if (held.length > 0) return hold;
    }
  }
  return undefined;
}

function* refuseIfHeld(holds: HoldRecord[], selected: Selection[]): Routine<void> {
  const hold = yield* holdAmong(holds, selected);
  if (hold) throw heldConflict(hold);
}

function* removeSelected(entity: Entity, selected: Selection[], stamp: number): Routine<RemoveResult> {
  const { key, version: before } = entity;
  const seqs: number[] = [];
  yield* deleteRows(selected, seqs);
  if (seqs.length === 0) return { count: 0, seqs, before, after: before };
  seqs.sort((a, b) => a - b);
  const [survivor] = yield [`SELECT 1 FROM casemem_memories WHERE ${OF_ENTITY} LIMIT 1`, [key, key]];
  if (survivor) yield* startEpoch(entity, stamp, { removed: seqs });
  else yield* dropEntity(entity);
  return { count: seqs.length, seqs, before, after: survivor && { stamp, epoch: stamp } };
}

export function* remove(owner: EntityKey, removal: Removal, stamp: number): Routine<RemoveResult> {
  yield* removeTickets(owner, removal);
  const entity = yield* findEntity(owner);
  if (!entity) return { count: 0, seqs: [] };
  const holds = yield* readHolds(CURRENT, owner);
  const selected = selections(entity.key, removal);
  if (removal.by === "rows") {
    const free: Selection[] = [];
    for (const row of selected) if (!(yield* holdAmong(holds, [row]))) free.push(row);
    return yield* removeSelected(entity, free, stamp);
  }
  yield* refuseIfHeld(holds, selected);
  if (removal.by === "entity") return { count: yield* dropEntity(entity), before: entity.version };
  return yield* removeSelected(entity, selected, stamp);
}

export function* removeFact(scope: Scope, factId: string, stamp: number): Routine<RemoveResult> {
  const entity = yield* findEntity(scope);
  if (!entity) return { count: 0, seqs: [] };
  const selected = [...CURRENT.ofFact.map((condition) => condition("?")), "source_id = ?"].map(
    (condition): Selection => [
      `entity_key = ? AND ${condition} AND +domain = ?`,
      [entity.key, factId, scope.domain],
    ],
  );
  yield* refuseIfHeld(yield* readHolds(CURRENT, scope), selected);
  return yield* removeSelected(entity, selected, stamp);
}

export function* removeTenant(tenantId: string): Routine<number> {
  // Even counting a tenant's rows may take long.
  const [[written] = []] = yield [
    "SELECT total(last_seq) FROM casemem_entities WHERE tenant_id = ?",
    [tenantId],
  ];
  if (isLongToDelete(written as number, 0)) yield LONG_WORK;
  for (const hold of yield* readHolds(CURRENT, { tenantId })) {
    const entity = yield* findEntity(hold);
    if (entity) yield* refuseIfHeld([hold], selections(entity.key, { by: "entity" }));
  }
  yield ["DELETE FROM casemem_tickets WHERE tenant_id = ?", [tenantId]];
  const count = yield* deleteRows([
    ["entity_key IN (SELECT short_key FROM casemem_entities WHERE tenant_id = ?)", [tenantId]],
  ]);
  yield ["DELETE FROM casemem_entities WHERE tenant_id = ?", [tenantId]];
  return count;
}

export function* setEmbeddings(
  owner: EntityKey,
  rows: (RowRef & { embedding: StoredEmbedding })[],
  stamp: number,
): Routine<number> {
  const entity = yield* findEntity(owner);
  if (!entity) return 0;
  const changed: number[] = [];
  for (const row of rows) {
    const updated = yield [
      `UPDATE casemem_memories SET embedder_id = ?, embedding = ? WHERE ${AT_SEQ} AND stamp = ? RETURNING 1`,
      [row.embedding.id, encodeVector(row.embedding.vector), entity.key, row.seq, row.stamp],
    ];
    if (updated.length > 0) changed.push(row.seq);
  }
  if (changed.length > 0) yield* startEpoch(entity, stamp, { changed });
  return changed.length;
}
