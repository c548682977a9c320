import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";

export const SERVER_SECRET = "a secret that is only for tests";
const COMMAND = join(import.meta.dirname, "../../../dist/casemem.js");

export interface Serving extends AsyncDisposable {
  url: string;
  /** With `kill -9`. */
  stop(): Promise<void>;
}

/** Waits for a child's first line, which ends in the address that it listens on. */
export async function whenListening(child: ChildProcess): Promise<Serving> {
  const closed = once(child, "close");
  const [line] = await Promise.race([once(createInterface(child.stdout as Readable), "line"), closed]);
  if (typeof line !== "string") throw new Error(`The server exited with ${line} before it listened.`);
  async function stop(): Promise<void> {
    child.kill("SIGKILL");
    await closed;
  }
  return { url: line.slice(line.indexOf("http://")), stop, [Symbol.asyncDispose]: stop };
}

type Settings = { CASEMEM_URL: string } & Record<string, string>;

/** The built `casemem serve`, with `env` alone as its settings, and no limit on the rate. */
export function spawnServe(env: Settings, port = "0"): ChildProcess {
  return spawn(process.execPath, [COMMAND, "serve", "--port", port, "--rate-limit", "1000000000"], {
    env: { ...env, CASEMEM_SERVER_SECRET: SERVER_SECRET },
    stdio: ["ignore", "pipe", "ignore", "ipc"],
  });
}

export function startServe(env: Settings, port?: string): Promise<Serving> {
  return whenListening(spawnServe(env, port));
}
