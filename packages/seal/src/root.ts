import { hash } from "node:crypto";
import { type EntityKey, MemoryError, toMemoryError, withTimeout } from "@casemem/core";
import { KEY_BYTES, KeyPair, randomName } from "./cipher.js";
import type { Head, KeyRecord, NewKey } from "./keys/key-store.js";
import type { MasterKey } from "./master.js";

/** What a key record keeps secret. */
export interface Secret {
  /** The entity's `KeyPair`, in base64. */
  keys: string;
  /** From which the record's lookup is made again at a rotation. */
  digest: string;
  /** The latest entry of the key store's log when it was made. */
  madeAt: number;
  /** Absent while the entity has had only tickets, which must name nobody. */
  entityId?: string;
}

const contextOf = (keyStoreId: string): string => `casemem root ${keyStoreId}`;
const digestOf = ({ tenantId, entityId }: EntityKey): string =>
  hash("sha256", `${tenantId}\0${entityId}`, "base64url");

function askMaster<T>(timeoutMs: number, call: () => Promise<T>): Promise<T> {
  return withTimeout("The key service", timeoutMs, call).catch((error) =>
    Promise.reject(toMemoryError(error, "The key service")),
  );
}

/** Under a wrong root key no record is found, so the store would look empty. */
export function wrongRoot(): MemoryError {
  return new MemoryError(
    "BAD_CONFIG",
    "The key service did not give back the key that it wrapped. Its unwrap must resolve to the same bytes that wrap was given.",
  );
}

/** The key under the master key. It encrypts each entity's own, and names the record that has it. */
export class Root {
  readonly generation: number;
  readonly #keys: KeyPair;

  constructor(generation: number, keys: KeyPair = new KeyPair()) {
    this.generation = generation;
    this.#keys = keys;
  }

  static async of({ id, generation, root }: Head, master: MasterKey, timeoutMs: number): Promise<Root> {
    const bytes = await askMaster(timeoutMs, () => master.unwrap(root, contextOf(id)));
    if (bytes?.byteLength !== 2 * KEY_BYTES) throw wrongRoot();
    return new Root(generation, new KeyPair(Buffer.from(bytes)));
  }

  hasKeysOf(other: Root): boolean {
    return this.#keys.bytes.equals(other.#keys.bytes);
  }

  wrappedBy(master: MasterKey, keyStoreId: string, timeoutMs: number): Promise<string> {
    return askMaster(timeoutMs, () => master.wrap(this.#keys.bytes, contextOf(keyStoreId)));
  }

  lookupOf(entity: EntityKey): string {
    return this.#keys.name("entity", digestOf(entity));
  }

  /** A record with a new key and a new handle. */
  draw(entity: EntityKey, isNamed: boolean, madeAt: number): NewKey {
    const keys = new KeyPair().bytes.toString("base64");
    const secret = {
      keys,
      digest: digestOf(entity),
      madeAt,
      entityId: isNamed ? entity.entityId : undefined,
    };
    return this.seal({ tenantId: entity.tenantId, handle: randomName() }, secret);
  }

  seal({ tenantId, handle }: Pick<KeyRecord, "tenantId" | "handle">, secret: Secret): NewKey {
    const lookup = this.#keys.name("entity", secret.digest);
    return { tenantId, handle, lookup, secret: this.#keys.seal(secret, `${tenantId}\0${handle}`) };
  }

  /** A record that was given another's lookup is refused, or one person would be given another's memories. */
  open({ tenantId, handle, lookup, secret }: KeyRecord): Secret {
    const opened = this.#keys.open<Secret>(secret, `${tenantId}\0${handle}`);
    if (opened && (lookup === undefined || lookup === this.#keys.name("entity", opened.digest)))
      return opened;
    throw new MemoryError(
      "INCOMPATIBLE_STORE",
      `The key record ${handle} was changed, and does not open. Restore the key store from a backup.`,
    );
  }
}
