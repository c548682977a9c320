import type { Candidate, LiveRows, Pool, WantedRows } from "@casemem/core";
import { SMALL_ROW_BYTES } from "@casemem/core/internal";
import { binder, type Database } from "./database.js";
import { bytesSql } from "./format.js";
import { unrestrictedInSql } from "./holds.js";
import { entityTerm, termsIn } from "./terms.js";

export const BYTES: string = bytesSql({ includeEmbeddings: false });

/** An extension may define this operator too, and the index would not serve that one. */
const OVERLAPS = "OPERATOR(pg_catalog.&&)";

/** The parameters of one statement about a pool, and the conditions that it is made of. `m` is a memory. */
export class Selection {
  readonly values: [tenantId: string, ...unknown[]];
  readonly bind: (value: unknown) => string;
  readonly #db: Database;
  readonly #pool: Pool;

  constructor(db: Database, pool: Pool) {
    this.#db = db;
    this.#pool = pool;
    this.values = [pool.tenantId];
    this.bind = binder(this.values);
  }

  /** The pool's tenant and entities, for an index that starts with them. */
  entities(): string {
    const { entityIds } = this.#pool;
    return `tenant_id = $1${entityIds === "all" ? "" : ` AND entity_id = ANY(${this.bind(entityIds)}::text[])`}`;
  }

  pool(): string {
    const { domains } = this.#pool;
    return `${this.entities()}${domains === "all" ? "" : ` AND domain = ANY(${this.bind(domains)}::text[])`}`;
  }

  /** `IS TRUE` hides a condition from the choice of index, here and in `wanted`. */
  live({ now }: LiveRows): string {
    return `(${this.pool()} AND (expires_at IS NULL OR expires_at > ${this.bind(now)}) AND ${unrestrictedInSql(this.#db, "m")}) IS TRUE`;
  }

  wanted(wanted: WantedRows): string {
    const { since, until, caseId, factId, needles } = wanted;
    const conditions = [`created_at >= ${this.bind(since)} AND created_at < ${this.bind(until)}`];
    if (caseId !== undefined) conditions.push(`case_id = ${this.bind(caseId)}`);
    if (factId !== undefined) conditions.push(`coalesce(fact_id, memory_id) = ${this.bind(factId)}`);
    if (wanted.onlyFacts) conditions.push("coalesce(fact_id, source_id) IS NOT NULL");
    if (needles.length > 0)
      conditions.push(
        `0 < ALL (SELECT strpos(attributes, needle) FROM unnest(${this.bind(needles)}::text[]) needle)`,
      );
    return `${this.live(wanted)} AND (${conditions.join(" AND ")}) IS TRUE`;
  }

  terms(terms: readonly number[]): string {
    return `${this.bind(termsIn(this.#pool.tenantId, terms))}::int[]`;
  }

  /** Whether a row has any of an array of terms. */
  has(terms: string): string {
    return `terms ${OVERLAPS} ${terms}`;
  }

  /** As `has`, with what leads to those rows. Row-level security rules out the GIN index, so the pool is then read through. */
  holding(terms: string): string {
    const { tenantId, entityIds } = this.#pool;
    if (this.#db.rowSecurity) return `${this.entities()} AND seq > 0 AND ${this.has(terms)}`;
    if (entityIds === "all") return this.has(terms);
    const entityTerms = entityIds.map((entityId) => entityTerm(tenantId, entityId));
    return `${this.has(terms)} AND ${this.has(`${this.bind(entityTerms)}::int[]`)}`;
  }
}

export function candidateSql({ includeAttributes }: WantedRows): string {
  const attributes = includeAttributes
    ? `CASE WHEN ${BYTES} <= ${SMALL_ROW_BYTES} THEN attributes END`
    : "NULL";
  return `entity_id, domain, seq, created_at, encode(float8send(importance), 'hex'), case_id IS NOT NULL, ${BYTES}, ${attributes}`;
}

/** A weight may follow the columns of `candidateSql`. */
export function toCandidate(row: unknown[]): Candidate & { weight: number } {
  const [entityId, domain, seq, createdAt, importance, hasCase, bytes, attributes, weight] = row;
  return {
    entityId,
    domain,
    seq,
    createdAt,
    hasCase,
    bytes,
    weight,
    importance: importance === null ? undefined : Buffer.from(importance as string, "hex").readDoubleBE(),
    attributes: attributes ?? undefined,
  } as Candidate & { weight: number };
}
