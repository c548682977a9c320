import type { Diagnosis, Finding, ScrubReport } from "@casemem/core";
import { LONG_WORK, type Routine, transaction, type Value } from "./driver.js";
import { codeOf, isBusy } from "./errors.js";
import { busyError } from "./retry.js";
import { schemaVersion } from "./schema.js";
import { rebuildIndex } from "./terms.js";

const SCRUB_SCOPE = {
  locks: "Holds the database's write lock while VACUUM rewrites the file. Readers carry on in WAL mode.",
  beyondReach: [
    "backups and other copies of the database, including a read-only store's private copy until its next call",
    "disk blocks that the file system has freed, and its snapshots",
  ],
};

function* pragma(name: string): Routine<Value | undefined> {
  return (yield [`PRAGMA ${name}`, []])[0]?.[0];
}

function* emptyWal(): Routine<void> {
  yield LONG_WORK;
  // A checkpoint that a reader holds up reports it in its result, and does not fail.
  if (yield* pragma("wal_checkpoint(TRUNCATE)")) throw busyError();
}

function* renewIndex(): Routine<void> {
  yield LONG_WORK;
  if ((yield* schemaVersion()) >= 3) yield* transaction(rebuildIndex());
}

function* vacuum(): Routine<void> {
  yield LONG_WORK;
  yield ["VACUUM"];
}

/** `secure_delete` misses the stale copies that page splits leave, so only rewriting the file is sure. */
export async function scrub(run: (routine: () => Routine<void>) => Promise<void>): Promise<ScrubReport> {
  try {
    // The first checkpoint finds an open reader before VACUUM has put a copy of everything in the WAL.
    for (const step of [emptyWal, renewIndex, vacuum, emptyWal]) await run(step);
    return { status: "done", ...SCRUB_SCOPE };
  } catch (error) {
    const reason = isBusy(error)
      ? "Another connection is an open reader or writer of the database. End its transaction and scrub again."
      : codeOf(error) === "SQLITE_READONLY"
        ? "This process may not write to the database. Scrub as a user who may."
        : undefined;
    if (!reason) throw error;
    return { status: "blocked", reason, ...SCRUB_SCOPE };
  }
}

export function* diagnose(): Routine<Diagnosis> {
  const findings: Finding[] = [];
  const journal = yield* pragma("journal_mode");
  if (journal !== "wal") {
    const unsafe = journal === "off" || journal === "memory";
    findings.push({
      severity: unsafe ? "error" : "warning",
      problem: `journal_mode is ${journal}: ${unsafe ? "a crash can lose the database" : "writers block readers, and a kept journal can hold erased text"}.`,
      remedy: "Keep the database in a file on a local disk, and run PRAGMA journal_mode = WAL.",
    });
  }
  if ((yield* pragma("synchronous")) === 0) {
    findings.push({
      severity: "error",
      problem: "synchronous is off: a power cut can damage the database.",
      remedy: "Run PRAGMA synchronous = NORMAL on the connection.",
    });
  }
  if ((yield* pragma("quick_check(1)")) !== "ok") {
    findings.push({
      severity: "error",
      problem: "The database fails SQLite's quick_check.",
      remedy: "Restore it from a backup, then replay the erasure ledger.",
    });
  }
  return { schemaVersion: yield* schemaVersion(), findings };
}
