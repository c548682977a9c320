import { type ErasureTarget, hasConditions } from "../spi/erasure.js";
import { MemoryError } from "../spi/errors.js";

/** An entity, or without `entityId` a whole tenant. */
export interface Claim {
  tenantId: string;
  entityId?: string;
}

/** The calls that claim one entity, first to last. */
interface Line<Job> extends Claim {
  places: Place<Job>[];
}

/** A call's place in the line of every entity that it claims. */
export class Place<Job> {
  readonly job: Job;
  readonly lines: Set<Line<Job>> = new Set();
  /** The place whose hook made this call. */
  readonly parent: Place<Job> | undefined;
  /** How many hooks deep it was made. */
  readonly depth: number;
  /** Whether it has a hook still to run, or running. */
  hooked: boolean;
  /** Whether it goes ahead of those that stand aside. */
  readonly passes: boolean;
  /** Set if it is a purge of a whole tenant. */
  purge: ErasureTarget | undefined;
  /** Whether it need not wait for such a purge. */
  isApartFrom: ((purge: ErasureTarget) => boolean) | undefined;
  state: "waiting" | "aside" | "started" | "left" = "waiting";
  /** The jobs that it went ahead of. */
  passed: Job[] = [];
  wasPassed = false;
  /** Whether the backend was unavailable to it, or to the last call of its hook. */
  unavailable = false;
  #changed: Promise<void> | undefined;
  #notify: (() => void) | undefined;

  constructor(job: Job, options: { parent?: Place<Job>; hooked?: boolean; passes?: boolean }) {
    this.job = job;
    this.parent = options.parent;
    this.depth = options.parent ? options.parent.depth + 1 : 0;
    this.hooked = options.hooked ?? false;
    this.passes = options.passes ?? false;
  }

  /** Resolves when it next stands aside or leaves. */
  changed(): Promise<void> {
    this.#changed ??= new Promise((resolve) => {
      this.#notify = resolve;
    });
    return this.#changed;
  }

  becomes(state: "aside" | "left"): void {
    this.state = state;
    this.#notify?.();
    this.#changed = this.#notify = undefined;
  }
}

function positionOf<Job>(place: Place<Job>, { places }: Line<Job>): number {
  // A long line is nearly always asked about its first or last place.
  return places.at(-1) === place ? places.length - 1 : places.indexOf(place);
}

/** Whether it may come to wait for more than those ahead of it in one line: for its hook, or in another line. */
function mayWaitElsewhere<Job>({ hooked, state, lines }: Place<Job>): boolean {
  return hooked || (state !== "started" && lines.size > 1);
}

/**
 * The order of a store's changes. Each entity has a line, and a call starts when it is first in all of its lines.
 * There are three ways to get ahead: a place that `passes` does not wait for those that stand aside; a write does not
 * wait for a purge that it is apart from; and a call made by a hook joins in front of the shallower ones that may wait
 * elsewhere. So every wait leads to a deeper call, or to an earlier one of the same depth, and none leads in a circle.
 */
export class Lines<Job> {
  /** By tenant, then entity. The line under `undefined` holds the tenant-wide places, and each new line starts as it. */
  readonly #tenants = new Map<string, Map<string | undefined, Line<Job>>>();

  join(claims: readonly Claim[], place: Place<Job>): Place<Job> {
    for (const claim of claims) {
      const { tenantId, entityId } = claim;
      place.lines.add(this.#lineOf(tenantId, entityId));
      if (entityId !== undefined) continue;
      if (hasConditions(claim)) place.purge = claim;
      for (const line of this.#tenants.get(tenantId)?.values() ?? []) place.lines.add(line);
    }
    const givesWay = (other: Place<Job>): boolean => other.depth < place.depth && mayWaitElsewhere(other);
    for (const { places } of place.lines) {
      const at = place.parent ? places.findIndex(givesWay) : -1;
      if (at === -1) places.push(place);
      else places.splice(at, 0, place);
    }
    return place;
  }

  /** Starts the place now and returns nothing, or else returns a promise of its start. */
  turn(place: Place<Job>): Promise<void> | undefined {
    const blocker = this.#blockerOf(place);
    if (!blocker) return void this.#start(place);
    return blocker.changed().then(() => {
      if (!blocker.unavailable) return this.turn(place);
      // Waiting out one timeout after another would break the promise to fail within timeoutMs.
      place.unavailable = true;
      throw new MemoryError(
        "UNAVAILABLE",
        "The backend was unavailable to an earlier change of the same entity, so this one was not sent. Try again.",
      );
    });
  }

  /** The place directly ahead, if both claim one entity alone and that one has neither started nor been passed. */
  neighbourOf(place: Place<Job>): Place<Job> | undefined {
    const [line] = place.lines;
    // Two writes may differ in whether they wait for a purge.
    if (line && this.#tenants.get(line.tenantId)?.has(undefined)) return undefined;
    const ahead = line && place.lines.size === 1 ? line.places[positionOf(place, line) - 1] : undefined;
    return ahead?.lines.size === 1 && ahead.state !== "started" && !ahead.wasPassed ? ahead : undefined;
  }

  /** Every place that claims the entity, first to last. */
  placesOf({ tenantId, entityId }: Claim): readonly Place<Job>[] {
    const lines = this.#tenants.get(tenantId);
    return (lines?.get(entityId) ?? lines?.get(undefined))?.places ?? [];
  }

  leave(place: Place<Job>): void {
    if (place.state === "left") return;
    for (const line of place.lines) {
      line.places.splice(positionOf(place, line), 1);
      if (line.places.length > 0) continue;
      const lines = this.#tenants.get(line.tenantId);
      lines?.delete(line.entityId);
      if (lines?.size === 0) this.#tenants.delete(line.tenantId);
    }
    place.lines.clear();
    place.passed = [];
    if (place.parent?.state === "started") place.parent.unavailable = place.unavailable;
    place.becomes("left");
  }

  #lineOf(tenantId: string, entityId: string | undefined): Line<Job> {
    const lines = this.#tenants.get(tenantId) ?? new Map<string | undefined, Line<Job>>();
    const known = lines.get(entityId);
    if (known) return known;
    const line = { tenantId, entityId, places: [...(lines.get(undefined)?.places ?? [])] };
    for (const place of line.places) place.lines.add(line);
    this.#tenants.set(tenantId, lines.set(entityId, line));
    return line;
  }

  /** The nearest place that it must wait for. */
  #blockerOf(place: Place<Job>): Place<Job> | undefined {
    for (const line of place.lines) {
      for (let at = positionOf(place, line) - 1; at >= 0; at--) {
        const ahead = line.places[at] as Place<Job>;
        if (ahead.purge && place.isApartFrom?.(ahead.purge)) continue;
        if (!place.passes || ahead.state !== "aside" || ahead.depth > place.depth) return ahead;
      }
    }
    return undefined;
  }

  /** Moves it to the front, so that those it has passed wait for it. */
  #start(place: Place<Job>): void {
    place.state = "started";
    if (!place.passes) return;
    const passed = new Set(place.parent?.passed);
    for (const { places } of place.lines) {
      const at = places.indexOf(place);
      for (const other of places.slice(0, at)) {
        other.wasPassed = true;
        passed.add(other.job);
      }
      places.unshift(...places.splice(at, 1));
    }
    place.passed = [...passed];
  }
}
