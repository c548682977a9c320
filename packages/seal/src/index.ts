import type { Sealing } from "@casemem/core";
import { openKeyring, type SealingOptions, settingsOf } from "./open.js";
import { sealedPort } from "./port.js";

export type { Master, MasterKey } from "./master.js";
export { type Recovery, type RecoveryOptions, recoverKeys } from "./recover.js";
export { rotateKeys } from "./rotate.js";
export type { SealingOptions };

/** For a store's option `sealing`: encrypts each entity's memories under a key that its erasure destroys. */
export function sealing(options: SealingOptions): Sealing {
  const settings = settingsOf(options);
  return {
    async wrap(given, storeOptions) {
      const { port, keyring } = await openKeyring(given, settings, storeOptions);
      return sealedPort(port, keyring);
    },
  };
}
