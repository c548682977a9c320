import {
  type Candidate,
  LIMITS,
  type LiveRows,
  type Pool,
  type SearchIndex,
  type StoredRecord,
} from "@casemem/core";
import { replyTooLarge, SALIENCE_HALF_LIFE_MS, SMALL_ROW_BYTES } from "@casemem/core/internal";
import type { Database } from "./database.js";
import { CURRENT, toRecord } from "./format.js";
import { checkPolicies } from "./policies.js";
import { BYTES, candidateSql, Selection, toCandidate } from "./selection.js";
import { readByIndex } from "./terms.js";

// What a large search asks of the engine. reads.ts explains the odd conditions.

type Argument<Method extends "countHolders" | "heaviest" | "inOrder" | "read"> = Parameters<
  SearchIndex[Method]
>;

export async function countRows(db: Database, pool: Pool, most: number): Promise<number> {
  const where = new Selection(db, pool);
  const limit = `${where.bind(most + 1)}::int`;
  const [row] = await db.read<[number]>(
    `SELECT CASE WHEN count(*) < ${limit} THEN count(*)
       ELSE (SELECT sum(last_seq)::bigint FROM ${db.entities} WHERE ${where.entities()}) END
     FROM (SELECT FROM ${db.memories} WHERE ${where.pool()} AND seq > 0 ORDER BY entity_id, seq LIMIT (SELECT ${limit})) counted`,
    where.values,
  );
  return (row as [number])[0];
}

export async function countLive(db: Database, live: LiveRows): Promise<number> {
  const where = new Selection(db, live);
  const [row] = await readByIndex<[number]>(
    db,
    `SELECT count(*) FROM ${db.memories} m WHERE ${where.pool()} AND seq > 0 AND ${where.live(live)}`,
    where.values,
  );
  return (row as [number])[0];
}

export async function countHolders(
  db: Database,
  ...[live, terms, most]: Argument<"countHolders">
): Promise<number[]> {
  const where = new Selection(db, live);
  const all = where.terms(terms);
  const holders = (sought: string): string =>
    `${db.memories} m WHERE ${where.holding(sought)} AND ${where.live(live)}`;
  // Where each count would read the pool through, one reading serves them all.
  const counts = db.rowSecurity
    ? `LEFT JOIN (
        SELECT held, count(*) FROM (SELECT unnest(terms) AS held FROM ${holders(all)}) found WHERE held = ANY(${all}) GROUP BY held
      ) counts ON held = term`
    : `, LATERAL (SELECT count(*) FROM (SELECT FROM ${holders("ARRAY[term]")} LIMIT ${where.bind(most)}) found) counts`;
  const rows = await readByIndex<[number]>(
    db,
    `SELECT coalesce(count, 0) FROM unnest(${all}) WITH ORDINALITY asked(term, nth) ${counts} ORDER BY nth`,
    where.values,
  );
  return rows.flat();
}

export async function heaviest(
  db: Database,
  ...[wanted]: Argument<"heaviest">
): Promise<(Candidate & { weight: number })[]> {
  const where = new Selection(db, wanted);
  const weights = wanted.words.map(
    ({ terms, weight }) => `(${where.has(where.terms(terms))})::int * ${where.bind(weight)}::int`,
  );
  const rows = await readByIndex(
    db,
    `SELECT ${candidateSql(wanted)}, ${weights.join(" + ")} AS weight FROM ${db.memories} m
     WHERE ${where.holding(where.terms(wanted.sought))} AND ${where.wanted(wanted)}
     ORDER BY weight DESC, created_at DESC, entity_id, seq DESC LIMIT ${where.bind(wanted.limit)}`,
    where.values,
  );
  return rows.map(toCandidate);
}

/** Selects every version of the facts of the rows in `named`, by one probe of an index for each. */
function versionsSql(db: Database, named: string): string {
  const ofEntity = `SELECT * FROM ${db.memories} WHERE tenant_id = $1 AND entity_id = n.entity_id AND (domain = n.domain) IS TRUE`;
  return `SELECT version.* FROM (
      SELECT entity_id, domain, coalesce(fact_id, memory_id) AS fact, bool_and(fact_id IS NOT NULL) AS lacks_first
      FROM ${named} GROUP BY 1, 2, 3
    ) n, LATERAL (
      (${ofEntity} AND fact_id = n.fact OFFSET 0)
      UNION ALL (${ofEntity} AND lacks_first AND memory_id = n.fact AND fact_id IS NULL OFFSET 0)
    ) version`;
}

/** The rows of `named` with the other versions of their facts, each once. */
const withVersions = (db: Database): string =>
  `(SELECT * FROM named WHERE fact_id IS NULL UNION ALL ${versionsSql(db, "named")})`;

const salienceSql = (importance: string, createdAt: string): string =>
  `coalesce(${createdAt} + ln(nullif(coalesce(${importance}, 1), 0)) / ln(2::float8) * ${SALIENCE_HALF_LIFE_MS}, '-Infinity')`;

export async function inOrder(db: Database, ...[wanted]: Argument<"inOrder">): Promise<Candidate[]> {
  const { order, after, holding, entityIds, domains } = wanted;
  const where = new Selection(db, wanted);
  const { bind } = where;
  const [direction, minus] = order === "oldest" ? ["ASC", ""] : ["DESC", "-"];
  const salience = order === "salience" ? salienceSql("importance", "created_at") : undefined;
  let conditions = where.wanted(wanted);
  if (after) {
    const time = `${bind(after.createdAt)}::bigint`;
    const [own, other] = salience
      ? [salience, salienceSql(`${bind(after.importance)}::float8`, time)]
      : ["0", "0"];
    conditions += ` AND ((-${own}, ${minus}created_at, entity_id, ${minus}seq)
      > (-${other}, ${minus}${time}, ${bind(after.entityId)}, ${minus}${bind(after.seq)}::bigint)) IS TRUE`;
  }
  const first = `ORDER BY ${salience ? `${salience} DESC,` : ""} created_at ${direction}, entity_id, seq ${direction}
    LIMIT (SELECT ${bind(wanted.limit)}::int)`;

  let rows: string;
  if (holding) {
    rows = `WITH named AS (SELECT * FROM ${db.memories} WHERE ${where.holding(where.terms(holding))} AND (${where.pool()}) IS TRUE)
      SELECT ${candidateSql(wanted)} FROM ${withVersions(db)} m WHERE ${conditions}`;
  } else if (wanted.onlyFacts) {
    const linked = (condition: string): string =>
      `SELECT * FROM ${db.memories} WHERE ${where.entities()} AND ${condition}`;
    rows = `SELECT ${candidateSql(wanted)} FROM (
      ${linked("fact_id IS NOT NULL")} UNION ALL ${linked("source_id IS NOT NULL AND fact_id IS NULL")}
    ) m WHERE ${conditions}`;
  } else if (entityIds !== "all" && domains !== "all" && !salience) {
    // The index by time gives each scope's first rows, with no sort.
    const since = Math.max(wanted.since, after && order === "oldest" ? after.createdAt : -Infinity);
    const until = Math.min(wanted.until, after && order === "chronological" ? after.createdAt + 1 : Infinity);
    rows = `SELECT ${candidateSql(wanted)}
      FROM unnest(${bind([...new Set(entityIds)])}::text[]) entity, unnest(${bind([...new Set(domains)])}::text[]) in_domain, LATERAL (
        SELECT * FROM ${db.memories} m WHERE tenant_id = $1 AND entity_id = entity AND domain = in_domain
        AND created_at >= ${bind(since)} AND created_at < ${bind(until)} AND ${conditions} ${first}
      ) m`;
  } else {
    rows = `SELECT ${candidateSql(wanted)} FROM ${db.memories} m WHERE ${where.entities()} AND seq > 0 AND ${conditions}`;
  }
  const found = await readByIndex(db, `${rows} ${first}`, where.values);
  if (db.rowSecurity && found.length === 0) await checkPolicies(db, db.query);
  return found.map(toCandidate);
}

export async function read(
  db: Database,
  ...[live, { keys, context, includeEmbeddings }]: Argument<"read">
): Promise<StoredRecord[]> {
  const where = new Selection(db, live);
  const all = [...keys, ...context];
  const record = CURRENT.walked({ includeEmbeddings });
  const rows = await readByIndex(
    db,
    `WITH named AS (
       SELECT found.* FROM unnest(${where.bind(all.map(({ entityId }) => entityId))}::text[], ${where.bind(all.map(({ seq }) => seq))}::bigint[])
         WITH ORDINALITY asked(entity, place, nth), LATERAL (
         SELECT * FROM ${db.memories} WHERE tenant_id = $1 AND entity_id = entity AND seq > 0 AND seq = place LIMIT 1
       ) found WHERE nth <= ${where.bind(keys.length)} OR ${BYTES} <= ${SMALL_ROW_BYTES}
     ) SELECT ${record.sql}, entity_id, bytes_so_far FROM (
       SELECT *, sum(${BYTES}) OVER (ROWS UNBOUNDED PRECEDING) AS bytes_so_far FROM ${withVersions(db)} m WHERE ${where.live(live)}
     ) found WHERE bytes_so_far - (${BYTES}) <= ${LIMITS.replyBytes}`,
    where.values,
  );
  if (rows.some((row) => (row.at(-1) as number) > LIMITS.replyBytes))
    throw replyTooLarge("Give a lower limit, or erase a fact that has many large versions.");
  return rows.map((row) =>
    toRecord(record, { tenantId: live.tenantId, entityId: row[record.width] as string }, row),
  );
}
