import { type EntityKey, type EntityVersion, isMemoryError } from "@casemem/core";
import { isHeldConflict } from "@casemem/core/internal";
import type { EntitySeal } from "./entity-seal.js";
import { type InnerPort, inPlainNames, namesOfHold, sweep } from "./inner.js";
import type { Keyring } from "./keyring.js";

type Work<T> = (seal: EntitySeal) => Promise<T>;
type Read = unknown[] | { version?: EntityVersion; records?: unknown[] } | undefined;

/** Whether a read shows that there are rows under its key. */
function showsRows(read: Read): boolean {
  if (Array.isArray(read)) return read.length > 0;
  return read?.version !== undefined || Boolean(read?.records?.length);
}

function resultOf<T>(outcome: PromiseSettledResult<T>): T {
  if (outcome.status === "rejected") throw outcome.reason;
  return outcome.value;
}

/** Runs a call of one entity under its key, and again under the next one if that key turns out to be destroyed. */
export class Calls {
  readonly #port: InnerPort;
  readonly #keyring: Keyring;

  constructor(port: InnerPort, keyring: Keyring) {
    this.#port = port;
    this.#keyring = keyring;
  }

  /** The key is confirmed beside the read, which costs no further wait. `empty` is the answer if there is none. */
  async read<T extends Read>(entity: EntityKey, empty: T, work: Work<T>): Promise<T> {
    for (; ; this.#keyring.forget(entity)) {
      const [seal] = await this.#keyring.find([entity]);
      if (!seal) return empty;
      const [outcome, lost] = await Promise.allSettled([work(seal), this.#keyring.lost([seal])]);
      if (resultOf(lost).size > 0) continue;
      const result = resultOf(outcome);
      // A destroyed key that a rollback has brought back has no rows, so other reads are spared this wait.
      if (!showsRows(result)) await this.#keyring.catchUp();
      return result;
    }
  }

  /** For holds, which an erasure moves away: the key is confirmed once they have been read. */
  async readThenConfirm<T>(entity: EntityKey, empty: T, work: Work<T>): Promise<T> {
    for (; ; this.#keyring.forget(entity)) {
      const [seal] = await this.#keyring.find([entity]);
      if (!seal) return empty;
      const [result] = await Promise.all([work(seal), this.#keyring.catchUp()]);
      if ((await this.#keyring.lost([seal])).size === 0) return result;
    }
  }

  /** A change of what is already stored, which needs no key if there is none. */
  async edit<T>(entity: EntityKey, empty: () => T, work: Work<T>): Promise<T> {
    await this.#keyring.catchUp();
    return this.#change(entity, async () => (await this.#keyring.find([entity]))[0], work, empty);
  }

  /** A change that makes a key if need be. */
  add<T>(entity: EntityKey, isNamed: boolean, work: Work<T>): Promise<T> {
    return this.#change(entity, async () => (await this.#keyring.obtain([entity], isNamed))[0], work);
  }

  /** What a refusal by a hold becomes for the caller. */
  async explained(error: unknown, seals: readonly EntitySeal[]): Promise<unknown> {
    if (!isHeldConflict(error)) return error;
    const names: [string, string][] = [];
    for (const seal of seals)
      for (const hold of await this.#port.readHolds(seal.stored))
        names.push(...namesOfHold(hold, seal.openHold(hold)));
    return inPlainNames(error, names);
  }

  /** The key is confirmed afterwards: only that shows that no erasure has overlooked the change. */
  async #change<T>(
    entity: EntityKey,
    sealOf: () => Promise<EntitySeal | undefined>,
    work: Work<T>,
    empty?: () => T,
  ): Promise<T> {
    for (; ; this.#keyring.forget(entity)) {
      const seal = await sealOf();
      if (!seal) return (empty as () => T)();
      const [outcome] = await Promise.allSettled([work(seal)]);
      if (outcome.status === "rejected" && isMemoryError(outcome.reason, "UNAVAILABLE")) throw outcome.reason;
      if ((await this.#keyring.settled([seal])).size > 0) await sweep(this.#port, seal.stored);
      else if (outcome.status === "fulfilled") return outcome.value;
      else throw await this.explained(outcome.reason, [seal]);
    }
  }
}
