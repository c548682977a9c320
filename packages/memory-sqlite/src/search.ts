import {
  type Candidate,
  LIMITS,
  type LiveRows,
  type Pool,
  type SearchIndex,
  type StoredRecord,
  type WantedRows,
} from "@casemem/core";
import { replyTooLarge, SALIENCE_HALF_LIFE_MS, SMALL_ROW_BYTES } from "@casemem/core/internal";
import { type Routine, type Row, sizeOf, type Value } from "./driver.js";
import { CURRENT, type Format, SEQ } from "./format.js";
import { given } from "./reads.js";
import { tokensIn } from "./terms.js";

// `e` is an entity and `m` a memory. A plus sign keeps a column's index out of the planner's choice.

type Sql = [sql: string, values: Value[]];
type Argument<Method extends keyof SearchIndex> = Parameters<
  Extract<SearchIndex[Method], (...args: never[]) => unknown>
>;

/** Past this many, a term's holders are counted in the index alone, which reads no row. */
const CHECKED_HOLDERS = 30;
const BYTES = "octet_length(text) + octet_length(attributes)";
const WITH_OWNER =
  "CROSS JOIN casemem_entities e INDEXED BY casemem_entities_by_key ON e.short_key = m.entity_key";
const AMONG = "IN (SELECT value FROM json_each(?))";

const listOf = (ids: Pool["domains"]): string | undefined =>
  ids === "all" ? undefined : JSON.stringify(ids);

/** Joins pieces of SQL, and their values in the same order. */
function sql(texts: TemplateStringsArray, ...parts: (Sql | string)[]): Sql {
  const pieces = parts.map((part): Sql => (typeof part === "string" ? [part, []] : part));
  return [String.raw(texts, ...pieces.map(([text]) => text)), pieces.flatMap(([, values]) => values)];
}

const value = (given: Value): Sql => ["?", [given]];

function entitiesSql({ tenantId, entityIds }: Pool): Sql {
  return sql`e.tenant_id = ${value(tenantId)}${given({ [`e.entity_id ${AMONG}`]: listOf(entityIds) })}`;
}

function domainsSql({ domains }: Pool): Sql {
  return given({ [`m.domain ${AMONG}`]: listOf(domains) });
}

/** Leaves the entities to the caller, but for their tenant. */
function liveSql(live: LiveRows): Sql {
  return sql`e.tenant_id = ${value(live.tenantId)}${domainsSql(live)}
    AND (expires_at IS NULL OR expires_at > ${value(live.now)}) AND ${CURRENT.unrestricted}`;
}

function wantedSql(wanted: WantedRows): Sql {
  const { caseId, factId, needles, onlyFacts } = wanted;
  const filters = given({
    "created_at >= ?": wanted.since,
    "created_at < ?": wanted.until,
    "m.case_id = ?": caseId,
    "coalesce(fact_id, memory_id) = ?": factId,
    "NOT EXISTS (SELECT 1 FROM json_each(?) WHERE NOT instr(attributes, value))":
      needles.length > 0 ? JSON.stringify(needles) : undefined,
  });
  return sql`${liveSql(wanted)}${filters}${onlyFacts ? " AND coalesce(fact_id, source_id) IS NOT NULL" : ""}`;
}

/** What follows `FROM` to give, as `f.rowid`, the positions of the pool's entities that match an FTS5 query. */
function matchesSql(pool: Pool, query: Sql | string): Sql {
  if (pool.entityIds === "all") return sql`casemem_terms f WHERE f.casemem_terms MATCH ${query}`;
  return sql`casemem_entities e CROSS JOIN casemem_terms f WHERE ${entitiesSql(pool)} AND f.casemem_terms MATCH ${query}
    AND f.rowid BETWEEN e.short_key << 32 AND (e.short_key << 32 | 4294967295)`;
}

/** What follows `FROM` to give all of the entities' rows, up to a further condition. */
function walkingSql(pool: Pool): Sql {
  return sql`casemem_entities e CROSS JOIN casemem_memories m INDEXED BY casemem_memories_by_time
    WHERE ${entitiesSql(pool)} AND entity_key = e.short_key AND`;
}

function candidateSql({ includeAttributes }: WantedRows): string {
  const attributes = includeAttributes ? `iif(${BYTES} <= ${SMALL_ROW_BYTES}, attributes, NULL)` : "NULL";
  return `e.entity_id, m.domain, m.${SEQ} AS seq, created_at, importance, m.case_id IS NOT NULL AS has_case,
    ${BYTES} AS bytes, ${attributes} AS small_attributes`;
}

function toCandidate(row: Row): Candidate & { weight: number } {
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
function versionsSql(rows: string): string {
  const ofFact = (condition: string): string =>
    `SELECT v.position FROM ${rows} r CROSS JOIN casemem_memories v
     WHERE v.entity_key = r.entity_key AND ${condition} AND +v.domain = r.domain`;
  return `${ofFact("v.fact_id = coalesce(r.fact_id, r.memory_id)")}
    UNION ${ofFact("r.fact_id IS NOT NULL AND v.memory_id = r.fact_id AND v.fact_id IS NULL")}`;
}

const FACT_COLUMNS = "position, entity_key, domain, fact_id, memory_id";

function* countOf(rows: Sql, most: number): Routine<number> {
  return (yield sql`SELECT count(*) FROM (SELECT 1 FROM ${rows} LIMIT ${value(most)})`)[0]?.[0] as number;
}

export function* countRows(format: Format, pool: Pool, most: number): Routine<number> {
  const entities = sql`${format.entities} e`;
  const count = yield* countOf(
    sql`${entities} CROSS JOIN casemem_memories m INDEXED BY casemem_memories_by_time
      WHERE ${entitiesSql(pool)} AND entity_key = e.short_key${domainsSql(pool)}`,
    most + 1,
  );
  if (count <= most) return count;
  return (yield sql`SELECT sum(last_seq) FROM ${entities} WHERE ${entitiesSql(pool)}`)[0]?.[0] as number;
}

export function* countLive(live: LiveRows): Routine<number> {
  return yield* countOf(sql`${walkingSql(live)} ${liveSql(live)}`, -1);
}

export function* countHolders(...[live, terms]: Argument<"countHolders">): Routine<number[]> {
  const tokensOf = tokensIn(live.tenantId);
  const counts: number[] = [];
  for (const term of terms) {
    const matches = matchesSql(live, value(tokensOf([term])));
    const all = (yield sql`SELECT count(*) FROM ${matches}`)[0]?.[0] as number;
    const liveOnes = (): Sql =>
      sql`(SELECT f.rowid AS at FROM ${matches} LIMIT -1) CROSS JOIN casemem_memories m ON position = at ${WITH_OWNER}
        WHERE ${liveSql(live)}`;
    const checked = all === 0 ? 0 : yield* countOf(liveOnes(), CHECKED_HOLDERS);
    counts.push(checked < CHECKED_HOLDERS ? checked : all);
  }
  return counts;
}

/** The weights are summed in the index, and rows are then read from the heaviest down, until enough are wanted. */
export function* heaviest(...[wanted]: Argument<"heaviest">): Routine<(Candidate & { weight: number })[]> {
  const { words, sought } = wanted;
  const tokensOf = tokensIn(wanted.tenantId);
  const queries = words.map(({ terms, weight }) => {
    const own = tokensOf(terms, " OR ");
    return [
      terms.every((term) => sought.includes(term)) ? own : `(${own}) AND (${tokensOf(sought, " OR ")})`,
      weight,
    ];
  });
  const rows = yield sql`WITH words AS MATERIALIZED (
      SELECT value ->> 0 AS query, value ->> 1 AS weight FROM json_each(${value(JSON.stringify(queries))})
    ) SELECT ${candidateSql(wanted)}, total FROM (
      SELECT f.rowid AS at, sum(weight) AS total FROM words CROSS JOIN ${matchesSql(wanted, "query")}
      GROUP BY at ORDER BY total DESC, at DESC LIMIT -1
    ) CROSS JOIN casemem_memories m ON position = at ${WITH_OWNER}
    WHERE ${wantedSql(wanted)} LIMIT ${value(wanted.limit)}`;
  return rows.map(toCandidate);
}

const salienceSql = (importance: Sql | string, createdAt: Sql | string): Sql =>
  sql`coalesce(${createdAt} + log2(coalesce(${importance}, 1)) * ${`${SALIENCE_HALF_LIFE_MS}`}, -9e999)`;

export function* inOrder(...[wanted]: Argument<"inOrder">): Routine<Candidate[]> {
  const { order, after, holding } = wanted;
  if (holding?.length === 0) return [];
  const [direction, minus] = order === "oldest" ? ["ASC", ""] : ["DESC", "-"];
  const salience = order === "salience" ? salienceSql("importance", "created_at") : "0.0";
  const later = after
    ? sql`AND (-${salience}, ${minus}created_at, e.entity_id, ${minus}(m.${SEQ})) > (
        -${order === "salience" ? salienceSql(value(after.importance ?? null), value(after.createdAt)) : "0.0"},
        ${minus}${value(after.createdAt)}, ${value(after.entityId)}, ${minus}${value(after.seq)})`
    : "";
  // These bounds add nothing, but that the index by time can use them.
  const since = Math.max(wanted.since, after && order === "oldest" ? after.createdAt : -Infinity);
  const until = Math.min(wanted.until, after && order === "chronological" ? after.createdAt + 1 : Infinity);
  const from = holding
    ? sql`(WITH holders AS MATERIALIZED (
        SELECT ${FACT_COLUMNS} FROM casemem_memories WHERE position IN (
          SELECT f.rowid FROM ${matchesSql(wanted, value(tokensIn(wanted.tenantId)(holding, " OR ")))}
        )
      ) SELECT position AS at FROM holders UNION ${versionsSql("holders")})
      CROSS JOIN casemem_memories m ON position = at ${WITH_OWNER} WHERE`
    : walkingSql(wanted);
  const rows =
    yield sql`SELECT ${candidateSql(wanted)} FROM ${from} ${wantedSql({ ...wanted, since, until })} ${later}
    ORDER BY ${order === "salience" ? sql`${salience} DESC,` : ""} created_at ${direction}, e.entity_id, position ${direction}
    LIMIT ${value(wanted.limit)}`;
  return rows.map(toCandidate);
}

export function* read(
  ...[live, { keys, context, includeEmbeddings }]: Argument<"read">
): Routine<StoredRecord[]> {
  const { tenantId } = live;
  const record = includeEmbeddings ? CURRENT.recordWithVector : CURRENT.record;
  // By entity, with a minus in front of the seqs of context.
  const seqs = new Map<string, number[]>();
  for (const [i, { entityId, seq }] of [...keys, ...context].entries()) {
    const signed = i < keys.length ? seq : -seq;
    if (!seqs.get(entityId)?.push(signed)) seqs.set(entityId, [signed]);
  }
  const statement = sql`WITH named AS MATERIALIZED (
      SELECT ${FACT_COLUMNS} FROM json_each(${value(JSON.stringify([...seqs]))}) owner
      CROSS JOIN casemem_entities e CROSS JOIN json_each(owner.value, '$[1]') wanted CROSS JOIN casemem_memories
      WHERE tenant_id = ${value(tenantId)} AND entity_id = owner.value ->> 0
      AND position = (e.short_key << 32 | abs(wanted.value)) AND (wanted.value > 0 OR ${BYTES} <= ${`${SMALL_ROW_BYTES}`})
    ) SELECT ${record.sql}, e.entity_id FROM (SELECT position AS at FROM named UNION ${versionsSql("named")})
    CROSS JOIN casemem_memories m ON position = at ${WITH_OWNER} WHERE ${liveSql(live)}`;
  const rows = yield [...statement, LIMITS.replyBytes];
  if (rows.reduce((bytes, row) => bytes + sizeOf(row), 0) >= LIMITS.replyBytes)
    throw replyTooLarge("Give a lower limit.");
  return rows.map((row) =>
    Object.assign(record.read(row), { tenantId, entityId: row[record.width] as string }),
  );
}
