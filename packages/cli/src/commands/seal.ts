import { type Ledger, replayLedger, verifyLedger, wholeErasuresIn } from "@casemem/admin";
import { MemoryError } from "@casemem/core";
import { recoverKeys, rotateKeys, type SealingOptions } from "@casemem/seal";
import { type GlobalFlags, UsageError } from "../flags.js";
import { sealSettings } from "../sealing.js";
import { existingLedgers } from "../settings.js";
import { ADMIN, openFor, withStore } from "../stores.js";
import { counted, fail, jobOutput, printResult, table } from "../terminal.js";

interface RecoverFlags extends GlobalFlags {
  ledger?: string[];
  withoutLedger?: boolean;
  discardLost?: boolean;
}

function requiredSettings(): SealingOptions {
  const settings = sealSettings();
  if (settings) return settings;
  throw new MemoryError("BAD_CONFIG", "Set CASEMEM_SEAL_KEYS and CASEMEM_SEAL_MASTER.");
}

export async function rotate(flags: GlobalFlags): Promise<void> {
  const settings = requiredSettings();
  const newMaster = process.env.CASEMEM_SEAL_NEW_MASTER?.trim();
  if (!newMaster)
    throw new MemoryError(
      "BAD_CONFIG",
      "Set CASEMEM_SEAL_NEW_MASTER to a new master key. Make one with: openssl rand -base64 32",
    );
  const rotated = await rotateKeys({ ...settings, newMaster });
  printResult(flags, { rotated }, [
    `Encrypted ${counted(rotated, "key")} under the new master key.`,
    "Now give every process the new key alone, back the key store up, and destroy the old master key.",
  ]);
}

/** A replay that would delete memories is left to its own command, which asks first. */
function placeHoldsAgain(flags: GlobalFlags, ledgers: Ledger[]): Promise<void> {
  const options = { ...jobOutput, keysRecovered: true };
  return withStore(flags, "erase", { principal: ADMIN }, async (store) => {
    const { ok, survivors, unredacted } = await verifyLedger(store, ledgers, options);
    if (survivors.length + unredacted.length > 0)
      throw new MemoryError(
        "CONFLICT",
        'The store has erased memories or redacted words again, so the recovery is not finished. Run "casemem ledger replay", and then recover again.',
      );
    if (!ok) await replayLedger(store, ledgers, options);
  });
}

export async function recover(flags: RecoverFlags): Promise<void> {
  const settings = requiredSettings();
  const hasLedger = (flags.ledger ?? process.env.CASEMEM_LEDGER) !== undefined;
  if (hasLedger && flags.withoutLedger)
    throw new UsageError("A ledger is named, so leave out --without-ledger.");
  if (!hasLedger && !flags.withoutLedger)
    throw new UsageError(
      "Only the ledger says whose keys must be destroyed again. Name it with --ledger or CASEMEM_LEDGER, or add --without-ledger if you keep none.",
    );
  const ledgers = hasLedger ? await existingLedgers(flags) : undefined;
  const recovery = await recoverKeys({
    ...settings,
    discardLost: flags.discardLost,
    open: (sealing) => openFor(flags, "erase", { principal: ADMIN, sealing }),
    wasErased: ledgers ? await wholeErasuresIn(ledgers, jobOutput) : () => false,
  });
  if (ledgers) await placeHoldsAgain(flags, ledgers);
  const { destroyed, lost } = recovery;
  printResult(flags, recovery, [
    "The store now accepts this key store.",
    hasLedger
      ? `Destroyed ${counted(destroyed, "key")} of erased entities again. Every hold in the ledger is in place.`
      : "With no ledger, no erased entity's key was destroyed again. Repeat every erasure, hold and revocation that came after the backup was made.",
    ...(lost.length > 0
      ? table([["TENANT", "ENTITIES WITHOUT A KEY"], ...lost.map((row) => [row.tenantId, `${row.entities}`])])
      : []),
    ...(lost.length > 0 && flags.discardLost ? ["Their rows have been deleted."] : []),
  ]);
  if (lost.length > 0 && !flags.discardLost)
    fail(
      "Some entities' keys are lost, so their memories cannot be read. Their rows are kept for a newer backup. If there is none, recover again with --discard-lost.",
    );
}
