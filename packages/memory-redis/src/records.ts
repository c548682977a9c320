import {
  decodeVector,
  type EntityKey,
  type EntityVersion,
  encodeVector,
  type MemoryRecord,
  type StoredEmbedding,
  type StoredRecord,
} from "@casemem/core";
import type { Complete } from "@casemem/core/internal";

// Fields are joined by NUL, which no id, text or JSON holds. One that is absent is empty.

/** Where each field stands in a link. Only a memory with a fact or a source has one. */
const IN_LINK = { stamp: 0, factId: 1, sourceId: 2 } as const;

/** Where each field stands in a record. The scripts read the first five. */
const IN_RECORD = {
  stamp: 0,
  createdAt: 1,
  domain: 2,
  memoryId: 3,
  caseId: 4,
  importance: 5,
  expiresAt: 6,
  storedAt: 7,
  attributes: 8,
  text: 9,
} as const satisfies Record<"stamp" | Exclude<keyof StoredRecord, keyof typeof IN_LINK | Elsewhere>, number>;

/** What the key, the field's name and the vector's own field hold. */
type Elsewhere = keyof EntityKey | "seq" | "embedding";

/** The values of the hash's fields for one memory. */
export interface Row {
  record: string;
  link?: string | null;
  vector?: string | null;
}

export const MAX_TIME = 8.64e15;

/** Stands for no expiry or no importance, and is above any that a memory can have. */
export const NONE = 1e21;

/** Sorts as text in the order of the numbers. The scripts use the same form. */
export function encodeSeq(seq: number): string {
  return seq.toString(16).padStart(12, "0");
}

export function decodeSeq(text: string): number {
  return Number.parseInt(text, 16);
}

/** Sorts as text in the order of the times: "m" before 1970, "p" from then on. */
export function encodeTime(time: number): string {
  const [era, since] = time < 0 ? ["m", time + MAX_TIME] : ["p", time];
  // Through a BigInt, since a number this large is slow to print in hexadecimal.
  return era + BigInt(since).toString(16).padStart(14, "0");
}

export function decodeTime(text: string): number {
  return Number.parseInt(text.slice(1), 16) - (text[0] === "m" ? MAX_TIME : 0);
}

/** In the order of the tables above. Filling an array by their names took a tenth of a batch's time. */
export function encodeRow(memory: StoredRecord): Record<keyof Row, string> {
  const { stamp, createdAt } = memory;
  const { domain, memoryId, caseId, importance, expiresAt, storedAt, attributes, text, factId, sourceId } =
    memory;
  const head = `${stamp}\0${encodeTime(createdAt)}\0${domain}\0${memoryId}\0${caseId ?? ""}`;
  return {
    record: `${head}\0${importance ?? ""}\0${expiresAt ?? ""}\0${storedAt}\0${attributes}\0${text}`,
    link: (factId ?? sourceId) === undefined ? "" : `${stamp}\0${factId ?? ""}\0${sourceId ?? ""}`,
    vector: encodeEmbedding(memory.embedding),
  };
}

/** The lowest expiry, time of creation, time of storing and importance among the memories, as an entity's `least`. */
export function leastOf(memories: MemoryRecord[]): string {
  let [expiresAt, createdAt, storedAt, importance] = [NONE, NONE, NONE, NONE];
  for (const memory of memories) {
    expiresAt = Math.min(expiresAt, memory.expiresAt ?? NONE);
    createdAt = Math.min(createdAt, memory.createdAt);
    storedAt = Math.min(storedAt, memory.storedAt);
    importance = Math.min(importance, memory.importance ?? NONE);
  }
  return `${expiresAt} ${createdAt} ${storedAt} ${importance}`;
}

/** Quicker than split(), and a cold index build decodes every record of its scope. */
function splitRecord(record: string): string[] {
  const parts = new Array<string>(IN_RECORD.text + 1);
  let start = 0;
  for (let i = 0; i < IN_RECORD.text; i++) {
    const end = record.indexOf("\0", start);
    parts[i] = record.slice(start, end);
    start = end + 1;
  }
  parts[IN_RECORD.text] = record.slice(start);
  return parts;
}

const optionalNumber = (text: string | undefined): number | undefined => (text ? Number(text) : undefined);

export function decodeRow(entity: EntityKey, seq: number, row: Row): StoredRecord {
  const record = splitRecord(row.record);
  const found = row.link?.split("\0");
  // In format 2, a link with another stamp is left from a record that release 0.1.0 has replaced.
  const link = found?.[IN_LINK.stamp] === record[IN_RECORD.stamp] ? found : undefined;
  return {
    tenantId: entity.tenantId,
    entityId: entity.entityId,
    seq,
    stamp: Number(record[IN_RECORD.stamp]),
    domain: record[IN_RECORD.domain] as string,
    memoryId: record[IN_RECORD.memoryId] as string,
    caseId: record[IN_RECORD.caseId] || undefined,
    factId: link?.[IN_LINK.factId] || undefined,
    sourceId: link?.[IN_LINK.sourceId] || undefined,
    text: record[IN_RECORD.text] as string,
    attributes: record[IN_RECORD.attributes] as string,
    importance: optionalNumber(record[IN_RECORD.importance]),
    createdAt: decodeTime(record[IN_RECORD.createdAt] as string),
    storedAt: Number(record[IN_RECORD.storedAt]),
    expiresAt: optionalNumber(record[IN_RECORD.expiresAt]),
    embedding: row.vector ? decodeEmbedding(row.vector) : undefined,
  } satisfies Complete<StoredRecord>;
}

export function encodeEmbedding(embedding: StoredEmbedding | undefined): string {
  return embedding ? `${encodeVector(embedding.vector).toString("base64")}\0${embedding.id}` : "";
}

function decodeEmbedding(value: string): StoredEmbedding {
  const end = value.indexOf("\0");
  return { id: value.slice(end + 1), vector: decodeVector(Buffer.from(value.slice(0, end), "base64")) };
}

export function decodeVersion(stamp: string | null, epoch: string | null): EntityVersion | undefined {
  return stamp === null ? undefined : { stamp: Number(stamp), epoch: Number(epoch) };
}
