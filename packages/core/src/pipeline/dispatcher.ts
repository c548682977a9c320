import { type Backend, backendError, callBackend } from "../spi/backend.js";
import { fenceStart, noteErased } from "../spi/erased-since.js";
import { type Erasure, erasureTargets } from "../spi/erasure.js";
import { MemoryError, redactError, toMemoryError } from "../spi/errors.js";
import { isHeldConflict } from "../spi/holds.js";
import { DEFAULT_TIMEOUT_MS, type StoreHook, type StoreOptions, warn } from "../spi/options.js";
import type { Principal, StoreCall, StoreMethod } from "../spi/store.js";
import type { RefusedCall } from "../tenancy/access.js";
import { claimsOf, Guard } from "../tenancy/guard.js";
import { actorOf, pinAmbientPrincipal, pinPrincipal, resolvePrincipal } from "../tenancy/principal.js";
import { invalid } from "../validate/checks.js";
import { clockOf } from "../validate/options.js";
import { type Call, enclosingCalls, hookScopes, noteFailure, noteHookError, noteSent } from "./hook-scope.js";
import { Lines, Seat } from "./lines.js";
import { OPERATIONS, type Operation } from "./operations.js";
import { type Parts, sendErasure } from "./send.js";

/** One layer around a method: an `around` or an `aroundErase`. `onRefused` hears of calls that the checks stop. */
export type Layer =
  | { around: NonNullable<StoreHook["around"]>; onRefused?(call: RefusedCall, error: unknown): void }
  | { aroundErase: NonNullable<StoreHook["aroundErase"]> };

/** The way that one method of one store takes. The first of its hooks is the outermost. */
export interface Path {
  dispatcher: Dispatcher;
  method: StoreMethod;
  hooks: readonly Layer[];
}

const freshRequest = ({ method, checked }: Call): unknown =>
  (OPERATIONS[method].toRequest ?? structuredClone)(checked);

/** Each hook gets a copy of its own, made only if it looks, so that none can change the call. */
function showCall(call: Call): StoreCall {
  let request: unknown;
  return {
    method: call.method,
    principal: { ...call.principal },
    get request() {
      request ??= freshRequest(call);
      return request;
    },
  } as StoreCall;
}

/** Takes every call of a store along one path: validation, the guard, a seat in line, the hooks, the backend. */
export class Dispatcher {
  readonly hooks: readonly StoreHook[];
  /** This one, or for a store inside a transaction that of its parent: they share listeners and close together. */
  readonly root: Dispatcher;
  readonly #options: StoreOptions;
  readonly #parts: Parts;
  readonly #listeners = new Set<{ of: Dispatcher; listener(erasure: Erasure): unknown }>();
  #underWay = 0;
  #whenIdle: (() => void) | undefined;
  #closing: Promise<void> | undefined;

  constructor(backend: Backend, options: StoreOptions, parent?: Dispatcher) {
    this.hooks = [...(options.hooks ?? [])];
    this.root = parent ?? this;
    this.#options = { ...options };
    this.#parts = {
      backend,
      guard: new Guard(backend.name, backend.capabilities, options),
      lines: new Lines(options.timeoutMs ?? DEFAULT_TIMEOUT_MS),
      now: clockOf(options),
      writeHooks: this.hooks.filter(({ beforeWrite }) => beforeWrite),
      root: this.root,
    };
  }

  /** The request is copied and the seat taken before this returns, so calls keep their order without `await`. */
  dispatch(
    { method, hooks }: Path,
    request: unknown,
    check: Operation["check"] = OPERATIONS[method].check,
  ): Promise<unknown> {
    const operation: Operation = OPERATIONS[method];
    const hasHooks = hooks.length > 0 || this.#hasWriteHooks(operation);
    try {
      this.#assertOpen();
      // A hook may run long after its call, and its own calls must act as that call did.
      const caller = hasHooks ? pinPrincipal(this.#caller()) : this.#caller();
      const checked = check(request, this.#parts.now());
      const principal = actorOf(caller);
      const access = operation.guard === "erasure" ? OPERATIONS[(checked as Erasure).kind] : operation;
      this.#parts.guard.admit(access, checked, principal);
      const seat = this.#join(operation, checked, hasHooks);
      const call: Call = { dispatcher: this, method, checked, principal, caller, seat };
      return this.#track(hasHooks ? this.#throughHooks(call, hooks) : this.#carryOut(call));
    } catch (thrown) {
      const error = backendError(this.#parts.backend, thrown);
      for (const hook of hooks)
        if ("around" in hook) hook.onRefused?.({ method, principal: this.principal() }, error);
      return Promise.reject(error);
    }
  }

  now(): number {
    return this.#parts.now();
  }

  get backend(): Backend {
    return this.#parts.backend;
  }

  principal(): Principal | undefined {
    const principal = resolvePrincipal(this.#caller());
    return typeof principal === "string" ? undefined : principal;
  }

  onErase(listener: (erasure: Erasure) => void): () => void {
    const subscription = { of: this, listener };
    this.root.#listeners.add(subscription);
    return () => void this.root.#listeners.delete(subscription);
  }

  /** Refuses new calls, waits for those under way, and then closes the backend once. */
  close(): Promise<void> {
    this.#closing ??= Promise.resolve().then(() => this.#release());
    if (!this.#enclosing()) return this.#closing;
    // A hook would wait for itself. A failure to close reaches whoever calls again from outside.
    this.#closing.catch(() => {});
    return Promise.resolve();
  }

  /** A change joins the line of each entity that it claims. Any other call gets a seat that is in no line. */
  #join(operation: Operation, checked: unknown, hasHooks: boolean): Seat {
    const { kind, overtakesPurges } = operation;
    const parent = enclosingCalls().find(({ dispatcher, seat }) => dispatcher === this && seat.hasHooks);
    const seat = new Seat(kind === "erase", parent?.seat);
    if (kind === "read" || kind === "upkeep") return seat;
    seat.hasHooks = hasHooks;
    seat.began = fenceStart();
    if (overtakesPurges && this.#parts.backend.purgesBesideWrites) seat.isApartFrom = () => true;
    this.#parts.lines.join(seat, claimsOf(operation, checked));
    return seat;
  }

  /**
   * An erasure's hooks run at the front of the line and hold it to their end, so that a ledger's entries enclose that
   * erasure alone. The hooks of any other call start at once, and `next` goes on to wait in its seat.
   */
  async #throughHooks(call: Call, hooks: readonly Layer[]): Promise<unknown> {
    const { method, checked, seat } = call;
    const scope: { call?: Call } = { call };
    const scopes = [scope, ...(hookScopes.getStore() ?? []).filter((outer) => outer.call)];
    const asCaller = pinAmbientPrincipal();
    const isChange = seat.lines.size > 0;
    let isHandedOn = false;
    let failureInLine: unknown;

    const last = (): Promise<unknown> => {
      this.#assertOpen();
      // The hooks keep their seat, so the delete takes another, which goes in front of it.
      if (seat.isErasure)
        return this.#carryOut({ ...call, seat: this.#join(OPERATIONS[method], checked, false) });
      if (isChange && (isHandedOn || !scope.call))
        throw invalid(
          "A hook may call next for a change only once, before it returns. To try again, call the store.",
        );
      isHandedOn = true;
      seat.hasHooks = this.#hasWriteHooks(OPERATIONS[method]);
      return this.#carryOut(call);
    };
    const runHook = async (at: number): Promise<unknown> => {
      const hook = hooks[at];
      const next = () => step(at + 1);
      try {
        if (hook && "around" in hook) return await hook.around(showCall(call), next);
        if (failureInLine) throw failureInLine;
        if (hook)
          return await hook.aroundErase(structuredClone(checked as Erasure), next as () => Promise<number>);
      } catch (error) {
        if (seat.isErasure) noteHookError(call, error);
        throw error;
      }
      return this.#track(last());
    };
    // A hook may leave `next` to a pool or an emitter, where another request's principal holds.
    const step = (at: number): Promise<unknown> => asCaller(() => hookScopes.run(scopes, runHook, at));

    try {
      if (seat.isErasure)
        await this.#parts.lines.atFront(seat).catch((error) => {
          // `around` still sees the call, and gets this from `next`.
          failureInLine = error;
          noteFailure(error);
          this.#parts.lines.leave(seat);
        });
      const result = await step(0);
      seat.failure = undefined;
      return result;
    } finally {
      scope.call = undefined;
      if (!isHandedOn) this.#parts.lines.leave(seat);
    }
  }

  /** What follows the `around` hooks. A write waits for the front itself, since its embedder runs before that. */
  async #carryOut(call: Call): Promise<unknown> {
    const { method, checked, seat } = call;
    const operation: Operation = OPERATIONS[method];
    const { backend, lines } = this.#parts;
    const run = (): Promise<unknown> =>
      operation.run?.(checked, this.#parts, seat) ?? callBackend(backend, method as never, checked as never);
    const forward = backend.forward && (async () => backend.forward?.(method, freshRequest(call)));
    try {
      if (operation.kind === "write") return await run();
      if (operation.kind === "erase") return await this.#erase(checked as Erasure, seat, forward);
      if (operation.kind === "change") return await lines.atFront(seat, forward ?? run);
      return await (forward ?? run)();
    } finally {
      lines.leave(seat);
    }
  }

  async #erase(erasure: Erasure, seat: Seat, forward?: () => Promise<unknown>): Promise<unknown> {
    const targets = erasureTargets(erasure);
    noteSent(erasure);
    // A faulty listener must not keep a person's data in the store.
    for (const { listener } of [...this.root.#listeners])
      (async () => listener(structuredClone(erasure)))().catch((error) =>
        warn(this.#options, `An onErase listener failed (${redactError(error).name}).`),
      );
    try {
      const count = await this.#parts.lines.atFront(
        seat,
        forward ?? (() => sendErasure(targets, this.#parts, seat)),
      );
      noteErased(this.root, targets);
      return count;
    } catch (error) {
      noteFailure(error);
      // It may have happened all the same.
      if (!isHeldConflict(error)) noteErased(this.root, targets);
      throw error;
    }
  }

  #hasWriteHooks({ kind }: Operation): boolean {
    return kind === "write" && this.#parts.writeHooks.length > 0;
  }

  /** The call of this store in whose hook the current code runs. */
  #enclosing(): Call | undefined {
    return enclosingCalls().find(({ dispatcher }) => dispatcher === this);
  }

  #caller(): StoreOptions["principal"] {
    return this.#enclosing()?.caller ?? this.#options.principal;
  }

  #assertOpen(): void {
    if ((this.#closing ?? this.root.#closing) && !this.#enclosing())
      throw new MemoryError("CLOSED", "The store is closed. Open a new one.");
  }

  /** Counts the call as under way, here and in the root. */
  async #track<T>(call: Promise<T>): Promise<T> {
    this.#underWay++;
    try {
      return await (this.root === this ? call : this.root.#track(call));
    } finally {
      if (--this.#underWay === 0) this.#whenIdle?.();
    }
  }

  async #release(): Promise<void> {
    if (this.#underWay > 0)
      await new Promise<void>((resolve) => {
        this.#whenIdle = resolve;
      });
    for (const each of this.root.#listeners) if (each.of === this) this.root.#listeners.delete(each);
    try {
      await this.#parts.backend.close?.();
    } catch (error) {
      throw toMemoryError(error, `Closing the ${this.#parts.backend.name} backend`);
    }
  }
}
