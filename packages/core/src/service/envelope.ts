import { hash } from "node:crypto";
import type { MemoryRecord } from "../spi/backend.js";
import { MemoryError } from "../spi/errors.js";
import { isPlainObject } from "../validate/checks.js";

/** A memory without its text. It travels as one string, which no service reinterprets. */
export interface Envelope extends Omit<MemoryRecord, "text" | "embedding" | "factId" | "sourceId"> {
  /** The place in write order: microseconds on the writer's clock. */
  order: number;
}

/**
 * A fixed-length name in `[A-Za-z0-9_-]` for a list of ids. Services trim ids, limit them, or read
 * them as wildcards, so no id reaches one as it is.
 */
export function serviceId(prefix: string, ...ids: string[]): string {
  return `${prefix}-${hash("sha256", JSON.stringify(ids), "hex").slice(0, 40)}`;
}

/** Each stored field, with what `typeof` may say of it. */
const FIELDS: Record<keyof Envelope | "v", string[]> = {
  v: ["number"],
  tenantId: ["string"],
  entityId: ["string"],
  domain: ["string"],
  memoryId: ["string"],
  caseId: ["string", "undefined"],
  attributes: ["string"],
  importance: ["number", "undefined"],
  createdAt: ["number"],
  storedAt: ["number"],
  expiresAt: ["number", "undefined"],
  order: ["number"],
};

/** Takes only an envelope's own fields, so a whole write may be passed. */
export function encodeEnvelope(envelope: Envelope): string {
  return JSON.stringify({ ...envelope, v: 1 }, Object.keys(FIELDS));
}

export function decodeEnvelope(encoded: unknown): Envelope {
  try {
    const envelope: Envelope & Record<string, unknown> = JSON.parse(String(encoded));
    const hasFields = Object.entries(FIELDS).every(([field, types]) =>
      types.includes(typeof envelope[field]),
    );
    if (hasFields && envelope.v === 1 && isPlainObject(JSON.parse(envelope.attributes))) return envelope;
  } catch {
    // Refused below: the parser's own error would quote the record.
  }
  throw new MemoryError(
    "INCOMPATIBLE_STORE",
    "The service holds a record in this scope that this version of casemem did not write. Upgrade, or use another namespace.",
  );
}
