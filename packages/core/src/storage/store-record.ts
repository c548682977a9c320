import { internalsOf } from "../pipeline/create-store.js";
import { MemoryError, toMemoryError } from "../spi/errors.js";
import type { StoragePort } from "../spi/port.js";
import type { CaseMemoryStore } from "../spi/store.js";
import type { StoreRecordKeeper } from "../spi/store-record.js";

/** `undefined` for a port that keeps no record. */
export function recordKeeper(port: StoragePort, readOnly = false): StoreRecordKeeper | undefined {
  const readRecord = port.readStoreRecord?.bind(port);
  const swapValue = port.swapStoreValue?.bind(port);
  if (!readRecord || !swapValue) return undefined;
  const fail = (error: unknown): never => {
    throw toMemoryError(error, `The ${port.name} backend`);
  };
  const read: StoreRecordKeeper["read"] = () => readRecord().catch(fail);
  return {
    read,
    async change(name, next) {
      if (readOnly)
        throw new MemoryError("READ_ONLY", "The store is read-only. Open it without readOnly to change it.");
      for (;;) {
        const found = (await read())[name];
        const value = next(found);
        if (value === undefined || value === found) return found;
        if (await swapValue(name, found, value).catch(fail)) return value;
      }
    },
  };
}

/** The record of a store, decorated or not, past its guard and hooks. A memory service and `remote` have none. */
export function storeRecordOf(store: CaseMemoryStore): StoreRecordKeeper | undefined {
  return internalsOf(store).dispatcher.backend.record;
}
