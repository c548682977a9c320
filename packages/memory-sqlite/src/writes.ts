import {
  type EntityKey,
  type EntityVersion,
  type EntityWrite,
  encodeVector,
  type HoldRecord,
  type MemoryWrite,
  nextVersion,
  type Removal,
  type RemoveResult,
  type RowRef,
  resolveWrite,
  type Scope,
  type StoredEmbedding,
  type WriteResult,
} from "@casemem/core";
import {
  EDIT_LOG_LENGTH,
  type Edit,
  heldConflict,
  holdOn,
  logEdit,
  missingSource,
  rewrites,
} from "@casemem/core/internal";
import type { Routine, Value } from "./driver.js";
import { CURRENT, SEQ, WRITTEN_COLUMNS, writtenValues } from "./format.js";
import { OWNER, page } from "./reads.js";
import { checkTickets, readHolds, removeTickets } from "./safeguards.js";

// Every routine here runs inside a transaction, and reaches rows only by the key of its tenant and entity.

interface Entity extends EntityKey {
  key: number;
  version: EntityVersion;
  lastSeq: number;
}

const OF_ENTITY = "position BETWEEN (? << 32) AND (? << 32 | 4294967295)";
const AT_SEQ = "position = (? << 32 | ?)";
const INSERT = `INSERT INTO casemem_memories (position, entity_key, stamp, ${WRITTEN_COLUMNS.join(", ")})
  VALUES (? << 32 | ?, ?, ?${", ?".repeat(WRITTEN_COLUMNS.length)})`;
const REPLACE = INSERT.replace("INSERT", "REPLACE");

function* findEntity({ tenantId, entityId }: EntityKey): Routine<Entity | undefined> {
  const [row] = yield [
    `SELECT key, stamp, epoch, last_seq FROM casemem_entities WHERE ${OWNER}`,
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

function* startEpoch(entity: Entity, stamp: number, rows: Pick<Edit, "changed" | "removed">): Routine<void> {
  yield* saveEntity({ ...entity, version: { stamp, epoch: stamp } });
  yield [
    `INSERT INTO casemem_edits (entity_key, log) VALUES (?, ?)
     ON CONFLICT (entity_key) DO UPDATE SET log = substr(log || excluded.log, -${EDIT_LOG_LENGTH})`,
    [entity.key, logEdit("", { from: entity.version.epoch, to: stamp, ...rows })],
  ];
}

/** Every entity has memories, so the last position holds the highest key in use. */
function* addEntity({ tenantId, entityId, writes }: EntityWrite, stamp: number): Routine<number> {
  const [row] = yield [
    `INSERT INTO casemem_entities (tenant_id, entity_id, stamp, epoch, last_seq, key)
     VALUES (?, ?, ?, ?, ?, 1 + coalesce((SELECT max(position) FROM casemem_memories) >> 32, 0)) RETURNING key`,
    [tenantId, entityId, stamp, stamp, writes.length],
  ];
  return row?.[0] as number;
}

/** Which of the ids that the caller chose are taken. An import of new memories then needs no look-up each. */
function* takenIds(key: number, writes: MemoryWrite[]): Routine<Set<Value | undefined>> {
  const ids = writes.filter(({ idGiven }) => idGiven).map(({ memoryId }) => memoryId);
  if (ids.length === 0) return new Set();
  const rows = yield [
    `SELECT memory_id FROM json_each(?) wanted CROSS JOIN casemem_memories
     WHERE entity_key = ? AND memory_id = wanted.value`,
    [JSON.stringify(ids), key],
  ];
  return new Set(rows.map(([id]) => id));
}

function* checkSources(key: number, writes: MemoryWrite[]): Routine<void> {
  for (const { requiresSource, sourceId = "", domain } of writes) {
    if (!requiresSource) continue;
    const [source] = yield [
      "SELECT domain FROM casemem_memories WHERE entity_key = ? AND memory_id = ?",
      [key, sourceId],
    ];
    if (source?.[0] !== domain) throw missingSource(sourceId);
  }
}

function* writeEntity(batch: EntityWrite, stamp: number): Routine<WriteResult> {
  yield* checkTickets(batch.writes);
  const entity = yield* findEntity(batch);
  const key = entity?.key ?? (yield* addEntity(batch, stamp));
  yield* checkSources(key, batch.writes);
  const taken = entity && (yield* takenIds(key, batch.writes));
  const holds = taken?.size ? yield* readHolds(batch) : [];
  let lastSeq = entity?.lastSeq ?? 0;
  const outcomes: WriteResult["outcomes"] = [];
  const changed: number[] = [];
  for (const write of batch.writes) {
    const { tenantId, entityId, memoryId } = write;
    const [stored] = taken?.has(memoryId)
      ? yield* page(CURRENT, {
          tenantId,
          entityId,
          memoryId,
          afterSeq: 0,
          limit: 1,
          includeEmbeddings: false,
        })
      : [];
    const { change, createdAt } = resolveWrite(stored, write);
    const hold = stored && holdOn(holds, stored);
    if (hold && rewrites(stored, write)) throw heldConflict(hold);
    const seq = stored?.seq ?? ++lastSeq;
    outcomes.push({ change, seq, createdAt });
    if (change === "unchanged") continue;
    if (stored) changed.push(seq);
    const row = createdAt === write.createdAt ? write : { ...write, createdAt };
    yield [stored ? REPLACE : INSERT, [key, seq, key, stamp, ...writtenValues(row)]];
  }
  const after = nextVersion(entity?.version, outcomes, stamp);
  if (entity && changed.length > 0) yield* startEpoch({ ...entity, lastSeq }, stamp, { changed });
  else if (entity && after !== entity.version) yield* saveEntity({ ...entity, version: after, lastSeq });
  return { before: entity?.version, after, outcomes };
}

export function* write(batches: EntityWrite[], stamp: number): Routine<WriteResult[]> {
  const results: WriteResult[] = [];
  for (const batch of batches) results.push(yield* writeEntity(batch, stamp));
  return results;
}

function* changedRows(): Routine<number> {
  return (yield ["SELECT changes()", []])[0]?.[0] as number;
}

function* dropEntity({ tenantId, entityId, key }: Entity): Routine<number> {
  yield [`DELETE FROM casemem_memories WHERE ${OF_ENTITY}`, [key, key]];
  const count = yield* changedRows();
  yield [`DELETE FROM casemem_entities WHERE ${OWNER}`, [tenantId, entityId]];
  return count;
}

/** A condition on the rows of the entity, with its values. */
type Selection = [where: string, values: Value[]];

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
  for (const [where, values] of selected) {
    const rows = yield [`DELETE FROM casemem_memories WHERE ${where} RETURNING ${SEQ}`, values];
    for (const [seq] of rows) seqs.push(seq as number);
  }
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
  const holds = yield* readHolds(owner);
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
  yield* refuseIfHeld(yield* readHolds(scope), selected);
  return yield* removeSelected(entity, selected, stamp);
}

export function* removeTenant(tenantId: string): Routine<number> {
  for (const hold of yield* readHolds({ tenantId })) {
    const entity = yield* findEntity(hold);
    if (entity) yield* refuseIfHeld([hold], selections(entity.key, { by: "entity" }));
  }
  yield ["DELETE FROM casemem_tickets WHERE tenant_id = ?", [tenantId]];
  yield [
    "DELETE FROM casemem_memories WHERE entity_key IN (SELECT key FROM casemem_entities WHERE tenant_id = ?)",
    [tenantId],
  ];
  const count = yield* changedRows();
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
