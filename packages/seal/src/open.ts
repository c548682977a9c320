import { DEFAULT_TIMEOUT_MS, MemoryError, type StoragePort, type StoreOptions } from "@casemem/core";
import { NEVER_SEALED, SEAL_MARK } from "@casemem/core/internal";
import { randomName } from "./cipher.js";
import { type InnerPort, NEEDED } from "./inner.js";
import { Keyring } from "./keyring.js";
import { foreignKeys, type Head, KeyStore } from "./keys/key-store.js";
import { formatMark, Marks, parseMark } from "./marks.js";
import { type Master, type MasterKey, masterOf } from "./master.js";
import { Root } from "./root.js";

export interface SealingOptions {
  /** The key store: a `sqlite:` or `postgres:` URL. Keep it, and its backups, apart from the data. */
  keys: string;
  master: Master;
}

export interface Settings {
  keys: string;
  master: MasterKey;
}

export function settingsOf(options: SealingOptions): Settings {
  if (!/^(sqlite:|postgres(ql)?:\/\/)/i.test(options?.keys))
    throw new MemoryError(
      "BAD_CONFIG",
      "keys must be the address of a key store, and start with sqlite: or postgres://.",
    );
  return { keys: options.keys, master: masterOf(options.master) };
}

function sealable(port: StoragePort): InnerPort {
  if (port.searchIndex?.isPreferred)
    throw new MemoryError("BAD_CONFIG", 'A database cannot search sealed text. Leave search: "native" out.');
  if (NEEDED.every((method) => port[method])) return port as InnerPort;
  throw new MemoryError(
    "BAD_CONFIG",
    `The ${port.name} backend cannot be sealed. Use SQLite, Postgres, Redis or JSON.`,
  );
}

function notSealed({ location }: StoragePort): MemoryError {
  return new MemoryError(
    "BAD_CONFIG",
    `The store at ${location} is not sealed. Open it without keys. To seal it, copy it into a new store with "casemem copy".`,
  );
}

/** Opens the keys of a store, and seals one that is still empty. With `isRecovering`, it accepts an old key store. */
export async function openKeyring(
  given: StoragePort,
  { keys, master }: Settings,
  { timeoutMs = DEFAULT_TIMEOUT_MS, readOnly, create }: StoreOptions,
  isRecovering = false,
): Promise<{ port: InnerPort; keyring: Keyring }> {
  const port = sealable(given);
  // In this order, since another process may seal the store and write to it meanwhile.
  const first = await port.readStoreRecord();
  const hasMemories = first[SEAL_MARK] === undefined && (await port.listTenants()).length > 0;
  const { id: storeId = "", [SEAL_MARK]: marked } = hasMemories ? await port.readStoreRecord() : first;
  const maySeal = !hasMemories && !readOnly && create !== false && !isRecovering;
  if (marked === NEVER_SEALED || (marked === undefined && !maySeal)) throw notSealed(port);

  const store = await KeyStore.at(keys, marked === undefined, timeoutMs);
  try {
    if (marked === undefined) {
      const id = randomName();
      await store.start({
        id,
        storeId,
        generation: 1,
        root: await new Root(1).wrappedBy(master, id, timeoutMs),
      });
    }
    const mark = marked === undefined ? undefined : parseMark(marked);
    const { head } = await store.read(isRecovering ? undefined : mark);
    // A copy of the store from before it was sealed has the same id, and may have got a key store of its own.
    if (head.storeId !== storeId || (mark && mark.id !== head.id)) throw foreignKeys(store.database.location);
    const unwrap = (found: Head): Promise<Root> => Root.of(found, master, timeoutMs);
    const root = await unwrap(head);
    if (marked === undefined) await port.swapStoreValue(SEAL_MARK, undefined, formatMark(head));
    if (isRecovering) await port.swapStoreValue(SEAL_MARK, marked, formatMark(await store.acceptLosses()));
    // Another process may have been quicker, with another key store or with none.
    const settled = (await port.readStoreRecord())[SEAL_MARK] ?? NEVER_SEALED;
    if (settled === NEVER_SEALED) throw notSealed(port);
    const marks = new Marks(port, parseMark(settled));
    await store.read(marks.known);
    await store.checkWhole();
    return { port, keyring: new Keyring(store, marks, root, unwrap) };
  } catch (error) {
    await store.database.close();
    throw error;
  }
}
