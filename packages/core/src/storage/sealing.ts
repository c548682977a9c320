import { MemoryError, toMemoryError } from "../spi/errors.js";
import type { StorageOptions } from "../spi/options.js";
import type { StoragePort } from "../spi/port.js";
import { NEVER_SEALED, SEAL_MARK } from "../spi/store-record.js";

/** Whether a process has seen that its store can never be sealed. */
export interface PlainState {
  isPlain: boolean;
}

function refuseIfSealed({ location }: StoragePort, mark: string | undefined): void {
  if (mark === undefined || mark === NEVER_SEALED) return;
  throw new MemoryError(
    "BAD_CONFIG",
    `The store at ${location} is sealed. Open it with the option sealing, or give the command CASEMEM_SEAL_MASTER and CASEMEM_SEAL_KEYS (for the source of a copy, CASEMEM_SEAL_SOURCE_KEYS).`,
  );
}

/**
 * Another process may yet seal a store that has no mark, so changes look at the mark until there is one. With
 * `mayClaim`, the first thing stored in the clear rules sealing out. An erasure only reads it, as it must work on a full disk.
 */
export function whileUnmarked(port: StoragePort, mayClaim: boolean, state: PlainState): StoragePort {
  if (state.isPlain) return port;
  async function look(): Promise<void> {
    const mark = (await port.readStoreRecord?.())?.[SEAL_MARK];
    refuseIfSealed(port, mark);
    state.isPlain ||= mark === NEVER_SEALED;
  }
  async function claim(): Promise<void> {
    if (mayClaim && (await port.swapStoreValue?.(SEAL_MARK, undefined, NEVER_SEALED))) state.isPlain = true;
    else await look();
  }
  const after =
    <Args extends unknown[], T>(check: () => Promise<void>, change: (...args: Args) => Promise<T>) =>
    (...args: Args): Promise<T> =>
      state.isPlain ? change(...args) : check().then(() => change(...args));
  const { write, addHold, remove, removeTenant } = port;
  return {
    ...port,
    write: after(claim, write),
    addHold: addHold && after(claim, addHold),
    remove: after(look, remove),
    removeTenant: removeTenant && after(look, removeTenant),
  };
}

/**
 * The port that a store with these options works on: sealed if they say so. Read without its keys, a sealed store
 * would seem empty, and an erasure would erase nothing. If this fails, the port is closed.
 */
export async function underSeal(
  port: StoragePort,
  options: StorageOptions,
  state: PlainState,
): Promise<StoragePort> {
  try {
    if (options.sealing) return await options.sealing.wrap(port, options);
    const mark = (await port.readStoreRecord?.())?.[SEAL_MARK];
    refuseIfSealed(port, mark);
    state.isPlain = mark !== undefined;
    return whileUnmarked(port, true, state);
  } catch (error) {
    await port.close?.();
    throw toMemoryError(error, `The ${port.name} backend`);
  }
}
