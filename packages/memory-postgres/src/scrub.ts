import type { ScrubReport } from "@casemem/core";
import { sqlState } from "@casemem/core/internal";
import pRetry from "p-retry";
import { type Database, type Query, REWRITE_TIMEOUT_MS } from "./database.js";
import { lockMigrationsSql } from "./locks.js";
import { canBeCopied, copyTable } from "./table-copy.js";

const BEYOND_REACH = [
  "the write-ahead log and its archives",
  "replicas",
  "backups",
  "the server's log",
  "blocks that the file system has freed",
];

/** Other calls queue behind a request for a table's lock, so each try to get it is brief. */
const LOCK_TRY_MS = 250;
/** A table up to this size is rewritten in place, in a fraction of a second. */
const SMALL_TABLE_BYTES = 4_000_000;
const LOCK_NOT_AVAILABLE = "55P03";

/** The longest that a statement of the scrub may keep others from a table. */
const pauseOf = ({ timeoutMs }: Database): number => Math.max(2500, Math.ceil(timeoutMs / 4));

const BLOCKED_BY_STATE: Record<string, string> = {
  "25001": "A casemem table is partitioned, and scrub cannot rewrite it. Run VACUUM FULL on it.",
  "42501": "The role does not own the casemem tables. Scrub as their owner.",
  [LOCK_NOT_AVAILABLE]: "An open transaction holds a lock on a casemem table. End it, then scrub again.",
  "57014":
    "The rewrite would have kept other calls waiting for too long. A foreign key, a publication, a materialized view or another role's view on a table keeps it from being copied while in use. Remove that cause, or scrub in a quiet hour with a higher timeout.",
};

class OldReader extends Error {
  override message =
    "An open transaction, a prepared transaction or a replica's feedback can still see erased rows. End it, then scrub again.";
}

/** Rewrites each table with its TOAST and indexes. A plain VACUUM leaves erased bytes in all three. */
export async function scrub(db: Database): Promise<ScrubReport> {
  const about = {
    locks: `ACCESS EXCLUSIVE on each casemem table in turn, for at most ${pauseOf(db)} ms a statement. A large table is copied while it is in use.`,
    beyondReach: [...BEYOND_REACH],
  };
  const left = [...db.format.tables];
  try {
    // Every finished erasure has a transaction id below this one.
    const [marker] = (await db.query<[string]>("SELECT pg_current_xact_id()::xid")).flat() as [string];
    await whileBlocked(db, () => checkNoOldReader(db, marker));
    for (; left[0]; left.shift()) await rewrite(db, left[0], marker);
    return { status: "done", ...about };
  } catch (error) {
    const reason = error instanceof OldReader ? error.message : BLOCKED_BY_STATE[sqlState(error)];
    if (!reason) throw error;
    return {
      status: "blocked",
      reason: `${reason} Erased bytes may remain in ${left.join(", ")}.`,
      ...about,
    };
  }
}

function whileBlocked(db: Database, attempt: () => Promise<void>): Promise<void> {
  return pRetry(attempt, {
    retries: Infinity,
    maxRetryTime: db.timeoutMs,
    minTimeout: LOCK_TRY_MS,
    factor: 1,
    shouldRetry: ({ error }) => error instanceof OldReader || sqlState(error) === LOCK_NOT_AVAILABLE,
  });
}

/** Runs `work` with the table locked, and keeps the lock. A try that fails gives the lock back. */
function exclusively(db: Database, query: Query, table: string, work: () => Promise<unknown>): Promise<void> {
  return whileBlocked(db, async () => {
    try {
      await query(`SAVEPOINT exclusively; SET LOCAL lock_timeout = ${LOCK_TRY_MS};
        SET LOCAL statement_timeout = ${pauseOf(db)}; LOCK ${table}`);
      await work();
    } catch (error) {
      await query("ROLLBACK TO SAVEPOINT exclusively");
      throw error;
    }
  });
}

function rewrite(db: Database, name: string, marker: string): Promise<void> {
  const table = `"${db.schema}".${name}`;
  async function work(query: Query): Promise<void> {
    const [size] = (await query<[number]>("SELECT pg_total_relation_size($1::regclass)", [table])).flat();
    if ((size as number) > SMALL_TABLE_BYTES && (await canBeCopied(query, table))) {
      const swap = await copyTable(query, db.schema, name);
      return exclusively(db, query, table, () =>
        checkNoSnapshot(query)
          .then(swap)
          .then(() => checkNoSnapshot(query)),
      );
    }
    // CLUSTER is VACUUM FULL that can run in a transaction, so it can have timeouts behind a pooler.
    // It copies the dead rows that someone may still see, and records its horizon in relfrozenxid.
    await exclusively(db, query, table, () =>
      query(`CLUSTER ${table} USING ${name}_pkey; ALTER TABLE ${table} SET WITHOUT CLUSTER`),
    );
    const kept = "SELECT 1 FROM pg_class WHERE oid = $1::regclass AND age(relfrozenxid) > age($2::xid)";
    if ((await query(kept, [table, marker])).length > 0) throw new OldReader();
  }
  // A migration or another scrub must not change the table while it is being copied.
  const prelude = `SET LOCAL statement_timeout = 0; SET LOCAL lock_timeout = ${Math.ceil(db.timeoutMs)};
    ${lockMigrationsSql(db.schema)}`;
  return db.transaction(prelude, work, REWRITE_TIMEOUT_MS);
}

/** A transaction that keeps one snapshot, as a backup does, would find the copy empty. A brief one cannot be told from a writer. */
async function checkNoSnapshot(query: Query): Promise<void> {
  const keepers = await query(
    `SELECT pg_stat_clear_snapshot();
     SELECT 1 FROM pg_stat_activity WHERE pid <> pg_backend_pid() AND datname = current_database()
       AND backend_xmin IS NOT NULL AND (application_name = 'pg_dump'
         OR state = 'idle in transaction' AND xact_start < clock_timestamp() - interval '1 second')`,
  );
  if (keepers.length > 0) throw new OldReader();
}

async function checkNoOldReader(db: Database, marker: string): Promise<void> {
  // A running transaction in any database holds back the horizon; a snapshot only in its own, and a vacuum's not at all.
  const older = await db.query(
    `SELECT 1 FROM pg_stat_activity WHERE pid <> pg_backend_pid() AND (age(backend_xid) > age($1::xid)
       OR datname = current_database() AND age(backend_xmin) > age($1::xid)
         AND pid NOT IN (SELECT pid FROM pg_stat_progress_vacuum))`,
    [marker],
  );
  if (older.length > 0) throw new OldReader();
}
