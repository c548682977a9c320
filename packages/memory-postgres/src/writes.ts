import {
  compareUtf8,
  type EntityVersion,
  type EntityWrite,
  type HoldRecord,
  type MemoryRecord,
  nextVersion,
  resolveWrite,
  type StoredRecord,
  type WriteResult,
} from "@casemem/core";
import { heldConflict, holdOn, logEdit, missingSource, rewrites } from "@casemem/core/internal";
import { type Database, type Query, setTenantSql } from "./database.js";
import { appendEditSql } from "./edits.js";
import { lockEntities } from "./entity-locks.js";
import { CURRENT, toRecord, WRITTEN_COLUMNS } from "./format.js";
import { selectHolds } from "./holds.js";
import { checkTickets } from "./tickets.js";

/** Bounds one statement, so that `timeoutMs` is enough for any batch. */
const CHUNK_CHARACTERS = 4 * 2 ** 20;

interface Change {
  record: MemoryRecord;
  seq: number;
}

interface EntityState {
  version: EntityVersion;
  lastSeq: number;
  /** Only those whose ids the batch names, as its own or as sources. */
  stored: Map<string, StoredRecord>;
  /** Read only if one of those exists. */
  holds?: HoldRecord[];
}

const NAMES = WRITTEN_COLUMNS.map(({ name }) => name);
const REPLACED = ["stamp", ...NAMES.filter((name) => name !== "entity_id" && name !== "memory_id")];
const REPLACE = `ON CONFLICT (tenant_id, memory_id, entity_id)
  DO UPDATE SET ${REPLACED.map((name) => `${name} = excluded.${name}`).join(", ")}`;

export function write(db: Database, entities: EntityWrite[], stamp: number): Promise<WriteResult[]> {
  const byTenant = new Map<string, EntityWrite[]>();
  for (const entity of entities) {
    if (!byTenant.get(entity.tenantId)?.push(entity)) byTenant.set(entity.tenantId, [entity]);
  }
  return db.mutate("write", entities, async (query) => {
    const results = new Map<EntityWrite, WriteResult>();
    for (const [tenantId, batch] of [...byTenant].sort(([a], [b]) => compareUtf8(a, b))) {
      if (byTenant.size > 1) await query(setTenantSql(tenantId));
      const written = await writeTenant(db, query, tenantId, batch, stamp);
      for (const [i, entity] of batch.entries()) results.set(entity, written[i] as WriteResult);
    }
    return entities.map((entity) => results.get(entity) as WriteResult);
  });
}

async function writeTenant(
  db: Database,
  query: Query,
  tenantId: string,
  entities: EntityWrite[],
  stamp: number,
): Promise<WriteResult[]> {
  const states = await lockStates(db, query, tenantId, entities);
  await checkTickets(
    db,
    query,
    tenantId,
    entities.flatMap(({ writes }) => writes),
  );
  const changes: Change[] = [];
  const moved: { entityId: string; epoch: number; lastSeq: number; edit: string | undefined }[] = [];
  let replaces = false;
  const results = entities.map(({ entityId, writes }): WriteResult => {
    const state = states.get(entityId);
    let lastSeq = state?.lastSeq ?? 0;
    const changed: number[] = [];
    const outcomes = writes.map((write) => {
      const { sourceId = "" } = write;
      if (write.requiresSource && state?.stored.get(sourceId)?.domain !== write.domain)
        throw missingSource(sourceId);
      const stored = state?.stored.get(write.memoryId);
      const { change, createdAt } = resolveWrite(stored, write);
      const hold = stored && holdOn(state?.holds ?? [], stored);
      if (hold && rewrites(stored, write)) throw heldConflict(hold);
      const seq = stored?.seq ?? ++lastSeq;
      if (change !== "unchanged")
        changes.push({ record: createdAt === write.createdAt ? write : { ...write, createdAt }, seq });
      if (change === "replaced") changed.push(seq);
      return { change, seq, createdAt };
    });
    const after = nextVersion(state?.version, outcomes, stamp);
    const edit =
      state && changed.length > 0
        ? logEdit("", { from: state.version.epoch, to: stamp, changed })
        : undefined;
    replaces ||= edit !== undefined;
    if (after !== state?.version) moved.push({ entityId, epoch: after.epoch, lastSeq, edit });
    return { before: state?.version, after, outcomes };
  });

  for (const chunk of chunks(changes)) {
    // The versions go with the first chunk.
    const versions = moved.splice(0);
    await query(
      `WITH versions AS (
         INSERT INTO ${db.entities} AS e (tenant_id, stamp, entity_id, epoch, last_seq, edits)
         SELECT $1, $2, * FROM unnest($3::text[], $4::bigint[], $5::bigint[], $6::text[])
         ON CONFLICT (tenant_id, entity_id) DO UPDATE SET stamp = $2, epoch = excluded.epoch, last_seq = excluded.last_seq,
           edits = CASE WHEN excluded.edits IS NULL THEN e.edits ELSE ${appendEditSql("excluded.edits")} END
       )
       INSERT INTO ${db.memories} (tenant_id, stamp, seq, ${NAMES.join(", ")})
       SELECT $1, $2, * FROM unnest($7::bigint[], ${WRITTEN_COLUMNS.map(({ type }, i) => `$${i + 8}::${type}[]`).join(", ")})
       ${replaces ? REPLACE : ""}`,
      [
        tenantId,
        stamp,
        versions.map(({ entityId }) => entityId),
        versions.map(({ epoch }) => epoch),
        versions.map(({ lastSeq }) => lastSeq),
        versions.map(({ edit }) => edit),
        chunk.map(({ seq }) => seq),
        ...WRITTEN_COLUMNS.map(({ value }) => chunk.map(({ record }) => value(record))),
      ],
    );
  }
  return results;
}

/** Locks the entities, and leaves out those that have no memories yet. */
async function lockStates(
  db: Database,
  query: Query,
  tenantId: string,
  entities: EntityWrite[],
): Promise<Map<string, EntityState>> {
  const versions = await lockEntities(
    db,
    query,
    tenantId,
    entities.map(({ entityId }) => entityId),
  );
  const states = new Map<string, EntityState>(
    versions.map(([entityId, stamp, epoch, lastSeq]) => [
      entityId,
      { version: { stamp, epoch }, lastSeq, stored: new Map() },
    ]),
  );
  const named: [entityId: string, memoryId: string][] = [];
  for (const { entityId, writes } of entities.filter(({ entityId }) => states.has(entityId))) {
    for (const { idGiven, memoryId, requiresSource, sourceId = "" } of writes) {
      if (idGiven) named.push([entityId, memoryId]);
      if (requiresSource) named.push([entityId, sourceId]);
    }
  }
  if (named.length === 0) return states;
  // `LATERAL (... LIMIT 1)` forces one index probe per key, whatever the planner estimates.
  const rows = await query(
    `SELECT found.*, held FROM unnest($2::text[], $3::text[]) wanted(entity, id), LATERAL (
       SELECT ${CURRENT.record.sql}, entity_id FROM ${db.memories}
       WHERE tenant_id = $1 AND entity_id = entity AND memory_id = id LIMIT 1
     ) found LEFT JOIN LATERAL (
       SELECT true held FROM ${db.holds} WHERE tenant_id = $1 AND entity_id = entity LIMIT 1
     ) holds ON true`,
    [tenantId, named.map(([entityId]) => entityId), named.map(([, memoryId]) => memoryId)],
  );
  for (const row of rows) {
    const [entityId, hasHolds] = row.slice(-2) as [string, true | null];
    const record = toRecord(CURRENT.record, { tenantId, entityId }, row);
    const state = states.get(entityId) as EntityState;
    state.stored.set(record.memoryId, record);
    if (hasHolds) state.holds ??= await selectHolds(db, query, record);
  }
  return states;
}

function* chunks(changes: Change[]): Generator<Change[]> {
  let start = 0;
  let size = 0;
  for (const [i, { record }] of changes.entries()) {
    size += record.text.length + record.attributes.length + 8 * (record.embedding?.vector.length ?? 0);
    if (size < CHUNK_CHARACTERS && i < changes.length - 1) continue;
    yield changes.slice(start, i + 1);
    start = i + 1;
    size = 0;
  }
}
