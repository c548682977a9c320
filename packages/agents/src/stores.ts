import type { CaseMemoryStore, Memory, MemoryInput, ScanRequest } from "@casemem/core";

/** Parts of the greatest length stay within the byte limit of `storeAll`. */
const BATCH_SIZE = 1000;

/** Every live memory that the request selects, each entity's in write order. */
export async function* scanAll(store: CaseMemoryStore, request: ScanRequest): AsyncGenerator<Memory> {
  let cursor: string | undefined;
  do {
    const page = await store.scan({ ...request, limit: 500, cursor });
    yield* page.memories;
    cursor = page.cursor;
  } while (cursor !== undefined);
}

/** Every batch is sent at once, so that a later erasure finds them all ahead of it. */
export async function storeInBatches(store: CaseMemoryStore, inputs: MemoryInput[]): Promise<string[]> {
  const batches: Promise<string[]>[] = [];
  for (let start = 0; start < inputs.length; start += BATCH_SIZE) {
    batches.push(store.storeAll(inputs.slice(start, start + BATCH_SIZE)));
  }
  return (await Promise.all(batches)).flat();
}
