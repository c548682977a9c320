import type { EntityKey, EntityVersion } from "@casemem/core";
import { entityDigest } from "@casemem/core/internal";
import type { Database, Query } from "./database.js";
import { writersSql } from "./locks.js";

export const ENTITY = "tenant_id = $1 AND entity_id = $2";

/** A condition on tickets. Their keys are hexadecimal, so "g" sorts after whatever follows the prefix. */
export const keyStartsWith = (prefix: string): string => `key >= ${prefix} AND key < ${prefix} || 'g'`;

/**
 * Locks the entities' rows, and gives those of the entities that have memories. Each of the others gets a blank row
 * to hold its lock, which the transaction must fill or drop. If one of the `tickets` has gone it locks nothing: the
 * write will be refused, and a blank row would leave an erased id in the files.
 */
export function lockEntities(
  db: Database,
  query: Query,
  tenantId: string,
  entityIds: string[],
  tickets: [key: string, ticket: string][] = [],
): Promise<[entityId: string, stamp: number, epoch: number, lastSeq: number][]> {
  const allStand = `WHERE NOT EXISTS (SELECT FROM unnest($3::text[], $4::text[]) carried(place, value)
    WHERE value IS DISTINCT FROM (SELECT ticket FROM ${db.tickets} WHERE tenant_id = $1 AND key = place))`;
  const carried =
    tickets.length > 0 ? [tickets.map(([key]) => key), tickets.map(([, ticket]) => ticket)] : [];
  return query(
    `WITH locked AS (
       INSERT INTO ${db.entities} AS e (tenant_id, entity_id, stamp, epoch_stamp, last_seq)
       SELECT $1, id, 0, 0, 0 FROM unnest($2::text[]) id ${tickets.length > 0 ? allStand : ""}
       ORDER BY id COLLATE "C"
       ON CONFLICT (tenant_id, entity_id) DO UPDATE SET stamp = e.stamp
       RETURNING entity_id, stamp, epoch_stamp, last_seq
     ) SELECT * FROM locked WHERE last_seq > 0`,
    [tenantId, entityIds, ...carried],
  );
}

/** As `lockEntities`, for a change that adds no memory. Blank rows are deleted at once, and still lock until the commit. */
export async function lockWithoutAdding(
  db: Database,
  query: Query,
  tenantId: string,
  entityIds: string[],
): Promise<void> {
  if ((await lockEntities(db, query, tenantId, entityIds)).length === entityIds.length) return;
  await query(`DELETE FROM ${db.entities} WHERE tenant_id = $1 AND entity_id = ANY($2) AND last_seq = 0`, [
    tenantId,
    entityIds,
  ]);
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

/** Locks an entity for an edit, and gives its version if it has memories. With no memories and no tickets it stays unlocked. */
export async function lockExisting(
  db: Database,
  query: Query,
  { tenantId, entityId }: EntityKey,
): Promise<{ version?: EntityVersion; isLocked: boolean }> {
  const key = [tenantId, entityId];
  const lock = async (): Promise<EntityVersion | undefined> => {
    const [row] = await query<[number, number]>(
      `SELECT stamp, epoch_stamp FROM ${db.entities} WHERE ${ENTITY} FOR UPDATE`,
      key,
    );
    return row && { stamp: row[0], epoch: row[1] };
  };
  let version = await lock();
  if (version) return { version, isLocked: true };
  // A blank row leaves the id on disk until a scrub, so it is used only where a writer with a ticket must be kept out.
  const anyTicket = `SELECT FROM ${db.tickets} WHERE tenant_id = $1 AND ${keyStartsWith("$2")} LIMIT 1`;
  const hasTickets = (await query(anyTicket, [tenantId, entityDigest({ tenantId, entityId })])).length > 0;
  await (hasTickets
    ? lockWithoutAdding(db, query, tenantId, [entityId])
    : awaitWriters(db, query, tenantId, entityId));
  version = await lock();
  return { version, isLocked: hasTickets || version !== undefined };
}
