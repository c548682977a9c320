import { hash } from "node:crypto";
import type { MemoryWrite } from "./backend.js";
import type { EntityKey, Removal } from "./port.js";
import type { TicketPlace } from "./tickets.js";

// A ticket may be taken for someone who has just been erased, so it is stored under digests and not under ids.
// Its key is three digests in a row: of the entity, of the domain and of the case. The tickets of an entity or of
// a domain therefore share a prefix. This is part of stored format 3, and a migration repeats it in SQL.

const DIGEST_LENGTH = 24;

const digest = (...ids: string[]): string => hash("sha256", ids.join("\0")).slice(0, DIGEST_LENGTH);

/** What the key of each of the entity's tickets starts with. */
export function entityDigest({ tenantId, entityId }: EntityKey): string {
  return digest(tenantId, entityId);
}

/** The part of a ticket's key, or of a prefix, that stands for its entity. */
export function entityDigestIn(key: string): string {
  return key.slice(0, DIGEST_LENGTH);
}

function domainPrefix(entity: EntityKey, domain: string): string {
  return entityDigest(entity) + digest(entity.tenantId, entity.entityId, domain);
}

/** What a port stores the place's ticket under, in hexadecimal. */
export function ticketKey(tenantId: string, { entityId, domain, caseId = "" }: TicketPlace): string {
  return domainPrefix({ tenantId, entityId }, domain) + digest(tenantId, entityId, domain, caseId);
}

/** The prefix of the keys of the tickets that go with a removal, or `undefined` if it leaves tickets alone. */
export function ticketPrefix(entity: EntityKey, removal: Removal): string | undefined {
  if (removal.by === "entity") return entityDigest(entity);
  if (removal.by === "domain") return domainPrefix(entity, removal.domain);
  if (removal.by !== "case") return undefined;
  return ticketKey(entity.tenantId, { entityId: entity.entityId, ...removal });
}

/** The distinct tickets that one entity's writes carry, each with the key that it must be stored under. */
export function ticketsCarried(writes: readonly MemoryWrite[]): [key: string, ticket: string][] {
  const carried = new Map<string, [string, string]>();
  for (const write of writes) {
    if (write.ticket === undefined) continue;
    const name = `${write.domain}\0${write.caseId ?? ""}\0${write.ticket}`;
    if (!carried.has(name)) carried.set(name, [ticketKey(write.tenantId, write), write.ticket]);
  }
  return [...carried.values()];
}
