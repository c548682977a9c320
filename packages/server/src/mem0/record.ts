import type { JsonValue, Memory } from "@casemem/core";
import { factOf } from "@casemem/core/internal";
import { encodeId, ownerOf } from "./ids.js";

/** The attributes that are not metadata. */
export const RESERVED: readonly string[] = ["agent_id", "app_id", "role"];
const DAY_MS = 86_400_000;

/** A memory as both dialects show it. */
export interface Mem0Record {
  id: string;
  memory: string;
  user_id: string | null;
  agent_id: JsonValue;
  app_id: JsonValue;
  run_id: string | null;
  /** The run again, as some of Mem0's routes name it. */
  session_id: string | null;
  role: JsonValue;
  metadata: Record<string, JsonValue>;
  categories: never[];
  expiration_date: string | null;
  replaced_by: null;
  created_at: string;
  updated_at: string;
}

/** An `expiration_date` is the last day, in UTC, on which the memory is seen. */
export function expiryAfter(day: string): Date {
  return new Date(Date.parse(day) + DAY_MS);
}

/** Whether it is a fact that an extractor drew from a message. */
export function isDrawn({ attributes }: Memory): boolean {
  return attributes.role === undefined && attributes.saidBy !== undefined;
}

export function toRecord(memory: Memory): Mem0Record {
  const { entityId, caseId = null, expiresAt } = memory;
  const { agent_id = null, app_id = null, role = null, ...metadata } = memory.attributes;
  // Checksums, which mean nothing to a client.
  if (isDrawn(memory)) delete metadata.restsOn;
  const owner = ownerOf(entityId);
  return {
    id: encodeId(entityId, factOf(memory)),
    memory: memory.text,
    user_id: null,
    agent_id,
    app_id,
    run_id: caseId,
    [owner.field]: owner.name,
    session_id: caseId,
    role,
    metadata,
    categories: [],
    expiration_date: expiresAt ? new Date(+expiresAt - 1).toISOString().slice(0, 10) : null,
    replaced_by: null,
    created_at: memory.createdAt.toISOString(),
    updated_at: memory.storedAt.toISOString(),
  };
}
