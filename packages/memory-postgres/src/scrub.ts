import type { ScrubReport } from "@casemem/core";
import { sqlState } from "@casemem/core/internal";
import pRetry from "p-retry";
import { type Database, REWRITE_TIMEOUT_MS } from "./database.js";

const ABOUT = {
  locks: "ACCESS EXCLUSIVE on each casemem table in turn: reads and writes wait while it is rewritten.",
  beyondReach: [
    "the write-ahead log and its archives",
    "replicas",
    "backups",
    "the server's log",
    "blocks that the file system has freed",
  ],
};

const BLOCKED_BY_STATE: Record<string, string> = {
  "25001": "A casemem table is partitioned, and scrub cannot rewrite it. Run VACUUM FULL on it.",
  "42501": "The role does not own the casemem tables. Scrub as their owner.",
  "55P03": "An open transaction holds a lock on a casemem table. End it, then scrub again.",
};

class OldReader extends Error {
  override message =
    "An open transaction, a prepared transaction or a replica's feedback can still see erased rows. End it, then scrub again.";
}

/** Rewrites each table with its TOAST and indexes. A plain VACUUM leaves erased bytes in all three. */
export async function scrub(db: Database): Promise<ScrubReport> {
  try {
    await rewrite(db);
    return { status: "done", ...ABOUT };
  } catch (error) {
    const reason = error instanceof OldReader ? error.message : BLOCKED_BY_STATE[sqlState(error)];
    if (!reason) throw error;
    return { status: "blocked", reason, ...ABOUT };
  }
}

async function rewrite(db: Database): Promise<void> {
  // Every finished erasure has a transaction id below this one.
  const [marker] = (await db.query<[string]>("SELECT pg_current_xact_id()::xid")).flat();
  await pRetry(() => checkNoOldReader(db, marker as string), {
    retries: Infinity,
    maxRetryTime: db.timeoutMs,
    minTimeout: 50,
    factor: 1,
    shouldRetry: ({ error }) => error instanceof OldReader,
  });
  for (const name of db.format.tables) {
    const table = `"${db.schema}".${name}`;
    // CLUSTER is VACUUM FULL that can run in a transaction, so it can have a lock timeout behind a pooler.
    // It copies the dead rows that someone may still see, and records its horizon in relfrozenxid.
    const kept = await db.transaction(
      `SET LOCAL lock_timeout = ${Math.ceil(db.timeoutMs / 2)}; SET LOCAL statement_timeout = 0`,
      async (query) => {
        await query(`CLUSTER ${table} USING ${name}_pkey; ALTER TABLE ${table} SET WITHOUT CLUSTER`);
        return query("SELECT 1 FROM pg_class WHERE oid = $1::regclass AND age(relfrozenxid) > age($2::xid)", [
          table,
          marker,
        ]);
      },
      REWRITE_TIMEOUT_MS,
    );
    if (kept.length > 0) throw new OldReader();
  }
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
