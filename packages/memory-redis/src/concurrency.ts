import pMap from "p-map";

/** Enough for commands to share round trips, without flooding the socket. */
const CONCURRENCY = 100;

/** After a failure it starts no more and lets the rest end, so that nothing is still being written when it rejects. */
export async function mapPipelined<T, R>(items: readonly T[], map: (item: T) => Promise<R>): Promise<R[]> {
  // Most writes are to one entity, where setting up the pool would cost a tenth of the call.
  if (items.length === 1) return [await map(items[0] as T)];
  const calls: Promise<R>[] = [];
  const start = (item: T): Promise<R> => {
    const call = map(item);
    calls.push(call);
    return call;
  };
  try {
    return await pMap(items, start, { concurrency: CONCURRENCY });
  } catch (error) {
    await Promise.allSettled(calls);
    throw error;
  }
}
