import pRetry from "p-retry";
import { mapConcurrently } from "../spi/concurrency.js";
import { MemoryError } from "../spi/errors.js";

const LISTING_ATTEMPTS = 3;
const FIRST_POLL_MS = 5;
const LONGEST_POLL_MS = 1000;

/**
 * Reads numbered pages, from 0. A deletion meanwhile shifts later pages, so then it starts again.
 * The listing must be newest first: in any other order, an addition could hide a deletion's shift.
 */
export async function readAllPages<T extends { id: string }>(
  pageSize: number,
  readPage: (index: number) => Promise<{ items: T[]; total: number }>,
): Promise<T[]> {
  for (let attempt = 0; attempt < LISTING_ATTEMPTS; attempt++) {
    const found = new Map<string, T>();
    let atStart: number | undefined;
    for (let index = 0, lastTotal = 0; ; index++) {
      const { items, total } = await readPage(index);
      if (total < lastTotal) break;
      lastTotal = total;
      atStart ??= total;
      for (const item of items) found.set(item.id, item);
      if (items.length > 0 && (index + 1) * pageSize < total) continue;
      if (found.size >= atStart) return [...found.values()];
      break;
    }
  }
  throw new MemoryError("UNAVAILABLE", "The service's listing kept changing or came up short. Try again.");
}

/** Deletes what `list` gives until it gives nothing, which holds past any cap. Resolves to the ids deleted. */
export async function deleteUntilEmpty(
  list: () => Promise<string[]>,
  remove: (id: string) => Promise<unknown>,
): Promise<string[]> {
  const deleted = new Set<string>();
  for (let ids = await list(); ids.length > 0; ids = await list()) {
    if (ids.every((id) => deleted.has(id))) {
      throw new MemoryError(
        "UNAVAILABLE",
        "The service still lists memories that it said it had deleted. Check its log.",
      );
    }
    await mapConcurrently(ids, remove);
    for (const id of ids) deleted.add(id);
  }
  return [...deleted];
}

/** Polls until `isDone`, and after `settleMs` rejects with `UNAVAILABLE` and the message `problem`. */
export async function waitUntil(
  settleMs: number,
  problem: string,
  isDone: () => Promise<boolean>,
): Promise<void> {
  const notYet = new MemoryError("UNAVAILABLE", problem);
  await pRetry(async () => (await isDone()) || Promise.reject(notYet), {
    retries: Number.POSITIVE_INFINITY,
    minTimeout: FIRST_POLL_MS,
    maxTimeout: LONGEST_POLL_MS,
    maxRetryTime: Math.max(settleMs, 0),
    shouldRetry: ({ error }) => error === notYet,
  });
}

export function cutShort(what: string): MemoryError {
  return new MemoryError(
    "UNSUPPORTED",
    `${what}, so the answer would be incomplete. Narrow the query, or use a storage backend.`,
  );
}
