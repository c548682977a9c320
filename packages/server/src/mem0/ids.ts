import { MemoryError } from "@casemem/core";
import { z } from "zod";
import { denied } from "../access/rights.js";
import { HttpError } from "../http/failure.js";
import { DEFAULT_DOMAIN, type Key } from "../keys/key.js";

/** The first of these that a request gives decides the entity. A run is what `@casemem/agents` calls a thread. */
export const OWNER_FIELDS = ["user_id", "run_id", "agent_id", "app_id"] as const;
export type OwnerField = (typeof OWNER_FIELDS)[number];
export type Owner = { [field in OwnerField]?: string | null };

const PREFIXES: Record<OwnerField, string> = {
  user_id: "",
  run_id: "thread:",
  agent_id: "agent:",
  app_id: "app:",
};

export interface Scope {
  tenantId: string;
  entityId: string;
  domain: string;
}

/** What Mem0 calls a memory is a fact, so that its id lasts through updates. */
export interface FactRef extends Scope {
  factId: string;
}

export function invalid(message: string): MemoryError {
  return new MemoryError("INVALID_INPUT", message);
}

export function notFound(): HttpError {
  return new HttpError(404, "INVALID_INPUT", "No memory has this id.");
}

export function leadingField(owner: Owner): OwnerField {
  const field = OWNER_FIELDS.find((each) => typeof owner[each] === "string");
  if (field) return field;
  throw invalid("Give a user_id, run_id, agent_id or app_id. In filters, each branch of an OR needs one.");
}

export function entityOf(owner: Owner): string {
  const field = leadingField(owner);
  const entityId = PREFIXES[field] + owner[field];
  if (ownerOf(entityId).field !== field)
    throw invalid('A user_id must not start with "thread:", "agent:" or "app:".');
  return entityId;
}

export function ownerOf(entityId: string): { field: OwnerField; name: string } {
  const field = OWNER_FIELDS.findLast((each) => entityId.startsWith(PREFIXES[each])) ?? "user_id";
  return { field, name: entityId.slice(PREFIXES[field].length) };
}

export function domainOf({ domains = [DEFAULT_DOMAIN] }: Key): string {
  const domain = domains.length === 1 ? domains[0] : domains.find((each) => each === DEFAULT_DOMAIN);
  if (domain !== undefined) return domain;
  throw denied(`Mem0's routes need a key for one domain, or one that has "${DEFAULT_DOMAIN}".`);
}

export function scopeOf(key: Key, owner: Owner): Scope {
  return { tenantId: key.tenantId, entityId: entityOf(owner), domain: domainOf(key) };
}

/** The routes that take an id name no user, and a store's ids are unique only within an entity. */
export function encodeId(entityId: string, factId: string): string {
  return Buffer.from(JSON.stringify([entityId, factId])).toString("base64url");
}

const idParts = z.tuple([z.string(), z.string()]);

function decodeId(id: string): [entityId: string, factId: string] {
  try {
    return idParts.parse(JSON.parse(Buffer.from(id, "base64url").toString()));
  } catch {
    throw notFound();
  }
}

/** Someone else's memory counts as missing. */
export function factRefOf(key: Key, id: string): FactRef {
  const [entityId, factId] = decodeId(id);
  if (entityId !== (key.entityId ?? entityId)) throw notFound();
  return { tenantId: key.tenantId, entityId, domain: domainOf(key), factId };
}
