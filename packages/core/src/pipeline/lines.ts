import type { MemoryWrite } from "../spi/backend.js";
import type { Moment } from "../spi/erased-since.js";
import { type ErasureTarget, hasConditions } from "../spi/erasure.js";
import { isOutage, MemoryError } from "../spi/errors.js";
import { withTimeout } from "../spi/timeout.js";
import type { Claim } from "../tenancy/guard.js";

/** The calls that claim one entity, first to last. */
interface Line extends Claim {
  slots: Slot[];
}

/** One call's position in the line of every entity that it claims. */
export class Slot {
  readonly lines: Set<Line> = new Set();
  readonly isErasure: boolean;
  /** The slot whose hook made this call, and the number of such slots above this one. */
  readonly parent: Slot | undefined;
  readonly depth: number;
  /** Whether a hook is running in this slot, or is still to run. */
  hasHooks = false;
  /** Set if the call is part of fenced work: when that work began. */
  began: Moment | undefined;
  /** When its hooks last showed that they are getting on: they started, or a call that they made ended. */
  activeAt: number = performance.now();
  state: "waiting" | "embedding" | "started" | "left" = "waiting";
  /** The memories that it is to store. An erasure that overtakes it takes out what it targets. */
  writes: MemoryWrite[] = [];
  /** Whether its `writes` have passed the hooks and the embedder, and may be taken into an earlier call's commit. */
  canShare = false;
  /** Set once they are in a commit with those of other calls. Resolves to `false` if the backend refused that. */
  sharedCommit: Promise<boolean> | undefined;
  /** Set if the call purges a whole tenant. */
  purge: ErasureTarget | undefined;
  /** Whether the call has the same effect before or after such a purge. */
  isApartFrom: ((purge: ErasureTarget) => boolean) | undefined;
  /** For an erasure: the writes that it overtook while they waited for their embedder. */
  overtaken: Slot[] = [];
  /** Why the calls behind it should give up too, so that they do not wait out one timeout after another. */
  failure: string | undefined;
  #changed: Promise<void> | undefined;
  #notify: (() => void) | undefined;

  constructor(isErasure: boolean, parent: Slot | undefined) {
    this.isErasure = isErasure;
    this.parent = parent;
    this.depth = parent ? parent.depth + 1 : 0;
  }

  /** Resolves when it next goes to the embedder or leaves, which may let another call start. */
  changed(): Promise<void> {
    this.#changed ??= new Promise((resolve) => {
      this.#notify = resolve;
    });
    return this.#changed;
  }

  becomes(state: "embedding" | "left"): void {
    this.state = state;
    this.#notify?.();
    this.#changed = this.#notify = undefined;
  }
}

function positionOf(slot: Slot, { slots }: Line): number {
  // A long line is nearly always asked about its first or last slot.
  return slots.at(-1) === slot ? slots.length - 1 : slots.indexOf(slot);
}

/** Whether it may be held up by something outside the line: its own hook, or another of its lines. */
function mayWaitElsewhere({ hasHooks, state, lines }: Slot): boolean {
  return hasHooks || (state !== "started" && lines.size > 1);
}

/** From then on, the writes that the erasure has overtaken wait for it. */
function moveToFront(erasure: Slot): void {
  const overtaken = new Set(erasure.parent?.overtaken);
  for (const { slots } of erasure.lines) {
    const at = slots.indexOf(erasure);
    for (const other of slots.slice(0, at)) overtaken.add(other);
    slots.unshift(...slots.splice(at, 1));
  }
  erasure.overtaken = [...overtaken];
}

/**
 * Keeps a store's changes in the order of their calls. Each entity has a line, and a call starts when it is at the
 * front of all of its lines. There are three exceptions:
 *
 * 1. An erasure overtakes the writes that are waiting for an embedder.
 * 2. A call does not wait for a purge that cannot affect it.
 * 3. A call that a hook makes goes in front of the shallower slots that may wait elsewhere, its parent among them.
 *    So a slot waits only for a deeper one or an earlier one of its own depth, and no waits form a circle.
 */
export class Lines {
  /** By tenant, then entity. The line under `undefined` has the tenant-wide slots, and each new line starts with them. */
  readonly #tenants = new Map<string, Map<string | undefined, Line>>();
  readonly #timeoutMs: number;

  constructor(timeoutMs: number) {
    this.#timeoutMs = timeoutMs;
  }

  join(slot: Slot, claims: readonly Claim[]): void {
    for (const claim of claims) {
      const { tenantId, entityId } = claim;
      slot.lines.add(this.#lineOf(tenantId, entityId));
      if (entityId !== undefined) continue;
      if (hasConditions(claim)) slot.purge = claim;
      for (const line of this.#tenants.get(tenantId)?.values() ?? []) slot.lines.add(line);
    }
    const givesWay = (other: Slot): boolean => other.depth < slot.depth && mayWaitElsewhere(other);
    for (const { slots } of slot.lines) {
      const at = slot.parent ? slots.findIndex(givesWay) : -1;
      if (at === -1) slots.push(slot);
      else slots.splice(at, 0, slot);
    }
  }

  /** Starts the slot, and runs `work`, as soon as nothing is ahead of it. An outage also fails the calls behind it. */
  async atFront<T>(slot: Slot, work?: () => Promise<T>): Promise<T | undefined> {
    for (let ahead = this.#blockerOf(slot); ahead; ahead = this.#blockerOf(slot)) {
      await (ahead.hasHooks ? this.#waitForHooks(ahead) : ahead.changed());
      slot.failure = ahead.state === "left" ? ahead.failure : this.#stallOf(ahead);
      if (slot.failure) throw new MemoryError("UNAVAILABLE", `This change was not sent. ${slot.failure}`);
    }
    slot.state = "started";
    slot.activeAt = performance.now();
    if (slot.isErasure) moveToFront(slot);
    return work?.().catch((error) => {
      if (isOutage(error))
        slot.failure = "The backend was unavailable to an earlier change of the same entity. Try again.";
      throw error;
    });
  }

  /** Takes out the `count` slots behind the first of a line. One at a time would be quadratic in a burst. */
  dropBehind(first: Slot, count: number): void {
    for (const { slots } of first.lines) for (const slot of slots.splice(1, count)) slot.lines.clear();
  }

  leave(slot: Slot): void {
    for (const line of slot.lines) {
      line.slots.splice(positionOf(slot, line), 1);
      if (line.slots.length > 0) continue;
      const lines = this.#tenants.get(line.tenantId);
      lines?.delete(line.entityId);
      if (lines?.size === 0) this.#tenants.delete(line.tenantId);
    }
    slot.lines.clear();
    slot.hasHooks = false;
    if (slot.parent?.hasHooks) {
      slot.parent.failure = slot.failure;
      slot.parent.activeAt = performance.now();
    }
    slot.becomes("left");
  }

  #lineOf(tenantId: string, entityId: string | undefined): Line {
    const lines = this.#tenants.get(tenantId) ?? new Map<string | undefined, Line>();
    const known = lines.get(entityId);
    if (known) return known;
    const line = { tenantId, entityId, slots: [...(lines.get(undefined)?.slots ?? [])] };
    for (const slot of line.slots) slot.lines.add(line);
    this.#tenants.set(tenantId, lines.set(entityId, line));
    return line;
  }

  /** The nearest slot that it must wait for. */
  #blockerOf(slot: Slot): Slot | undefined {
    for (const line of slot.lines) {
      for (let at = positionOf(slot, line) - 1; at >= 0; at--) {
        const ahead = line.slots[at] as Slot;
        if (ahead.purge && slot.isApartFrom?.(ahead.purge)) continue;
        if (!slot.isErasure || ahead.state !== "embedding" || ahead.depth > slot.depth) return ahead;
      }
    }
    return undefined;
  }

  /** A hook is the application's code and has no timeout of its own, so a wait for one is interrupted for a look. */
  #waitForHooks(ahead: Slot): Promise<void> {
    const left = this.#timeoutMs - (performance.now() - ahead.activeAt);
    return withTimeout("A hook", left > 0 ? left : this.#timeoutMs, () => ahead.changed()).catch(() => {});
  }

  #stallOf(slot: Slot): string | undefined {
    if (!slot.hasHooks || performance.now() - slot.activeAt < this.#timeoutMs || this.#blockerOf(slot))
      return undefined;
    return `A hook has held up an earlier change of the same entity for ${this.#timeoutMs} ms. A hook must not wait for a call that is queued behind it. If it is only slow, raise timeoutMs.`;
  }
}
