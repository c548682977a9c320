import { LIMITS } from "@casemem/core";
import { holderOf, type Key } from "../keys/key.js";
import { Budget, type Release } from "./budget.js";
import { Turns } from "./turns.js";

const MIB = 2 ** 20;
/** Room for a batch at the store's limit, as JSON. */
export const BATCH_BODY_BYTES: number = LIMITS.batchBytes * 1.5;
const JOBS_OF_A_KEY = 4;

/** What one key may take of the process. */
export interface Share {
  /** Await it before each step of work. */
  turn(): Promise<void>;
  holdBytes(bytes: number, signal: AbortSignal): Promise<Release>;
  /** For work that reads page after page, and so holds much for long. */
  beginJob(signal: AbortSignal): Promise<Release>;
}

/** Gives each key its share of one server. */
export function sharing(): (key: Key) => Share {
  const turns = new Turns();
  const bodies = new Budget({ total: BATCH_BODY_BYTES + 32 * MIB, share: BATCH_BODY_BYTES });
  const jobs = new Budget({ total: Infinity, share: JOBS_OF_A_KEY });
  return (key) => ({
    turn: () => turns.take(key.tenantId),
    holdBytes: (bytes, signal) => bodies.hold(key.tenantId, bytes, signal),
    beginJob: (signal) => jobs.hold(holderOf(key), 1, signal),
  });
}
