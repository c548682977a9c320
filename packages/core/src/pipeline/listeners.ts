import type { Erasure } from "../spi/erasure.js";
import { redactError } from "../spi/errors.js";
import { type StoreOptions, warn } from "../spi/options.js";
import { processWide } from "../spi/process-wide.js";

type Listener = (erasure: Erasure) => void;

/** For an erasure that a listener of a store with holds was given: resolves to whether a hold refused it. */
export const heldBack: WeakMap<Erasure, Promise<boolean>> = processWide("heldBack", () => new WeakMap());

/** A store's `onErase` listeners. A store and those that it has joined to transactions hear each other's erasures. */
export class ErasureListeners {
  readonly #options: StoreOptions;
  readonly #own = new Set<Listener>();
  readonly #root: ErasureListeners;
  /** Held weakly, since nobody closes the store of a transaction. */
  readonly #joined = new Set<WeakRef<ErasureListeners>>();
  #isKnownToRoot: boolean;

  constructor(options: StoreOptions, root?: ErasureListeners) {
    this.#options = options;
    this.#root = root ?? this;
    this.#isKnownToRoot = !root;
  }

  add(listener: Listener): () => void {
    if (!this.#isKnownToRoot) {
      const joined = this.#root.#joined;
      for (const other of joined) if (!other.deref()) joined.delete(other);
      joined.add(new WeakRef(this));
      this.#isKnownToRoot = true;
    }
    // Wrapped, so that two subscriptions of one function end separately.
    const subscription: Listener = (erasure) => listener(erasure);
    this.#own.add(subscription);
    return () => void this.#own.delete(subscription);
  }

  tell(erasure: Erasure, isHeldBack?: Promise<boolean>): void {
    // A faulty listener must not keep a person's data in the store.
    const report = (error: unknown): void =>
      warn(this.#options, `An onErase listener failed (${redactError(error).name}).`);
    const stores = [this.#root, ...[...this.#root.#joined].flatMap((other) => other.deref() ?? [])];
    for (const listener of stores.flatMap((store) => [...store.#own])) {
      const copy = structuredClone(erasure);
      if (isHeldBack) heldBack.set(copy, isHeldBack);
      try {
        Promise.resolve(listener(copy)).catch(report);
      } catch (error) {
        report(error);
      }
    }
  }

  clear(): void {
    this.#own.clear();
  }
}
