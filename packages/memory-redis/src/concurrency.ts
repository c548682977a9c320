import { mapConcurrently } from "@casemem/core/internal";

/** Enough for commands to share round trips, without flooding the socket. */
const CONCURRENCY = 100;

export function mapPipelined<T, R>(items: readonly T[], work: (item: T) => Promise<R>): Promise<R[]> {
  return mapConcurrently(items, work, CONCURRENCY);
}
