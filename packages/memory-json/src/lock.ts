import { hash, randomBytes } from "node:crypto";
import type { Stats } from "node:fs";
import { type FileHandle, open, readdir, rename, rm, stat } from "node:fs/promises";
import { hostname } from "node:os";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { MemoryError } from "@casemem/core";
import { codeOf } from "./errors.js";

/*
 * A writer holds the lock while its ticket is the only one beside the store. The ticket is also its
 * temporary file: renaming it over the store commits and unlocks in one step. So removing a stale ticket
 * removes a dead writer's text too, and a live writer whose ticket was taken cannot commit.
 */

const HOST = hash("sha256", hostname(), "hex").slice(0, 8);
const TICKET = /^([\da-f]{8})-(\d+)-[\da-f]{12}$/;
const ABANDONED_AFTER_MS = 5000;
const LONGEST_PAUSE_MS = 32;

export interface Lock {
  /** Replaces the store's content. Resolves to nothing, with nothing written, if the lock was lost. */
  commit(content: string): Promise<Stats | undefined>;
  release(): Promise<void>;
}

function hasExited(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "ESRCH";
  }
}

function unlessMissing(error: unknown): undefined {
  if (codeOf(error) !== "ENOENT") throw error;
  return undefined;
}

/** Removes dead writers' tickets, and resolves to a live one other than `mine`. */
async function findRival(path: string, mine: string): Promise<string | undefined> {
  const prefix = `${basename(path)}.lock-`;
  for (const name of await readdir(dirname(path))) {
    const [, host, pid] = (name.startsWith(prefix) && TICKET.exec(name.slice(prefix.length))) || [];
    const ticket = join(dirname(path), name);
    if (host === undefined || ticket === mine) continue;
    const found = await stat(ticket).catch(unlessMissing);
    if (!found) continue;
    const abandoned = Math.abs(Date.now() - found.mtimeMs) > ABANDONED_AFTER_MS;
    if (!abandoned && !(host === HOST && hasExited(Number(pid)))) return ticket;
    await rm(ticket, { force: true });
  }
  return undefined;
}

async function copyRights(from: string, to: FileHandle): Promise<void> {
  const original = await stat(from).catch(unlessMissing);
  if (!original) return;
  // Only root may give a file away. Others keep at least its group, if they belong to it.
  await to.chown(process.getuid?.() === 0 ? original.uid : -1, original.gid).catch(() => undefined);
  await to.chmod(original.mode);
}

async function syncFolder(path: string): Promise<void> {
  if (process.platform === "win32") return;
  const folder = await open(path, "r");
  await folder.sync().finally(() => folder.close());
}

function lockOn(path: string, ticket: string, file: FileHandle): Lock {
  return {
    async commit(content) {
      await copyRights(path, file);
      await file.writeFile(content);
      await file.sync();
      const written = await file.stat();
      await file.close();
      const committed = await rename(ticket, path).then(() => written, unlessMissing);
      if (committed) await syncFolder(dirname(path));
      return committed;
    },
    async release() {
      await file.close();
      await rm(ticket, { force: true });
    },
  };
}

/** Takes the write lock of the store at `path`, waiting until `deadline` on `performance.now()`. */
export async function acquireLock(path: string, deadline: number): Promise<Lock> {
  for (let pause = 2; ; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
    const ticket = `${path}.lock-${HOST}-${process.pid}-${randomBytes(6).toString("hex")}`;
    const lock = lockOn(path, ticket, await open(ticket, "wx"));
    const rival = await findRival(path, ticket).catch(async (error: unknown) => {
      await lock.release();
      throw error;
    });
    if (rival === undefined) return lock;
    await lock.release();
    if (performance.now() + pause > deadline) {
      throw new MemoryError(
        "UNAVAILABLE",
        `${path} stayed locked by ${rival}. Try again, or raise timeoutMs.`,
      );
    }
    await sleep(Math.random() * pause);
  }
}
