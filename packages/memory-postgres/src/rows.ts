import { decodeVector, type EntityKey, type StoredEmbedding, type StoredRecord } from "@casemem/core";

/** As bytes, because a server with extra_float_digits below 1 rounds the decimal form. */
export const IMPORTANCE = "encode(float8send(importance), 'hex')";
export const RECORD_COLUMNS: string = `seq, stamp, domain, memory_id, case_id, text, attributes, ${IMPORTANCE}, created_at, stored_at, expires_at`;
export const EMBEDDING_COLUMNS = "embedder_id, encode(embedding, 'base64')";

export type RecordRow = [
  seq: number,
  stamp: number,
  domain: string,
  memoryId: string,
  caseId: string | null,
  text: string,
  attributes: string,
  importance: string | null,
  createdAt: number,
  storedAt: number,
  expiresAt: number | null,
];

export type EmbeddingRow = [embedderId?: string | null, vector?: string | null];

export function toImportance(hex: string | null): number | undefined {
  return hex === null ? undefined : Buffer.from(hex, "hex").readDoubleBE();
}

export function toEmbedding(id: EmbeddingRow[0], vector: EmbeddingRow[1]): StoredEmbedding | undefined {
  return id == null || vector == null
    ? undefined
    : { id, vector: decodeVector(Buffer.from(vector, "base64")) };
}

export function toRecord(
  entity: EntityKey,
  row: [...RecordRow, ...unknown[]],
  embedding?: StoredEmbedding,
): StoredRecord {
  return {
    tenantId: entity.tenantId,
    entityId: entity.entityId,
    seq: row[0],
    stamp: row[1],
    domain: row[2],
    memoryId: row[3],
    caseId: row[4] ?? undefined,
    text: row[5],
    attributes: row[6],
    importance: toImportance(row[7]),
    createdAt: row[8],
    storedAt: row[9],
    expiresAt: row[10] ?? undefined,
    embedding,
  };
}

/** Adds a parameter to `values` and returns its placeholder. */
export function binder(values: unknown[]): (value: unknown) => string {
  return (value) => `$${values.push(value)}`;
}
