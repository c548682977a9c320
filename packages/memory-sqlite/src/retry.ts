import pRetry from "p-retry";
import { isBusy } from "./errors.js";

/** Waits for a lock between attempts. SQLite's own busy handler would stop the event loop meanwhile. */
export async function retryWhileBusy<T>(timeoutMs: number, attempt: () => T | Promise<T>): Promise<T> {
  try {
    // Nearly every call succeeds at once, and should not pay for setting up retries.
    return await attempt();
  } catch (error) {
    if (!isBusy(error)) throw error;
    return pRetry(attempt, {
      retries: Infinity,
      maxRetryTime: timeoutMs,
      minTimeout: 1,
      maxTimeout: 8,
      randomize: true,
      shouldRetry: (failed) => isBusy(failed.error),
    });
  }
}

/** For a lock that SQLite reports in a result, or a file that would not hold still. */
export function busyError(): Error {
  return Object.assign(new Error("database is busy"), { code: "SQLITE_BUSY" });
}
