import { MemoryError, toMemoryError } from "../spi/errors.js";
import type { StorageOptions } from "../spi/options.js";
import type { StoragePort } from "../spi/port.js";
import { NEVER_SEALED, SEAL_MARK } from "../spi/store-record.js";

function refuseIfSealed({ location }: StoragePort, mark: string | undefined): void {
  if (mark === undefined || mark === NEVER_SEALED) return;
  throw new MemoryError(
    "BAD_CONFIG",
    `The store at ${location} is sealed. Open it with the option sealing, or set CASEMEM_SEAL_KEYS and CASEMEM_SEAL_MASTER for the command.`,
  );
}

/** Another process may yet seal a store that is empty, so the first thing stored in the clear rules that out. */
function claimingAsPlain(port: StoragePort): StoragePort {
  const { addHold } = port;
  let isClaimed = false;
  async function claim(): Promise<void> {
    if (!(await port.swapStoreValue?.(SEAL_MARK, undefined, NEVER_SEALED)))
      refuseIfSealed(port, (await port.readStoreRecord?.())?.[SEAL_MARK]);
    isClaimed = true;
  }
  const claimed = <T>(change: () => Promise<T>): Promise<T> => (isClaimed ? change() : claim().then(change));
  return {
    ...port,
    write: (...args) => claimed(() => port.write(...args)),
    addHold: addHold && ((...args) => claimed(() => addHold(...args))),
  };
}

/**
 * The port that a store with these options works on: sealed if they say so. Read without its keys, a sealed store
 * would seem empty, and an erasure would erase nothing. If this fails, the port is closed.
 */
export async function underSeal(port: StoragePort, options: StorageOptions): Promise<StoragePort> {
  try {
    if (options.sealing) return await options.sealing.wrap(port, options);
    const mark = (await port.readStoreRecord?.())?.[SEAL_MARK];
    refuseIfSealed(port, mark);
    return mark === undefined ? claimingAsPlain(port) : port;
  } catch (error) {
    await port.close?.();
    throw toMemoryError(error, `The ${port.name} backend`);
  }
}
