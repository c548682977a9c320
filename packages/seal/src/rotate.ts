import { DEFAULT_TIMEOUT_MS } from "@casemem/core";
import { KeyStore } from "./keys/key-store.js";
import { type Master, masterOf } from "./master.js";
import { type SealingOptions, settingsOf } from "./open.js";
import { Root } from "./root.js";

/**
 * Encrypts every key under a new root key and `newMaster`, all or none, and resolves to their number. Once the old
 * master key is destroyed, no older copy of the key store opens anything.
 */
export async function rotateKeys(options: SealingOptions & { newMaster: Master }): Promise<number> {
  const { keys, master } = settingsOf(options);
  const newMaster = masterOf(options.newMaster);
  const store = await KeyStore.at(keys, false, DEFAULT_TIMEOUT_MS);
  try {
    const { head } = await store.read(undefined);
    const [old, next] = [await Root.of(head, master, DEFAULT_TIMEOUT_MS), new Root(head.generation + 1)];
    const root = await next.wrappedBy(newMaster, head.id, DEFAULT_TIMEOUT_MS);
    // A key service that may wrap and not unwrap would lose everything.
    await Root.of({ ...head, root }, newMaster, DEFAULT_TIMEOUT_MS);
    return await store.rotate(head.generation, root, (record) => next.seal(record, old.open(record)));
  } finally {
    await store.database.close();
  }
}
