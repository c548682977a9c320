import { hash } from "node:crypto";
import type { SearchIndex, StoredRecord } from "@casemem/core";
import { LONG_WORK, type Routine, type Value } from "./driver.js";
import { CURRENT } from "./format.js";
import { isLongToWrite, MANY_ROWS, READ_BYTES } from "./pacing.js";

// Keeps casemem_terms, the FTS5 index, in step with the column `terms`. A trigger takes a deleted row out of it.

const INDEX_ROW = "INSERT INTO casemem_terms (rowid, terms) VALUES (? << 32 | ?, ?)";
/** Taking one row out of the index for good costs about as much as rewriting the entries of this many. */
const ROWS_REWRITTEN_PER_ERASURE = 400;

/** Gives the tokens of a tenant's terms. They start alike, so no two tenants share one, and they lie together. */
export function tokensIn(tenantId: string): (terms: readonly number[], separator?: string) => string {
  const tag = hash("sha256", tenantId, "buffer").readUIntBE(0, 6).toString(32).padStart(10, "0");
  return (terms, separator = " ") => terms.map((term) => tag + (term >>> 0).toString(36)).join(separator);
}

export type Indexed = [entityKey: number, seq: number, tokens: string];

/** FTS5 writes a segment whenever a rowid falls or another table changes, so this comes last in a transaction. */
export function* addToIndex(rows: Indexed[]): Routine<void> {
  for (const row of rows.sort((a, b) => a[0] - b[0] || a[1] - b[1])) yield [INDEX_ROW, row];
}

/**
 * Runs `deletes`, which remove about `count` rows. Either way, the index keeps nothing of them: it takes each out
 * where it lies, or for many it marks them all and is then rewritten.
 */
export function* erasing<T>(count: number, deletes: Routine<T>): Routine<T> {
  if (count < MANY_ROWS) return yield* deletes;
  const total = (yield ["SELECT count(*) FROM casemem_memories", []])[0]?.[0] as number;
  if (count * ROWS_REWRITTEN_PER_ERASURE < total) return yield* deletes;
  yield ["INSERT INTO casemem_terms (casemem_terms, rank) VALUES ('secure-delete', 0)", []];
  const result = yield* deletes;
  yield ["INSERT INTO casemem_terms (casemem_terms) VALUES ('optimize')", []];
  yield ["INSERT INTO casemem_terms (casemem_terms, rank) VALUES ('secure-delete', 1)", []];
  return result;
}

/** The keys of the index's pages may be the starts of erased terms, so a scrub makes it anew. */
export function* rebuildIndex(): Routine<void> {
  yield ["INSERT INTO casemem_terms (casemem_terms) VALUES ('delete-all')", []];
  yield [
    "INSERT INTO casemem_terms (rowid, terms) SELECT position, terms FROM casemem_memories WHERE terms IS NOT NULL",
    [],
  ];
}

export function* unindexed(tenantId: string, limit: number): Routine<StoredRecord[]> {
  const lacking = "casemem_memories m INDEXED BY casemem_memories_unindexed";
  // Nearly always there are none, and then no entity need be looked at.
  if ((yield [`SELECT 1 FROM ${lacking} WHERE terms IS NULL LIMIT 1`, []]).length === 0) return [];
  const { sql, width, read } = CURRENT.record;
  const rows = yield [
    `SELECT ${sql}, entity_id FROM casemem_entities e CROSS JOIN ${lacking}
     WHERE tenant_id = ? AND entity_key = e.short_key AND terms IS NULL LIMIT ?`,
    [tenantId, limit],
    READ_BYTES,
  ];
  return rows.map((row) => Object.assign(read(row), { tenantId, entityId: row[width] as string }));
}

export function* addTerms(
  ...[tenantId, rows]: Parameters<Required<SearchIndex>["addTerms"]>
): Routine<number> {
  if (isLongToWrite(rows)) yield LONG_WORK;
  const tokensOf = tokensIn(tenantId);
  const added: Value[][] = [];
  for (const { entityId, seq, stamp, terms } of rows) {
    const updated = yield [
      `UPDATE casemem_memories SET terms = ? WHERE stamp = ? AND terms IS NULL
       AND position = (SELECT short_key << 32 | ? FROM casemem_entities WHERE tenant_id = ? AND entity_id = ?)
       RETURNING entity_key, position & 4294967295 AS seq, terms`,
      [tokensOf(terms), stamp, seq, tenantId, entityId],
    ];
    added.push(...updated);
  }
  yield* addToIndex(added as Indexed[]);
  return added.length;
}
