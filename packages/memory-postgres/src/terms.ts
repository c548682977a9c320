import { createHash, hash } from "node:crypto";
import { encodeVector, type SearchIndex, type StoredEmbedding, type StoredRecord } from "@casemem/core";
import { roundVector } from "@casemem/core/internal";
import { type Database, setTenantSql } from "./database.js";
import { bytesSql, CURRENT, PAGE_BYTES, toRecord } from "./format.js";

// The columns `terms` and `signs`. Both are mixed with a digest of the tenant, so that a word or a vector leads to that
// tenant's rows. Every row that is found is checked, so a collision only costs time.

const numberOf = (text: string): number => hash("sha256", text, "buffer").readInt32BE();

export function termsIn(tenantId: string, terms: readonly number[]): number[] {
  const salt = numberOf(tenantId);
  return terms.map((term) => term ^ salt);
}

/** Each row has this beside its words, so that the index leads straight to one entity's holders of a word. */
export const entityTerm = (tenantId: string, entityId: string): number =>
  numberOf(`${tenantId}\0${entityId}`);

/** A bit for each dimension, in whole bytes. Flipping the same bits of two vectors keeps the distance between them. */
export function signsOf(tenantId: string, { vector }: StoredEmbedding): string {
  const bytes = createHash("shake128", { outputLength: Math.ceil(vector.length / 8) })
    .update(tenantId)
    .digest();
  for (const [i, value] of vector.entries())
    if (value > 0) bytes[i >> 3] = (bytes[i >> 3] as number) ^ (1 << (i & 7));
  return `x${bytes.toString("hex")}`;
}

interface Indexed {
  entityId: string;
  terms?: readonly number[];
  embedding?: StoredEmbedding;
}

/** The columns that are made from a row. One that brings no terms, as a sealed one, gets none of them. */
export function indexedValues(
  tenantId: string,
  { entityId, terms, embedding }: Indexed,
): [terms: string | undefined, signs: string | undefined, rounded: Uint8Array | undefined] {
  if (!terms) return [undefined, undefined, undefined];
  return [
    `{${[entityTerm(tenantId, entityId), ...termsIn(tenantId, terms)]}}`,
    embedding && signsOf(tenantId, embedding),
    embedding && roundVector(embedding.vector).record,
  ];
}

/** Without statistics the planner would read the table, and then take that for a reason to compile or to fork. */
const PLANNER =
  "SET LOCAL enable_seqscan = off; SET LOCAL jit = off; SET LOCAL max_parallel_workers_per_gather = 0";

/** One statement about the tenant that is its first parameter, which must find its rows by an index. */
export function readByIndex<Row extends unknown[]>(
  db: Database,
  sql: string,
  values: [tenantId: string, ...unknown[]],
  settings?: string,
): Promise<Row[]> {
  return db.transaction(`${PLANNER}; ${settings ? `${settings}; ` : ""}${setTenantSql(values[0])}`, (query) =>
    query<Row>(sql, values),
  );
}

export async function unindexed(db: Database, tenantId: string, limit: number): Promise<StoredRecord[]> {
  const record = CURRENT.walked({ includeEmbeddings: true });
  const bytes = bytesSql({ includeEmbeddings: true });
  const rows = await db.read(
    `SELECT ${record.sql}, entity_id FROM (
       SELECT *, sum(${bytes}) OVER (ROWS UNBOUNDED PRECEDING) - (${bytes}) AS bytes_before FROM (
         SELECT * FROM ${db.memories} WHERE tenant_id = $1 AND terms IS NULL LIMIT (SELECT $2::int)
       ) lacking
     ) page WHERE bytes_before < ${PAGE_BYTES}`,
    [tenantId, limit],
  );
  return rows.map((row) => toRecord(record, { tenantId, entityId: row[record.width] as string }, row));
}

/**
 * It passes over a row that is locked, so it never waits for a write or an erasure, and cannot deadlock with one.
 * A new vector leaves a row's stamp as it was, so the vector is compared too.
 */
export async function addTerms(
  db: Database,
  ...[tenantId, rows]: Parameters<Required<SearchIndex>["addTerms"]>
): Promise<number> {
  const values = rows.map((row) => indexedValues(tenantId, row));
  const updated = await readByIndex(
    db,
    `UPDATE ${db.memories} m SET terms = new_terms::int[], signs = new_signs::varbit, rounded = new_rounded
     FROM unnest($2::text[], $3::bigint[], $4::bigint[], $5::text[], $6::text[], $7::bytea[], $8::bytea[])
       given(entity, place, read_stamp, new_terms, new_signs, new_rounded, read_vector),
       LATERAL (
         SELECT ctid AS address FROM ${db.memories}
         WHERE tenant_id = $1 AND entity_id = entity AND seq > 0 AND seq = place
           AND (stamp = read_stamp AND embedding IS NOT DISTINCT FROM read_vector AND terms IS NULL) IS TRUE
         FOR UPDATE SKIP LOCKED
       ) free
     WHERE m.ctid = address AND (m.tenant_id = $1 AND m.entity_id = entity AND m.seq = place) IS TRUE RETURNING 1`,
    [
      tenantId,
      rows.map(({ entityId }) => entityId),
      rows.map(({ seq }) => seq),
      rows.map(({ stamp }) => stamp),
      values.map(([terms]) => terms),
      values.map(([, signs]) => signs),
      values.map(([, , rounded]) => rounded),
      rows.map(({ embedding }) => embedding && encodeVector(embedding.vector)),
    ],
  );
  return updated.length;
}
