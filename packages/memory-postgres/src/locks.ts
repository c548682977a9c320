import { hash } from "node:crypto";
import type { EntityKey } from "@casemem/core";

// Changes to an entity take turns on its row in casemem_entities. Two kinds of advisory lock go with that:
// - A shared one for each entity's group. Release 0.1.0 takes these exclusively, so the two exclude each other.
// - A writer's own, of its tenant and its transaction's number. It is how an erasure finds and waits for
//   a write whose entity has no committed row to lock.
//
// A transaction takes those, then the tables in the order of `Format.tables`, and rows in the order of their keys.
// Postgres locks a table where a statement first names it, so any other order could deadlock with a migration.

// Processes of different versions must take the same locks, so the numbers below are a stored format.

const GROUPS = 1024;
/** A batch for more tenants than this counts as one for every tenant, which spares the server's lock table. */
const MOST_TENANTS = 64;
const EVERY_TENANT = "";

function number(text: string): number {
  return Number.parseInt(hash("sha256", text).slice(0, 7), 16);
}

const groupSpace = (schema: string): number => number(`casemem ${schema}`);
const groupOf = ({ tenantId, entityId }: EntityKey): number => number(`${tenantId}\0${entityId}`) % GROUPS;
const writerSpace = (schema: string, tenantId: string): number => number(`casemem ${schema}\0${tenantId}`);

/** The first arguments of casemem_add_2. */
export function writeLocks(schema: string, entity: EntityKey): number[] {
  return [groupSpace(schema), groupOf(entity), writerSpace(schema, entity.tenantId)];
}

export function lockMigrationsSql(schema: string): string {
  return `SELECT pg_advisory_xact_lock(${groupSpace(schema)}, -1)`;
}

/** A select list. */
export function lockGroupsSql(schema: string, entities: readonly EntityKey[]): string {
  const space = groupSpace(schema);
  const groups = [...new Set(entities.map(groupOf))].sort((a, b) => a - b);
  return groups.map((group) => `pg_advisory_xact_lock_shared(${space}, ${group})`).join(", ");
}

/** A select list. */
export function announceWriterSql(schema: string, entities: readonly EntityKey[]): string {
  const tenantIds = [...new Set(entities.map(({ tenantId }) => tenantId))];
  const transaction = "(pg_current_xact_id()::text::bigint % 2147483648)::int";
  return (tenantIds.length > MOST_TENANTS ? [EVERY_TENANT] : tenantIds)
    .map((tenantId) => `pg_advisory_xact_lock(${writerSpace(schema, tenantId)}, ${transaction})`)
    .join(", ");
}

/** Selects the two numbers of a lock of each transaction that may be writing to the entity, or else to the tenant. */
export function writersSql(schema: string, tenantId: string, entityId?: string): string {
  const spaces = [writerSpace(schema, tenantId), writerSpace(schema, EVERY_TENANT), groupSpace(schema)];
  const ofGroup =
    entityId === undefined
      ? ""
      : `AND virtualtransaction IN (SELECT virtualtransaction FROM held
           WHERE classid = ${groupSpace(schema)} AND objid = ${groupOf({ tenantId, entityId })})`;
  return `WITH held AS (SELECT * FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 2 AND granted)
    SELECT DISTINCT ON (virtualtransaction) classid::int, objid::int FROM held
    WHERE mode = 'ExclusiveLock' AND classid IN (${spaces}) ${ofGroup}`;
}
