import { hash } from "node:crypto";
import type { EntityKey } from "@casemem/core";

// A transaction locks its entities, then the tables in the order of `Format.tables`. Postgres locks a table where
// a statement first names it, so any other order could deadlock with a migration that alters several.

// Processes of different versions must take the same locks, so the numbers below are a stored format.

/** Entities share this many locks, because a batch of 10,000 would overflow the server's lock table. */
const ENTITY_LOCKS = 1024;

function number(text: string): number {
  return Number.parseInt(hash("sha256", text).slice(0, 7), 16);
}

const lockSpace = (schema: string): number => number(`casemem ${schema}`);
const lockNumber = ({ tenantId, entityId }: EntityKey): number =>
  number(`${tenantId}\0${entityId}`) % ENTITY_LOCKS;

export function entityLock(schema: string, entity: EntityKey): [space: number, lock: number] {
  return [lockSpace(schema), lockNumber(entity)];
}

export function lockMigrationsSql(schema: string): string {
  return `SELECT pg_advisory_xact_lock(${lockSpace(schema)}, -1)`;
}

/**
 * A select list that serialises the mutations of each entity. Unlike a row lock, this also covers an entity whose first
 * write is not yet committed. Taking the locks in order rules out deadlocks.
 */
export function lockEntitiesSql(schema: string, entities: readonly EntityKey[]): string {
  const space = lockSpace(schema);
  const locks = new Set(entities.map(lockNumber));
  const calls = [...locks].sort((a, b) => a - b).map((lock) => `pg_advisory_xact_lock(${space}, ${lock})`);
  return calls.join(", ");
}

/** Selects one lock of each transaction that is changing an entity. */
export function heldLocksSql(schema: string): string {
  return `SELECT min(objid::int) FROM pg_locks
    WHERE locktype = 'advisory' AND classid = ${lockSpace(schema)} AND objid < ${ENTITY_LOCKS} AND objsubid = 2 AND granted
    GROUP BY virtualtransaction`;
}

/** Waits for the transaction that holds `lock` to end. */
export function awaitLockSql(schema: string, lock: number): string {
  return `SELECT pg_advisory_xact_lock_shared(${lockSpace(schema)}, ${lock})`;
}
