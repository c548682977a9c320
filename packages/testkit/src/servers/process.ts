import { type ChildProcess, execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, closeSync, mkdtempSync, openSync, readFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import getPort from "get-port";
import pRetry from "p-retry";
import which from "which";
import type { LocalServer } from "./server.js";

export const run: typeof execFile.__promisify__ = promisify(execFile);

export function findProgram(name: string, alsoIn: string[] = []): string | undefined {
  const path = [process.env.PATH, ...alsoIn].filter(Boolean).join(delimiter);
  return which.sync(name, { path, nothrow: true }) ?? undefined;
}

export function freePort(): Promise<number> {
  return getPort({ host: "127.0.0.1" });
}

export interface User {
  uid?: number;
  gid?: number;
}

/** Postgres and PgBouncer refuse to run as root. */
export function unprivilegedUser(): User {
  if (process.getuid?.() !== 0) return {};
  const id = (flag: string) => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));
  return { uid: id("-u"), gid: id("-g") };
}

export function makeFolder(name: string, user: User = {}, parent: string = tmpdir()): string {
  const folder = mkdtempSync(join(parent, `casemem-${name}-`));
  if (user.uid !== undefined && user.gid !== undefined) chownSync(folder, user.uid, user.gid);
  return folder;
}

/** Polls until `check` resolves to true. A rejection counts as not yet. */
export async function waitUntil(what: string, check: () => Promise<boolean>): Promise<void> {
  const polling = { retries: Number.POSITIVE_INFINITY, minTimeout: 25, factor: 1, maxRetryTime: 60_000 };
  await pRetry(async () => (await check()) || Promise.reject(new Error("Not yet.")), polling).catch(
    (cause) => {
      throw new Error(`Gave up waiting for ${what}.`, { cause });
    },
  );
}

interface Launch {
  program: string;
  args: string[];
  url: string;
  /** Holds the log, and is removed with the server. */
  folder: string;
  dataDir: string;
  user?: User;
  /** Ends the server at once, without a chance to save. */
  crashSignal: "SIGKILL" | "SIGQUIT";
  isReady(): Promise<boolean>;
}

// Its input closes when this process dies in any way, so that no server outlives a killed test run.
const WATCHDOG = 'read -r _ || { kill -s "$1" "$2"; sleep 1; rm -rf "$3"; }';

export async function launch(spec: Launch): Promise<LocalServer> {
  const log = join(spec.folder, "server.log");
  let running: { child: ChildProcess; exited: Promise<unknown> } | undefined;

  async function start(): Promise<void> {
    if (running) return;
    const output = openSync(log, "a");
    const child = spawn(spec.program, spec.args, {
      ...spec.user,
      cwd: spec.folder,
      stdio: ["ignore", output, output],
    });
    closeSync(output);
    await once(child, "spawn");
    const watchdog = spawn(
      "sh",
      ["-c", WATCHDOG, "sh", spec.crashSignal.slice(3), `${child.pid}`, spec.folder],
      {
        detached: true,
        stdio: ["pipe", "ignore", "ignore"],
      },
    );
    const exited = once(child, "exit").then(() => {
      running = undefined;
      watchdog.stdin.end("\n");
    });
    running = { child, exited };
    await waitUntil(`${spec.program} to start`, async () => !running || (await spec.isReady()));
    if (!running)
      throw new Error(`${spec.program} did not start:\n${readFileSync(log, "utf8").slice(-2000)}`);
  }

  async function crash(): Promise<void> {
    running?.child.kill(spec.crashSignal);
    await running?.exited;
  }

  async function stop(): Promise<void> {
    await crash();
    await rm(spec.folder, { recursive: true, force: true, maxRetries: 5 });
  }

  try {
    await start();
  } catch (error) {
    await stop();
    throw error;
  }
  return { url: spec.url, dataDir: spec.dataDir, start, crash, stop };
}
