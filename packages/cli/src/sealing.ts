import { MemoryError, type Sealing } from "@casemem/core";
import type { SealingOptions } from "@casemem/seal";

/** `variable` names the key store. An empty one, or one without a master key, is a slip and never means a plain store. */
export function sealSettings(variable = "CASEMEM_SEAL_KEYS"): SealingOptions | undefined {
  const { [variable]: keys, CASEMEM_SEAL_MASTER: master } = process.env;
  if (keys === undefined) return undefined;
  if (!keys.trim() || !master?.trim()) throw incomplete(variable);
  return { keys, master: master.split(",") };
}

function incomplete(variable: string): MemoryError {
  return new MemoryError(
    "BAD_CONFIG",
    `A sealed store needs both ${variable} and CASEMEM_SEAL_MASTER. For a plain store, unset both.`,
  );
}

export async function sealingOf(settings: SealingOptions | undefined): Promise<Sealing | undefined> {
  return settings && (await import("@casemem/seal")).sealing(settings);
}

/** With a master key alone, a new store would be made plain by someone who takes it to be sealed. */
export function configuredSealing(): Promise<Sealing | undefined> {
  const settings = sealSettings();
  if (!settings && process.env.CASEMEM_SEAL_MASTER !== undefined) throw incomplete("CASEMEM_SEAL_KEYS");
  return sealingOf(settings);
}
