import type { MemoryWrite, TicketPlace, TicketTerms } from "@casemem/core";
import { erasedSinceTicket } from "@casemem/core/internal";
import type { Database, Query } from "./database.js";
import { lockWithoutAdding } from "./entity-locks.js";
import { PooledDatabase } from "./pooled-database.js";

// A statement that locks several tickets takes them in this order, so that two cannot deadlock.
const KEY = "tenant_id, entity_id, domain, case_id";
const PLACES = "unnest($2::text[], $3::text[], $4::text[]) WITH ORDINALITY p(entity, in_domain, in_case, at)";

function columnsOf(places: TicketPlace[]): string[][] {
  return [
    places.map(({ entityId }) => entityId),
    places.map(({ domain }) => domain),
    places.map(({ caseId = "" }) => caseId),
  ];
}

/** One row for each place, in order. `LATERAL (... LIMIT 1)` forces an index probe for each. */
function ticketsSql(db: Database): string {
  return `SELECT ticket, expires_at FROM ${PLACES} LEFT JOIN LATERAL (
    SELECT ticket, expires_at FROM ${db.tickets} WHERE (${KEY}) = ($1, entity, in_domain, in_case) LIMIT 1
  ) found ON true ORDER BY at`;
}

type Issued = [entityId: string, domain: string, caseId: string, ticket: string];

async function issueTickets(
  db: Database,
  tenantId: string,
  places: TicketPlace[],
  terms: TicketTerms,
): Promise<Issued[]> {
  const values: [string, ...unknown[]] = [tenantId, ...columnsOf(places), terms.ticket, terms.expiresAt];
  const insertSql = (condition: string): string =>
    `INSERT INTO ${db.tickets} AS t (${KEY}, ticket, expires_at)
     SELECT $1, entity, in_domain, in_case, $5, $6 FROM ${PLACES} WHERE ${condition}
     ORDER BY entity COLLATE "C", in_domain COLLATE "C", in_case COLLATE "C"
     ON CONFLICT (${KEY}) DO UPDATE SET expires_at = greatest(t.expires_at, excluded.expires_at)
     RETURNING entity_id, domain, case_id, ticket`;
  const entityIds = [...new Set(places.map(({ entityId }) => entityId))];
  if (entityIds.length === 1 && db instanceof PooledDatabase) {
    // A turn waits for this. If the entity's row is there and free, one statement does, and it waits for no sync.
    const issued = await db.read<Issued>(
      `WITH locked AS (
         SELECT set_config('synchronous_commit', 'off', true) FROM ${db.entities}
         WHERE tenant_id = $1 AND entity_id = ($2::text[])[1] FOR UPDATE SKIP LOCKED
       ) ${insertSql("EXISTS (TABLE locked)")}`,
      values,
    );
    if (issued.length > 0) return issued;
  }
  const entities = entityIds.map((entityId) => ({ tenantId, entityId }));
  return db.mutate("edit", entities, async (query) => {
    await lockWithoutAdding(db, query, tenantId, entityIds);
    return query<Issued>(insertSql("true"), values);
  });
}

export async function takeTickets(
  db: Database,
  tenantId: string,
  places: TicketPlace[],
  terms: TicketTerms,
): Promise<string[]> {
  const values: [string, ...unknown[]] = [tenantId, ...columnsOf(places)];
  const found = await db.read<[string, number | null]>(ticketsSql(db), values);
  const lacking = places.filter((_, i) => (found[i]?.[1] ?? -Infinity) < terms.keepUntil);
  if (lacking.length === 0) return found.map(([ticket]) => ticket);

  const issued = await issueTickets(db, tenantId, lacking, terms);
  const byPlace = new Map(issued.map((row) => [row.slice(0, 3).join("\0"), row[3]]));
  return places.map(
    ({ entityId, domain, caseId = "" }, i) =>
      byPlace.get([entityId, domain, caseId].join("\0")) ?? (found[i]?.[0] as string),
  );
}

/** Call it with the writes' entities locked. */
export async function checkTickets(
  db: Database,
  query: Query,
  tenantId: string,
  writes: MemoryWrite[],
): Promise<void> {
  const ticketed = writes.filter(({ ticket }) => ticket !== undefined);
  if (ticketed.length === 0) return;
  const found = await query<[string | null]>(ticketsSql(db), [tenantId, ...columnsOf(ticketed)]);
  if (ticketed.some(({ ticket }, i) => ticket !== found[i]?.[0])) throw erasedSinceTicket();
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
  // A tenant's erasure must get every ticket. A turn that tidies up must not wait for anyone.
  const lock = time === Number.MAX_SAFE_INTEGER ? "FOR UPDATE" : "FOR UPDATE SKIP LOCKED";
  const sql = deleteTicketsSql(db, "tenant_id = $1 AND expires_at <= $2", `LIMIT $3 ${lock}`);
  // One statement, with no COMMIT to withhold: a sweep that lands late can only refuse a write.
  return (await db.read(sql, [tenantId, time, limit])).length;
}
