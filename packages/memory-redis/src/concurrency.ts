const GROUP = 100;

/**
 * Maps a group at a time, so that commands share round trips without flooding the socket.
 * After a failure it lets the group finish, so that nothing is still being written when it rejects.
 */
export async function mapInGroups<T, R>(items: readonly T[], map: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  for (let start = 0; start < items.length; start += GROUP) {
    for (const result of await Promise.allSettled(items.slice(start, start + GROUP).map(map))) {
      if (result.status === "rejected") throw result.reason;
      results.push(result.value);
    }
  }
  return results;
}
