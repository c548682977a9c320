import { type TicketPlace, type TicketTerms, ticketKey } from "@casemem/core";
import { entityDigest } from "@casemem/core/internal";
import type { Database, Query } from "./database.js";
import { PooledDatabase } from "./pooled-database.js";

// A statement that locks several tickets takes them in this order, so that two cannot deadlock.
const KEY = "tenant_id, key";

type Stored = [key: string, ticket: string, expiresAt: number];

/** Those of the keys `$2` that exist. `LATERAL (... LIMIT 1)` forces an index probe for each. */
function ticketsSql(db: Database): string {
  return `SELECT found.* FROM unnest($2::text[]) wanted, LATERAL (
    SELECT key, ticket, expires_at FROM ${db.tickets} WHERE tenant_id = $1 AND key = wanted LIMIT 1
  ) found`;
}

const byKey = (rows: Stored[]): Map<string, string> => new Map(rows.map(([key, ticket]) => [key, ticket]));

/**
 * Keeps the issue of an entity's tickets apart from its erasure, where the entity may have no row to lock. A blank row
 * among the entities would leave its id in the files, so this is a blank ticket under its digest. The transaction must
 * delete that, and it still locks until the commit.
 */
export async function lockTickets(
  db: Database,
  query: Query,
  tenantId: string,
  digests: string[],
): Promise<void> {
  await query(
    `INSERT INTO ${db.tickets} (${KEY}, ticket, expires_at)
     SELECT $1, digest, '', 0 FROM unnest($2::text[]) digest ORDER BY digest COLLATE "C" ON CONFLICT DO NOTHING`,
    [tenantId, digests],
  );
}

async function issueTickets(
  db: Database,
  tenantId: string,
  places: (TicketPlace & { key: string })[],
  terms: TicketTerms,
): Promise<Stored[]> {
  const values: [string, ...unknown[]] = [
    tenantId,
    places.map(({ key }) => key),
    terms.ticket,
    terms.expiresAt,
  ];
  const insertSql = (condition: string): string =>
    `INSERT INTO ${db.tickets} AS t (${KEY}, ticket, expires_at)
     SELECT $1, wanted, $3, $4 FROM unnest($2::text[]) wanted WHERE ${condition} ORDER BY wanted COLLATE "C"
     ON CONFLICT (${KEY}) DO UPDATE SET expires_at = greatest(t.expires_at, excluded.expires_at)
     RETURNING key, ticket, expires_at`;
  const entityIds = [...new Set(places.map(({ entityId }) => entityId))];
  if (entityIds.length === 1 && db instanceof PooledDatabase) {
    // A recall waits for this. If the entity's row is there and free, one statement does, and it waits for no sync.
    const issued = await db.read<Stored>(
      `WITH locked AS (
         SELECT set_config('synchronous_commit', 'off', true) FROM ${db.entities}
         WHERE tenant_id = $1 AND entity_id = $5 FOR UPDATE SKIP LOCKED
       ) ${insertSql("EXISTS (TABLE locked)")}`,
      [...values, entityIds[0]],
    );
    if (issued.length > 0) return issued;
  }
  const entities = entityIds.map((entityId) => ({ tenantId, entityId }));
  return db.mutate("edit", entities, async (query) => {
    const locked = await query<[entityId: string]>(
      `SELECT entity_id FROM ${db.entities} WHERE tenant_id = $1 AND entity_id = ANY($2) ORDER BY entity_id FOR UPDATE`,
      [tenantId, entityIds],
    );
    const present = new Set(locked.flat());
    const digests = entities.filter(({ entityId }) => !present.has(entityId)).map(entityDigest);
    if (digests.length > 0) await lockTickets(db, query, tenantId, digests);
    return query<Stored>(
      `WITH blanks AS (DELETE FROM ${db.tickets} WHERE tenant_id = $1 AND key = ANY($5)) ${insertSql("true")}`,
      [...values, digests],
    );
  });
}

export async function takeTickets(
  db: Database,
  tenantId: string,
  places: TicketPlace[],
  terms: TicketTerms,
): Promise<string[]> {
  const keyed = places.map((place) => ({ ...place, key: ticketKey(tenantId, place) }));
  const found = await db.read<Stored>(ticketsSql(db), [tenantId, keyed.map(({ key }) => key)]);
  const tickets = byKey(found.filter(([, , expiresAt]) => expiresAt >= terms.keepUntil));
  const lacking = keyed.filter(({ key }) => !tickets.has(key));
  if (lacking.length > 0)
    for (const [key, ticket] of await issueTickets(db, tenantId, lacking, terms)) tickets.set(key, ticket);
  return keyed.map(({ key }) => tickets.get(key) as string);
}

/** By key, those that exist. */
export async function readTickets(
  db: Database,
  query: Query,
  tenantId: string,
  keys: string[],
): Promise<Map<string, string>> {
  return byKey(keys.length === 0 ? [] : await query<Stored>(ticketsSql(db), [tenantId, keys]));
}

/** `options` follow the `ORDER BY` that selects them. */
export function deleteTicketsSql(db: Database, condition: string, options = "FOR UPDATE"): string {
  return `DELETE FROM ${db.tickets} WHERE (${KEY}) IN
    (SELECT ${KEY} FROM ${db.tickets} WHERE ${condition} ORDER BY ${KEY} ${options}) RETURNING 1`;
}

export async function sweepTickets(
  db: Database,
  tenantId: string,
  time: number,
  limit: number,
): Promise<number> {
  // A tenant's erasure must get every ticket. A recall that tidies up must not wait for anyone.
  const lock = time === Number.MAX_SAFE_INTEGER ? "FOR UPDATE" : "FOR UPDATE SKIP LOCKED";
  const sql = deleteTicketsSql(db, "tenant_id = $1 AND expires_at <= $2", `LIMIT $3 ${lock}`);
  // This commits even if the caller has timed out. That is safe: a ticket that goes late can only stop a write.
  return (await db.read(sql, [tenantId, time, limit])).length;
}
