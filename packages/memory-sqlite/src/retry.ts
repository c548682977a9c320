import { setTimeout as sleep } from "node:timers/promises";
import { isBusy } from "./errors.js";

const LONGEST_PAUSE_MS = 16;

/** Waits for a lock between attempts. SQLite's own busy handler would stop the event loop meanwhile. */
export async function retryWhileBusy<T>(timeoutMs: number, attempt: () => T | Promise<T>): Promise<T> {
  let deadline: number | undefined;
  for (let pause = 1; ; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
    try {
      return await attempt();
    } catch (error) {
      deadline ??= performance.now() + timeoutMs;
      if (!isBusy(error) || performance.now() + pause > deadline) throw error;
      await sleep(Math.random() * pause);
    }
  }
}

/** For a lock that SQLite reports in a result, or a file that would not hold still. */
export function busyError(): Error {
  return Object.assign(new Error("database is busy"), { code: "SQLITE_BUSY" });
}
