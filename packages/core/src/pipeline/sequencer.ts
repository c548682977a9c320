import { isMemoryError, MemoryError } from "../spi/errors.js";

/** An entity, or without `entityId` a whole tenant. */
export interface Claim {
  tenantId: string;
  entityId?: string;
}

/** Resolves when a piece of work ends: to `true` if the backend was unavailable to it. */
type Turn = Promise<boolean>;

/** Runs the mutations of an entity one at a time, in call order. Other entities proceed beside them. */
export class Sequencer {
  /** By tenant, then entity. The key `undefined` holds the last tenant-wide turn. */
  readonly #last = new Map<string, Map<string | undefined, Turn>>();

  async run<T>(claims: readonly Claim[], work: () => Promise<T>): Promise<T> {
    let end = (_unavailable: boolean): void => {};
    const turn: Turn = new Promise((resolve) => {
      end = resolve;
    });
    const earlier = this.#enter(claims, turn);
    let unavailable = false;
    try {
      // Waiting out one timeout after another would break the promise to fail within timeoutMs.
      if (earlier.size > 0 && (await Promise.all(earlier)).includes(true)) {
        throw new MemoryError(
          "UNAVAILABLE",
          "The backend was unavailable to an earlier change of the same entity, so this one was not sent. Try again.",
        );
      }
      return await work();
    } catch (error) {
      unavailable = !isMemoryError(error) || error.code === "UNAVAILABLE";
      throw error;
    } finally {
      this.#leave(claims, turn);
      end(unavailable);
    }
  }

  #enter(claims: readonly Claim[], turn: Turn): Set<Turn> {
    const earlier = new Set<Turn>();
    for (const { tenantId, entityId } of claims) {
      const turns = this.#last.get(tenantId) ?? new Map<string | undefined, Turn>();
      for (const other of entityId === undefined
        ? turns.values()
        : [turns.get(undefined), turns.get(entityId)]) {
        if (other !== undefined && other !== turn) earlier.add(other);
      }
      this.#last.set(tenantId, turns.set(entityId, turn));
    }
    return earlier;
  }

  #leave(claims: readonly Claim[], turn: Turn): void {
    for (const { tenantId, entityId } of claims) {
      const turns = this.#last.get(tenantId);
      if (turns?.get(entityId) === turn) turns.delete(entityId);
      if (turns?.size === 0) this.#last.delete(tenantId);
    }
  }
}
