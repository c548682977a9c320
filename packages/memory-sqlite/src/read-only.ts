import { constants, existsSync } from "node:fs";
import { access, realpath } from "node:fs/promises";
import { dirname } from "node:path";
import { isMemoryError, MemoryError } from "@casemem/core";
import type { Driver } from "./driver.js";
import { codeOf, isBusy } from "./errors.js";
import { checkPath, openToRead } from "./file.js";
import { retryWhileBusy } from "./retry.js";
import type { SchemaPolicy } from "./schema.js";
import { type Snapshot, sweepSnapshots, takeSnapshot } from "./snapshot.js";

interface OpenFile {
  driver: Driver;
  snapshot?: Snapshot;
}

const mayWrite = (path: string): Promise<boolean> =>
  access(path, constants.W_OK).then(
    () => true,
    () => false,
  );

/** SQLite would make WAL files that this process cannot remove and that the file's owner cannot write. */
async function wouldLockOwnerOut(path: string): Promise<boolean> {
  return !existsSync(`${path}-wal`) && !(await mayWrite(path)) && mayWrite(dirname(path));
}

async function openOriginalOrCopy(path: string, policy: SchemaPolicy, timeoutMs: number): Promise<OpenFile> {
  checkPath(path, policy);
  // The WAL lies beside the file itself, not beside a link to it.
  const original = await realpath(path);
  try {
    if (!(await wouldLockOwnerOut(original)))
      return { driver: await openToRead(original, policy, timeoutMs) };
  } catch (error) {
    // Reading a WAL database takes a shared-memory file, which SQLite cannot make in a closed folder.
    if (!["SQLITE_CANTOPEN", "SQLITE_READONLY"].includes(codeOf(error))) throw error;
  }
  let snapshot: Snapshot | undefined;
  try {
    snapshot = await takeSnapshot(original);
    return { driver: await openToRead(snapshot.path, policy, timeoutMs), snapshot };
  } catch (cause) {
    await snapshot?.remove();
    if (isMemoryError(cause) || isBusy(cause)) throw cause;
    throw new MemoryError(
      "UNAVAILABLE",
      `${path} cannot be read in place or from a private copy (${codeOf(cause)}). Check that the file is readable and that TMPDIR is writable and has room.`,
      { cause },
    );
  }
}

/** Reads in place if it can, and otherwise from a copy that is renewed whenever the original has changed. */
export async function openReadOnly(path: string, policy: SchemaPolicy, timeoutMs: number): Promise<Driver> {
  await sweepSnapshots();
  let opened: OpenFile | undefined = await retryWhileBusy(timeoutMs, () =>
    openOriginalOrCopy(path, policy, timeoutMs),
  );
  if (!opened.snapshot) return opened.driver;
  let renewing: Promise<void> | undefined;

  async function release(): Promise<void> {
    const stale = opened;
    opened = undefined;
    await stale?.driver.close?.();
    await stale?.snapshot?.remove();
  }

  async function renew(): Promise<void> {
    await release();
    opened = await openOriginalOrCopy(path, policy, timeoutMs);
  }

  return {
    async run(routine) {
      while (!opened || opened.snapshot?.isCurrent() === false) {
        renewing ??= renew().finally(() => {
          renewing = undefined;
        });
        await renewing;
      }
      return opened.driver.run(routine);
    },
    close: release,
  };
}
