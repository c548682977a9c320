import type { Candidate, LiveRows, Pool, WantedRows } from "@casemem/core";
import { SMALL_ROW_BYTES } from "@casemem/core/internal";
import type { Row, Value } from "./driver.js";
import { CURRENT, SEQ } from "./format.js";
import { given } from "./reads.js";

// The pieces of a large search's statements. `e` is an entity and `m` a memory. A plus sign keeps a column's index out
// of the planner's choice.

export type Sql = [sql: string, values: Value[]];

export const BYTES = "octet_length(text) + octet_length(attributes)";
export const WITH_OWNER =
  "CROSS JOIN casemem_entities e INDEXED BY casemem_entities_by_key ON e.short_key = m.entity_key";
const AMONG = "IN (SELECT value FROM json_each(?))";

const listOf = (ids: Pool["domains"]): string | undefined =>
  ids === "all" ? undefined : JSON.stringify(ids);

/** Joins pieces of SQL, and their values in the same order. */
export function sql(texts: TemplateStringsArray, ...parts: (Sql | string)[]): Sql {
  const pieces = parts.map((part): Sql => (typeof part === "string" ? [part, []] : part));
  return [String.raw(texts, ...pieces.map(([text]) => text)), pieces.flatMap(([, values]) => values)];
}

export const value = (given: Value): Sql => ["?", [given]];

export function entitiesSql({ tenantId, entityIds }: Pool): Sql {
  return sql`e.tenant_id = ${value(tenantId)}${given({ [`e.entity_id ${AMONG}`]: listOf(entityIds) })}`;
}

export function domainsSql({ domains }: Pool): Sql {
  return given({ [`m.domain ${AMONG}`]: listOf(domains) });
}

/** Leaves the entities to the caller, but for their tenant. */
export function liveSql(live: LiveRows): Sql {
  return sql`e.tenant_id = ${value(live.tenantId)}${domainsSql(live)}
    AND (expires_at IS NULL OR expires_at > ${value(live.now)}) AND ${CURRENT.unrestricted}`;
}

export function wantedSql(
  wanted: WantedRows,
  since: number | Sql = wanted.since,
  until: number | Sql = wanted.until,
): Sql {
  const { caseId, factId, needles } = wanted;
  const [from, to] = [since, until].map((time) => (typeof time === "number" ? value(time) : time)) as [
    Sql,
    Sql,
  ];
  const filters = given({
    "m.case_id = ?": caseId,
    "coalesce(fact_id, memory_id) = ?": factId,
    "NOT EXISTS (SELECT 1 FROM json_each(?) WHERE NOT instr(attributes, value))":
      needles.length > 0 ? JSON.stringify(needles) : undefined,
  });
  return sql`${liveSql(wanted)} AND created_at >= ${from} AND created_at < ${to}${filters}`;
}

/** What follows `FROM` to give, as `f.rowid`, the positions of the pool's entities that match an FTS5 query. */
export function matchesSql(pool: Pool, query: Sql | string): Sql {
  if (pool.entityIds === "all") return sql`casemem_terms f WHERE f.casemem_terms MATCH ${query}`;
  return sql`casemem_entities e CROSS JOIN casemem_terms f WHERE ${entitiesSql(pool)} AND f.casemem_terms MATCH ${query}
    AND f.rowid BETWEEN e.short_key << 32 AND (e.short_key << 32 | 4294967295)`;
}

/** Steps from one of an entity's domains to the next, so that the index by time can be entered at each. */
const IN_EACH_DOMAIN = `m.domain IN (WITH RECURSIVE domains(name) AS (
    VALUES ('') UNION ALL
    SELECT (SELECT min(domain) FROM casemem_memories WHERE entity_key = e.short_key AND domain > name)
    FROM domains WHERE name IS NOT NULL
  ) SELECT name FROM domains) AND`;

/** What follows `FROM` to give all of the entities' rows, up to a further condition. */
export function byTimeSql(pool: Pool): Sql {
  return sql`casemem_entities e CROSS JOIN casemem_memories m INDEXED BY casemem_memories_by_time
    WHERE ${entitiesSql(pool)} AND entity_key = e.short_key AND ${pool.domains === "all" ? IN_EACH_DOMAIN : ""}`;
}

export function candidateSql({ includeAttributes }: WantedRows): string {
  const attributes = includeAttributes ? `iif(${BYTES} <= ${SMALL_ROW_BYTES}, attributes, NULL)` : "NULL";
  return `e.entity_id, m.domain, m.${SEQ} AS seq, created_at, importance, m.case_id IS NOT NULL AS has_case,
    ${BYTES} AS bytes, ${attributes} AS small_attributes`;
}

export function toCandidate(row: Row): Candidate & { weight: number } {
  const [entityId, domain, seq, createdAt, importance, hasCase, bytes, attributes, weight] = row;
  return {
    entityId,
    domain,
    seq,
    createdAt,
    bytes,
    weight,
    importance: importance ?? undefined,
    hasCase: hasCase === 1,
    attributes: attributes ?? undefined,
  } as Candidate & { weight: number };
}

/** Selects the position of each version of the facts of `rows`, a table with columns of a memory. */
export function versionsSql(rows: string): string {
  // Each fact once, however many of its versions are among the rows.
  const ofFacts = (facts: string, condition: string): string =>
    `SELECT v.position FROM (SELECT DISTINCT entity_key, domain, ${facts} AS fact FROM ${rows}) r
     CROSS JOIN casemem_memories v WHERE v.entity_key = r.entity_key AND ${condition} AND +v.domain = r.domain`;
  return `${ofFacts("coalesce(fact_id, memory_id)", "v.fact_id = r.fact")}
    UNION ${ofFacts("fact_id", "v.memory_id = r.fact AND v.fact_id IS NULL")}`;
}

export const FACT_COLUMNS = "position, entity_key, domain, fact_id, memory_id";
