import type { MemoryWrite, StoreBackend } from "../spi/backend.js";
import { type ErasureTarget, hasConditions, isTargeted } from "../spi/erasure.js";
import { domainConflict } from "../spi/writes.js";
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

/** The writes of one call while they are in `prepare`, or wait for an earlier call that is. */
interface Batch {
  writes: MemoryWrite[];
  /** Ends the wait, once erasures have taken every write. */
  abandon?(): void;
}

/** Takes the targeted writes out of a batch. Returns the memories they would have replaced and the targets may miss. */
function dropTargeted(batch: Batch, targets: ErasureTarget[], now: number): ErasureTarget[] {
  const replaced: ErasureTarget[] = [];
  batch.writes = batch.writes.filter((write) => {
    const target = targets.find((each) => isTargeted(each, write, now));
    if (target && write.idGiven && (target.caseId !== undefined || hasConditions(target))) {
      const { tenantId, entityId, domain, memoryId } = write;
      replaced.push({ tenantId, entityId, domain, memoryId });
    }
    return !target;
  });
  if (batch.writes.length === 0) batch.abandon?.();
  return replaced;
}

/** Applies an entity's writes and erasures in call order, so that no write outlives a later erasure. */
export class Mutations {
  readonly #backend: StoreBackend;
  readonly #sequencer = new Sequencer();
  /** Lets an entity's batches out of `prepare` in call order. Erasures do not queue here. */
  readonly #arrivals = new Sequencer();
  /** An erasure takes what it targets out of these instead of waiting. */
  readonly #preparing = new Set<Batch>();
  /** By entity: the group that is last in line and has not started. */
  readonly #waiting = new Map<string, { group: WriteGroup; sent: Promise<void> }>();

  constructor(backend: StoreBackend) {
    this.#backend = backend;
  }

  async write(all: MemoryWrite[]): Promise<string[]> {
    const batch: Batch = { writes: dropDuplicates(all) };
    if (this.#backend.prepare && all.length > 0) {
      this.#preparing.add(batch);
      try {
        await this.#arrive(batch, this.#backend.prepare(batch.writes));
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
    const all = [...targets, ...[...this.#preparing].flatMap((batch) => dropTargeted(batch, targets, now))];
    this.#waiting.clear();
    return this.#sequencer.run(all, async () => {
      let count = 0;
      for (const target of all) count += await this.#backend.erase(target);
      return count;
    });
  }

  async #arrive(batch: Batch, prepared: Promise<void>): Promise<void> {
    const abandoned = new Promise<[]>((resolve) => {
      batch.abandon = () => resolve([]);
    });
    // Settled, because one call's failure to prepare says nothing of those behind it.
    const ended = Promise.race([abandoned, Promise.allSettled([prepared])]);
    const [outcome] = await this.#arrivals.run(batch.writes, () => ended);
    if (outcome?.status === "rejected") throw outcome.reason;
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
