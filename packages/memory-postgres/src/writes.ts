import {
  compareUtf8,
  type EntityState,
  type EntityWrite,
  type HoldRecord,
  logEdit,
  planWrite,
  readsForWrite,
  type StoredRecord,
  type WriteResult,
} from "@casemem/core";
import { ticketsCarried } from "@casemem/core/internal";
import { type Database, type Query, setTenantSql } from "./database.js";
import { appendEditSql } from "./edits.js";
import { lockEntities } from "./entity-locks.js";
import { CURRENT, toRecord, WRITTEN_COLUMNS } from "./format.js";
import { selectHolds } from "./holds.js";
import { indexedValues } from "./terms.js";
import { readTickets } from "./tickets.js";

/** Bounds one statement, so that `timeoutMs` is enough for any batch. */
const CHUNK_CHARACTERS = 4 * 2 ** 20;

type State = EntityState & { rows: Map<string, StoredRecord>; holds: HoldRecord[] };

const NAMES = WRITTEN_COLUMNS.map(({ name }) => name);
const REPLACED = [
  "stamp",
  "terms",
  "signs",
  "rounded",
  ...NAMES.filter((name) => name !== "entity_id" && name !== "memory_id"),
];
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
  const states = await lockAndRead(db, query, tenantId, entities);
  const plans = entities.map(({ entityId, writes }) => ({
    entityId,
    ...planWrite(writes, states.get(entityId) as State, stamp),
  }));
  const moved = plans.filter(({ rows }) => rows.length > 0);
  const replaces = plans.some(({ edit }) => edit);

  for (const chunk of chunks(plans.flatMap(({ rows }) => rows))) {
    // The versions go with the first chunk.
    const versions = moved.splice(0);
    const indexed = chunk.map((row) => indexedValues(tenantId, row));
    await query(
      `WITH versions AS (
         INSERT INTO ${db.entities} AS e (tenant_id, stamp, entity_id, epoch_stamp, last_seq, edits)
         SELECT $1, $2, * FROM unnest($3::text[], $4::bigint[], $5::bigint[], $6::text[])
         ON CONFLICT (tenant_id, entity_id) DO UPDATE SET stamp = $2, epoch_stamp = excluded.epoch_stamp, last_seq = excluded.last_seq,
           edits = CASE WHEN excluded.edits IS NULL THEN e.edits ELSE ${appendEditSql("excluded.edits")} END
       )
       INSERT INTO ${db.memories} (tenant_id, stamp, seq, terms, signs, rounded, ${NAMES})
       SELECT $1, $2, seq, terms::int[], signs::varbit, rounded, ${NAMES}
       FROM unnest($7::bigint[], $8::text[], $9::text[], $10::bytea[], ${WRITTEN_COLUMNS.map(({ type }, i) => `$${i + 11}::${type}[]`)})
         given(seq, terms, signs, rounded, ${NAMES})
       ${replaces ? REPLACE : ""}`,
      [
        tenantId,
        stamp,
        versions.map(({ entityId }) => entityId),
        versions.map(({ version }) => version.epoch),
        versions.map(({ lastSeq }) => lastSeq),
        versions.map(({ edit }) => edit && logEdit("", edit)),
        chunk.map(({ seq }) => seq),
        indexed.map(([terms]) => terms),
        indexed.map(([, signs]) => signs),
        indexed.map(([, , rounded]) => rounded),
        ...WRITTEN_COLUMNS.map(({ value }) => chunk.map(value)),
      ],
    );
  }
  return plans.map(({ result }) => result);
}

/** Locks the entities, and reads what the plan of each one's writes depends on. */
async function lockAndRead(
  db: Database,
  query: Query,
  tenantId: string,
  entities: EntityWrite[],
): Promise<Map<string, State>> {
  const reads = entities.map(({ entityId, writes }) => ({ entityId, ...readsForWrite(writes) }));
  const entityIds = entities.map(({ entityId }) => entityId);
  const carried = entities.flatMap(({ writes }) => ticketsCarried(writes));
  const versions = await lockEntities(db, query, tenantId, entityIds, carried);
  const keys = carried.map(([key]) => key);
  const tickets = await readTickets(db, query, tenantId, keys);
  const states = new Map(
    entityIds.map((id): [string, State] => [id, { lastSeq: 0, rows: new Map(), holds: [], tickets }]),
  );
  for (const [entityId, stamp, epoch, lastSeq] of versions)
    Object.assign(states.get(entityId) as State, { version: { stamp, epoch }, lastSeq });
  for (const hold of await selectHolds(db, query, tenantId, entityIds))
    states.get(hold.entityId)?.holds.push(hold);

  const named = reads.flatMap(({ entityId, memoryIds }) =>
    states.get(entityId)?.version ? memoryIds.map((memoryId) => [entityId, memoryId]) : [],
  );
  if (named.length === 0) return states;
  // `LATERAL (... LIMIT 1)` forces one index probe per key, whatever the planner estimates.
  const rows = await query(
    `SELECT found.* FROM unnest($2::text[], $3::text[]) wanted(entity, id), LATERAL (
       SELECT ${CURRENT.record.sql}, entity_id FROM ${db.memories}
       WHERE tenant_id = $1 AND entity_id = entity AND memory_id = id LIMIT 1
     ) found`,
    [tenantId, named.map(([entityId]) => entityId), named.map(([, memoryId]) => memoryId)],
  );
  for (const row of rows) {
    const entityId = row.at(-1) as string;
    const record = toRecord(CURRENT.record, { tenantId, entityId }, row);
    states.get(entityId)?.rows.set(record.memoryId, record);
  }
  return states;
}

function* chunks(rows: StoredRecord[]): Generator<StoredRecord[]> {
  let start = 0;
  let size = 0;
  for (const [i, record] of rows.entries()) {
    size += record.text.length + record.attributes.length + 8 * (record.embedding?.vector.length ?? 0);
    if (size < CHUNK_CHARACTERS && i < rows.length - 1) continue;
    yield rows.slice(start, i + 1);
    start = i + 1;
    size = 0;
  }
}
