import type { MemoryWrite } from "../spi/backend.js";
import type { Moment } from "../spi/erased-since.js";
import { isMemoryError } from "../spi/errors.js";

/** A larger batch gains nothing from sharing a commit. */
const MAX_SHARING_CALL = 100;
const MAX_WRITES = 1_000;
const MAX_CHARACTERS = 4_000_000;

/** The memories of one call, from when its hooks have run until they are sent. */
export interface WriteCall {
  /** Those still to be sent. An erasure that overtakes the call takes out what it targets. */
  writes: MemoryWrite[];
  /** Set if the call is part of fenced work: when that work began. */
  began?: Moment;
  /** Set once it is ready to be sent: later calls may then share its commit. */
  group?: WriteGroup;
  /** What the backend answered to this call alone, out of a group. */
  refusal?: unknown;
  /** Called when erasures have taken every write. */
  onEmptied?: () => void;
}

const wroteNothing = (error: unknown): boolean => isMemoryError(error) && error.code !== "UNAVAILABLE";

function charactersOf({ writes }: WriteCall): number {
  return writes.reduce((sum, { text, attributes }) => sum + text.length + attributes.length, 0);
}

/** Calls that wait in the same line, sent as one write so that they share its commit. */
export class WriteGroup {
  readonly calls: [WriteCall, ...WriteCall[]];
  /** Settles when the group has been sent. */
  readonly sent: Promise<void>;
  #ids: Set<string> | undefined;
  #characters = 0;

  /** `send` waits until the group is at the front, and then calls `sendAll`. */
  constructor(first: WriteCall, send: (group: WriteGroup) => Promise<void>) {
    this.calls = [first];
    this.sent = send(this);
  }

  /** Takes the call in, unless it repeats an id or does not fit. */
  admit(call: WriteCall): boolean {
    const [first] = this.calls;
    if (Math.max(first.writes.length, call.writes.length) > MAX_SHARING_CALL) return false;
    if (!this.#ids) {
      this.#ids = new Set(first.writes.map(({ memoryId }) => memoryId));
      this.#characters = charactersOf(first);
    }
    const ids = this.#ids;
    const characters = this.#characters + charactersOf(call);
    if (ids.size + call.writes.length > MAX_WRITES || characters > MAX_CHARACTERS) return false;
    // An update may have to try again, and needs its own slot for that.
    if (call.writes.some(({ memoryId, replaces }) => replaces || ids.has(memoryId))) return false;
    this.#characters = characters;
    for (const { memoryId } of call.writes) ids.add(memoryId);
    this.calls.push(call);
    return true;
  }

  /** Rejects if the outcome is unknown. A refusal is noted on the one call that caused it. */
  async sendAll(write: (calls: WriteCall[]) => Promise<void>): Promise<void> {
    try {
      await write(this.calls);
    } catch (error) {
      if (this.calls.length === 1 || !wroteNothing(error)) throw error;
      for (const call of this.calls) {
        await write([call]).catch((refusal: unknown) => {
          if (!wroteNothing(refusal)) throw refusal;
          call.refusal = refusal;
        });
      }
    }
  }
}
