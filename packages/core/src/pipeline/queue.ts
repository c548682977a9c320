import { type Backend, backendError, callBackend, type MemoryWrite } from "../spi/backend.js";
import { isWipedSince } from "../spi/erased-since.js";
import { type ErasureTarget, hasConditions, isTargeted } from "../spi/erasure.js";
import { isOutage } from "../spi/errors.js";
import { holdOn } from "../spi/holds.js";
import { erasedSinceTicket } from "../spi/tickets.js";
import { domainConflict } from "../spi/writes.js";
import { holdsUnder, refuseIfHeld, rethrowAsHeld } from "./holds.js";
import type { Lines, Slot } from "./lines.js";
import { type WriteCall, WriteGroup } from "./write-group.js";

/** The last of each identity, in the position of the first. */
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

/** The stored memories that the writes would have replaced. Targets that go by content may miss those. */
function replacedBy(writes: MemoryWrite[], targets: ErasureTarget[]): ErasureTarget[] {
  if (!targets.some((target) => (target.caseId ?? target.factId) !== undefined || hasConditions(target)))
    return [];
  return writes
    .filter(({ idGiven }) => idGiven)
    .map(({ tenantId, entityId, domain, memoryId }) => ({ tenantId, entityId, domain, memoryId }));
}

/** Sends each change to the backend once its slot is at the front, so that no write outlives a later erasure. */
export class Queue {
  readonly #backend: Backend;
  readonly #lines: Lines;
  readonly #now: () => number;
  /** The store under which this process's erasures are noted for the fence. */
  readonly #owner: object;

  constructor(backend: Backend, lines: Lines, now: () => number, owner: object) {
    this.#backend = backend;
    this.#lines = lines;
    this.#now = now;
    this.#owner = owner;
  }

  /** Runs `work` at the front, and tells it whether it had to wait. An outage also fails the calls behind it. */
  async atFront<T>(slot: Slot, work: (hasWaited: boolean) => Promise<T>): Promise<T> {
    const hasWaited = await this.#lines.reachFront(slot);
    try {
      return await work(hasWaited);
    } catch (error) {
      if (isOutage(error))
        slot.failure = "The backend was unavailable to an earlier change of the same entity. Try again.";
      throw backendError(this.#backend, error);
    }
  }

  /** Resolves to an id per write. */
  async write(slot: Slot, writes: MemoryWrite[]): Promise<string[]> {
    const backend = this.#backend;
    const call: WriteCall = { writes: dropDuplicates(writes), began: slot.began };
    slot.write = call;
    if (backend.purgesBesideWrites)
      slot.isApartFrom = (purge) => writes.every((write) => isSparedBy(purge, write, this.#now()));
    if (backend.prepare && writes.length > 0) await this.#embed(slot, call);

    const host = backend.atomicWrites ? this.#lines.neighbourOf(slot)?.write?.group : undefined;
    if (host?.admit(call)) {
      this.#lines.leave(slot);
      await host.sent;
    } else if (call.writes.length > 0) {
      call.group = new WriteGroup(call, (group) =>
        this.atFront(slot, (hasWaited) => {
          if (hasWaited || slot.hadHooks || backend.prepare) this.#renewStoredAt(group);
          return group.sendAll((calls) => this.#send(calls));
        }),
      );
      await call.group.sent;
    }
    if (call.refusal) throw call.refusal;
    return writes.map((write) => write.memoryId);
  }

  /** Erases the targets from the backend, and from the writes that the slot has overtaken. Call it at the front. */
  async erase(slot: Slot, targets: ErasureTarget[]): Promise<number> {
    const backend = this.#backend;
    const now = this.#now();
    await refuseIfHeld(backend, targets);
    const overtaken = slot.overtaken.flatMap((call) => call.group?.calls ?? call);
    const holds = overtaken.length > 0 ? await holdsUnder(backend, targets) : [];
    const takes = (write: MemoryWrite): boolean =>
      targets.some((target) => isTargeted(target, write, now)) && !holdOn(holds, write);
    const taken = overtaken.flatMap(({ writes }) => writes.filter(takes));
    let count = 0;
    for (const target of [...targets, ...replacedBy(taken, targets)])
      count += await callBackend(backend, "erase", target).catch((error) => rethrowAsHeld(backend, error));
    for (const call of overtaken) {
      call.writes = call.writes.filter((write) => !takes(write));
      if (call.writes.length === 0) call.onEmptied?.();
    }
    return count;
  }

  /** Calls embed side by side, without waiting for the front. */
  #embed(slot: Slot, call: WriteCall): Promise<void> {
    slot.becomes("embedding");
    return new Promise((resolve, reject) => {
      call.onEmptied = resolve;
      this.#backend
        .prepare?.(call.writes)
        .then(resolve, (error) => reject(backendError(this.#backend, error)));
    });
  }

  async #send(calls: WriteCall[]): Promise<void> {
    for (const { began, writes } of calls)
      if (began && writes.some((write) => isWipedSince(began, this.#owner, write))) throw erasedSinceTicket();
    const writes = calls.length === 1 ? (calls[0] as WriteCall).writes : calls.flatMap((call) => call.writes);
    const assigned = writes.length > 0 ? await this.#backend.write(writes) : [];
    // A service may assign ids of its own.
    if (!this.#backend.atomicWrites)
      for (const [i, write] of writes.entries()) write.memoryId = assigned[i] ?? write.memoryId;
  }

  /** A ledger covers what was stored up to its erasure, so a write that waited for one must bear a later time. */
  #renewStoredAt({ calls }: WriteGroup): void {
    const now = this.#now();
    for (const { writes } of calls)
      for (const write of writes) if (!write.storedAtGiven) write.storedAt = now;
  }
}
