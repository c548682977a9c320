import type { StoreRecord } from "@casemem/core";
import type { Routine } from "./driver.js";
import type { Format } from "./format.js";

export function* readStoreRecord(format: Format): Routine<StoreRecord> {
  return format.version < 3 ? {} : Object.fromEntries(yield ["SELECT name, value FROM casemem_store", []]);
}

export function* swapStoreValue(name: string, found: string | undefined, value: string): Routine<boolean> {
  const changed = yield found === undefined
    ? ["INSERT INTO casemem_store VALUES (?, ?) ON CONFLICT DO NOTHING RETURNING 1", [name, value]]
    : ["UPDATE casemem_store SET value = ? WHERE name = ? AND value = ? RETURNING 1", [value, name, found]];
  return changed.length > 0;
}
