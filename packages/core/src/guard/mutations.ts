import { type ErasureTarget, isTargeted } from "../spi/erasure.js";
import { domainConflict } from "../storage/writes.js";
import type { MemoryWrite, StoreBackend } from "./backend.js";
import { Sequencer } from "./sequencer.js";
import { WriteGroup } from "./write-group.js";

/** A larger batch gains nothing from sharing a commit. */
const MAX_GROUPED_CALL = 100;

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
  /** By entity: the group that is last in line and has not started. */
  readonly #waiting = new Map<string, { group: WriteGroup; sent: Promise<void> }>();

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
    const [first] = writes;
    const sameEntity = (write: MemoryWrite): boolean =>
      write.entityId === first?.entityId && write.tenantId === first.tenantId;
    if (
      first &&
      this.#backend.atomicWrites &&
      writes.length <= MAX_GROUPED_CALL &&
      writes.every(sameEntity)
    ) {
      await this.#writeInGroup(first, writes);
    } else if (first) {
      this.#waiting.clear();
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
    this.#waiting.clear();
    return this.#sequencer.run(targets, async () => {
      let count = 0;
      for (const target of targets) count += await this.#backend.erase(target);
      return count;
    });
  }

  async #writeInGroup(entity: MemoryWrite, writes: MemoryWrite[]): Promise<void> {
    const key = `${entity.tenantId}\0${entity.entityId}`;
    let waiting = this.#waiting.get(key);
    let call = waiting?.group.join(writes);
    if (!waiting || !call) {
      const group = new WriteGroup();
      const shut = (): void => void (this.#waiting.get(key)?.group === group && this.#waiting.delete(key));
      call = group.join(writes);
      waiting = { group, sent: Promise.resolve() };
      this.#waiting.set(key, waiting);
      waiting.sent = this.#sequencer
        .run([entity], () => {
          shut();
          return group.send((merged) => this.#backend.write(merged));
        })
        .finally(shut);
    }
    await waiting.sent;
    if (call?.refusal) throw call.refusal;
  }
}
