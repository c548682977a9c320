import type { MemoryWrite, StoreBackend } from "../spi/backend.js";
import { type ErasureTarget, hasConditions, isTargeted } from "../spi/erasure.js";
import { isOutage, toMemoryError } from "../spi/errors.js";
import { domainConflict, isStale } from "../spi/writes.js";
import { heldOnArrival, refuseIfHeld } from "./holds.js";
import type { Claim, Place } from "./lines.js";
import { type HookCall, noteFailure, type Turns } from "./turns.js";
import { WriteCall, WriteGroup } from "./write-group.js";

/** Each failed attempt means that another process's change went through. */
const MAX_UPDATE_ATTEMPTS = 200;

type QueuePlace = Place<WriteCall | undefined>;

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

/** Whether the purge leaves the write alone whichever comes first. A replacement may keep an older `createdAt`. */
function isSparedBy(purge: ErasureTarget, write: MemoryWrite, now: number): boolean {
  const createdAt = write.idGiven && !write.createdAtGiven ? -Infinity : write.createdAt;
  return !isTargeted(purge, { ...write, createdAt }, now);
}

/** Whether the erasure takes several entities whole. */
function spansEntities(targets: ErasureTarget[]): boolean {
  return (
    targets.length > 1 || targets.some((target) => target.entityId === undefined && !hasConditions(target))
  );
}

/** Sends an entity's writes and erasures to the backend in call order, so that no write outlives a later erasure. */
export class Queue {
  readonly #backend: StoreBackend;
  readonly #turns: Turns<WriteCall>;
  readonly #now: () => number;

  constructor(backend: StoreBackend, turns: Turns<WriteCall>, now: () => number) {
    this.#backend = backend;
    this.#turns = turns;
    this.#now = now;
  }

  /** Resolves to an id per write. */
  async write(
    checked: MemoryWrite[],
    hooks?: HookCall & { run(): Promise<MemoryWrite[]> },
  ): Promise<string[]> {
    const { lines } = this.#turns;
    const call = new WriteCall();
    const place = this.#turns.join(checked, call, { hooked: hooks !== undefined });
    if (this.#backend.purgesBesideWrites && !hooks)
      place.isApartFrom = (purge) => checked.every((write) => isSparedBy(purge, write, this.#now()));
    try {
      const all = hooks ? await this.#turns.runHook(place, hooks, hooks.run) : checked;
      call.writes = dropDuplicates(all);
      if (this.#backend.prepare && all.length > 0) await this.#prepare(place, call);

      /** A service may assign its own. */
      const ids = new Map<MemoryWrite, string | undefined>();
      const host = this.#backend.atomicWrites ? lines.neighbourOf(place)?.job?.group : undefined;
      if (host?.admit(call)) {
        lines.leave(place);
        await host.sent;
      } else if (call.writes.length > 0) {
        call.group = new WriteGroup(call, (group) => this.#send(place, group, ids));
        await call.group.sent;
      }
      if (call.refusal) throw call.refusal;
      return all.map((write) => ids.get(write) ?? write.memoryId);
    } finally {
      lines.leave(place);
    }
  }

  /**
   * Keeps one place while `attempt` reads a memory and makes its write, again as long as that comes too late.
   * Resolves to `false` if an erasure took the write.
   */
  async update(entity: Claim, attempt: () => Promise<MemoryWrite[]>, hookCall?: HookCall): Promise<boolean> {
    const { lines } = this.#turns;
    const call = new WriteCall();
    const place = this.#turns.join([entity], call, { hooked: hookCall !== undefined });
    try {
      for (let attempts = 1; ; attempts++) {
        place.hooked = hookCall !== undefined;
        if (!hookCall) await lines.turn(place);
        call.writes = await (hookCall
          ? this.#turns.runHook(place, hookCall, attempt)
          : this.#reach(place, attempt));
        if (call.writes.length === 0) return true;
        if (this.#backend.prepare) await this.#prepare(place, call);
        await lines.turn(place);
        if (call.writes.length === 0) return false;
        try {
          await this.#reach(place, () => this.#backend.write(call.writes));
          return true;
        } catch (error) {
          if (!isStale(error) || attempts === MAX_UPDATE_ATTEMPTS) throw error;
        }
      }
    } finally {
      lines.leave(place);
    }
  }

  /** Does not wait for writes that wait for an embedder: it goes first, and takes what it targets out of them. */
  async erase(targets: ErasureTarget[], relayed?: () => Promise<number>): Promise<number> {
    const now = this.#now();
    const place = this.#turns.join(targets, undefined, { passes: true });
    try {
      const waiting = this.#turns.lines.turn(place);
      if (waiting) await waiting;
      if (relayed) return await this.#reach(place, relayed);
      const passed = place.passed.flatMap((call) => call?.group?.calls ?? call ?? []);
      if (spansEntities(targets)) await this.#reach(place, () => refuseIfHeld(this.#backend, targets));
      const isHeld =
        passed.length > 0 ? await this.#reach(place, () => heldOnArrival(this.#backend, targets)) : undefined;
      const takes = (write: MemoryWrite): boolean =>
        targets.some((target) => isTargeted(target, write, now)) && !isHeld?.(write);
      let count = 0;
      for (const target of [...targets, ...passed.flatMap((call) => call.replacedUnder(targets, takes))])
        count += await this.#reach(place, () => this.#backend.erase(target));
      for (const call of passed) call.drop(takes);
      return count;
    } catch (error) {
      noteFailure(error);
      throw error;
    } finally {
      this.#turns.lines.leave(place);
    }
  }

  /** A hold is placed at once even during a purge of its tenant, which may not have reached the entity yet. */
  async changeHold<T>(
    { tenantId, entityId }: Claim,
    change: "place" | "release",
    work: () => Promise<T>,
  ): Promise<T> {
    const place = this.#turns.join([{ tenantId, entityId }], undefined, {});
    if (this.#backend.purgesBesideWrites) place.isApartFrom = () => change === "place";
    try {
      await this.#turns.lines.turn(place);
      return await this.#reach(place, work);
    } finally {
      this.#turns.lines.leave(place);
    }
  }

  /** Calls prepare side by side, and stand aside meanwhile. */
  #prepare(place: QueuePlace, call: WriteCall): Promise<void> {
    place.becomes("aside");
    return new Promise((resolve, reject) => {
      call.onEmptied = resolve;
      this.#backend.prepare?.(call.writes).then(resolve, (error) => reject(this.#translate(error)));
    });
  }

  async #send(
    place: QueuePlace,
    group: WriteGroup,
    ids: Map<MemoryWrite, string | undefined>,
  ): Promise<void> {
    const waiting = this.#turns.lines.turn(place);
    if (waiting) await waiting;
    if (waiting || this.#backend.prepare) this.#renewStoredAt(group);
    await this.#reach(place, () =>
      group.sendAll(async (writes) => {
        const assigned = writes.length > 0 ? await this.#backend.write(writes) : [];
        if (!this.#backend.atomicWrites)
          for (const [i, write] of writes.entries()) ids.set(write, assigned[i]);
      }),
    );
  }

  /** A ledger covers what was stored up to its erasure, so a write that waited for one must bear a later time. */
  #renewStoredAt({ calls }: WriteGroup): void {
    const now = this.#now();
    for (const { writes } of calls)
      for (const write of writes) if (!write.storedAtGiven) write.storedAt = now;
  }

  async #reach<T>(place: QueuePlace, work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      place.unavailable = isOutage(error);
      throw this.#translate(error);
    }
  }

  #translate(error: unknown): Error {
    return toMemoryError(error, `The ${this.#backend.name} backend`);
  }
}
