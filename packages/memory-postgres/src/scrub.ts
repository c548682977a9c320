import { setTimeout as sleep } from "node:timers/promises";
import type { ScrubReport } from "@casemem/core";
import type { Database } from "./database.js";
import { sqlState } from "./errors.js";

const REWRITE_TIMEOUT_MS = 24 * 3_600_000;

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
const OLD_READER =
  "An open transaction, a prepared transaction or a replica's feedback can still see erased rows. End it, then scrub again.";

/** Rewrites both tables with their TOAST and indexes. A plain VACUUM leaves erased bytes in all three. */
export async function scrub(db: Database): Promise<ScrubReport> {
  const reason = await rewrite(db).catch(
    (error) => BLOCKED_BY_STATE[sqlState(error)] ?? Promise.reject(error),
  );
  return reason ? { status: "blocked", reason, ...ABOUT } : { status: "done", ...ABOUT };
}

async function rewrite(db: Database): Promise<string | undefined> {
  // Every finished erasure has a transaction id below this one.
  const [marker] = (await db.query<[string]>("SELECT pg_current_xact_id()::xid")).flat();
  if (!(await olderReadersEnd(db, marker as string))) return OLD_READER;
  for (const name of ["casemem_memories", "casemem_entities"]) {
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
    if (kept.length > 0) return OLD_READER;
  }
  return undefined;
}

async function olderReadersEnd(db: Database, marker: string): Promise<boolean> {
  const deadline = performance.now() + db.timeoutMs;
  while (performance.now() < deadline) {
    // A running transaction in any database holds back the horizon; a snapshot only in its own, and a vacuum's not at all.
    const older = await db.query(
      `SELECT 1 FROM pg_stat_activity WHERE pid <> pg_backend_pid() AND (age(backend_xid) > age($1::xid)
         OR datname = current_database() AND age(backend_xmin) > age($1::xid)
           AND pid NOT IN (SELECT pid FROM pg_stat_progress_vacuum))`,
      [marker],
    );
    if (older.length === 0) return true;
    await sleep(50);
  }
  return false;
}
