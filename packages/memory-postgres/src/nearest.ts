import type { Candidate, SearchIndex } from "@casemem/core";
import { sqlState } from "@casemem/core/internal";
import type { Database } from "./database.js";
import type { PooledDatabase } from "./pooled-database.js";
import { candidateSql, Selection, toCandidate } from "./selection.js";
import { readByIndex, signsOf } from "./terms.js";

/** A pool of no more rows is quicker to read through than to find in a graph of every tenant's vectors. */
const READ_THROUGH = 5_000;
/** The most rows that one walk of the graph gives. */
const MOST_FOUND = 1_000;
/** A build that failed, or that another process has begun, is not tried again for so long. */
const RETRY_MS = 3_600_000;

/** The last two are null if there is no index. */
interface Survey {
  /** The schema of pgvector, if the database has 0.8 or later, which can go on past other tenants' rows. */
  extension: string | null;
  isIndexed: boolean | null;
  /** Whether ANALYZE reads the index, as it does if the store closed during the build. */
  isSampled: boolean | null;
}

/** Finds rows by the signs of their vectors, with pgvector. Without that extension it finds none. */
export class Nearest {
  readonly #db: Database;
  /** Absent if the store may run no DDL. */
  readonly #builder: { db: PooledDatabase; warn(message: string): void } | undefined;
  /** By number of bits. */
  readonly #triedAt = new Map<number, number>();

  constructor(db: Database, builder?: { db: PooledDatabase; warn(message: string): void }) {
    this.#db = db;
    this.#builder = builder;
  }

  async find(...[wanted]: Parameters<Required<SearchIndex>["nearest"]>): Promise<Candidate[]> {
    const db = this.#db;
    const { tenantId, embedding, poolSize } = wanted;
    const bits = 8 * Math.ceil(embedding.vector.length / 8);
    const { extension, isIndexed, isSampled } = await this.#survey(bits);
    const isLarge = poolSize > READ_THROUGH;
    if (isLarge && (!isIndexed || isSampled)) this.#buildInBackground(bits);
    if (!extension) return [];

    const where = new Selection(db, wanted);
    const distance = `signs::bit(${bits}) OPERATOR(${extension}.<~>) ${where.bind(signsOf(tenantId, embedding))}::bit(${bits})`;
    const [rows, order, settings] =
      isLarge && isIndexed
        ? [
            `length(signs) = ${bits}`,
            distance,
            `SET LOCAL hnsw.ef_search = ${Math.min(2 * wanted.limit, MOST_FOUND)}; SET LOCAL hnsw.iterative_scan = relaxed_order`,
          ]
        : [
            `${where.entities()} AND seq > 0 AND (length(signs) = ${bits}) IS TRUE`,
            `${distance}, entity_id, seq`,
          ];
    const sql = `SELECT ${candidateSql(wanted)} FROM ${db.memories} m
      WHERE ${rows} AND (embedder_id = ${where.bind(embedding.id)}) IS TRUE AND ${where.wanted(wanted)}
      ORDER BY ${order} LIMIT ${where.bind(wanted.limit)}`;
    return (await readByIndex(db, sql, where.values, settings)).map(toCandidate);
  }

  #indexName(bits: number): string {
    return `"${this.#db.schema}".casemem_memories_signs_${bits}`;
  }

  async #survey(bits: number): Promise<Survey> {
    const [row] = await this.#db.query(
      `SELECT (SELECT extnamespace::regnamespace::text FROM pg_extension
         WHERE extname = 'vector' AND extversion !~ '^0\\.[0-7]\\.' AND has_schema_privilege(extnamespace, 'USAGE')),
       (SELECT indisvalid FROM pg_index WHERE indexrelid = to_regclass($1)),
       (SELECT attstattarget IS DISTINCT FROM 0 FROM pg_attribute WHERE attrelid = to_regclass($1) AND attnum = 1)`,
      [this.#indexName(bits)],
    );
    const [extension, isIndexed, isSampled] = row as [string | null, boolean | null, boolean | null];
    return { extension, isIndexed, isSampled };
  }

  #buildInBackground(bits: number): void {
    if (!this.#builder || performance.now() < (this.#triedAt.get(bits) ?? -Infinity) + RETRY_MS) return;
    this.#triedAt.set(bits, performance.now());
    const { db, warn } = this.#builder;
    this.#build(db, bits).catch((error) => {
      if (db.isClosing) return;
      warn(
        `pgvector's index could not be built (${sqlState(error) || "no answer"}), so large searches go without it. docs/postgres.md has the statements for the tables' owner.`,
      );
    });
  }

  /** No write waits for it. An index that is there and not valid is what a build leaves when it is cut off. */
  async #build(db: PooledDatabase, bits: number): Promise<void> {
    const mayStart = await db.query(
      `SELECT FROM pg_available_extensions WHERE name = 'vector'
       AND NOT EXISTS (SELECT FROM pg_stat_progress_create_index WHERE relid IS NULL OR relid = $1::regclass)`,
      [db.memories],
    );
    if (mayStart.length === 0) return;
    await db.query("CREATE EXTENSION IF NOT EXISTS vector");
    const { extension, isIndexed } = await this.#survey(bits);
    if (!extension) return;
    if (isIndexed === false)
      await db.runToItsEnd(`DROP INDEX CONCURRENTLY IF EXISTS ${this.#indexName(bits)}`);
    await db.runToItsEnd(
      `CREATE INDEX CONCURRENTLY IF NOT EXISTS casemem_memories_signs_${bits} ON ${db.memories}
       USING hnsw ((signs::bit(${bits})) ${extension}.bit_hamming_ops) WHERE length(signs) = ${bits}`,
    );
    // ANALYZE would copy signs into pg_stats, where they outlive an erasure.
    await db.runToItsEnd(`ALTER INDEX ${this.#indexName(bits)} ALTER 1 SET STATISTICS 0`);
  }
}
