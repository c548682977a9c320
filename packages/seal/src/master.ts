import { MemoryError } from "@casemem/core";
import { decrypt, encrypt, KEY_BYTES } from "./cipher.js";

/** A key that a key service keeps. A process asks it once when it opens a store, and once after each rotation. */
export interface MasterKey {
  wrap(key: Uint8Array, context: string): Promise<string>;
  /** Rejects if another key, or another context, wrapped it. */
  unwrap(wrapped: string, context: string): Promise<Uint8Array>;
}

/** 32 bytes in base64, or a key service. Of a list, the first wraps and any may unwrap, as during a rotation. */
export type Master = string | MasterKey | readonly (string | MasterKey)[];

function localMaster(text: string): MasterKey {
  const master = Buffer.from(text, "base64");
  if (master.length !== KEY_BYTES || !/^[\w+/-]{43}=?$/.test(text))
    throw new MemoryError(
      "BAD_CONFIG",
      "A master key must be 32 bytes in base64. Make one with: openssl rand -base64 32",
    );
  return {
    wrap: async (key, context) => encrypt(master, key, context).toString("base64"),
    async unwrap(wrapped, context) {
      const key = decrypt(master, Buffer.from(wrapped, "base64"), context);
      if (key) return key;
      throw new MemoryError(
        "BAD_CONFIG",
        "The master key does not open this key store. Give the key that it was made with, or last rotated to.",
      );
    },
  };
}

function oneMaster(given: string | MasterKey): MasterKey {
  if (typeof given === "string") return localMaster(given.trim());
  if (typeof given?.wrap === "function" && typeof given.unwrap === "function") return given;
  throw new MemoryError(
    "BAD_CONFIG",
    "master must be 32 bytes in base64, or an object with wrap and unwrap.",
  );
}

export function masterOf(given: Master): MasterKey {
  const [first, ...others] = [given].flat();
  const main = oneMaster(first as string | MasterKey);
  const rest = others.map(oneMaster);
  return {
    wrap: (key, context) => main.wrap(key, context),
    unwrap: (wrapped, context) =>
      rest.reduce(
        (tried, other) => tried.catch(() => other.unwrap(wrapped, context)),
        main.unwrap(wrapped, context),
      ),
  };
}
