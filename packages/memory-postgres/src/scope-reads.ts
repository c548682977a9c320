import type { NewestRequest, Scope, StoragePort, StoredRecord } from "@casemem/core";
import type { Database } from "./database.js";
import { bytesSql, PAGE_BYTES, toRecord } from "./format.js";
import { unrestrictedSql } from "./holds.js";

// The reads that a question makes of each of its scopes. Each takes the calls of one tenant, and answers them
// in one statement. reads.ts explains the odd conditions.

export type FetchCall = Scope & { seqs: number[]; mayStopShort?: boolean };
export type ChangesCall = Scope & Parameters<StoragePort["readChanges"]>[1];
type Fetched = Awaited<ReturnType<StoragePort["fetch"]>>;
type Changes = Awaited<ReturnType<StoragePort["readChanges"]>>;

/** In its SQL, `$1` is the tenant and `:name` is that argument of the call. */
interface ScopeRead<Call> {
  arguments: Record<string, [type: string, value: (call: Call) => unknown]>;
  select: string;
  /** What follows `FROM` to give the call's rows. */
  from: string;
  bytes: string;
  /** Selects one JSON value about the entity, in the snapshot of the rows. */
  head?: string;
}

interface Answer {
  rows: unknown[][];
  head?: string;
  isCut?: boolean;
}

const ARGUMENT = /(?<!:):(\w+)/g;
const ENTITY = "tenant_id = $1 AND entity_id = :entity";
const SCOPE_ARGUMENTS: ScopeRead<Scope>["arguments"] = {
  entity: ["text", ({ entityId }) => entityId],
  domain: ["text", ({ domain }) => domain],
};

/** To follow `FROM`: the first of the rows, as far as they fill a page. `is_cut` marks the one that does. */
function firstPage(from: string, bytes: string): string {
  return `(SELECT *, own_bytes >= ${PAGE_BYTES} AS is_cut FROM (
      SELECT *, sum(${bytes}) OVER (ROWS UNBOUNDED PRECEDING) AS own_bytes FROM (SELECT * FROM ${from}) in_order
    ) weighed WHERE own_bytes - (${bytes}) < ${PAGE_BYTES}) page`;
}

/** One call needs no join, which makes it quicker to plan. The value of `head` comes in an extra row. */
async function readOne<Call extends Scope>(
  db: Database,
  read: ScopeRead<Call>,
  width: number,
  call: Call,
): Promise<Answer> {
  const { select, bytes, head } = read;
  const from = firstPage(read.from, bytes);
  const names = Object.keys(read.arguments);
  const sql = head
    ? `SELECT ${"NULL, ".repeat(width)} (${head}), false UNION ALL (SELECT ${select}, NULL::json, is_cut FROM ${from})`
    : `SELECT ${select} FROM ${from}`;
  const rows = await db.read(
    sql.replace(ARGUMENT, (_, name) => `$${names.indexOf(name) + 2}::${read.arguments[name]?.[0]}`),
    [call.tenantId, ...Object.values(read.arguments).map(([, value]) => value(call))],
  );
  return {
    rows: rows.filter(([seq]) => seq !== null),
    head: (rows.find(([seq]) => seq === null)?.[width] ?? undefined) as string | undefined,
    isCut: rows.some((row) => row[width + 1] === true),
  };
}

/** Leaves the later calls unanswered once the earlier ones have filled a page. */
async function readEach<Call extends Scope>(
  db: Database,
  read: ScopeRead<Call>,
  width: number,
  calls: [Call, ...Call[]],
): Promise<Answer[]> {
  if (calls.length === 1) return [await readOne(db, read, width, calls[0])];
  const { select, from, bytes, head = "SELECT NULL::json" } = read;
  const columns = Object.values(read.arguments);
  const names = Object.keys(read.arguments).map((name) => `:${name}`);
  const sql = `SELECT ${select}, CASE WHEN is_first THEN head END, nth, is_cut FROM (
      SELECT found.*, head, nth, nth IS DISTINCT FROM lag(nth) OVER earlier AS is_first,
        sum(${bytes}) OVER earlier AS bytes_before
      FROM unnest(${columns.map(([type], i) => `$${i + 2}::${type}[]`)}) WITH ORDINALITY calls(${names}, nth)
      LEFT JOIN LATERAL (${head} LIMIT 1) heads(head) ON true
      LEFT JOIN LATERAL (SELECT * FROM ${firstPage(from, bytes)}) found ON true
      WINDOW earlier AS (ORDER BY nth RANGE BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
    ) answers WHERE coalesce(bytes_before, 0) < ${PAGE_BYTES}`;
  const rows = await db.read(sql.replace(ARGUMENT, "call_$1"), [
    calls[0].tenantId,
    ...columns.map(([, value]) => calls.map(value)),
  ]);
  const answers: Answer[] = [];
  for (const row of rows) {
    const [head, nth, isCut] = row.slice(width) as [string | null, number, boolean | null];
    const answer = answers[nth - 1] ?? { rows: [] };
    answers[nth - 1] = answer;
    if (head !== null) answer.head = head;
    if (isCut) answer.isCut = true;
    if (row[0] !== null) answer.rows.push(row);
  }
  return answers;
}

export async function readChanges(db: Database, calls: [ChangesCall, ...ChangesCall[]]): Promise<Changes[]> {
  const { sql, width, read } = db.format.indexRow(calls[0]);
  const { epoch, edits } = db.format;
  const changes: ScopeRead<ChangesCall> = {
    arguments: {
      ...SCOPE_ARGUMENTS,
      start: ["bigint", ({ fromSeq }) => fromSeq],
      limit: ["int", ({ limit }) => limit],
      epoch: ["bigint", ({ knownEpoch }) => knownEpoch],
    },
    select: sql,
    from: `${db.memories} WHERE ${ENTITY} AND seq > 0 AND seq >= :start AND domain = :domain
      AND ${unrestrictedSql(db, ":entity", ":domain")} ORDER BY seq LIMIT (SELECT :limit)`,
    bytes: bytesSql(calls[0]),
    head: `SELECT json_build_array(stamp, ${epoch}, CASE WHEN ${epoch} <> :epoch THEN ${edits} END)
      FROM ${db.entities} WHERE ${ENTITY}`,
  };
  return (await readEach(db, changes, width, calls)).map(({ rows, head, isCut }) => {
    const [stamp, epoch, edits] = JSON.parse(head ?? "[]") as [number, number, string | null];
    return {
      version: head === undefined ? undefined : { stamp, epoch },
      edits: edits ?? undefined,
      isCut,
      rows: rows.map(read).sort((a, b) => a.seq - b.seq),
    };
  });
}

/** The calls agree on whether they have `caseId`, and `before`. */
export async function newest(
  db: Database,
  calls: [NewestRequest, ...NewestRequest[]],
): Promise<StoredRecord[][]> {
  const { record } = db.format;
  const byCase = calls[0].caseId !== undefined;
  // Comparing rows, not columns, keeps the index by time out of a query by case.
  const start = byCase ? "case_id = :case AND (created_at, seq) > (:since, 0)" : "created_at >= :since";
  const end = calls[0].before ? "AND (created_at, seq) < (:time, :seq)" : "";
  const latest: ScopeRead<NewestRequest> = {
    arguments: {
      ...SCOPE_ARGUMENTS,
      since: ["bigint", ({ since }) => since ?? Number.MIN_SAFE_INTEGER],
      ...(end && {
        time: ["bigint", ({ before }) => before?.createdAt],
        seq: ["bigint", ({ before }) => before?.seq],
      }),
      limit: ["int", ({ limit }) => limit],
      ...(byCase && { case: ["text", ({ caseId }) => caseId] }),
    },
    select: record.sql,
    from: `${db.memories} WHERE ${ENTITY} AND domain = :domain AND ${start} ${end}
      AND ${unrestrictedSql(db, ":entity", ":domain")} ORDER BY created_at DESC, seq DESC LIMIT (SELECT :limit)`,
    bytes: bytesSql({ includeEmbeddings: false }),
  };
  return (await readEach(db, latest, record.width, calls)).map(({ rows }, i) =>
    rows
      .map((row) => toRecord(record, calls[i] as NewestRequest, row))
      .sort((a, b) => b.createdAt - a.createdAt || b.seq - a.seq),
  );
}

/** So few fit in the heap whatever their size, and are spared the weighing. */
const FEW_ROWS = 12;

/**
 * The function names the tenant itself, so this is one round trip under row-level security too. The calls agree on
 * `mayStopShort`. With it, each ends at a page. The later ones are left unanswered once the earlier have filled one.
 */
export async function fetch(db: Database, calls: [FetchCall, ...FetchCall[]]): Promise<Fetched[]> {
  const { record, fetchFunction } = db.format;
  const [{ tenantId, entityId, domain, seqs, mayStopShort }] = calls;
  const bytes = `coalesce(${bytesSql({ includeEmbeddings: false })}, 0)`;
  const isWeighed = mayStopShort && calls.reduce((rows, call) => rows + call.seqs.length, 0) > FEW_ROWS;
  const rowsOf = (args: string): string => {
    const all = `"${db.schema}".${fetchFunction}(${args})`;
    return isWeighed ? firstPage(all, bytes) : all;
  };
  const select = `SELECT ${record.sql}, entity_stamp, epoch`;
  const rows = await (calls.length === 1
    ? db.query(`${select}, 1 FROM ${rowsOf("$1, $2, $3, $4")}`, [tenantId, entityId, domain, seqs])
    : db.query(
        `${select}, nth, bytes_so_far >= ${PAGE_BYTES} FROM (
           SELECT *, sum(${bytes}) OVER (ORDER BY nth) AS bytes_so_far,
             sum(${bytes}) OVER (ORDER BY nth RANGE BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS bytes_before
           FROM unnest($2::text[], $3::text[], $4::text[]) WITH ORDINALITY calls(entity, in_domain, seqs, nth),
             LATERAL ${rowsOf("$1, entity, in_domain, seqs::bigint[]")}
         ) answers WHERE coalesce(bytes_before, 0) < ${PAGE_BYTES}`,
        [
          tenantId,
          calls.map((call) => call.entityId),
          calls.map((call) => call.domain),
          calls.map((call) => `{${call.seqs}}`),
        ],
      ));
  const answers = calls.map((): Fetched => ({ version: undefined, records: [] }));
  for (const row of rows) {
    const [stamp, epoch, nth] = row.slice(record.width) as [number, number, number];
    const answer = answers[nth - 1] as Fetched;
    answer.version = { stamp, epoch };
    if (row[0] !== null) answer.records.push(toRecord(record, calls[nth - 1] as FetchCall, row));
  }
  // An entity that has gone gives no row either, so only a full page means that calls were left.
  const isFull = rows.some((row) => row[record.width + 3] === true);
  return isFull ? answers.slice(0, answers.findLastIndex(({ version }) => version) + 1) : answers;
}
