import { statSync } from "node:fs";
import { chmod, copyFile, lstat, mkdtemp, readdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf } from "./errors.js";
import { busyError } from "./retry.js";

const PREFIX = "casemem-snapshot-";
const PARTS = ["", "-wal", "-journal"];
/** Tells this process from an earlier one with the same pid, as in a restarted container. */
const STARTED = Math.round(performance.timeOrigin);

/** A private copy of a database and its WAL. */
export interface Snapshot {
  path: string;
  isCurrent(): boolean;
  remove(): Promise<void>;
}

function fingerprint(path: string): string {
  return PARTS.map((part) => {
    const found = statSync(path + part, { bigint: true, throwIfNoEntry: false });
    return found && [found.ino, found.size, found.mtimeNs, found.ctimeNs];
  }).join(";");
}

/** File times move in ticks, so a second change within the tick of the last one would not show. */
async function outwaitClockTick(path: string): Promise<void> {
  const changed = Math.max(
    ...PARTS.map((part) => statSync(path + part, { throwIfNoEntry: false })?.ctimeMs ?? 0),
  );
  const tickMs = changed % 1000 === 0 ? 2000 : 20;
  if (Date.now() - changed < tickMs) await sleep(tickMs);
}

/** Throws a busy error if the original changed while it was being copied. */
export async function takeSnapshot(original: string): Promise<Snapshot> {
  const before = fingerprint(original);
  await outwaitClockTick(original);
  const folder = await mkdtemp(join(tmpdir(), `${PREFIX}${process.pid}-${STARTED}-`));
  const snapshot: Snapshot = {
    path: join(folder, "copy.db"),
    isCurrent: () => fingerprint(original) === before,
    remove: () => rm(folder, { recursive: true, force: true }),
  };
  try {
    for (const part of PARTS) {
      try {
        await copyFile(original + part, snapshot.path + part);
        await chmod(snapshot.path + part, 0o600);
      } catch (error) {
        if (part === "" || codeOf(error) !== "ENOENT") throw error;
      }
    }
    if (!snapshot.isCurrent()) throw busyError();
    return snapshot;
  } catch (error) {
    await snapshot.remove();
    throw error;
  }
}

function isRunning(pid: number, started: number): boolean {
  if (pid === process.pid) return started === STARTED;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) !== "ESRCH";
  }
}

/** Removes the copies that this user's dead processes left. */
export async function sweepSnapshots(): Promise<void> {
  // A temporary folder that cannot be listed must not stop a store that reads in place.
  for (const name of await readdir(tmpdir()).catch(() => [])) {
    const [, pid, started] = new RegExp(`^${PREFIX}(\\d+)-(\\d+)-\\w{6}$`).exec(name) ?? [];
    if (pid === undefined || isRunning(Number(pid), Number(started))) continue;
    const folder = join(tmpdir(), name);
    const found = await lstat(folder).catch(() => undefined);
    if (found && found.uid === (process.getuid?.() ?? found.uid))
      await rm(folder, { recursive: true, force: true });
  }
}
