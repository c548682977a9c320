import type { EntityKey, HoldRecord, MemoryWrite, Removal, TicketPlace, TicketTerms } from "@casemem/core";
import { erasedSinceTicket } from "@casemem/core/internal";
import type { Routine, Value } from "./driver.js";
import { OWNER } from "./reads.js";

const PLACE = `${OWNER} AND domain = ? AND case_id = ?`;

function placeOf(tenantId: string, { entityId, domain, caseId = "" }: TicketPlace): Value[] {
  return [tenantId, entityId, domain, caseId];
}

export function* addHold(hold: HoldRecord): Routine<void> {
  const { tenantId, entityId, holdId, domain = null, caseId = null, reference, createdAt } = hold;
  yield [
    `INSERT INTO casemem_holds (tenant_id, entity_id, hold_id, domain, case_id, reference, created_at)
     VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
    [tenantId, entityId, holdId, domain, caseId, reference, createdAt],
  ];
}

export function* removeHold({ tenantId, entityId }: EntityKey, holdId: string): Routine<boolean> {
  const sql = `DELETE FROM casemem_holds WHERE ${OWNER} AND hold_id = ? RETURNING 1`;
  return (yield [sql, [tenantId, entityId, holdId]]).length > 0;
}

export function* readHolds({
  tenantId,
  entityId,
}: {
  tenantId: string;
  entityId?: string;
}): Routine<HoldRecord[]> {
  const rows = yield [
    `SELECT entity_id, hold_id, domain, case_id, reference, created_at FROM casemem_holds
     WHERE ${entityId === undefined ? "tenant_id = ?" : OWNER}`,
    entityId === undefined ? [tenantId] : [tenantId, entityId],
  ];
  return rows.map((row) => {
    const [entityId, holdId, domain, caseId, reference, createdAt] = row.map((cell) => cell ?? undefined);
    return { tenantId, entityId, holdId, domain, caseId, reference, createdAt } as HoldRecord;
  });
}

/** The places' tickets, if each has one that lasts. */
export function* lastingTickets(
  tenantId: string,
  places: TicketPlace[],
  keepUntil: number,
): Routine<string[] | undefined> {
  const tickets: string[] = [];
  for (const place of places) {
    const sql = `SELECT ticket FROM casemem_tickets WHERE ${PLACE} AND expires_at >= ?`;
    const [row] = yield [sql, [...placeOf(tenantId, place), keepUntil]];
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
    const [row] = yield [
      `INSERT INTO casemem_tickets (tenant_id, entity_id, domain, case_id, ticket, expires_at) VALUES (?, ?, ?, ?, ?, ?)
       ON CONFLICT DO UPDATE SET expires_at = max(expires_at, excluded.expires_at) RETURNING ticket`,
      [...placeOf(tenantId, place), terms.ticket, terms.expiresAt],
    ];
    tickets.push(row?.[0] as string);
  }
  return tickets;
}

export function* checkTickets(writes: MemoryWrite[]): Routine<void> {
  for (const [i, write] of writes.entries()) {
    const { tenantId, ticket, domain, caseId } = write;
    const before = writes[i - 1];
    if (ticket === undefined) continue;
    if (ticket === before?.ticket && domain === before.domain && caseId === before.caseId) continue;
    const [row] = yield [`SELECT ticket FROM casemem_tickets WHERE ${PLACE}`, placeOf(tenantId, write)];
    if (row?.[0] !== ticket) throw erasedSinceTicket();
  }
}

export function* removeTickets({ tenantId, entityId }: EntityKey, removal: Removal): Routine<void> {
  const remove = "DELETE FROM casemem_tickets WHERE";
  if (removal.by === "entity") yield [`${remove} ${OWNER}`, [tenantId, entityId]];
  if (removal.by === "domain")
    yield [`${remove} ${OWNER} AND domain = ?`, [tenantId, entityId, removal.domain]];
  if (removal.by === "case") yield [`${remove} ${PLACE}`, placeOf(tenantId, { entityId, ...removal })];
}

export function* sweepTickets(tenantId: string, time: number, limit: number): Routine<number> {
  const due = "FROM casemem_tickets WHERE tenant_id = ? AND expires_at <= ?";
  // Most sweeps find nothing, and so need not wait for the write lock.
  if ((yield [`SELECT 1 ${due} LIMIT 1`, [tenantId, time]]).length === 0) return 0;
  const removed = yield [
    `DELETE FROM casemem_tickets WHERE (tenant_id, entity_id, domain, case_id) IN
       (SELECT tenant_id, entity_id, domain, case_id ${due} LIMIT ?) RETURNING 1`,
    [tenantId, time, limit],
  ];
  return removed.length;
}
