import {
  type CheckedQuery,
  MemoryError,
  type MemoryRecord,
  matchesQuery,
  type QueryOrder,
} from "@casemem/core";
import { sqlState } from "@casemem/core/internal";
import { binder, type Database } from "./database.js";
import { toRecord } from "./format.js";
import { unrestrictedInSql } from "./holds.js";

type Hit = MemoryRecord & { score: number };

/** A quoted phrase, the word "or", or a minus sign in front of a word. */
const OPERATOR = /"[^"]*"|\sor\s|(^|\s)-[\p{L}\p{N}"]/iu;
const HALF_LIFE_MS = 30 * 86_400_000;
const TOO_COMPLEX = ["54000", "54001"];

const ORDER: Record<QueryOrder, string> = {
  relevance: "score DESC,",
  chronological: "",
  // The logarithm of salience, less a term that is the same for every row.
  salience: `ln(nullif(coalesce(importance, 1), 0)) + created_at * ${Math.LN2 / HALF_LIFE_MS}::float8 DESC NULLS LAST,`,
};

export async function nativeSearch(
  db: Database,
  language: string,
  query: CheckedQuery & { question: string },
  now: number,
): Promise<Hit[]> {
  // Postgres cannot parse all JSON, so it only narrows by attributes. Ask for more until enough pass here.
  for (let limit = query.limit; ; limit *= 8) {
    const hits = await rankedHits(db, language, query, now, limit).catch((error) => {
      if (!TOO_COMPLEX.includes(sqlState(error))) throw error;
      throw new MemoryError(
        "INVALID_INPUT",
        "The question has too many words for Postgres to search. Shorten it.",
      );
    });
    const passed = hits.filter((hit) => matchesQuery(query, hit, now));
    if (passed.length >= query.limit || hits.length < limit) return passed.slice(0, query.limit);
  }
}

async function rankedHits(
  db: Database,
  language: string,
  query: CheckedQuery & { question: string },
  now: number,
  limit: number,
): Promise<Hit[]> {
  // A long run of minus signs overflows the parser's stack.
  const question = query.question
    .toWellFormed()
    .replaceAll("\0", " ")
    .replace(/-[^\p{L}\p{N}"]*-/gu, " ");
  const values: [string, ...unknown[]] = [query.tenantId, query.entityIds, query.domain, question, now];
  const bind = binder(values);
  const terms = `terms_${language}`;
  // Both parsers join words with AND, which few natural questions survive.
  const parsed = OPERATOR.test(question)
    ? `websearch_to_tsquery('pg_catalog.${language}', $4)`
    : `replace(plainto_tsquery('pg_catalog.${language}', $4)::text, ' & ', ' | ')::tsquery`;
  const scopes = `(SELECT string_agg(quote_literal("${db.schema}".casemem_scope_term($1, id, $3)), ' | ')::tsquery FROM unnest($2::text[]) id)`;
  const conditions = [
    "domain = $3 AND (expires_at IS NULL OR expires_at > $5)",
    `numnode((SELECT ${parsed})) > 0`,
    unrestrictedInSql(db, "casemem_memories"),
    // Row-level security rules out the GIN index. `IS TRUE` hides a condition from the choice of index.
    db.rowSecurity
      ? `tenant_id = $1 AND entity_id = ANY($2) AND seq > 0 AND ${terms} @@ (SELECT ${parsed})`
      : `(tenant_id = $1 AND entity_id = ANY($2)) IS TRUE AND ${terms} @@ (SELECT ${scopes} && ${parsed})`,
  ];
  if (query.caseId !== undefined) conditions.push(`(case_id = ${bind(query.caseId)}) IS TRUE`);
  if (query.since) conditions.push(`(created_at >= ${bind(query.since.getTime())}) IS TRUE`);
  if (query.until) conditions.push(`(created_at < ${bind(query.until.getTime())}) IS TRUE`);
  const members = Object.entries(query.attributes ?? {}).map(
    ([key, value]) => `${JSON.stringify(key)}:${JSON.stringify(value)}`,
  );
  if (members.length > 0) {
    conditions.push(
      `0 < ALL (SELECT strpos(attributes, member) FROM unnest(${bind(members)}::text[]) member)`,
    );
  }
  const { record } = db.format;
  const rows = await db.read(
    `SELECT ${record.sql}, entity_id, ts_rank(${terms}, (SELECT ${parsed}))::float8 AS score FROM ${db.memories}
     WHERE ${conditions.join(" AND ")}
     ORDER BY ${ORDER[query.order]} created_at DESC, entity_id, seq DESC LIMIT ${bind(limit)}`,
    values,
  );
  return rows.map((row) => {
    const [entityId, score] = row.slice(record.width) as [string, number];
    return { ...toRecord(record, { tenantId: query.tenantId, entityId }, row), score };
  });
}
