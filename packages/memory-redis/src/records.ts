import {
  decodeVector,
  type EntityKey,
  type EntityVersion,
  encodeVector,
  type MemoryRecord,
  type StoredEmbedding,
  type StoredRecord,
} from "@casemem/core";

// Fields are joined by NUL, which no id, text or JSON holds.

const MAX_TIME = 8.64e15;

/** Sorts as text in the order of the numbers. The scripts use the same form. */
export function encodeSeq(seq: number): string {
  return seq.toString(16).padStart(12, "0");
}

export function decodeSeq(text: string): number {
  return Number.parseInt(text, 16);
}

/** Sorts as text in the order of the times: "m" before 1970, "p" from then on. */
export function encodeTime(time: number): string {
  return (time < 0 ? "m" : "p") + (time < 0 ? time + MAX_TIME : time).toString(16).padStart(14, "0");
}

export function decodeTime(text: string): number {
  return Number.parseInt(text.slice(1), 16) - (text[0] === "m" ? MAX_TIME : 0);
}

/** The scripts read the first five fields. */
export function encodeRecord(record: MemoryRecord, stamp: number, createdAt: number): string {
  const {
    domain,
    memoryId,
    caseId = "",
    importance = "",
    expiresAt = "",
    storedAt,
    attributes,
    text,
  } = record;
  return `${stamp}\0${encodeTime(createdAt)}\0${domain}\0${memoryId}\0${caseId}\0${importance}\0${expiresAt}\0${storedAt}\0${attributes}\0${text}`;
}

export function decodeRecord(
  entity: EntityKey,
  seq: number,
  value: string,
  vector?: string | null,
): StoredRecord {
  // Quicker than split(), and a cold index build decodes every record of its scope.
  let start = 0;
  const field = (): string => {
    const end = value.indexOf("\0", start);
    const text = value.slice(start, end);
    start = end + 1;
    return text;
  };
  const optional = (): string | undefined => field() || undefined;
  const [stamp, createdAt, domain, memoryId] = [field(), field(), field(), field()];
  const [caseId, importance, expiresAt] = [optional(), optional(), optional()];
  const [storedAt, attributes] = [field(), field()];
  return {
    tenantId: entity.tenantId,
    entityId: entity.entityId,
    seq,
    stamp: Number(stamp),
    domain,
    memoryId,
    caseId,
    text: value.slice(start),
    attributes,
    importance: importance === undefined ? undefined : Number(importance),
    createdAt: decodeTime(createdAt),
    storedAt: Number(storedAt),
    expiresAt: expiresAt === undefined ? undefined : Number(expiresAt),
    embedding: vector ? decodeEmbedding(vector) : undefined,
  };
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
