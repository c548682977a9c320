import {
  type EntityKey,
  type HoldRecord,
  type TicketPlace,
  type TicketTerms,
  ticketKey,
} from "@casemem/core";
import { TICKET_LIFE_MS } from "@casemem/core/internal";
import { mapPipelined } from "./concurrency.js";
import { mayHaveHolds, noteHolds } from "./marker.js";
import { ADD_HOLD, ISSUE_TICKETS, READ_HOLDS, REMOVE_HOLD } from "./scripts/safeguards.js";
import type { Server } from "./server.js";

export function encodeHold(hold: HoldRecord): string {
  const { holdId, domain = "", caseId = "", createdAt, reference, restrict } = hold;
  return [holdId, domain, caseId, createdAt, reference, ...(restrict ? ["restricts"] : [])].join("\0");
}

export function decodeHold({ tenantId, entityId }: EntityKey, member: string): HoldRecord {
  const [holdId = "", domain, caseId, createdAt, reference = "", restricts] = member.split("\0");
  return {
    tenantId,
    entityId,
    holdId,
    domain: domain || undefined,
    caseId: caseId || undefined,
    reference,
    restrict: restricts ? true : undefined,
    createdAt: Number(createdAt),
  };
}

function holdKeys({ keys }: Server, entity: EntityKey): string[] {
  return [...keys.entity(entity), keys.holds(entity)];
}

export async function addHold(server: Server, hold: HoldRecord, stamp: number): Promise<void> {
  await noteHolds(server, hold.tenantId);
  await server.mutate(ADD_HOLD, holdKeys(server, hold), [`${stamp}`, hold.holdId, encodeHold(hold)], {
    replicated: true,
  });
}

export async function removeHold(
  server: Server,
  entity: EntityKey,
  holdId: string,
  stamp: number,
): Promise<boolean> {
  const args = [`${stamp}`, holdId];
  return (await server.mutate(REMOVE_HOLD, holdKeys(server, entity), args, { replicated: true })) === 1;
}

async function holdsOfEntity(server: Server, entity: EntityKey): Promise<HoldRecord[]> {
  const members = await server.read<string[]>(READ_HOLDS, [server.keys.holds(entity)], []);
  return members.map((member) => decodeHold(entity, member));
}

/** The entities that have holds, in one tenant or else in all. */
async function heldEntities(server: Server, tenantId?: string): Promise<EntityKey[]> {
  const found = new Set<string>();
  for await (const keys of server.scan(`${server.keys.pattern(tenantId)}}:holds`))
    for (const key of keys) found.add(key);
  return [...found].flatMap((key) => server.keys.parseSafeguard(key) ?? []);
}

export async function listHeldTenants(server: Server): Promise<string[]> {
  return [...new Set((await heldEntities(server)).map(({ tenantId }) => tenantId))];
}

export async function readHolds(
  server: Server,
  { tenantId, entityId }: { tenantId: string; entityId?: string },
): Promise<HoldRecord[]> {
  if (entityId !== undefined) return holdsOfEntity(server, { tenantId, entityId });
  if (!(await mayHaveHolds(server, tenantId))) return [];
  const entities = await heldEntities(server, tenantId);
  return (await mapPipelined(entities, (entity) => holdsOfEntity(server, entity))).flat();
}

async function ticketsOfEntity(
  server: Server,
  entity: EntityKey,
  fields: string[],
  terms: TicketTerms,
): Promise<string[]> {
  const key = server.keys.tickets(entity);
  const stored = await server.command<(string | null)[]>("HMGET", key, ...fields);
  const found = stored.map((value) => (value ?? "").split("\0"));
  if (found.every(([, expiry]) => Number(expiry) >= terms.keepUntil))
    return found.map(([ticket]) => ticket as string);
  const args = [`${terms.keepUntil - TICKET_LIFE_MS}`, terms.ticket, `${terms.expiresAt}`].concat(fields);
  return server.mutate(ISSUE_TICKETS, [server.keys.entity(entity)[0], key], args);
}

export async function takeTickets(
  server: Server,
  tenantId: string,
  places: TicketPlace[],
  terms: TicketTerms,
): Promise<string[]> {
  const byEntity = new Map<string, string[]>();
  for (const place of places) {
    const field = ticketKey(tenantId, place);
    if (!byEntity.get(place.entityId)?.push(field)) byEntity.set(place.entityId, [field]);
  }
  const tickets = new Map(
    await mapPipelined([...byEntity], async ([entityId, fields]) => {
      return [
        entityId,
        (await ticketsOfEntity(server, { tenantId, entityId }, fields, terms)).values(),
      ] as const;
    }),
  );
  return places.map(({ entityId }) => tickets.get(entityId)?.next().value as string);
}
