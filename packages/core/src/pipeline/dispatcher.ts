import { type Backend, backendError, callBackend, type MemoryWrite } from "../spi/backend.js";
import { fenceStart, noteErased } from "../spi/erased-since.js";
import { type Erasure, erasureTargets } from "../spi/erasure.js";
import { MemoryError, redactError, toMemoryError } from "../spi/errors.js";
import { isHeldConflict } from "../spi/holds.js";
import { DEFAULT_TIMEOUT_MS, type StoreHook, type StoreOptions, warn } from "../spi/options.js";
import type { Principal, StoreCall, StoreMethod } from "../spi/store.js";
import { claimsOf, Guard, needsOfWrites } from "../tenancy/guard.js";
import { actorOf, pinPrincipal, resolvePrincipal } from "../tenancy/principal.js";
import { invalid } from "../validate/checks.js";
import { clockOf } from "../validate/options.js";
import {
  enclosingCalls,
  type HookedCall,
  inScope,
  noteFailure,
  noteHookError,
  noteSent,
  openScope,
} from "./hook-scope.js";
import { Lines, Slot } from "./lines.js";
import { OPERATIONS, type Operation } from "./operations.js";
import { Queue } from "./queue.js";

/** An `around` hook of one method. `onRefused` hears of the calls that never reach it. */
export interface AroundHook {
  around(call: StoreCall, next: () => Promise<unknown>): Promise<unknown>;
  onRefused?(method: StoreMethod, error: unknown): void;
}

/** The way that one method of one store takes. */
export interface Route {
  method: StoreMethod;
  /** The first is the outermost. */
  hooks: readonly AroundHook[];
}

/** A call that has passed validation and the guard. */
interface Admitted {
  method: StoreMethod;
  operation: Operation;
  checked: unknown;
  principal: Principal;
  /** The `principal` option that the calls of its hooks go by. */
  caller: StoreOptions["principal"];
}

const freshRequest = ({ operation, checked }: Admitted): unknown =>
  (operation.toRequest ?? structuredClone)(checked);

/** Each hook gets a copy of its own, made only if it looks, so that none can change the call. */
function showCall(call: Admitted): StoreCall {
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

/** Takes every call of a store along one path: validation, the guard, a slot in line, the hooks, the backend. */
export class Dispatcher {
  readonly hooks: readonly StoreHook[];
  /** This one, or for a store inside a transaction that of its parent: they share listeners and close together. */
  readonly root: Dispatcher;
  readonly #backend: Backend;
  readonly #options: StoreOptions;
  readonly #now: () => number;
  readonly #guard: Guard;
  readonly #lines: Lines;
  readonly #queue: Queue;
  readonly #writeHooks: readonly StoreHook[];
  readonly #listeners = new Set<{ of: Dispatcher; listener(erasure: Erasure): unknown }>();
  #underWay = 0;
  #whenIdle: (() => void) | undefined;
  #closing: Promise<void> | undefined;

  constructor(backend: Backend, options: StoreOptions, parent?: Dispatcher) {
    this.hooks = [...(options.hooks ?? [])];
    this.root = parent ?? this;
    this.#backend = backend;
    this.#options = { ...options };
    this.#now = clockOf(options);
    this.#guard = new Guard(backend.name, backend.capabilities, options);
    this.#lines = new Lines(options.timeoutMs ?? DEFAULT_TIMEOUT_MS);
    this.#queue = new Queue(backend, this.#lines, this.#now, this.root);
    this.#writeHooks = this.hooks.filter(({ beforeWrite }) => beforeWrite);
  }

  /** The request is copied and the slot taken before this returns, so calls keep their order without `await`. */
  dispatch({ method, hooks }: Route, request: unknown): Promise<unknown> {
    const operation: Operation = OPERATIONS[method];
    const hasHooks = hooks.length > 0 || this.#hasWriteHooks(operation);
    let call: Admitted;
    try {
      this.#assertOpen();
      // A hook may run long after its call, and its own calls must act as that call did.
      const caller = hasHooks ? pinPrincipal(this.#caller()) : this.#caller();
      const checked = operation.check(request, this.#now());
      const principal = actorOf(caller);
      const access = operation.guard === "erasure" ? OPERATIONS[(checked as Erasure).kind] : operation;
      this.#guard.admit(access, checked, principal);
      call = { method, operation, checked, principal, caller };
    } catch (thrown) {
      const error = backendError(this.#backend, thrown);
      for (const each of hooks) each.onRefused?.(method, error);
      return Promise.reject(error);
    }
    const slot = this.#join(call, hasHooks);
    return this.#track(hasHooks ? this.#throughHooks(call, slot, hooks) : this.#carryOut(call, slot));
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

  /** A change joins the line of each entity that it claims. Any other call gets a slot that is in no line. */
  #join({ operation, checked }: Admitted, hasHooks: boolean): Slot {
    const { kind, overtakesPurges } = operation;
    const parent = enclosingCalls().find(({ dispatcher, slot }) => dispatcher === this && slot.hasHooks);
    const slot = new Slot(kind === "erase", parent?.slot);
    if (kind === "read" || kind === "upkeep") return slot;
    slot.hasHooks = slot.hadHooks = hasHooks;
    slot.began = fenceStart();
    if (overtakesPurges && this.#backend.purgesBesideWrites) slot.isApartFrom = () => true;
    this.#lines.join(slot, claimsOf(operation, checked));
    return slot;
  }

  /**
   * An erasure's hooks run at the front of the line and hold it to their end, so that a ledger's entries enclose that
   * erasure alone. The hooks of any other call start at once, and `next` goes on to wait in its slot.
   */
  async #throughHooks(call: Admitted, slot: Slot, hooks: readonly AroundHook[]): Promise<unknown> {
    const erasure = slot.isErasure ? (call.checked as Erasure) : undefined;
    const hooked: HookedCall = { dispatcher: this, slot, caller: call.caller, erasure };
    const scope = openScope(hooked);
    const isChange = slot.lines.size > 0;
    let isHandedOn = false;

    const last = (): Promise<unknown> => {
      this.#assertOpen();
      // The hooks keep their slot, so the delete takes another, which goes in front of it.
      if (erasure) return this.#carryOut(call, this.#join(call, false));
      if (isChange && (isHandedOn || !scope.call))
        throw invalid(
          "A hook may call next for a change only once, before it returns. To try again, call the store.",
        );
      isHandedOn = true;
      slot.hasHooks = this.#hasWriteHooks(call.operation);
      return this.#carryOut(call, slot);
    };
    const step = (at: number): Promise<unknown> =>
      inScope(scope, async () => {
        const hook = hooks[at];
        if (!hook) return await this.#track(last());
        try {
          return await hook.around(showCall(call), () => step(at + 1));
        } catch (error) {
          if (erasure) noteHookError(hooked, error);
          throw error;
        }
      });

    try {
      if (erasure) await this.#lines.reachFront(slot);
      const result = await step(0);
      slot.failure = undefined;
      return result;
    } finally {
      scope.call = undefined;
      if (!isHandedOn) this.#lines.leave(slot);
    }
  }

  /** What follows the `around` hooks. A write waits for the front itself, since its embedder runs before that. */
  async #carryOut(call: Admitted, slot: Slot): Promise<unknown> {
    const { method, operation, checked } = call;
    const [backend, queue] = [this.#backend, this.#queue];
    const checkFields = (write: MemoryWrite): void => this.#guard.need(needsOfWrites([write]));
    const writing = { queue, slot, now: this.#now, hooks: this.#writeHooks, checkFields };
    const run = (): Promise<unknown> =>
      operation.run?.(checked, backend, writing) ?? callBackend(backend, method as never, checked as never);
    const forward = backend.forward && (async () => backend.forward?.(method, freshRequest(call)));
    try {
      if (operation.kind === "write") return await run();
      if (operation.kind === "erase") return await this.#erase(checked as Erasure, slot, forward);
      if (operation.kind === "change") return await queue.atFront(slot, forward ?? run);
      return await (forward ?? run)();
    } catch (error) {
      // What a `beforeWrite` hook throws reaches the caller as it is.
      throw operation.kind === "write" ? error : backendError(backend, error);
    } finally {
      this.#lines.leave(slot);
    }
  }

  async #erase(erasure: Erasure, slot: Slot, forward?: () => Promise<unknown>): Promise<unknown> {
    const targets = erasureTargets(erasure);
    noteSent(erasure);
    // A faulty listener must not keep a person's data in the store.
    for (const { listener } of [...this.root.#listeners])
      (async () => listener(structuredClone(erasure)))().catch((error) =>
        warn(this.#options, `An onErase listener failed (${redactError(error).name}).`),
      );
    try {
      const count = await this.#queue.atFront(slot, forward ?? (() => this.#queue.erase(slot, targets)));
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
    return kind === "write" && this.#writeHooks.length > 0;
  }

  /** The call of this store in whose hook the current code runs. */
  #enclosing(): HookedCall | undefined {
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
      await this.#backend.close?.();
    } catch (error) {
      throw toMemoryError(error, `Closing the ${this.#backend.name} backend`);
    }
  }
}
