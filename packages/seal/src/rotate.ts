import { randomInt } from "node:crypto";
import { DEFAULT_TIMEOUT_MS, MemoryError } from "@casemem/core";
import { type Head, KeyStore } from "./keys/key-store.js";
import { type Master, masterOf } from "./master.js";
import { type SealingOptions, settingsOf } from "./open.js";
import { Root, wrongRoot } from "./root.js";

/** The key store keeps a generation in 32 bits. */
const GENERATIONS = 2 ** 31;

/** Whoever then destroyed "the old key" would lose everything. A key service may keep several versions under one name. */
async function refuseIfInUse(head: Head, newMaster: Master): Promise<void> {
  const [key] = [newMaster].flat();
  if (typeof key !== "string") return;
  const [opened] = await Promise.allSettled([Root.of(head, masterOf(key), DEFAULT_TIMEOUT_MS)]);
  if (opened.status === "fulfilled")
    throw new MemoryError(
      "BAD_CONFIG",
      "The key store is already under the new master key, so keep that key. To rotate, make another with: openssl rand -base64 32",
    );
}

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
    await refuseIfInUse(head, options.newMaster);
    const [old, next] = [await Root.of(head, master, DEFAULT_TIMEOUT_MS), new Root(randomInt(GENERATIONS))];
    const root = await next.wrappedBy(newMaster, head.id, DEFAULT_TIMEOUT_MS);
    // A key service that may wrap and not unwrap would lose everything.
    if (!next.hasKeysOf(await Root.of({ ...head, root }, newMaster, DEFAULT_TIMEOUT_MS))) throw wrongRoot();
    return await store.rotate(head.generation, { generation: next.generation, root }, (record) =>
      next.seal(record, old.open(record)),
    );
  } finally {
    await store.database.close();
  }
}
