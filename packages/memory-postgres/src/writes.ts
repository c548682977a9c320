import {
  type EntityVersion,
  type EntityWrite,
  encodeVector,
  type MemoryWrite,
  nextVersion,
  resolveWrite,
  type StoredRecord,
  type WriteResult,
} from "@casemem/core";
import { type Database, type Query, setTenantSql } from "./database.js";
import { RECORD_COLUMNS, type RecordRow, toRecord } from "./rows.js";

/** Bounds one statement, so that `timeoutMs` is enough for any batch. */
const CHUNK_CHARACTERS = 4 * 2 ** 20;

interface Change {
  write: MemoryWrite;
  seq: number;
  createdAt: number;
}

interface EntityState {
  version: EntityVersion | undefined;
  lastSeq: number;
  /** Only those whose ids the batch names. */
  stored: Map<string, StoredRecord>;
}

const COLUMNS: [name: string, type: string, value: (change: Change) => unknown][] = [
  ["entity_id", "text", ({ write }) => write.entityId],
  ["memory_id", "text", ({ write }) => write.memoryId],
  ["seq", "bigint", ({ seq }) => seq],
  ["domain", "text", ({ write }) => write.domain],
  ["case_id", "text", ({ write }) => write.caseId],
  ["text", "text", ({ write }) => write.text],
  ["attributes", "text", ({ write }) => write.attributes],
  ["importance", "float8", ({ write }) => write.importance],
  ["created_at", "bigint", ({ createdAt }) => createdAt],
  ["stored_at", "bigint", ({ write }) => write.storedAt],
  ["expires_at", "bigint", ({ write }) => write.expiresAt],
  ["embedder_id", "text", ({ write }) => write.embedding?.id],
  ["embedding", "bytea", ({ write }) => write.embedding && encodeVector(write.embedding.vector)],
];
const NAMES = COLUMNS.map(([name]) => name);
const REPLACE = `ON CONFLICT (tenant_id, memory_id, entity_id) DO UPDATE SET ${["stamp", ...NAMES.slice(4)]
  .map((name) => `${name} = excluded.${name}`)
  .join(", ")}`;

export function write(db: Database, entities: EntityWrite[], stamp: number): Promise<WriteResult[]> {
  const byTenant = new Map<string, EntityWrite[]>();
  for (const entity of entities) {
    if (!byTenant.get(entity.tenantId)?.push(entity)) byTenant.set(entity.tenantId, [entity]);
  }
  return db.mutate(entities, async (query) => {
    const results = new Map<EntityWrite, WriteResult>();
    for (const [tenantId, batch] of byTenant) {
      if (results.size > 0) await query(setTenantSql(tenantId));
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
  const states = await readStates(db, query, tenantId, entities);
  const changes: Change[] = [];
  const moved: { entityId: string; epoch: number; lastSeq: number }[] = [];
  let replaces = false;
  const results = entities.map(({ entityId, writes }): WriteResult => {
    const state = states.get(entityId);
    let lastSeq = state?.lastSeq ?? 0;
    const outcomes = writes.map((write) => {
      const stored = state?.stored.get(write.memoryId);
      const { change, createdAt } = resolveWrite(stored, write);
      const seq = stored?.seq ?? ++lastSeq;
      if (change !== "unchanged") changes.push({ write, seq, createdAt });
      replaces ||= change === "replaced";
      return { change, seq, createdAt };
    });
    const after = nextVersion(state?.version, outcomes, stamp);
    if (after !== state?.version) moved.push({ entityId, epoch: after.epoch, lastSeq });
    return { before: state?.version, after, outcomes };
  });

  for (const chunk of chunks(changes)) {
    // The versions go with the first chunk.
    const versions = moved.splice(0);
    await query(
      `WITH versions AS (
         INSERT INTO ${db.entities} (tenant_id, stamp, entity_id, epoch, last_seq)
         SELECT $1, $2, * FROM unnest($3::text[], $4::bigint[], $5::bigint[])
         ON CONFLICT (tenant_id, entity_id) DO UPDATE SET stamp = $2, epoch = excluded.epoch, last_seq = excluded.last_seq
       )
       INSERT INTO ${db.memories} (tenant_id, stamp, ${NAMES.join(", ")})
       SELECT $1, $2, * FROM unnest(${COLUMNS.map(([, type], i) => `$${i + 6}::${type}[]`).join(", ")})
       ${replaces ? REPLACE : ""}`,
      [
        tenantId,
        stamp,
        versions.map(({ entityId }) => entityId),
        versions.map(({ epoch }) => epoch),
        versions.map(({ lastSeq }) => lastSeq),
        ...COLUMNS.map(([, , value]) => chunk.map(value)),
      ],
    );
  }
  return results;
}

async function readStates(
  db: Database,
  query: Query,
  tenantId: string,
  entities: EntityWrite[],
): Promise<Map<string, EntityState>> {
  // `LATERAL (... LIMIT 1)` forces one index probe per key, whatever the planner estimates.
  const versions = await query<[entityId: string, stamp: number, epoch: number, lastSeq: number]>(
    `SELECT found.* FROM unnest($2::text[]) wanted, LATERAL (
       SELECT entity_id, stamp, epoch, last_seq FROM ${db.entities} WHERE tenant_id = $1 AND entity_id = wanted LIMIT 1
     ) found`,
    [tenantId, entities.map(({ entityId }) => entityId)],
  );
  const states = new Map<string, EntityState>(
    versions.map(([entityId, stamp, epoch, lastSeq]) => [
      entityId,
      { version: { stamp, epoch }, lastSeq, stored: new Map() },
    ]),
  );
  const named = entities.flatMap(({ entityId, writes }) =>
    states.has(entityId) ? writes.filter(({ idGiven }) => idGiven) : [],
  );
  if (named.length === 0) return states;
  const rows = await query<[...RecordRow, entityId: string]>(
    `SELECT found.* FROM unnest($2::text[], $3::text[]) wanted(entity, id), LATERAL (
       SELECT ${RECORD_COLUMNS}, entity_id FROM ${db.memories}
       WHERE tenant_id = $1 AND entity_id = entity AND memory_id = id LIMIT 1
     ) found`,
    [tenantId, named.map(({ entityId }) => entityId), named.map(({ memoryId }) => memoryId)],
  );
  for (const row of rows) {
    const record = toRecord({ tenantId, entityId: row[11] }, row);
    states.get(record.entityId)?.stored.set(record.memoryId, record);
  }
  return states;
}

function* chunks(changes: Change[]): Generator<Change[]> {
  let start = 0;
  let size = 0;
  for (const [i, { write }] of changes.entries()) {
    size += write.text.length + write.attributes.length + 8 * (write.embedding?.vector.length ?? 0);
    if (size < CHUNK_CHARACTERS && i < changes.length - 1) continue;
    yield changes.slice(start, i + 1);
    start = i + 1;
    size = 0;
  }
}
