import { AsyncLocalStorage } from "node:async_hooks";
import { isDeepStrictEqual } from "node:util";
import { type Erasure, erasureTargets } from "../spi/erasure.js";
import { MemoryError } from "../spi/errors.js";
import type { StoreOptions } from "../spi/options.js";
import { hookOfErasure } from "../spi/run-erasure.js";
import { type Claim, Lines, Place } from "./lines.js";

/** What a running hook's own calls on the store know of the call that it belongs to. */
export interface HookCall {
  /** The store's `principal` option as it was when the call was made. */
  principal?: StoreOptions["principal"];
  /** Validated and authorised already. */
  erasure?: Erasure;
}

interface RunningHook extends HookCall {
  turns: unknown;
  place: Place<unknown>;
  outer: RunningHook | undefined;
  /** Whether its erasure has been sent to a backend. */
  hasErased: boolean;
}

const running = new AsyncLocalStorage<RunningHook>();
const refusals = new WeakSet<object>();
const failures = new WeakSet<object>();

/** Notes an error that a backend gave to an erasure. It is no refusal, whichever hooks pass it on. */
export function noteFailure(error: unknown): void {
  failures.add(Object(error));
}

/** Ties an erasure to the hook now running, so that `runErasure` finds its place from anywhere. */
export function tieToHook(erasure: Erasure): Erasure {
  const hook = running.getStore();
  hookOfErasure.set(erasure, (work) => (hook?.place.hooked ? running.run(hook, work) : work()));
  return erasure;
}

/** Whether an erasure's error came from a hook before anything was erased. Only a hook throws what is no object. */
export function isRefusal(error: unknown): boolean {
  return Object(error) !== error || (refusals.has(error as object) && !failures.has(error as object));
}

export type CallCounter = Pick<Turns<unknown>, "call">;

/** A store's calls under way: their order, the hooks that run in it, and the wait for them on closing. */
export class Turns<Job> {
  readonly lines: Lines<Job | undefined> = new Lines();
  #underWay = 0;
  #whenIdle: (() => void) | undefined;
  #closing: Promise<void> | undefined;
  readonly #parent: CallCounter | undefined;

  /** Calls here are also calls of `parent`, which waits for them on closing and refuses later ones. */
  constructor(parent?: CallCounter) {
    this.#parent = parent;
  }

  /** The hook of this store that the current code runs in. A timer that outlives its hook runs in none. */
  get hook(): RunningHook | undefined {
    let hook = running.getStore();
    while (hook && (hook.turns !== this || !hook.place.hooked)) hook = hook.outer;
    return hook;
  }

  /** `work` starts synchronously, so it copies its input and takes its place before the caller goes on. */
  async call<T>(work: () => Promise<T> | T): Promise<T> {
    if (this.#closing && !this.hook) throw new MemoryError("CLOSED", "The store is closed. Open a new one.");
    this.#underWay++;
    try {
      return await (this.#parent && !this.hook ? this.#parent.call(work) : work());
    } finally {
      if (--this.#underWay === 0) this.#whenIdle?.();
    }
  }

  /** Refuses new calls, waits for those under way, and then calls `release` once. */
  close(release: () => Promise<void>): Promise<void> {
    this.#closing ??= new Promise<void>((resolve) => {
      this.#whenIdle = resolve;
      if (this.#underWay === 0) resolve();
    }).then(release);
    if (!this.hook) return this.#closing;
    // A hook would wait for itself. A failure to close reaches whoever calls again from outside.
    this.#closing.catch(() => {});
    return Promise.resolve();
  }

  join(
    claims: readonly Claim[],
    job: Job | undefined,
    options: { hooked?: boolean; passes?: boolean },
  ): Place<Job | undefined> {
    const parent = this.hook?.place as Place<Job | undefined> | undefined;
    return this.lines.join(claims, new Place(job, { parent, ...options }));
  }

  /** Waits for the place's turn, and runs `hook` in it. */
  async runHook<T>(place: Place<Job | undefined>, call: HookCall, hook: () => Promise<T>): Promise<T> {
    const context: RunningHook = { ...call, turns: this, place, outer: running.getStore(), hasErased: false };
    try {
      const waiting = this.lines.turn(place);
      if (waiting) await waiting;
      const result = await running.run(context, hook).catch((error: unknown) => {
        if (Object(error) === error) refusals[context.hasErased ? "delete" : "add"](error as object);
        throw error;
      });
      place.unavailable = false;
      return result;
    } finally {
      place.hooked = false;
      // A write now waits for its turn again, behind the calls that hooks have put in front of it.
      place.state = "waiting";
      // A socket or timer that the hook made keeps its context, which must not go on naming who was erased.
      context.erasure = undefined;
    }
  }

  /** Runs `hook` in the place of the call's erasure, on a copy of it. */
  async aroundErasure(
    call: HookCall & { erasure: Erasure },
    hook: (erasure: Erasure) => Promise<number>,
  ): Promise<number> {
    const place = this.join(erasureTargets(call.erasure), undefined, { hooked: true, passes: true });
    try {
      return await this.runHook(place, call, async () => hook(tieToHook(structuredClone(call.erasure))));
    } finally {
      this.lines.leave(place);
    }
  }

  /** Returns the way to note that an erasure is on its way: what its own hooks throw after that is no refusal. */
  erasureNoter(): (erasure: Erasure) => void {
    const innermost = running.getStore();
    return (erasure) => {
      for (let hook = innermost; hook; hook = hook.outer)
        hook.hasErased ||= isDeepStrictEqual(hook.erasure, erasure);
    };
  }

  /** Resolves when an erasure of the entity that hooks may yet refuse has moved on. Nothing if there is none. */
  undecided(entity: Claim): Promise<void> | undefined {
    if (this.hook) return undefined;
    return this.lines
      .placesOf(entity)
      .findLast(({ hooked, passes }) => hooked && passes)
      ?.changed();
  }
}
