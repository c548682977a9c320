import type { MemoryWrite } from "../spi/backend.js";
import type { Moment } from "../spi/erased-since.js";
import { type ErasureTarget, hasConditions } from "../spi/erasure.js";
import { isOutage, MemoryError } from "../spi/errors.js";
import { withTimeout } from "../spi/timeout.js";
import type { Claim } from "../tenancy/guard.js";

/** The calls that claim one entity, first to last. */
interface Line extends Claim {
  seats: Seat[];
}

/** One call's position in the line of every entity that it claims. */
export class Seat {
  readonly lines: Set<Line> = new Set();
  readonly isErasure: boolean;
  /** The seat whose hook made this call, and the number of such seats above this one. */
  readonly parent: Seat | undefined;
  readonly depth: number;
  /** Whether a hook is running in this seat, or is still to run. */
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
  overtaken: Seat[] = [];
  /** Why the calls behind it should give up too, so that they do not wait out one timeout after another. */
  failure: string | undefined;
  #changed: Promise<void> | undefined;
  #notify: (() => void) | undefined;

  constructor(isErasure: boolean, parent: Seat | undefined) {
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

function positionOf(seat: Seat, { seats }: Line): number {
  // A long line is nearly always asked about its first or last seat.
  return seats.at(-1) === seat ? seats.length - 1 : seats.indexOf(seat);
}

/** Whether it may be held up by something outside the line: its own hook, or another of its lines. */
function mayWaitElsewhere({ hasHooks, state, lines }: Seat): boolean {
  return hasHooks || (state !== "started" && lines.size > 1);
}

/** From then on, the writes that the erasure has overtaken wait for it. */
function moveToFront(erasure: Seat): void {
  const overtaken = new Set(erasure.parent?.overtaken);
  for (const { seats } of erasure.lines) {
    const at = seats.indexOf(erasure);
    for (const other of seats.slice(0, at)) overtaken.add(other);
    seats.unshift(...seats.splice(at, 1));
  }
  erasure.overtaken = [...overtaken];
}

/**
 * Keeps a store's changes in the order of their calls. Each entity has a line, and a call starts when it is at the
 * front of all of its lines. There are three exceptions:
 *
 * 1. An erasure overtakes the writes that are waiting for an embedder.
 * 2. A call does not wait for a purge that cannot affect it.
 * 3. A call that a hook makes goes in front of the shallower seats that may wait elsewhere, its parent among them.
 *    So a seat waits only for a deeper one or an earlier one of its own depth, and no waits form a circle.
 */
export class Lines {
  /** By tenant, then entity. The line under `undefined` has the tenant-wide seats, and each new line starts with them. */
  readonly #tenants = new Map<string, Map<string | undefined, Line>>();
  readonly #timeoutMs: number;

  constructor(timeoutMs: number) {
    this.#timeoutMs = timeoutMs;
  }

  join(seat: Seat, claims: readonly Claim[]): void {
    for (const claim of claims) {
      const { tenantId, entityId } = claim;
      seat.lines.add(this.#lineOf(tenantId, entityId));
      if (entityId !== undefined) continue;
      if (hasConditions(claim)) seat.purge = claim;
      for (const line of this.#tenants.get(tenantId)?.values() ?? []) seat.lines.add(line);
    }
    const givesWay = (other: Seat): boolean => other.depth < seat.depth && mayWaitElsewhere(other);
    for (const { seats } of seat.lines) {
      const at = seat.parent ? seats.findIndex(givesWay) : -1;
      if (at === -1) seats.push(seat);
      else seats.splice(at, 0, seat);
    }
  }

  /** Starts the seat, and runs `work`, as soon as nothing is ahead of it. An outage also fails the calls behind it. */
  async atFront<T>(seat: Seat, work?: () => Promise<T>): Promise<T | undefined> {
    for (let ahead = this.#blockerOf(seat); ahead; ahead = this.#blockerOf(seat)) {
      await (ahead.hasHooks ? this.#waitForHooks(ahead) : ahead.changed());
      seat.failure = ahead.state === "left" ? ahead.failure : this.#stallOf(ahead);
      if (seat.failure) throw new MemoryError("UNAVAILABLE", `This change was not sent. ${seat.failure}`);
    }
    seat.state = "started";
    seat.activeAt = performance.now();
    if (seat.isErasure) moveToFront(seat);
    return work?.().catch((error) => {
      if (isOutage(error))
        seat.failure = "The backend was unavailable to an earlier change of the same entity. Try again.";
      throw error;
    });
  }

  /** Takes out the `count` seats behind the first of a line. One at a time would be quadratic in a burst. */
  dropBehind(first: Seat, count: number): void {
    for (const { seats } of first.lines) for (const seat of seats.splice(1, count)) seat.lines.clear();
  }

  leave(seat: Seat): void {
    for (const line of seat.lines) {
      line.seats.splice(positionOf(seat, line), 1);
      if (line.seats.length > 0) continue;
      const lines = this.#tenants.get(line.tenantId);
      lines?.delete(line.entityId);
      if (lines?.size === 0) this.#tenants.delete(line.tenantId);
    }
    seat.lines.clear();
    seat.hasHooks = false;
    if (seat.parent?.hasHooks) {
      seat.parent.failure = seat.failure;
      seat.parent.activeAt = performance.now();
    }
    seat.becomes("left");
  }

  #lineOf(tenantId: string, entityId: string | undefined): Line {
    const lines = this.#tenants.get(tenantId) ?? new Map<string | undefined, Line>();
    const known = lines.get(entityId);
    if (known) return known;
    const line = { tenantId, entityId, seats: [...(lines.get(undefined)?.seats ?? [])] };
    for (const seat of line.seats) seat.lines.add(line);
    this.#tenants.set(tenantId, lines.set(entityId, line));
    return line;
  }

  /** The nearest seat that it must wait for. */
  #blockerOf(seat: Seat): Seat | undefined {
    for (const line of seat.lines) {
      for (let at = positionOf(seat, line) - 1; at >= 0; at--) {
        const ahead = line.seats[at] as Seat;
        if (ahead.purge && seat.isApartFrom?.(ahead.purge)) continue;
        if (!seat.isErasure || ahead.state !== "embedding" || ahead.depth > seat.depth) return ahead;
      }
    }
    return undefined;
  }

  /** A hook is the application's code and has no timeout of its own, so a wait for one is interrupted for a look. */
  #waitForHooks(ahead: Seat): Promise<void> {
    const left = this.#timeoutMs - (performance.now() - ahead.activeAt);
    return withTimeout("A hook", left > 0 ? left : this.#timeoutMs, () => ahead.changed()).catch(() => {});
  }

  #stallOf(seat: Seat): string | undefined {
    if (!seat.hasHooks || performance.now() - seat.activeAt < this.#timeoutMs || this.#blockerOf(seat))
      return undefined;
    return `A hook has held up an earlier change of the same entity for ${this.#timeoutMs} ms. A hook must not wait for a call that is queued behind it. If it is only slow, raise timeoutMs.`;
  }
}
