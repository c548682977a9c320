import type { MemoryWrite } from "../spi/backend.js";
import { type ErasureTarget, hasConditions } from "../spi/erasure.js";
import { isMemoryError } from "../spi/errors.js";

/** A larger batch gains nothing from sharing a commit. */
const MAX_SHARING_CALL = 100;
const MAX_WRITES = 1_000;
const MAX_CHARACTERS = 4_000_000;

/** One call of `store` or `storeAll`, from when it joins its lines until it is sent. */
export class WriteCall {
  /** Those still to be sent. */
  writes: MemoryWrite[] = [];
  /** Set once it is ready to be sent: later calls may then share its commit. */
  group: WriteGroup | undefined;
  /** What the backend answered to this call alone, out of a group. */
  refusal: unknown;
  /** Called when erasures have taken every write. */
  onEmptied: (() => void) | undefined;

  /** The stored memories that its targeted writes would have replaced, and that the targets themselves may miss. */
  replacedUnder(targets: ErasureTarget[], takes: (write: MemoryWrite) => boolean): ErasureTarget[] {
    const byContent = targets.some(
      (target) => (target.caseId ?? target.factId) !== undefined || hasConditions(target),
    );
    return this.writes
      .filter((write) => write.idGiven && byContent && takes(write))
      .map(({ tenantId, entityId, domain, memoryId }) => ({ tenantId, entityId, domain, memoryId }));
  }

  drop(takes: (write: MemoryWrite) => boolean): void {
    this.writes = this.writes.filter((write) => !takes(write));
    if (this.writes.length === 0) this.onEmptied?.();
  }
}

const isRefusal = (error: unknown): boolean => isMemoryError(error) && error.code !== "UNAVAILABLE";

/** Calls that wait for the same entity's turn, sent as one write so that they share its commit. */
export class WriteGroup {
  readonly calls: WriteCall[];
  /** Settles when the group has been sent. */
  readonly sent: Promise<void>;
  #ids: Set<string> | undefined;
  #characters = 0;

  /** `send` waits for the group's turn, and then calls `sendAll`. */
  constructor(first: WriteCall, send: (group: WriteGroup) => Promise<void>) {
    this.calls = [first];
    this.sent = send(this);
  }

  /** Takes the call in, unless it repeats an id or does not fit. */
  admit(call: WriteCall): boolean {
    const [first] = this.calls as [WriteCall];
    if (Math.max(first.writes.length, call.writes.length) > MAX_SHARING_CALL) return false;
    if (!this.#ids) {
      this.#ids = new Set(first.writes.map(({ memoryId }) => memoryId));
      this.#characters = charactersOf(first);
    }
    const ids = this.#ids;
    const characters = this.#characters + charactersOf(call);
    if (ids.size + call.writes.length > MAX_WRITES || characters > MAX_CHARACTERS) return false;
    if (call.writes.some(({ memoryId }) => ids.has(memoryId))) return false;
    this.#characters = characters;
    for (const { memoryId } of call.writes) ids.add(memoryId);
    this.calls.push(call);
    return true;
  }

  /** Rejects if the outcome is unknown. A refusal is noted on the one call that caused it. */
  async sendAll(write: (writes: MemoryWrite[]) => Promise<unknown>): Promise<void> {
    const { calls } = this;
    try {
      await write(
        calls.length === 1 ? (calls[0] as WriteCall).writes : calls.flatMap(({ writes }) => writes),
      );
    } catch (error) {
      if (calls.length === 1 || !isRefusal(error)) throw error;
      // The write was atomic, so none of it happened.
      for (const call of calls) {
        try {
          await write(call.writes);
        } catch (refusal) {
          if (!isRefusal(refusal)) throw refusal;
          call.refusal = refusal;
        }
      }
    }
  }
}

function charactersOf({ writes }: WriteCall): number {
  return writes.reduce((sum, { text, attributes }) => sum + text.length + attributes.length, 0);
}
