import pMap from "p-map";

/**
 * Maps a few items at a time. After a failure it starts no more, and rejects only once the calls under way have ended,
 * so that none of them lands after the next erasure.
 */
export async function mapConcurrently<T, R>(
  items: readonly T[],
  work: (item: T) => Promise<R>,
  concurrency = 8,
): Promise<R[]> {
  // Most writes are to one entity, where setting up the pool would cost a tenth of the call.
  if (items.length === 1) return [await work(items[0] as T)];
  const started: Promise<R>[] = [];
  // By entries, since p-map would await an item that has a `then`.
  function start([, item]: [number, T]): Promise<R> {
    const call = work(item);
    started.push(call);
    return call;
  }
  return pMap(items.entries(), start, { concurrency }).finally(() => Promise.allSettled(started));
}
