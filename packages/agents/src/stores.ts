import {
  type CaseMemoryStore,
  type Memory,
  type MemoryInput,
  type ScanRequest,
  scanPages,
} from "@casemem/core";

/** Parts of the greatest length stay within the byte limit of `storeAll`. */
const BATCH_SIZE = 1000;

/** Every live memory that the request selects, each entity's in write order. */
export async function* scanAll(store: CaseMemoryStore, request: ScanRequest): AsyncGenerator<Memory> {
  for await (const page of scanPages(store, request)) yield* page;
}

export async function findById(
  store: CaseMemoryStore,
  request: ScanRequest & { memoryId: string },
): Promise<Memory | undefined> {
  for await (const memory of scanAll(store, request)) return memory;
  return undefined;
}

/** Every batch is sent at once, so that a later erasure finds them all ahead of it. */
export async function storeInBatches(store: CaseMemoryStore, inputs: MemoryInput[]): Promise<string[]> {
  const batches: Promise<string[]>[] = [];
  for (let start = 0; start < inputs.length; start += BATCH_SIZE) {
    batches.push(store.storeAll(inputs.slice(start, start + BATCH_SIZE)));
  }
  return (await Promise.all(batches)).flat();
}
