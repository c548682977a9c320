import { type Ledger, type Receipt, recordErasures } from "@casemem/admin";
import { type Erasure, type MemoryStore, runErasure } from "@casemem/core";
import type { Key, Permission } from "../keys/key.js";
import { Rights } from "./rights.js";
import { scopeStore } from "./scope.js";

/** All that a route is given of the store and the key. */
export interface Caller {
  key: Key;
  rights: Rights;
  /** Confined to the key. Its erasures go to the ledger under the key's name. */
  store: MemoryStore;
  ledger?: Ledger;
  language?: string;
  maskSecrets?: boolean;
  /** Confined to the same place, for a job whose reply shows less than it must read, such as a count. */
  storeThatCan(...permissions: Permission[]): MemoryStore;
  /** There is no receipt for an id that a key with domains cannot find, since no erasure is made. */
  erase(erasure: Erasure, reference?: string): Promise<{ erased: number; receipt?: Receipt }>;
}

export function callerFactory(
  store: MemoryStore,
  { ledger, language, maskSecrets }: Pick<Caller, "ledger" | "language" | "maskSecrets">,
): (key: Key) => Caller {
  const recorded = ledger ? recordErasures(store, { ledger }) : store;
  return (key) => ({
    key,
    ledger,
    language,
    maskSecrets,
    rights: new Rights(key),
    store: scopeStore(recorded, key),
    storeThatCan: (...more) => scopeStore(recorded, { ...key, can: [...key.can, ...more] }),
    async erase(erasure, reference) {
      let receipt: Receipt | undefined;
      const onReceipt = (given: Receipt): void => {
        receipt = given;
      };
      const referenced = recordErasures(store, { ledger, reference, onReceipt });
      return { erased: await runErasure(scopeStore(referenced, key), erasure), receipt };
    },
  });
}
