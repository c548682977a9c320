import { hash } from "node:crypto";
import type { EntityKey } from "@casemem/core";

// Changes to an entity wait for each other on its row in casemem_entities. Until an entity's first write commits,
// others cannot see that row. So each writer also announces itself, by an advisory lock that nobody else competes
// for: its first number stands for what is being written to, and its second is the transaction's. An erasure that
// finds no row looks such locks up, and waits for them.
//
// A transaction takes those, then the tables in the order of `Format.tables`, and rows in the order of their keys.
// Postgres locks a table where a statement first names it, so any other order could deadlock with a migration.
//
// All processes of a store must use the same numbers, so those below are part of the stored format.

/** A tenant's entities share this many numbers. */
const NUMBERS_PER_TENANT = 1024;
/** Past this many entities a transaction announces their tenants, and past this many of those in one batch, all. */
const MOST_LOCKS = 64;
const EVERY_TENANT = "";

function number(text: string): number {
  return Number.parseInt(hash("sha256", text).slice(0, 7), 16);
}

/** Stands for any of the tenant's entities. Their own numbers follow it. */
const tenantNumber = (schema: string, tenantId: string): number => number(`casemem ${schema}\0${tenantId}`);

export function entityNumber(schema: string, { tenantId, entityId }: EntityKey): number {
  return tenantNumber(schema, tenantId) + 1 + (number(entityId) % NUMBERS_PER_TENANT);
}

export function lockMigrationsSql(schema: string): string {
  return `SELECT pg_advisory_xact_lock(${number(`casemem ${schema}`)}, -1)`;
}

function numbersFor(schema: string, entities: readonly EntityKey[], earlier: number): number[] {
  if (earlier + entities.length <= MOST_LOCKS) return entities.map((entity) => entityNumber(schema, entity));
  const tenantIds = [...new Set(entities.map(({ tenantId }) => tenantId))];
  return (tenantIds.length <= MOST_LOCKS ? tenantIds : [EVERY_TENANT]).map((id) => tenantNumber(schema, id));
}

/** A select list. The transaction has announced `earlier` entities already. */
export function announceWriterSql(schema: string, entities: readonly EntityKey[], earlier = 0): string {
  const transaction = "(pg_current_xact_id()::text::bigint % 2147483648)::int";
  return numbersFor(schema, entities, earlier)
    .map((subject) => `pg_advisory_xact_lock(${subject}, ${transaction})`)
    .join(", ");
}

/** Selects the two numbers of every lock on the entity, or else the tenant. A savepoint can free any one of them. */
export function writersSql(schema: string, tenantId: string, entityId?: string): string {
  const tenant = tenantNumber(schema, tenantId);
  const inTenant =
    entityId === undefined
      ? `classid BETWEEN ${tenant} AND ${tenant + NUMBERS_PER_TENANT}`
      : `classid IN (${tenant}, ${entityNumber(schema, { tenantId, entityId })})`;
  return `SELECT classid::int, objid::int FROM pg_locks
    WHERE locktype = 'advisory' AND objsubid = 2 AND granted AND mode = 'ExclusiveLock'
      AND (${inTenant} OR classid = ${tenantNumber(schema, EVERY_TENANT)})`;
}
