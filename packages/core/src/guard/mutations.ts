import { type ErasureTarget, isTargeted } from "../spi/erasure.js";
import { domainConflict } from "../storage/writes.js";
import type { MemoryWrite, StoreBackend } from "./backend.js";
import { Sequencer } from "./sequencer.js";

/** The last of each identity, in the place of the first. */
function dropDuplicates(writes: MemoryWrite[]): MemoryWrite[] {
  if (writes.length < 2 || !writes.some((write) => write.idGiven)) return writes;
  const byIdentity = new Map<string, MemoryWrite>();
  for (const write of writes) {
    const identity = `${write.tenantId}\0${write.entityId}\0${write.memoryId}`;
    if ((byIdentity.get(identity) ?? write).domain !== write.domain) throw domainConflict(write.memoryId);
    byIdentity.set(identity, write);
  }
  return [...byIdentity.values()];
}

/** Orders writes and erasures so that no write outlives an erasure that was called after it. */
export class Mutations {
  readonly #backend: StoreBackend;
  readonly #sequencer = new Sequencer();
  /** Batches still in `prepare`. An erasure takes what it targets out of them instead of waiting. */
  readonly #preparing = new Set<{ writes: MemoryWrite[] }>();

  constructor(backend: StoreBackend) {
    this.#backend = backend;
  }

  async write(all: MemoryWrite[]): Promise<string[]> {
    const batch = { writes: dropDuplicates(all) };
    if (this.#backend.prepare && all.length > 0) {
      this.#preparing.add(batch);
      try {
        await this.#backend.prepare(batch.writes);
      } finally {
        this.#preparing.delete(batch);
      }
    }
    const { writes } = batch;
    if (writes.length > 0) {
      const ids = await this.#sequencer.run(writes, () => this.#backend.write(writes));
      if (writes === all) return ids;
      // A service may assign its own ids.
      for (const [i, write] of writes.entries()) write.memoryId = ids[i] ?? write.memoryId;
    }
    return all.map((write) => write.memoryId);
  }

  erase(targets: ErasureTarget[], now: number): Promise<number> {
    for (const batch of this.#preparing) {
      batch.writes = batch.writes.filter(
        (write) => !targets.some((target) => isTargeted(target, write, now)),
      );
    }
    return this.#sequencer.run(targets, async () => {
      let count = 0;
      for (const target of targets) count += await this.#backend.erase(target);
      return count;
    });
  }
}
