import {
  type EntityKey,
  type HoldRecord,
  type Removal,
  type TicketPlace,
  type TicketTerms,
  ticketKey,
  ticketPrefix,
} from "@casemem/core";
import type { Routine } from "./driver.js";
import type { Format } from "./format.js";
import { OWNER } from "./reads.js";

const TICKET = "tenant_id = ? AND key = ?";
const ISSUE_TICKET = `INSERT INTO casemem_tickets (tenant_id, key, ticket, expires_at) VALUES (?, ?, ?, ?)
  ON CONFLICT DO UPDATE SET expires_at = max(expires_at, excluded.expires_at) RETURNING ticket`;

/** With no entry in the edit log, so that every index reads the entity anew. */
function* renewVersion({ tenantId, entityId }: EntityKey, stamp: number): Routine<void> {
  yield [
    `UPDATE casemem_entities SET stamp = ?, epoch = ? WHERE ${OWNER}`,
    [stamp, stamp, tenantId, entityId],
  ];
}

export function* addHold(hold: HoldRecord, stamp: number): Routine<void> {
  const { tenantId, entityId, holdId, domain = null, caseId = null, reference, createdAt } = hold;
  const [added] = yield [
    `INSERT INTO casemem_holds (tenant_id, entity_id, id, domain, case_id, reference, created_at, restricts)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING RETURNING restricts`,
    [tenantId, entityId, holdId, domain, caseId, reference, createdAt, hold.restrict ? 1 : 0],
  ];
  if (added?.[0]) yield* renewVersion(hold, stamp);
}

export function* removeHold(entity: EntityKey, holdId: string, stamp: number): Routine<boolean> {
  const sql = `DELETE FROM casemem_holds WHERE ${OWNER} AND id = ? RETURNING restricts`;
  const [removed] = yield [sql, [entity.tenantId, entity.entityId, holdId]];
  if (removed?.[0]) yield* renewVersion(entity, stamp);
  return removed !== undefined;
}

export function* readHolds(
  format: Format,
  { tenantId, entityId }: { tenantId: string; entityId?: string },
): Routine<HoldRecord[]> {
  if (!format.holds) return [];
  const rows = yield [
    `SELECT entity_id, id, domain, case_id, reference, created_at, restricts FROM ${format.holds}
     WHERE ${entityId === undefined ? "tenant_id = ?" : OWNER}`,
    entityId === undefined ? [tenantId] : [tenantId, entityId],
  ];
  return rows.map((row) => {
    const [entityId, holdId, domain, caseId, reference, createdAt, restricts] = row.map(
      (cell) => cell ?? undefined,
    );
    const restrict = restricts ? true : undefined;
    return { tenantId, entityId, holdId, domain, caseId, reference, restrict, createdAt } as HoldRecord;
  });
}

export function* listHeldTenants(format: Format): Routine<string[]> {
  if (!format.holds) return [];
  return (yield [`SELECT DISTINCT tenant_id FROM ${format.holds}`, []]).map(([id]) => id as string);
}

/** The places' tickets, if each has one that lasts. */
export function* lastingTickets(
  tenantId: string,
  places: TicketPlace[],
  keepUntil: number,
): Routine<string[] | undefined> {
  const tickets: string[] = [];
  for (const place of places) {
    const sql = `SELECT ticket FROM casemem_tickets WHERE ${TICKET} AND expires_at >= ?`;
    const [row] = yield [sql, [tenantId, ticketKey(tenantId, place), keepUntil]];
    if (!row) return undefined;
    tickets.push(row[0] as string);
  }
  return tickets;
}

export function* issueTickets(
  tenantId: string,
  places: TicketPlace[],
  terms: TicketTerms,
): Routine<string[]> {
  const tickets: string[] = [];
  for (const place of places) {
    const [row] = yield [ISSUE_TICKET, [tenantId, ticketKey(tenantId, place), terms.ticket, terms.expiresAt]];
    tickets.push(row?.[0] as string);
  }
  return tickets;
}

/** By key, those that exist. */
export function* readTickets(tenantId: string, keys: string[]): Routine<Map<string, string>> {
  const tickets = new Map<string, string>();
  for (const key of keys) {
    const [row] = yield [`SELECT ticket FROM casemem_tickets WHERE ${TICKET}`, [tenantId, key]];
    if (row) tickets.set(key, row[0] as string);
  }
  return tickets;
}

export function* removeTickets(entity: EntityKey, removal: Removal): Routine<void> {
  const prefix = ticketPrefix(entity, removal);
  if (prefix === undefined) return;
  // Keys are hexadecimal, so "g" sorts after whatever follows the prefix.
  yield [
    "DELETE FROM casemem_tickets WHERE tenant_id = ? AND key >= ? AND key < ?",
    [entity.tenantId, prefix, `${prefix}g`],
  ];
}

export function* sweepTickets(tenantId: string, time: number, limit: number): Routine<number> {
  const due = "FROM casemem_tickets WHERE tenant_id = ? AND expires_at <= ?";
  // Most sweeps find nothing, and so need not wait for the write lock.
  if ((yield [`SELECT 1 ${due} LIMIT 1`, [tenantId, time]]).length === 0) return 0;
  const removed = yield [
    `DELETE FROM casemem_tickets WHERE (tenant_id, key) IN (SELECT tenant_id, key ${due} LIMIT ?) RETURNING 1`,
    [tenantId, time, limit],
  ];
  return removed.length;
}

/** Whether the tickets of format 2 are still where migration 3 left them. */
export function* hasNamedTickets(): Routine<boolean> {
  return (yield ["SELECT 1 FROM sqlite_schema WHERE name = 'casemem_named_tickets'", []]).length > 0;
}

/** The last step of migration 3, which SQL alone cannot take. */
export function* moveNamedTickets(): Routine<void> {
  const rows = yield [
    "SELECT tenant_id, entity_id, domain, case_id, ticket, expires_at FROM casemem_named_tickets",
    [],
  ];
  for (const row of rows) {
    const [tenantId, entityId, domain, caseId, ticket, expiresAt] = row as [
      string,
      string,
      string,
      string,
      string,
      number,
    ];
    yield [ISSUE_TICKET, [tenantId, ticketKey(tenantId, { entityId, domain, caseId }), ticket, expiresAt]];
  }
  yield ["DROP TABLE casemem_named_tickets"];
}
