import {
  type Candidate,
  LIMITS,
  type LiveRows,
  type Pool,
  type SearchIndex,
  type StoredRecord,
} from "@casemem/core";
import { replyTooLarge, SALIENCE_HALF_LIFE_MS, SMALL_ROW_BYTES } from "@casemem/core/internal";
import { type Routine, sizeOf } from "./driver.js";
import { CURRENT, type Format, SEQ } from "./format.js";
import {
  BYTES,
  byTimeSql,
  candidateSql,
  domainsSql,
  entitiesSql,
  FACT_COLUMNS,
  liveSql,
  matchesSql,
  type Sql,
  sql,
  toCandidate,
  value,
  versionsSql,
  WITH_OWNER,
  wantedSql,
} from "./selection.js";
import { tokensIn } from "./terms.js";

// What a large search asks of the engine.

type Argument<Method extends "countHolders" | "heaviest" | "inOrder" | "read"> = Parameters<
  SearchIndex[Method]
>;

/** Past this many, a term's holders are counted in the index alone, which reads no row. */
const CHECKED_HOLDERS = 30;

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
  return yield* countOf(sql`${byTimeSql(live)} ${liveSql(live)}`, -1);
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

/** Selects, as `at`, the positions of the rows that have any of the terms, and of the other versions of their facts. */
function holdersSql(pool: Pool, terms: readonly number[]): Sql {
  return sql`WITH holders AS MATERIALIZED (
      SELECT ${FACT_COLUMNS} FROM casemem_memories WHERE position IN (
        SELECT f.rowid FROM ${matchesSql(pool, value(tokensIn(pool.tenantId)(terms, " OR ")))}
      )
    ) SELECT position AS at FROM holders UNION ${versionsSql("holders")}`;
}

function linkedSql(pool: Pool, link: "fact" | "source"): Sql {
  return sql`SELECT position AS at FROM casemem_entities e CROSS JOIN casemem_memories INDEXED BY casemem_memories_by_${link}
    WHERE ${entitiesSql(pool)} AND entity_key = e.short_key AND ${link}_id IS NOT NULL`;
}

export function* inOrder(...[wanted]: Argument<"inOrder">): Routine<Candidate[]> {
  const { order, after, holding } = wanted;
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
  const conditions = (from: number | Sql, to: number | Sql): Sql =>
    sql`${wantedSql(wanted, from, to)} ${later}`;
  const rowsAt = (positions: Sql): Sql =>
    sql`(${positions}) CROSS JOIN casemem_memories m ON position = at ${WITH_OWNER} WHERE ${conditions(since, until)}`;
  const walking = (from: number | Sql, to: number | Sql): Sql =>
    sql`${byTimeSql(wanted)} ${conditions(from, to)}`;
  // Ordered by time alone, SQLite leaves each scope as soon as it is past the page. That gives the page's last time.
  const lastTime = (otherwise: number, past = ""): Sql => sql`coalesce((
      SELECT created_at${past} FROM ${walking(since, until)} ORDER BY created_at ${direction} LIMIT 1 OFFSET ${value(wanted.limit - 1)}
    ), ${value(otherwise)})`;

  let rows: Sql;
  if (holding) rows = rowsAt(holdersSql(wanted, holding));
  else if (wanted.onlyFacts)
    rows = rowsAt(sql`${linkedSql(wanted, "fact")} UNION ${linkedSql(wanted, "source")}`);
  else if (order === "salience") rows = walking(since, until);
  else rows = order === "oldest" ? walking(since, lastTime(until, " + 1")) : walking(lastTime(since), until);
  const found = yield sql`SELECT ${candidateSql(wanted)} FROM ${rows}
    ORDER BY ${order === "salience" ? sql`${salience} DESC,` : ""} created_at ${direction}, e.entity_id, position ${direction}
    LIMIT ${value(wanted.limit)}`;
  return found.map(toCandidate);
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
    throw replyTooLarge("Give a lower limit, or erase a fact that has many large versions.");
  return rows.map((row) =>
    Object.assign(record.read(row), { tenantId, entityId: row[record.width] as string }),
  );
}
