import type { EntityKey, HoldRecord, TicketPlace, TicketTerms } from "@casemem/core";
import { TICKET_LIFE_MS } from "@casemem/core/internal";
import { mapPipelined } from "./concurrency.js";
import type { Safeguard } from "./keys.js";
import { mayHaveHolds, noteHolds } from "./marker.js";
import { ADD_HOLD, ISSUE_TICKETS, READ_HOLDS, REMOVE_HOLD } from "./scripts/safeguards.js";
import type { Server } from "./server.js";

/** The place's field in its entity's tickets. */
export function fieldOf({ domain, caseId = "" }: Omit<TicketPlace, "entityId">): string {
  return `${domain}\0${caseId}`;
}

function keysOf({ keys }: Server, entity: EntityKey, kind: Safeguard): string[] {
  return [keys.entity(entity)[0], keys.safeguard(entity, kind)];
}

export async function addHold(server: Server, hold: HoldRecord): Promise<void> {
  const { holdId, domain = "", caseId = "", createdAt, reference } = hold;
  const args = [holdId, [domain, caseId, createdAt, reference].join("\0")];
  await noteHolds(server, hold.tenantId);
  await server.mutate(ADD_HOLD, keysOf(server, hold, "holds"), args, { replicated: true });
}

export async function removeHold(server: Server, entity: EntityKey, holdId: string): Promise<boolean> {
  return (
    (await server.mutate(REMOVE_HOLD, keysOf(server, entity, "holds"), [holdId], { replicated: true })) === 1
  );
}

async function holdsOfEntity(server: Server, { tenantId, entityId }: EntityKey): Promise<HoldRecord[]> {
  const stored = await server.read<string[]>(
    READ_HOLDS,
    [server.keys.safeguard({ tenantId, entityId }, "holds")],
    [],
  );
  return Array.from({ length: stored.length / 2 }, (_, i) => {
    const [holdId, value] = stored.slice(2 * i, 2 * i + 2) as [string, string];
    const [domain, caseId, createdAt, reference] = value.split("\0") as [string, string, string, string];
    return {
      tenantId,
      entityId,
      holdId,
      domain: domain || undefined,
      caseId: caseId || undefined,
      reference,
      createdAt: Number(createdAt),
    };
  });
}

export async function readHolds(
  server: Server,
  { tenantId, entityId }: { tenantId: string; entityId?: string },
): Promise<HoldRecord[]> {
  if (entityId !== undefined) return holdsOfEntity(server, { tenantId, entityId });
  if (!(await mayHaveHolds(server, tenantId))) return [];
  const found = new Set<string>();
  for await (const keys of server.scan(`${server.keys.pattern(tenantId)}}:holds`))
    for (const key of keys) found.add(key);
  const entities = [...found].flatMap((key) => server.keys.parseSafeguard(key) ?? []);
  return (await mapPipelined(entities, (entity) => holdsOfEntity(server, entity))).flat();
}

async function ticketsOfEntity(
  server: Server,
  entity: EntityKey,
  fields: string[],
  terms: TicketTerms,
): Promise<string[]> {
  const stored = await server.command<(string | null)[]>(
    "HMGET",
    server.keys.safeguard(entity, "tickets"),
    ...fields,
  );
  const found = stored.map((value) => (value ?? "").split("\0"));
  if (found.every(([, expiry]) => Number(expiry) >= terms.keepUntil))
    return found.map(([ticket]) => ticket as string);
  const args = [`${terms.keepUntil - TICKET_LIFE_MS}`, terms.ticket, `${terms.expiresAt}`].concat(fields);
  return server.mutate(ISSUE_TICKETS, keysOf(server, entity, "tickets"), args);
}

export async function takeTickets(
  server: Server,
  tenantId: string,
  places: TicketPlace[],
  terms: TicketTerms,
): Promise<string[]> {
  const byEntity = new Map<string, string[]>();
  for (const place of places) {
    if (!byEntity.get(place.entityId)?.push(fieldOf(place))) byEntity.set(place.entityId, [fieldOf(place)]);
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
